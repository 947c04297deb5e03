package cli

import "github.com/urfave/cli/v2"

func (c console) agentCommands() []*cli.Command { return nil }
