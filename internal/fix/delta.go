package fix

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
)

// delta returns git's instructions for building one version from the other. Both have the same secrets, at the given
// places. Those are copied by their offsets, so that the delta does not hold them.
func delta(v version, before, after []span) []byte {
	const maxCopy, maxInsert = 0xffff, 0x7f
	out := binary.AppendUvarint(binary.AppendUvarint(nil, uint64(len(v.before))), uint64(len(v.after)))
	keep := func(start, end int) {
		for ; start < end; start += maxCopy {
			out = binary.LittleEndian.AppendUint32(append(out, 0xbf), uint32(start)) // four bytes of offset, two of size
			out = binary.LittleEndian.AppendUint16(out, uint16(min(maxCopy, end-start)))
		}
	}
	before, after = append(before, span{len(v.before), len(v.before)}), append(after, span{len(v.after), len(v.after)})
	oldAt, newAt := 0, 0
	for i, secret := range before {
		old, replacement := v.before[oldAt:secret.start], v.after[newAt:after[i].start]
		head, tail := commonEnds(old, replacement)
		keep(oldAt, oldAt+head)
		for chunk := range slices.Chunk(replacement[head:len(replacement)-tail], maxInsert) {
			out = append(append(out, byte(len(chunk))), chunk...)
		}
		keep(secret.start-tail, secret.end)
		oldAt, newAt = secret.end, after[i].end
	}
	return out
}

// binaryHunk writes a delta as git does: deflated, in base 85, each line after a letter that gives its length.
func binaryHunk(delta []byte) string {
	const (
		letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
		digits  = "0123456789" + letters + "!#$%&()*+-;<=>?@^_`{|}~"
	)
	var deflated bytes.Buffer
	w := zlib.NewWriter(&deflated)
	_, _ = w.Write(delta) // a buffer takes everything
	w.Close()

	var b strings.Builder
	fmt.Fprintf(&b, "GIT binary patch\ndelta %d\n", len(delta))
	for line := range slices.Chunk(deflated.Bytes(), len(letters)) {
		b.WriteByte(letters[len(line)-1])
		for group := range slices.Chunk(line, 4) {
			value := binary.BigEndian.Uint32(append(group, 0, 0, 0))
			for _, power := range []uint32{85 * 85 * 85 * 85, 85 * 85 * 85, 85 * 85, 85, 1} {
				b.WriteByte(digits[value/power%85])
			}
		}
		b.WriteByte('\n')
	}
	return b.String() + "\n"
}
