package cli

import "github.com/urfave/cli/v2"

func (c console) fixCommands() []*cli.Command { return nil }
