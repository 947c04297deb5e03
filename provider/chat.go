package provider

import (
	"context"

	"github.com/sashabaranov/go-openai"
)

func (x *exchange) openChat(ctx context.Context, api *openai.Client) (events, error) {
	r := x.request
	// The model and messages are patched in: the library refuses some models by name, and drops reasoning fields.
	body := openai.ChatCompletionRequest{ReasoningEffort: r.effort, ServiceTier: openai.ServiceTier(r.tier)}
	if r.completionCap {
		body.MaxCompletionTokens = r.outputCap
	} else {
		body.MaxTokens = r.outputCap //nolint:staticcheck // most servers other than OpenAI know no other name
	}
	if r.streamUsage {
		body.StreamOptions = &openai.StreamOptions{IncludeUsage: true}
	}
	for _, tool := range r.tools {
		body.Tools = append(body.Tools, openai.Tool{Type: openai.ToolTypeFunction, Function: new(tool.definition())})
	}
	var messages []object
	for i, t := range r.turns {
		messages = append(messages, t.chatMessage(r.content(i, "text")))
	}
	x.patch["messages"] = messages
	return api.CreateChatCompletionStream(ctx, body)
}

func (t Tool) definition() openai.FunctionDefinition {
	return openai.FunctionDefinition{Name: t.Name, Description: t.Description, Parameters: t.schema()}
}

func (t turn) chatMessage(content any) object {
	message := object{"role": t.role, "content": content}
	if t.callID != "" {
		message["tool_call_id"] = t.callID
	}
	for name, value := range t.echo {
		message[name] = value
	}
	var calls []object
	for _, c := range t.calls {
		call := object{"id": c.id, "type": openai.ToolTypeFunction, "function": openai.FunctionCall{Name: c.name, Arguments: c.arguments}}
		if c.extra != nil {
			call["extra_content"] = c.extra
		}
		calls = append(calls, call)
	}
	if calls != nil {
		message["tool_calls"] = calls
	}
	return message
}
