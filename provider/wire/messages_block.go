package wire

import (
	"encoding/json"
	"strings"

	"reviewer/provider/tool"
)

// A contentBlock is one part of a reply in the Messages API, as far as it has arrived.
type contentBlock struct {
	kind      string          // "text", "thinking", "tool_use", or one that is only sent back
	start     json.RawMessage // the block as its first event had it
	text      []byte
	signature []byte
	call      *Call
}

// newContentBlock adds a block to reply. It is empty if it came in a stream, and otherwise whole.
func newContentBlock(reply *Reply, start string) *contentBlock {
	var fields struct {
		Type, Text, Thinking, Signature, ID, Name string
		Input                                     json.RawMessage
	}
	_ = json.Unmarshal([]byte(start), &fields) // the library has checked that it is JSON
	block := &contentBlock{kind: fields.Type, start: json.RawMessage(start)}
	if block.kind == "tool_use" {
		block.call = &Call{ID: fields.ID, Name: fields.Name}
		reply.Calls = append(reply.Calls, block.call)
		reply.OutputBytes += len(fields.Name)
	}
	block.add(reply, fields.Text+fields.Thinking+string(fields.Input), fields.Signature)
	return block
}

func (b *contentBlock) add(reply *Reply, piece, signature string) {
	reply.OutputBytes += len(piece)
	b.signature = append(b.signature, signature...)
	switch b.kind {
	case "text":
		b.text = append(b.text, piece...)
		reply.Content = append(reply.Content, piece...)
	case "thinking":
		b.text = append(b.text, piece...)
		reply.Thoughts = append(reply.Thoughts, piece...)
	case "tool_use":
		b.call.addArguments(piece)
	}
}

// sentBack returns the block as a request holds it, or nil if the API would refuse it there.
func (b *contentBlock) sentBack(finish Finish) json.RawMessage {
	switch b.kind {
	case "": // its first event held no block
		return nil
	case "text":
		if isBlank(string(b.text)) {
			return nil
		}
		return tool.Encode(tool.Object{"type": b.kind, "text": string(b.text)})
	case "thinking":
		if len(b.signature) == 0 && finish == AtOutputCap { // local servers sign nothing, whole or not
			return nil
		}
		return tool.Encode(tool.Object{"type": b.kind, "thinking": string(b.text), "signature": string(b.signature)})
	case "tool_use":
		if !tool.IsObject(string(b.call.Arguments)) {
			return nil // the call is repaired, and the reply then built anew
		}
		input := json.RawMessage(b.call.Arguments)
		return tool.Encode(tool.Object{"type": b.kind, "id": b.call.ID, "name": b.call.Name, "input": input})
	}
	return b.start
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
