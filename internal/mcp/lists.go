package mcp

import (
	"reviewer/internal/agents"
	"reviewer/report"
	"reviewer/review/result"
)

// Bounds on what a tool lists, since it all goes into an agent's context window.
const (
	maxFindings   = 25
	maxFiles      = 100
	maxErrorBytes = 4000
)

type findingsReply struct {
	Caution  string           `json:"caution,omitempty"`
	Findings []agents.Finding `json:"findings"`
	More     int              `json:"more_findings,omitempty" jsonschema:"how many follow; the findings tool lists them from an offset"`
	Damaged  int              `json:"unreadable_runs,omitempty"`
}

// pageOf returns the findings from an offset on, and counts those that do not fit.
func pageOf(findings []agents.Finding, offset uint) findingsReply {
	findings = findings[min(offset, uint(len(findings))):]
	page := findingsReply{Findings: append([]agents.Finding{}, findings[:min(len(findings), maxFindings)]...)}
	page.More = len(findings) - len(page.Findings)
	if len(findings) > 0 {
		page.Caution = agents.Caution
	}
	return page
}

type listedFile struct {
	Path   string          `json:"path"`
	Status result.Coverage `json:"status"`
	Reason string          `json:"reason,omitempty"`
}

// listFiles lists files by status, in the order given, and counts those that do not fit.
func listFiles(files []result.File, statuses ...result.Coverage) (listed []listedFile, more int) {
	listed = []listedFile{}
	for _, status := range statuses {
		for _, file := range files {
			switch {
			case file.Status != status:
			case len(listed) == maxFiles:
				more++
			default:
				listed = append(listed, listedFile{
					Path:   agents.Line(file.Path, 300),
					Status: status,
					Reason: agents.Line(file.Reason, 200),
				})
			}
		}
	}
	return listed, more
}

func printableAll(lines []string) (safe []string) {
	for _, line := range lines {
		safe = append(safe, report.Printable(line))
	}
	return safe
}
