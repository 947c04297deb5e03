package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/sashabaranov/go-openai"
)

func (x *exchange) openResponses(ctx context.Context, api *openai.Client) (events, error) {
	r := x.request
	body := openai.CreateResponseRequest{MaxOutputTokens: r.outputCap, ServiceTier: r.tier, Store: new(false), Input: r.input()}
	if r.effort != "" {
		body.Reasoning = &openai.ResponseReasoning{Effort: r.effort}
	}
	for _, t := range r.tools {
		tool := openai.NewResponseFunctionTool(t.definition())
		tool.Parameters["strict"] = false // or the model fills in every optional argument
		body.Tools = append(body.Tools, tool)
	}
	return api.CreateResponseStream(ctx, body)
}

func (r request) input() []json.RawMessage {
	var input []json.RawMessage
	for i, t := range r.turns {
		switch {
		case t.items != nil:
			input = append(input, t.items...)
		case t.role == "tool":
			input = append(input, encode(object{"type": "function_call_output", "call_id": t.callID, "output": t.content}))
		default:
			if t.content != "" {
				input = append(input, encode(object{"role": t.role, "content": r.content(i, "input_text")}))
			}
			for _, call := range t.calls {
				input = append(input, encode(object{"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.arguments}))
			}
		}
	}
	return input
}

type response struct {
	Status     string
	Output     []json.RawMessage
	Usage      *usage
	Incomplete struct{ Reason string } `json:"incomplete_details"`
}

// addEvent takes one event of the Responses API, or a whole response.
func (d *draft) addEvent(data []byte) error {
	var event struct {
		Type     string
		Delta    json.RawMessage
		Item     json.RawMessage
		Response *response
		response
	}
	if err := json.Unmarshal(data, &event); err != nil {
		return err
	}
	d.started, d.written = d.started || event.Response == nil, d.written+len(textOf(event.Delta))
	if event.Type == "response.output_item.done" {
		d.items = append(d.items, event.Item)
	}
	whole := cmp.Or(event.Response, &event.response)
	if d.finish != "" || event.Response == nil && event.Type != "" || whole.Status != "completed" && whole.Status != "incomplete" {
		return nil
	}
	d.started, d.finish, d.usage = true, "stop", whole.Usage
	if whole.Status == "incomplete" {
		d.finish = "length"
	}
	if whole.Incomplete.Reason == "content_filter" {
		d.finish = whole.Incomplete.Reason
	}
	if len(whole.Output) > 0 {
		d.items = whole.Output
	}
	return d.readItems()
}

func (d *draft) readItems() error {
	for _, raw := range d.items {
		var item struct {
			Type, Name, Arguments string
			CallID                string `json:"call_id"`
			Content               json.RawMessage
		}
		if err := json.Unmarshal(raw, &item); err != nil {
			return err
		}
		if item.Type == "function_call" {
			d.calls = append(d.calls, &draftCall{id: item.CallID, name: item.Name, arguments: []byte(item.Arguments)})
		} else if strings.EqualFold(item.Type, "message") {
			d.content = append(d.content, textOf(item.Content)...)
		}
	}
	return nil
}
