package cli

import "github.com/urfave/cli/v2"

func (c console) historyCommands() []*cli.Command { return nil }
