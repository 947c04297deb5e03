package cli

import "github.com/urfave/cli/v2"

func (c console) analyzeCommands() []*cli.Command { return nil }
