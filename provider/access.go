package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// checkAccess reads from the outcome of the first request how far it got.
func (d *doctor) checkAccess(ctx context.Context, err error) bool {
	f, isFault := errors.AsType[*fault](err)
	if !isFault {
		f = &fault{}
	}
	if err != nil && f.status == 0 && (f.kind == transient && !errors.Is(err, ErrOverflow) || f.kind == unreachable || f.kind == badTLS) {
		d.fail("connection", err)
		return false
	}
	how := "plain HTTP"
	if d.base.Scheme == "https" {
		how = "TLS"
	}
	d.add("connection", "ok", d.base.Host+", "+how, "")

	names, _ := d.modelNames(ctx) // many servers have no list
	listed := slices.ContainsFunc(names, func(name string) bool {
		return name == d.model || name == d.model+":latest" || name == "models/"+d.model
	})
	switch {
	case err == nil:
		d.add("path", "ok", "the API is at "+cmp.Or(d.base.Path, "/"), "")
		d.add("key", "ok", d.describeKey(), "")
		if listed || len(names) == 0 {
			d.add("model", "ok", d.model+" answers", "")
		} else {
			d.add("model", "warn", d.model+" answers, but the server does not list it", nearest(d.model, names))
		}
	case f.kind == badKey:
		d.add("key", "fail", err.Error(), cmp.Or(d.otherAuth(ctx), f.hint))
	case f.kind == noCredit:
		d.fail("key", err)
	case !listed && len(names) > 0 && (f.kind == badModel || f.kind == badAddress && f.status/100 == 4):
		d.add("model", "fail", err.Error(), nearest(d.model, names))
	case f.kind == badModel:
		d.fail("model", err)
	case f.kind == badAddress || f.kind == transient && f.status == 200 && len(names) == 0:
		d.add("path", "fail", err.Error(), cmp.Or(d.otherPath(ctx), f.hint, "check the base URL"))
	case errors.Is(err, ErrOverflow):
		d.checkWindow(err)
	default:
		d.fail("request", err)
	}
	return err == nil
}

func (d *doctor) describeKey() string {
	key := *d.fetched.Load()
	if key == "" {
		return "none is set, and the server accepts that"
	}
	header, _ := d.authorization(key)
	return "accepted in the header " + header
}

// otherAuth returns the setting with which the same endpoint accepts the key, or "".
func (d *doctor) otherAuth(ctx context.Context) string {
	key := *d.fetched.Load()
	if key == "" {
		return "no key is set: export " + cmp.Or(d.presetKeyEnv(), "REVIEWER_API_KEY") + ", or set api_key_env in provider.toml"
	}
	tried, _ := d.authorization(key)
	for _, header := range []string{"Authorization", "api-key", "x-api-key"} {
		e := d.Endpoint
		e.APIKey, e.AuthHeader, e.AuthScheme = key, header, ""
		if (!strings.EqualFold(header, tried) || d.AuthScheme != "") && d.answersAs(ctx, e) {
			return fmt.Sprintf("set auth_header = %q in provider.toml, with no auth_scheme", header)
		}
	}
	return ""
}

// otherPath returns the base URL at which the same host answers, or "".
func (d *doctor) otherPath(ctx context.Context) string {
	for _, path := range slices.Compact([]string{d.base.Path + "/v1", "/v1", "/api/v1", "/openai/v1"}) {
		e, address := d.Endpoint, *d.base
		address.Path = path
		e.APIKey, e.BaseURL = *d.fetched.Load(), address.String()
		if names, _ := ListModels(ctx, e); path != d.base.Path && len(names) > 0 {
			address.RawQuery = ""
			return "set the base URL to " + address.String()
		}
	}
	return ""
}

func (d *doctor) answersAs(ctx context.Context, e Endpoint) bool {
	e.ContextWindow = cmp.Or(e.ContextWindow, defaultWindow) // spares the probe
	m, err := NewPool(Limits{}).Model(Route{Endpoint: e, Model: d.model})
	if err != nil {
		return false
	}
	defer m.legs[0].http.CloseIdleConnections()
	talk := m.Converse(Task{Text: "Say OK."})
	defer talk.Close()
	talk.fixedCap = 16
	_, err = talk.Next(ctx)
	return err == nil
}

// nearest names the models that share the most pairs of letters with model.
func nearest(model string, names []string) string {
	model = strings.ToLower(model)
	likeness := func(name string) float64 {
		name, shared := strings.ToLower(name), 0
		for i := 2; i <= len(model); i++ {
			if strings.Contains(name, model[i-2:i]) {
				shared++
			}
		}
		return float64(shared) / float64(len(model)+len(name))
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(likeness(b), likeness(a)) })
	return "the nearest names are " + strings.Join(names[:min(3, len(names))], ", ")
}
