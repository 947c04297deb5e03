package wire

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/ssestream"

	"reviewer/provider/fault"
	"reviewer/provider/tool"
)

// A messagesStream is one request through Anthropic's library, and that library's HTTP client.
// It joins the events itself: the library's Accumulate turns broken arguments into an empty object.
type messagesStream struct {
	transport Transport
	request   Request
	events    *ssestream.Stream[anthropic.MessageStreamEventUnion]

	header   http.Header
	whole    []byte // a body that is no stream, until it is read
	finished bool   // the server has summed the reply up
	stopped  bool
	blocks   map[int64]*contentBlock // the latest at each index
	ordered  []*contentBlock
	usage    messagesUsage
}

// Do implements option.HTTPClient.
func (s *messagesStream) Do(req *http.Request) (*http.Response, error) {
	override := tool.Object{"stream": !s.request.NoStream}
	maps.Copy(override, s.request.Fields)
	if err := overrideFields(req, override); err != nil {
		return nil, err
	}
	req.URL.Path = strings.TrimPrefix(req.URL.Path, "/v1") // the base URL ends in it
	version := req.Header.Get(VersionHeader)
	req.Header = jsonHeader() // the library's own headers describe this machine
	req.Header.Set(VersionHeader, version)
	resp, err := s.transport.Do(req)
	if err != nil {
		return nil, err
	}
	s.header = resp.Header

	// The library reads a reply in plain JSON, or a proxy's page, as a stream with no events.
	body := bufio.NewReader(resp.Body)
	start, _ := body.Peek(1) // the next read has the error again
	if bytes.ContainsAny(start, "{[<") {
		if s.whole, err = io.ReadAll(io.LimitReader(body, maxLineBytes)); err != nil {
			return nil, errors.Join(s.transport.Faults().FromNetwork(err), resp.Body.Close())
		}
	}
	resp.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(body, strings.NewReader("\n\n")), resp.Body} // it would lose a last event with no empty line
	return resp, nil
}

func (s *messagesStream) Close() error { return s.events.Close() }

func (s *messagesStream) ReadInto(reply *Reply) error {
	err := s.readEvent(reply)
	if err != nil && s.finished {
		s.keepBlocks(reply) // only at the end, since a server may send any number of message_delta events
	}
	return err
}

func (s *messagesStream) readEvent(reply *Reply) error {
	switch {
	case s.stopped:
		return io.EOF
	case s.whole != nil:
		s.stopped = true
		return s.readWhole(reply)
	case !s.events.Next():
		return s.failure()
	}
	reply.Streamed = true
	event := s.events.Current()
	switch event.Type {
	case "message_start":
		reply.Started = true
		reply.Usage = s.usage.update(event.Message.Usage.RawJSON())
	case "content_block_start":
		s.startBlock(reply, event.Index, event.ContentBlock.RawJSON())
	case "content_block_delta":
		if s.blocks[event.Index] == nil {
			return &fault.Error{Kind: fault.Transient, Text: "a part of the reply was lost"}
		}
		delta := event.Delta
		s.blocks[event.Index].add(reply, delta.Text+delta.Thinking+delta.PartialJSON, delta.Signature)
	case "message_delta":
		reply.Usage = s.usage.update(event.Usage.RawJSON())
		s.finish(reply, event.Delta.StopReason)
	case "message_stop":
		s.stopped = true
	case "error":
		return s.serverError([]byte(event.RawJSON()))
	}
	return nil
}

func (s *messagesStream) readWhole(reply *Reply) error {
	var message anthropic.Message
	if json.Unmarshal(s.whole, &message) != nil || message.StopReason == "" {
		return s.serverError(s.whole)
	}
	reply.Started = true
	reply.Usage = s.usage.update(message.Usage.RawJSON())
	for i, block := range message.Content {
		s.startBlock(reply, int64(i), block.RawJSON())
	}
	s.finish(reply, message.StopReason)
	return nil
}

// failure returns why there is no next event.
func (s *messagesStream) failure() error {
	err := s.events.Err()
	if err == nil {
		return io.EOF
	}
	if refusal, ok := errors.AsType[*anthropic.Error](err); ok {
		return s.serverError([]byte(refusal.RawJSON()))
	}
	return s.transport.Faults().FromNetwork(err)
}

func (s *messagesStream) serverError(body []byte) error {
	return s.transport.Faults().FromResponse(http.StatusOK, s.header, body)
}

func (s *messagesStream) startBlock(reply *Reply, index int64, start string) {
	block := newContentBlock(reply, start)
	s.blocks[index] = block
	if len(s.ordered) == maxReasoningBlocks || len(reply.Calls) > tool.MaxCalls {
		reply.Finish = AtOutputCap
		s.stopped = true
		return
	}
	s.ordered = append(s.ordered, block)
}

// finish notes why the reply ended.
func (s *messagesStream) finish(reply *Reply, reason anthropic.StopReason) {
	reply.Finish = cmp.Or(finishOf(string(reason)), reply.Finish)
	s.finished = true
}

// keepBlocks keeps the reply's blocks for the next request.
func (s *messagesStream) keepBlocks(reply *Reply) {
	reply.Items = nil
	var thinking []json.RawMessage
	for _, block := range s.ordered {
		sent := block.sentBack(reply.Finish)
		if sent == nil {
			continue
		}
		reply.Items = append(reply.Items, sent)
		if strings.HasSuffix(block.kind, "thinking") {
			thinking = append(thinking, sent)
		}
	}
	if thinking != nil {
		fields := map[string]json.RawMessage{thinkingBlocks: tool.Encode(thinking)}
		reply.Reasoning = func() map[string]json.RawMessage { return fields }
	}
}

// A messagesUsage has the counts so far. Input leaves out what was read from the cache or written to it.
type messagesUsage struct {
	Input   int  `json:"input_tokens"`
	Read    *int `json:"cache_read_input_tokens"`
	Written int  `json:"cache_creation_input_tokens"`
	Output  int  `json:"output_tokens"`
}

// update takes the counts of an event. Each event gives only some, and servers send the others as 0 or null.
func (u *messagesUsage) update(counts string) Usage {
	var latest messagesUsage
	var gateway reportedUsage
	_ = json.Unmarshal([]byte(counts), &latest) // a count that cannot be read stays unknown
	_ = json.Unmarshal([]byte(counts), &gateway)
	if latest.Input > 0 || u.Input == 0 {
		u.Input = max(0, latest.Input)
		u.Read = cmp.Or(latest.Read, u.Read)
		u.Written = cmp.Or(max(0, latest.Written), u.Written)
	}
	u.Output = max(u.Output, latest.Output)
	usage := Usage{CachedTokens: u.Read, CacheWrites: u.Written, OutputTokens: u.Output, USD: gateway.dollars()}
	usage.PromptTokens = u.Input + u.Written + usage.CacheReads()
	return usage
}
