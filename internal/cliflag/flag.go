// Package cliflag parses command lines as LLVM's tools spell them: one dash or
// two, a value after "=" or a space, flags before or after the inputs, and the
// last of a repeated flag winning. "-" is an input, and "--" ends the flags.
//
// Each flag stores into a variable, whose value beforehand is the default:
//
//	flags := cliflag.NewSet("ir-opt", "[flags] [input]", "Optimizes LLVM IR.")
//	flags.Bool(&o.text, "S", "write text")
//	flags.Count(&o.workers, "j", "N", "number of workers").Prefix()
//	flags.String(&o.passes, "passes", "PIPELINE", "passes to run").Alias("p")
//	inputs, err := flags.Parse(call.Args)
//	if err != nil {
//		return flags.Report(call, err, 1)
//	}
package cliflag

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Set is the flags of one command.
type Set struct {
	command, usage, summary string
	flags                   []*Flag // in the order of -help
}

// NewSet returns a set that holds only -help, which prints the command's name,
// the usage that follows it, the summary and the flags.
func NewSet(command, usage, summary string) *Set {
	return &Set{command: command, usage: usage, summary: summary}
}

// A Flag is one declared flag. Its methods refine it and return it.
type Flag struct {
	names     []string
	valueName string // as -help shows it; empty for a boolean
	doc       string
	set       func(string) error
	implied   string // the value of an optional flag that is given bare
	optional  bool
	prefix    bool
	numeric   bool
	hidden    bool
}

// Alias gives the flag further names.
func (f *Flag) Alias(names ...string) *Flag {
	f.names = append(f.names, names...)
	return f
}

// Optional lets the flag stand bare, meaning implied. Any other value then has
// to follow "=".
func (f *Flag) Optional(implied string) *Flag {
	f.optional, f.implied = true, implied
	return f
}

// Prefix lets the value follow the flag's first name at once, as in -j4 and -DX=1.
func (f *Flag) Prefix() *Flag {
	f.prefix = true
	return f
}

// Hidden leaves the flag out of -help. It is listed by -help-hidden.
func (f *Flag) Hidden() *Flag {
	f.hidden = true
	return f
}

// Func declares a flag that calls set with each value given, in order.
func (s *Set) Func(name, valueName, doc string, set func(value string) error) *Flag {
	f := &Flag{names: []string{name}, valueName: valueName, doc: doc, set: set}
	s.flags = append(s.flags, f)
	return f
}

// BoolFunc declares a flag that is true when bare and also takes =true, =false,
// =1 and =0. It calls set each time that it is given.
func (s *Set) BoolFunc(name, doc string, set func(bool)) *Flag {
	return s.Func(name, "", doc, func(value string) error {
		on, err := strconv.ParseBool(value)
		if err != nil {
			return errors.New("want true or false")
		}
		set(on)
		return nil
	}).Optional("true")
}

// Bool declares a boolean flag; see [Set.BoolFunc].
func (s *Set) Bool(p *bool, name, doc string) *Flag {
	return s.BoolFunc(name, doc, func(on bool) { *p = on })
}

// String declares a flag that takes any text.
func (s *Set) String(p *string, name, valueName, doc string) *Flag {
	return s.Func(name, valueName, doc, func(value string) error {
		*p = value
		return nil
	})
}

// Count declares a flag that takes an integer that is not negative.
func (s *Set) Count(p *int, name, valueName, doc string) *Flag {
	f := s.Func(name, valueName, doc, func(value string) error {
		n, err := strconv.ParseUint(value, 0, strconv.IntSize-1)
		if err != nil {
			return errors.New("want an integer that is not negative")
		}
		*p = int(n)
		return nil
	})
	f.numeric = true
	return f
}

// Duration declares a flag that takes seconds, or a time with its unit ("2m").
func (s *Set) Duration(p *time.Duration, name, valueName, doc string) *Flag {
	return s.Func(name, valueName, doc, func(value string) error {
		if strings.Trim(value, "0123456789.") == "" {
			value += "s"
		}
		d, err := time.ParseDuration(value)
		if err != nil || d < 0 {
			return errors.New("want seconds, or a time such as 500ms or 2m")
		}
		*p = d
		return nil
	})
}

// Choice declares a flag that takes one of a few words.
func (s *Set) Choice(p *string, name string, choices []string, doc string) *Flag {
	return s.Func(name, strings.Join(choices, "|"), doc, func(value string) error {
		if !slices.Contains(choices, value) {
			return fmt.Errorf("want one of %s", strings.Join(choices, ", "))
		}
		*p = value
		return nil
	})
}

// Strings declares a flag that appends its value each time that it is given.
func (s *Set) Strings(p *[]string, name, valueName, doc string) *Flag {
	return s.Func(name, valueName, doc, func(value string) error {
		*p = append(*p, value)
		return nil
	})
}

// List is [Set.Strings] with each value split at its commas.
func (s *Set) List(p *[]string, name, valueName, doc string) *Flag {
	return s.Func(name, valueName, doc, func(value string) error {
		*p = append(*p, strings.Split(value, ",")...)
		return nil
	})
}
