package cli

import "github.com/urfave/cli/v2"

func (c console) queueCommands() []*cli.Command { return nil }
