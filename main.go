// Reviewer reviews a git change with tool-calling agents on any OpenAI-compatible endpoint.
package main

import (
	"os"

	"reviewer/internal/cli"
)

func main() { os.Exit(cli.Main()) }
