package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// arrange puts arguments in the order that the parser needs: command, flags, operands. Users may mix them freely,
// and may leave out the command "review".
func arrange(app *cli.App, args []string) []string {
	takesValue := map[string]bool{}
	walk(app.Commands, func(command *cli.Command) {
		for _, flag := range command.Flags {
			for _, name := range flag.Names() {
				takesValue[name] = flag.(cli.DocGenerationFlag).TakesValue()
			}
		}
	})
	var command, flags, operands []string
	choices := app.Commands
	for i := 0; i < len(args); i++ {
		arg := args[i]
		named := slices.IndexFunc(choices, func(c *cli.Command) bool { return c.HasName(arg) })
		switch {
		case arg == "--":
			operands, i = append(operands, args[i+1:]...), len(args)
		case len(arg) > 1 && arg[0] == '-':
			flags = append(flags, arg)
			if !takesValue[strings.TrimLeft(arg, "-")] {
				continue
			}
			if i++; i == len(args) {
				return slices.Concat(orReview(command), flags) // the parser says which value is missing
			}
			flags = append(flags, args[i])
		case named >= 0 && len(operands) == 0:
			command, choices = append(command, arg), choices[named].Subcommands
		default:
			operands = append(operands, arg)
		}
	}
	for _, flag := range []string{"--help", "-h", "--version"} {
		if slices.Contains(flags, flag) {
			return append(command, flag)
		}
	}
	return slices.Concat(orReview(command), flags, []string{"--"}, operands)
}

func orReview(command []string) []string {
	if len(command) == 0 {
		return []string{"review"}
	}
	return command
}
