package cli

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"

	"reviewer/internal/config"
	"reviewer/internal/problem"
	"reviewer/provider"
	"reviewer/report"
	"reviewer/review/repo"
)

// A diagnosis is the checks of one model at one endpoint.
type diagnosis struct {
	Provider string           `json:"provider"`
	Model    string           `json:"model"`
	Checks   []provider.Check `json:"checks"`
}

func (d diagnosis) failed() bool {
	return slices.ContainsFunc(d.Checks, func(check provider.Check) bool { return check.Status == "fail" })
}

// checkProvider diagnoses every model that a review might use: each item's, the judge's and their backups.
func (c console) checkProvider(ctx context.Context, f *reviewFlags) error {
	var cfg *config.Config
	var lineup *config.Lineup
	err := c.withRulesHere(ctx, f, func(rules *repo.Snapshot, root string) (err error) {
		if cfg, err = c.loadConfig(f, rules); err == nil {
			lineup, _, err = c.lineup(f, cfg, sourceOf(rules), root)
		}
		return err
	})
	if err != nil {
		return err
	}
	if !cfg.HasEndpoint() {
		return problem.New("no endpoint is set", endpointHint)
	}
	routes, err := allRoutes(cfg, lineup)
	if err != nil {
		return err
	}
	ctx, cancel := withTimeout(ctx, time.Now(), time.Duration(cfg.Run.Timeout))
	defer cancel()
	outcome := struct {
		OK        bool        `json:"ok"`
		Endpoints []diagnosis `json:"endpoints"`
	}{OK: true}
	for _, route := range routes {
		d := diagnosis{route.Endpoint.Name, cmp.Or(route.Model, route.Endpoint.Model), provider.Diagnose(ctx, route)}
		outcome.Endpoints = append(outcome.Endpoints, d)
		outcome.OK = outcome.OK && !d.failed()
		if !f.json {
			c.printDiagnosis(d)
		}
	}
	if f.json {
		err = report.WriteJSON(c.stdout, outcome)
	}
	if err == nil && !outcome.OK {
		return exitCannotRun
	}
	return err
}

func allRoutes(cfg *config.Config, lineup *config.Lineup) ([]provider.Route, error) {
	if lineup.Refusal != nil {
		return nil, lineup.Refusal
	}
	var all []provider.Route
	for _, role := range lineup.Roles() {
		routes, err := cfg.Routes(role)
		if err != nil {
			return nil, err
		}
		for _, route := range routes {
			if !slices.ContainsFunc(all, func(known provider.Route) bool { return reflect.DeepEqual(known, route) }) {
				all = append(all, route)
			}
		}
	}
	return all, nil
}

func (c console) printDiagnosis(d diagnosis) {
	fmt.Fprintln(c.stdout, report.Printable("Model "+d.Model+" at the endpoint "+cmp.Or(d.Provider, "default")))
	for _, check := range d.Checks {
		line := fmt.Sprintf("  %-4s  %-10s  %s", check.Status, check.Name, check.Detail)
		if check.Fix != "" {
			line += "; fix: " + check.Fix
		}
		fmt.Fprintln(c.stdout, report.Printable(line))
	}
}
