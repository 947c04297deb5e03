package redact

import (
	"fmt"
	"hash/crc32"

	"reviewer/internal/text"
)

// Check returns a value that changes with the secrets in some lines, and is too short to give one away.
func Check(lines ...string) string {
	return fmt.Sprintf("%04x", crc32.ChecksumIEEE([]byte(text.OneLine(fmt.Sprint(lines))))&0xffff)
}
