package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"reviewer/checklist"
	"reviewer/internal/problem"
	"reviewer/internal/text"
)

// An Occasion is what started a review, as the name of its default panel's key begins.
type Occasion string

// The occasions.
const (
	Manual Occasion = "manual"
	ByHook Occasion = "hook"
	InCI   Occasion = "ci"
)

// A Request is what a run asks of the checklist.
type Request struct {
	checklist.Choice
	Panel    string // --panel
	Occasion Occasion
	Foreign  func(checklist.Item) bool // a repository wrote its file
}

// A Lineup is who reviews a change.
type Lineup struct {
	Items   []checklist.Item // each Role has all that differs from the reviewer's
	Panel   string
	Judge   Role
	Decider Role // of unclear conditions; zero unless it differs from the reviewer and may be asked
	Notes   []string
	// Refusal says that a repository chose an endpoint that it may not. It stops only a run that would ask a model.
	Refusal error
}

// Lineup chooses the items and their models. A role comes from the item's file, then [items.ID], then its seat on a panel.
func (c *Config) Lineup(r Request) (*Lineup, error) {
	l := &Lineup{Judge: c.Judge}
	library, err := r.Library()
	if err != nil {
		return nil, err
	}
	if err := c.checkItemNames(r, library, l); err != nil {
		return nil, err
	}
	if err := c.choosePanel(r, l); err != nil {
		return nil, err
	}
	if l.Panel != "" {
		err = c.seat(r, library, l)
	} else if l.Items, err = checklist.Select(r.Choice); err == nil {
		for i, item := range l.Items {
			l.Items[i].Role = c.roleOf(item, r, l)
		}
	}
	if err != nil {
		return nil, err
	}
	isDesign := func(item checklist.Item) bool { return cmp.Or(item.MemberOf, item.ID) == checklist.Design }
	if c.Design.On() && len(r.Only) == 0 && r.From == "" && !slices.ContainsFunc(l.Items, isDesign) {
		design, _ := library.Item(checklist.Design) // it is built in
		design.Role, design.When = c.roleOf(design, r, l), &c.Design.Condition
		l.Items = append(l.Items, design)
	}
	if slices.ContainsFunc(l.Items, func(item checklist.Item) bool { return item.When != nil && item.When.Ask != "" }) {
		l.Decider, l.Refusal = c.Design.Role, cmp.Or(l.Refusal, c.refusals["design"])
	}
	return l, nil
}

// Roles returns every role that the lineup may ask. The zero Role is the reviewer's.
func (l *Lineup) Roles() []Role {
	var roles []Role
	for _, item := range l.Items {
		roles = append(roles, item.Role)
	}
	if l.Decider != (Role{}) {
		roles = append(roles, l.Decider)
	}
	return append(roles, l.Judge)
}

// checkItemNames finds [items.ID] tables for no item. The user's own may be meant for another repository.
func (c *Config) checkItemNames(r Request, library checklist.Library, l *Lineup) error {
	for _, id := range names(c.Items) {
		switch _, err := library.Item(id); {
		case err == nil || r.From != "":
		case c.named || c.setByRepository("items", id):
			return fmt.Errorf("[items.%s]: %w", id, err)
		default:
			l.Notes = append(l.Notes, fmt.Sprintf("[items.%s] in your settings is unused: %v", id, err))
		}
	}
	return nil
}

func (c *Config) roleOf(item checklist.Item, r Request, l *Lineup) Role {
	inFile, inSettings := tidyRole(item.Role), c.Items[item.ID]
	if r.Foreign(item) {
		inFile = withoutCloud(item.Source, inFile, &l.Notes)
	}
	role := c.override(inFile, inSettings)
	if r.Foreign(item) {
		if inSettings.Provider != "" {
			inFile.Provider = ""
		}
		l.Refusal = cmp.Or(l.Refusal, c.checkOffered(item.Source, inFile))
	}
	l.Refusal = cmp.Or(l.Refusal, c.refusals["items."+item.ID])
	return role
}

func (c *Config) choosePanel(r Request, l *Lineup) error {
	defaults := map[Occasion]string{Manual: c.Run.ManualPanel, ByHook: c.Run.HookPanel, InCI: c.Run.CIPanel}
	for _, name := range []string{fold(r.Panel), defaults[Manual], defaults[ByHook], defaults[InCI]} {
		if _, defined := c.Panels[name]; !defined && name != "" && name != NoPanel {
			return problem.New(fmt.Sprintf("no panel is named %q", name), "define [panels."+name+"] in the settings, or "+choices(name, append(names(c.Panels), NoPanel)))
		}
	}
	name := fold(r.Panel)
	switch {
	case name == NoPanel:
		return nil
	case name != "" && len(r.Only) > 0:
		return problem.New("--panel and --only both choose the items", "leave one of them out")
	case name == "" && len(r.Only) == 0 && r.From == "" && defaults[r.Occasion] != NoPanel:
		name = defaults[r.Occasion]
		// By naming a panel of the user's, a repository would choose its endpoints.
		if key := string(r.Occasion) + "_panel"; c.setByRepository("run", key) {
			chooser := RepositoryFile + ": run." + key
			l.Refusal = c.checkOffered(chooser, c.Panels[name].Judge)
			for _, member := range c.Panels[name].Members {
				l.Refusal = cmp.Or(l.Refusal, c.checkOffered(chooser, member.Role))
			}
		}
	}
	l.Panel = name
	return nil
}

// seat makes an item of each member of the panel.
func (c *Config) seat(r Request, library checklist.Library, l *Lineup) error {
	panel := c.Panels[l.Panel]
	if len(panel.Members) == 0 {
		return problem.New(fmt.Sprintf("the panel %q has no members", l.Panel), `add members = [{ item = "sweep" }, { item = "security", model = "NAME" }]`)
	}
	l.Judge, l.Refusal = c.override(c.Judge, panel.Judge), cmp.Or(l.Refusal, c.refusals["panels."+l.Panel])
	seats := map[string]int{}
	for _, member := range panel.Members {
		seats[fold(member.Item)]++
	}
	for _, member := range panel.Members {
		item, err := library.Item(member.Item)
		if err != nil {
			return fmt.Errorf("panel %q: %w", l.Panel, err)
		}
		item.Role, item.MemberOf = c.override(c.roleOf(item, r, l), member.Role), item.ID
		if mark := cmp.Or(member.Model, member.Provider); seats[item.ID] > 1 && mark != "" {
			item.ID += "@" + mark
		}
		item.ID = cmp.Or(text.OneLine(member.Name), item.ID)
		if more := strings.TrimSpace(member.Instructions); more != "" {
			item.Text, item.ShowJudge = item.Text+"\n\n"+more, true
		}
		if slices.Contains(checklist.IDs(l.Items), item.ID) {
			return problem.New(fmt.Sprintf("two members of the panel %q are named %q", l.Panel, item.ID), `give each a name = "..." of its own`)
		}
		l.Items = append(l.Items, item)
	}
	return nil
}
