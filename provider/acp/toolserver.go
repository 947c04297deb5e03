package acp

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"reviewer/internal/problem"
	"reviewer/provider/tool"
)

const (
	toolHost     = "127.0.0.1"
	maxCallBytes = 4 << 20
)

// A toolServer serves the tools of one conversation over MCP, on loopback, to whoever knows its secret.
type toolServer struct {
	http          *http.Server
	url           string
	authorization string
	reached       atomic.Bool // the agent has connected
}

// serveTools offers each tool with prefix before its name. call gets the name without it.
func serveTools(tools []tool.Definition, prefix string, call func(name, arguments string) string) (*toolServer, error) {
	server := mcp.NewServer(&mcp.Implementation{Name: serverName, Version: "1"}, nil)
	for _, t := range tools {
		t.Parameters = lenient(t.Parameters)
		offered := &mcp.Tool{Name: prefix + t.Name, Description: t.Description, InputSchema: ofObject(t.JSONSchema())}
		handle := func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			result := call(t.Name, string(request.Params.Arguments))
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: result}}}, nil
		}
		if err := addTool(server, offered, handle); err != nil {
			return nil, err
		}
	}
	listener, err := net.Listen("tcp", toolHost+":0")
	if err != nil {
		return nil, err
	}
	s := &toolServer{url: "http://" + listener.Addr().String() + "/mcp", authorization: "Bearer " + rand.Text()}
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server },
		&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
	s.http = &http.Server{
		Handler:           s.requireSecret(http.MaxBytesHandler(handler, maxCallBytes)),
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          log.New(io.Discard, "", 0),
	}
	go func() { _ = s.http.Serve(listener) }() // until it is closed
	return s, nil
}

// addTool returns an error where the SDK panics: on a schema that it dislikes, which may be that of an outside tool.
func addTool(server *mcp.Server, offered *mcp.Tool, handle mcp.ToolHandler) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = problem.New(fmt.Sprintf("a tool cannot be offered to it: %v", cause), "grant another tool")
		}
	}()
	server.AddTool(offered, handle)
	return nil
}

// ofObject adds the type that MCP demands to a schema which leaves it out.
func ofObject(schema json.RawMessage) json.RawMessage {
	var fields map[string]json.RawMessage
	if json.Unmarshal(schema, &fields) != nil || fields == nil || fields["type"] != nil {
		return schema
	}
	fields["type"] = tool.Encode("object")
	return tool.Encode(fields)
}

// lenient moves a schema's required fields and permitted values into its descriptions. Agents refuse a call that breaks
// the schema in any way, while our tools make what they can of it.
func lenient(s tool.Schema) tool.Schema {
	if len(s.Required) > 0 {
		s.Description = strings.TrimSpace(s.Description + " (needs " + strings.Join(s.Required, ", ") + ")")
	}
	if len(s.Enum) > 0 {
		s.Description = strings.TrimSpace(s.Description + " (one of " + strings.Join(s.Enum, ", ") + ")")
	}
	s.Required = nil
	s.Enum = nil
	s.Properties = slices.Clone(s.Properties)
	for i, property := range s.Properties {
		s.Properties[i].Schema = lenient(property.Schema)
	}
	if s.Items != nil {
		s.Items = new(lenient(*s.Items))
	}
	return s
}

func (s *toolServer) requireSecret(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte(s.authorization)) != 1 {
			http.Error(w, "this server belongs to another conversation", http.StatusForbidden)
			return
		}
		s.reached.Store(true)
		next.ServeHTTP(w, r)
	})
}

// description tells an agent how to reach the server.
func (s *toolServer) description() sdk.McpServer {
	return sdk.McpServer{Http: &sdk.McpServerHttpInline{
		Type:    "http",
		Name:    serverName,
		Url:     s.url,
		Headers: []sdk.HttpHeader{{Name: "Authorization", Value: s.authorization}},
	}}
}
