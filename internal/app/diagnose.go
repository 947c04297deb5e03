package app

import (
	"context"
	"reflect"
	"slices"
	"time"

	"reviewer/internal/config"
	"reviewer/internal/config/rules"
	"reviewer/internal/problem"
	"reviewer/provider"
	"reviewer/review/exam"
)

// A Diagnosis is the checks of one model at one endpoint.
type Diagnosis struct {
	Provider string           `json:"provider"`
	Model    string           `json:"model"`
	Checks   []provider.Check `json:"checks"`
	Exam     *exam.Result     `json:"exam,omitempty"` // nil if the model did not take it
}

// Failed reports whether any check failed.
func (d Diagnosis) Failed() bool {
	return slices.ContainsFunc(d.Checks, func(check provider.Check) bool { return check.Status == "fail" })
}

// Diagnose checks every model that a review of the request might use: each item's, the judge's and their backups.
// It calls done as each diagnosis ends.
func (a App) Diagnose(ctx context.Context, req Request, done func(Diagnosis)) error {
	var settings *reviewSettings
	err := a.withRules(ctx, req, func(trusted rules.Source, root string) (err error) {
		settings, err = a.readSettings(req, trusted, root)
		return err
	})
	if err != nil {
		return err
	}
	cfg := settings.config
	if !cfg.HasEndpoint() {
		return problem.New("no endpoint is set", EndpointHint)
	}
	routes, err := allRoutes(cfg, settings.assignment)
	if err != nil {
		return err
	}
	ctx, cancel := WithTimeLimit(ctx, time.Now(), time.Duration(cfg.Run.Timeout))
	defer cancel()
	pool := configuredPool(cfg, true) // all exams share the budget, and keep none of it back for a judge
	for _, route := range routes {
		done(DiagnoseRoute(ctx, pool, route))
	}
	return nil
}

// DiagnoseRoute checks one model at an HTTP endpoint, or a coding agent.
// If no check fails, the model takes the exam, within the limits of pool.
func DiagnoseRoute(ctx context.Context, pool *provider.Pool, route provider.Route) Diagnosis {
	diagnose := provider.Diagnose
	if route.Endpoint.IsAgent() {
		diagnose = pool.DiagnoseAgent
	}
	d := Diagnosis{Provider: route.Endpoint.Name, Model: route.ModelName(), Checks: diagnose(ctx, route)}
	if !d.Failed() {
		d.examine(ctx, pool, route)
	}
	return d
}

// allRoutes returns each route of an assignment once.
func allRoutes(cfg *config.Config, assignment *config.Assignment) ([]provider.Route, error) {
	if assignment.Refusal != nil {
		return nil, assignment.Refusal
	}
	var all []provider.Route
	for _, role := range assignment.Roles() {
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
