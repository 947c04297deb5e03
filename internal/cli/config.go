package cli

import "github.com/urfave/cli/v2"

func (c console) settingsCommands() []*cli.Command { return nil }
