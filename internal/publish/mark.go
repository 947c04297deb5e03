package publish

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/json"
	"io"
	"strings"
)

// Every comment of ours starts with a mark: an HTML comment on a line of its own, which readers do not see. Only that
// first line is ever read back, so no text further down can pose as a mark.
const (
	summaryMark = "<!-- reviewer:summary "
	partMark    = "<!-- reviewer:state "
	answerMark  = "<!-- reviewer:answer "
	markEnd     = " -->"
)

// These bound what a mark may hold once it is unpacked.
const (
	maxStateBytes  = 8 << 20
	maxRecordBytes = 256 << 10
)

// A packable is what a mark can hold.
type packable interface{ maxBytes() int }

func (state) maxBytes() int  { return maxStateBytes }
func (record) maxBytes() int { return maxRecordBytes }

// fits counts commas too, since a value of three bytes can decode to a struct of hundreds.
func fits(encoded []byte, maxBytes int) bool {
	const bytesPerValue = 40
	return len(encoded) <= maxBytes && bytes.Count(encoded, []byte(",")) <= maxBytes/bytesPerValue
}

// marked returns a comment with a mark that holds some words.
func marked(mark, text string, words ...string) string {
	return mark + strings.Join(words, " ") + markEnd + "\n\n" + text
}

// readMark reports whether a comment starts with a mark, and returns the words in it.
func readMark(mark, body string) (words []string, ok bool) {
	rest, ok := strings.CutPrefix(body, mark)
	if !ok {
		return nil, false
	}
	line, _, _ := strings.Cut(rest, "\n")
	inside, _, _ := strings.Cut(line, "-->")
	return strings.Fields(inside), true
}

// pack returns a value as one word: JSON, compressed with a checksum, in Base64. One that is too large gives "".
func pack[T packable](value T) string {
	encoded, _ := json.Marshal(value) // plain values always encode
	if !fits(encoded, value.maxBytes()) {
		return ""
	}
	var packed bytes.Buffer
	compressor := zlib.NewWriter(&packed)
	_, _ = compressor.Write(encoded) // a buffer takes everything
	compressor.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

// unpack is the reverse of pack. ok is false if the word is damaged.
func unpack[T packable](word string) (value T, ok bool) {
	var none T
	decompressor, err := zlib.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(word)))
	if err != nil {
		return none, false
	}
	encoded, err := io.ReadAll(io.LimitReader(decompressor, int64(none.maxBytes())+1))
	if err != nil || !fits(encoded, none.maxBytes()) || json.Unmarshal(encoded, &value) != nil {
		return none, false
	}
	return value, true
}
