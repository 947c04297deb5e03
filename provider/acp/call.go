package acp

import (
	"strings"

	sdk "github.com/coder/acp-go-sdk"
)

// callIn returns the news of a tool call that an update brings, in one form for the first news and the later.
func callIn(update sdk.SessionUpdate) (news sdk.ToolCallUpdate, isCall bool) {
	if first := update.ToolCall; first != nil {
		return sdk.ToolCallUpdate{
			ToolCallId: first.ToolCallId,
			Title:      sdk.PatchSet(first.Title),
			Name:       sdk.PatchFromPtr(first.Name),
			Kind:       sdk.PatchSet(first.Kind),
			Status:     sdk.PatchSet(first.Status),
			Content:    sdk.PatchSet(first.Content),
			Meta:       sdk.PatchSet(first.Meta),
		}, true
	}
	if later := update.ToolCallUpdate; later != nil {
		return sdk.ToolCallUpdate{
			ToolCallId: later.ToolCallId, Title: later.Title, Name: later.Name, Kind: later.Kind,
			Status: later.Status, Content: later.Content, Meta: later.Meta,
		}, true
	}
	return sdk.ToolCallUpdate{}, false
}

// textOf returns what an agent says of a call's result.
func textOf(news sdk.ToolCallUpdate) string {
	parts, _ := news.Content.Value()
	var texts []string
	for _, part := range parts {
		if part.Content != nil && part.Content.Content.Text != nil {
			texts = append(texts, part.Content.Content.Text.Text)
		}
	}
	return strings.TrimSpace(strings.Join(texts, "\n"))
}
