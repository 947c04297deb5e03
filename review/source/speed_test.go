package source

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"strings"
	"testing"
)

// BenchmarkView decodes and masks each kind of file at two sizes. The speeds should be alike.
func BenchmarkView(b *testing.B) {
	repeat := func(unit string) func(int) string {
		return func(size int) string { return strings.Repeat(unit, size/len(unit)) }
	}
	manySecrets := func(size int) string {
		var text strings.Builder
		for i := 0; text.Len() < size; i++ {
			text.WriteString(assign(fmt.Sprint(live, i)))
		}
		return text.String()
	}
	for _, c := range []struct {
		name, path, charset string
		stored              func(size int) string
	}{
		{"code", "a.go", "", repeat("\tif err := client.Do(ctx, request); err != nil {\n\ttoken := opts.Token\n")},
		{"one line", "a.js", "", repeat(`a.key=function(t){return t.auth||"x"};`)},
		{"secrets", "a.py", "", manySecrets},
		{"commented keys", "a.yml", "", repeat("# password:\n")},
		{"names", "a.yml", "", repeat("password=")},
		{"commands", "a.sh", "", repeat("curl -s ")},
		{"tokens", "a.txt", "", repeat("sk-" + live + trial + "-")},
		{"rows", "a.sql", "", func(size int) string {
			return "INSERT INTO u (name, password) VALUES " + repeat("('ann', '"+live+"'),\n")(size)
		}},
		{"base64", "a.js", "", func(size int) string { return base64.StdEncoding.EncodeToString(noise(1, size/4*3)) }},
		{"hex", "a.js", "", func(size int) string { return hex.EncodeToString(noise(1, size/2)) }},
		{"UTF-16", "a.cs", "utf-16le", repeat("x\x00 \x00=\x00 \x001\x00;\x00\r\x00\n\x00")},
		{"CP1251", "a.c", "cp1251", repeat("x = 1; // \xe3\xee\xf1\n")},
		{"noise", "a.c", "", func(size int) string { return string(noise(1, size)) }},
		{"noise as GBK", "a.c", "gbk", func(size int) string { return string(noise(1, size)) }},
	} {
		for _, size := range []int{64 << 10, 512 << 10} {
			stored := []byte(c.stored(size))
			b.Run(fmt.Sprintf("%s/%dK", c.name, size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(stored)))
				for b.Loop() {
					New(c.path, stored, c.charset).View()
				}
			})
		}
	}
}
