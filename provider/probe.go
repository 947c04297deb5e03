package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"
)

const (
	// probePatience is how long a review waits to learn the window. A later answer still counts from then on.
	probePatience = 200 * time.Millisecond
	probeTimeout  = 10 * time.Second
)

// The local servers that can be recognised.
const (
	llamaCpp = "llama.cpp"
	ollama   = "Ollama"
	lmStudio = "LM Studio"
)

// ListModels returns the names of the models that an endpoint offers, in order.
func ListModels(ctx context.Context, e Endpoint) ([]string, error) {
	c, err := newClient(e)
	if err != nil {
		return nil, err
	}
	defer c.http.CloseIdleConnections()
	return c.modelNames(ctx)
}

func (c *client) modelNames(ctx context.Context) ([]string, error) {
	models, err := c.models(ctx)
	var names []string
	for _, m := range models {
		names = append(names, c.hideKey(m.ID))
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

type listedModel struct {
	ID            string
	MaxModelLen   int `json:"max_model_len"`
	ContextLength int `json:"context_length"`
	ContextWindow int `json:"context_window"`
	MaxContext    int `json:"max_context_length"`
	MaxInput      int `json:"max_input_tokens"`
	Meta          struct {
		Context int `json:"n_ctx"`
	}
}

func (c *client) models(ctx context.Context) ([]listedModel, error) {
	if _, err := c.key(ctx); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	var body json.RawMessage
	if err := c.get(ctx, c.base.Path+"/models", &body); err != nil {
		return nil, err
	}
	var list struct{ Data []listedModel }
	// A list may be bare, and a field of an unexpected type spoils only itself.
	if json.Unmarshal(body, &list) != nil && list.Data == nil {
		_ = json.Unmarshal(body, &list.Data)
	}
	return slices.DeleteFunc(list.Data, func(m listedModel) bool { return m.ID == "" }), nil
}

// awaitProbe starts the search for the window, once, and gives it some time.
func (l *line) awaitProbe(ctx context.Context, patience time.Duration) {
	l.probe.Do(func() {
		if l.ContextWindow > 0 || l.host().hidesWindow {
			return
		}
		if _, err := l.key(ctx); err != nil {
			return // the first request reports it
		}
		found := make(chan struct{})
		go func() {
			defer close(found)
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), probeTimeout)
			defer cancel()
			l.findWindow(ctx)
		}()
		select {
		case <-found:
		case <-time.After(patience):
		case <-ctx.Done():
		}
	})
}

func (l *line) findWindow(ctx context.Context) {
	models, err := l.models(ctx)
	if f, ok := errors.AsType[*fault](err); ok && (f.status == 0 || f.kind == badKey) {
		return
	}
	for _, m := range models {
		if window := cmp.Or(m.MaxModelLen, m.ContextLength, m.ContextWindow, m.MaxContext, m.MaxInput); m.ID == l.model && window > 0 {
			l.gauge.tell(window, "")
			return
		}
		if m.ID == l.model || len(models) == 1 { // llama.cpp answers to any name
			l.gauge.tell(m.Meta.Context, "")
		}
	}
	if l.host().modelsTellMost {
		return
	}
	for _, ask := range []func(context.Context) bool{l.askLlamaCpp, l.askOllama, l.askLMStudio, l.askLiteLLM} {
		if ask(ctx) {
			return
		}
	}
}

func (l *line) askLlamaCpp(ctx context.Context) bool {
	var props struct {
		Slots    int `json:"total_slots"`
		Settings *struct {
			Context int `json:"n_ctx"`
		} `json:"default_generation_settings"`
	}
	if l.get(ctx, l.root()+"/props", &props) != nil || props.Settings == nil {
		return false
	}
	l.gauge.tell(props.Settings.Context, llamaCpp)
	if props.Slots > 0 && l.Concurrency == 0 {
		l.pace.lower(props.Slots)
	}
	return true
}

// askOllama learns the window only while the model is loaded.
func (l *line) askOllama(ctx context.Context) bool {
	var loaded struct {
		Models []struct {
			Name, Model string
			Context     int `json:"context_length"`
		}
	}
	if l.get(ctx, l.root()+"/api/ps", &loaded) != nil || loaded.Models == nil {
		return false
	}
	l.gauge.tell(0, ollama)
	for _, m := range loaded.Models {
		if name := cmp.Or(m.Name, m.Model); strings.EqualFold(name, l.model) || strings.EqualFold(name, l.model+":latest") {
			l.gauge.tell(m.Context, ollama)
		}
	}
	return true
}

func (l *line) askLMStudio(ctx context.Context) bool {
	var list struct {
		Models []struct {
			Key       string
			Instances []struct {
				ID     string
				Config struct {
					Context int `json:"context_length"`
				}
			} `json:"loaded_instances"`
		}
	}
	if l.get(ctx, l.root()+"/api/v1/models", &list) != nil || list.Models == nil {
		return false
	}
	l.gauge.tell(0, lmStudio)
	for _, m := range list.Models {
		for _, instance := range m.Instances {
			if m.Key == l.model || instance.ID == l.model {
				l.gauge.tell(instance.Config.Context, lmStudio)
			}
		}
	}
	return true
}

func (l *line) askLiteLLM(ctx context.Context) bool {
	var list struct {
		Data []struct {
			Name string `json:"model_name"`
			Info struct {
				MaxInput float64 `json:"max_input_tokens"`
			} `json:"model_info"`
		}
	}
	err := l.get(ctx, l.root()+"/model/info", &list)
	for _, m := range list.Data {
		if m.Name == l.model {
			l.gauge.tell(int(m.Info.MaxInput), "")
		}
	}
	return err == nil
}
