package redact

import (
	"fmt"
	"hash/crc32"

	"reviewer/internal/text"
)

// Check returns a value that changes with the secrets in some lines, and is too short to give even a PIN away.
func Check(lines ...string) string {
	return fmt.Sprintf("%02x", crc32.ChecksumIEEE([]byte(text.OneLine(fmt.Sprint(lines))))&0xff)
}
