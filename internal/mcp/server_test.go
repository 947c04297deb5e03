package mcp

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestALongRequestEndsTheServer(t *testing.T) {
	request := `{"jsonrpc":"2.0","id":1,"method":"` + strings.Repeat("x", 2*maxRequestBytes) + "\"}\n"
	err := Server{}.Serve(t.Context(), io.NopCloser(strings.NewReader(request)), io.Discard)
	if err == nil || !strings.Contains(err.Error(), "over 1 MB") {
		t.Errorf("got %v", err)
	}
}

func TestCallsAtOnceAndErrorsAreBounded(t *testing.T) {
	arrived := make(chan struct{})
	release := make(chan struct{})
	hold := func(context.Context, *sdk.CallToolRequest, struct{}) (*struct{}, error) {
		arrived <- struct{}{}
		<-release
		return nil, errors.New(strings.Repeat("x", 2*maxErrorBytes))
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "test"}, nil)
	addTool(&callLimits{lifetime: t.Context()}, server, hold, &sdk.Tool{Name: "hold"})
	ours, theirs := sdk.NewInMemoryTransports()
	if _, err := server.Connect(t.Context(), ours, nil); err != nil {
		t.Fatal(err)
	}
	client, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), theirs, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	call := func() string {
		reply, err := client.CallTool(t.Context(), &sdk.CallToolParams{Name: "hold"})
		if err != nil {
			return err.Error()
		}
		return reply.Content[0].(*sdk.TextContent).Text
	}
	var held sync.WaitGroup
	for range maxCalls {
		held.Go(func() {
			if said := call(); said != strings.Repeat("x", maxErrorBytes)+"…" {
				t.Errorf("%d bytes: %.100s", len(said), said)
			}
		})
		<-arrived
	}
	if said := call(); !strings.Contains(said, "at once") {
		t.Errorf("one call too many: %s", said)
	}
	close(release)
	held.Wait()
}
