package publish

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reviewer/internal/forge"
	"reviewer/review/result"
)

// The state of a large review does not fit into the summary, so its end goes into further comments, called parts.
// The marks are
//
//	summary   START [DIGEST COUNT]
//	part      DIGEST NUMBER PIECE
//
// The digest is that of the whole state, so the parts of two runs are never mixed.

// maxParts is how many comments the state may take besides the summary.
const maxParts = 10

const partText = "<sub>This comment holds more of reviewer's state, so that the next review reads only what is new.</sub>"

// markRoom is kept free in each comment for the digest and the number.
const markRoom = 100

// partRoom returns how much of the state one part holds.
func partRoom(maxBody int) int { return maxBody - len(marked(partMark, partText)) - markRoom }

// split returns the words of the summary's mark, which has room for so much of a packed state, and the parts' comments.
func split(packed string, room, maxBody int) (words, parts []string) {
	if len(packed) <= room {
		return []string{packed}, nil
	}
	digest := result.Digest(packed)
	for piece := range slices.Chunk([]byte(packed[room:]), partRoom(maxBody)) {
		parts = append(parts, marked(partMark, partText, digest, strconv.Itoa(len(parts)+1), string(piece)))
	}
	return []string{packed[:room], digest, strconv.Itoa(len(parts))}, parts
}

// join is the reverse of split. If a part is missing, or someone else has edited it, the result does not unpack.
func join(words []string, parts []forge.Comment) string {
	if len(words) != 3 {
		return words[0]
	}
	pieces := map[string]string{}
	for _, part := range parts {
		ofPart, _ := readMark(partMark, part.Body)
		if len(ofPart) == 3 && ofPart[0] == words[1] && !editedByOther(part) {
			pieces[ofPart[1]] = ofPart[2]
		}
	}
	count, _ := strconv.Atoi(words[2]) // a damaged one is 0
	packed := []string{words[0]}
	for i := range min(count, maxParts) {
		packed = append(packed, pieces[strconv.Itoa(i+1)])
	}
	return strings.Join(packed, "")
}

// writeParts makes the parts on the page say what bodies do. It edits where it can, since that notifies nobody.
func (p *Publication) writeParts(ctx context.Context, bodies []string) error {
	for i := range max(len(bodies), len(p.page.parts)) {
		var err error
		switch {
		case i >= len(bodies):
			err = p.forge.DeleteComment(ctx, p.page.parts[i])
		case i >= len(p.page.parts):
			_, err = p.forge.AddComment(ctx, bodies[i])
		case bodies[i] != p.page.parts[i].Body:
			err = p.forge.EditComment(ctx, p.page.parts[i], bodies[i])
		}
		if err != nil {
			return fmt.Errorf("storing the state: %w", err)
		}
	}
	return nil
}
