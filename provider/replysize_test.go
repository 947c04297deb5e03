package provider

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"reviewer/provider/fault"
	"reviewer/provider/wire"
)

func TestAnOversizedEventIsRefusedOnce(t *testing.T) {
	huge := strings.Repeat("x", wire.MaxEventBytes+1)
	for _, api := range []func(*Endpoint){func(*Endpoint) {}, viaMessages} {
		for _, start := range []string{"data: ", `{"a":"`} {
			s := serve(t, plain(200, start+huge))
			_, err := firstReply(t, s.model(t, api), testTask)
			holds(t, fmt.Sprint(err), "over 16 MB in one piece")
			equal(t, len(s.seen()), 1)
		}
	}
}

func TestAWholeReplyFarPastTheCapIsRefused(t *testing.T) {
	content := strings.Repeat("x", 2*maxOutputBytes)
	s := serve(t, plain(200, `{"stop_reason":"end_turn","content":[{"type":"text","text":"`+content+`"}]}`))
	_, err := firstReply(t, s.model(t, viaMessages), testTask)
	holds(t, fmt.Sprint(err), "over 1 MB of text")
}

func TestAStreamIsBoundedAsAWhole(t *testing.T) {
	body := boundedBody{Reader: strings.NewReader("ab"), cancel: func(error) {}, total: maxStreamBytes - 1}
	_, err := io.ReadAll(&body)
	holds(t, fmt.Sprint(err), "a stream of over 128 MB")
}

func TestOutputAfterTheEndIsHeldToTheCap(t *testing.T) {
	x := offlineExchange()
	x.watch = x.model.watchdog.Start(x.model.timeouts(""), func(error) {})
	defer x.watch.Stop()
	before := wire.Reply{Finish: wire.Complete}
	x.reply = wire.Reply{Finish: wire.Complete, OutputBytes: runawayBytes*x.request.OutputCap + 1}
	x.noteProgress(before)
	equal(t, x.stoppedByUs, true)
}

func TestOnlyTheStartOfALongErrorIsSearched(t *testing.T) {
	reader := fault.Reader{Hide: func(s string) string { return s }}
	long := strings.Repeat("x ", 1<<19)
	for _, body := range []string{long, `{"error":{"message":"` + long + `"}}`} {
		equal(t, len(reader.FromResponse(200, nil, []byte(body)).ServerWords) < 100<<10, true)
	}
}
