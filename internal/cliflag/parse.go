package cliflag

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/internal/suggest"
)

// helpRequest is the error with which parsing stops at -help.
type helpRequest struct{ hidden bool }

func (helpRequest) Error() string { return "help requested" }

// Parse sets the flags that args names and returns the other arguments. Give
// its error, which may be a request for help, to [Set.Report].
func (s *Set) Parse(args []string) (inputs []string, err error) {
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		switch {
		case arg == "--":
			return append(inputs, args...), nil
		case len(arg) < 2 || arg[0] != '-':
			inputs = append(inputs, arg)
		default:
			if args, err = s.parseFlag(arg, args); err != nil {
				return nil, err
			}
		}
	}
	return inputs, nil
}

// parseFlag applies arg, and returns what it leaves of the arguments after it.
func (s *Set) parseFlag(arg string, rest []string) ([]string, error) {
	body := strings.TrimPrefix(arg[1:], "-")
	name, value, hasValue := strings.Cut(body, "=")
	f := s.named(name)
	if f == nil {
		if name == "help" || name == "h" || name == "help-hidden" {
			return nil, helpRequest{hidden: name == "help-hidden"}
		}
		if f = s.prefixOf(body); f == nil {
			return nil, s.unknown(name)
		}
		name, value, hasValue = f.names[0], body[len(f.names[0]):], true
	}
	switch {
	case hasValue:
	case f.optional:
		value = f.implied
	case len(rest) == 0:
		return nil, fmt.Errorf("flag -%s needs a value (%s)", name, f.valueName)
	default:
		value, rest = rest[0], rest[1:]
	}
	if err := f.set(value); err != nil {
		return nil, fmt.Errorf("invalid value '%s' for flag -%s: %w", value, name, err)
	}
	return rest, nil
}

func (s *Set) named(name string) *Flag {
	for _, f := range s.flags {
		if slices.Contains(f.names, name) {
			return f
		}
	}
	return nil
}

// prefixOf returns the prefix flag with the longest name that begins body.
func (s *Set) prefixOf(body string) (longest *Flag) {
	for _, f := range s.flags {
		value, ok := strings.CutPrefix(body, f.names[0])
		if f.numeric && strings.IndexFunc(value, unicode.IsLetter) == 0 {
			continue // -junk is an unknown flag, and not a bad -j
		}
		if f.prefix && ok && (longest == nil || len(f.names[0]) > len(longest.names[0])) {
			longest = f
		}
	}
	return longest
}

func (s *Set) unknown(name string) error {
	known := []string{"-help"}
	for _, f := range s.flags {
		for _, name := range f.names {
			known = append(known, "-"+name)
		}
	}
	return fmt.Errorf("unknown flag '-%s'%s", name, suggest.Hint("-"+name, known))
}

// Report ends a command whose arguments were not usable, and returns its exit
// status: 0 after printing the help that was asked for, or else badUse after
// printing err.
func (s *Set) Report(call command.Call, err error, badUse int) int {
	if request, ok := errors.AsType[helpRequest](err); ok {
		fmt.Fprint(call.Stdout, s.help(request.hidden))
		return 0
	}
	fmt.Fprintf(call.Stderr, "%s: error: %v\nRun '%[1]s -help' for usage.\n", s.command, err)
	return badUse
}

func (s *Set) help(withHidden bool) string {
	const column = 30 // where each flag's description begins
	var b strings.Builder
	fmt.Fprintf(&b, "usage: %s %s\n\n%s\n\nFlags:\n", s.command, s.usage, s.summary)
	for _, f := range s.flags {
		if f.hidden && !withHidden {
			continue
		}
		head := "  " + f.synopsis()
		if len(head)+2 > column {
			b.WriteString(head + "\n")
			head = ""
		}
		fmt.Fprintf(&b, "%-*s%s\n", column, head, f.doc)
	}
	return b.String()
}

func (f *Flag) synopsis() string {
	names := "-" + strings.Join(f.names, ", -")
	switch {
	case f.valueName == "":
		return names
	case f.optional:
		return names + "[=" + f.valueName + "]"
	case f.prefix || len(f.names[len(f.names)-1]) == 1:
		return names + " " + f.valueName
	}
	return names + "=" + f.valueName
}
