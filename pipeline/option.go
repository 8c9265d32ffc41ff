package pipeline

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ir-opt/iropt/internal/suggest"
)

// An Option is a value that tunes a pass, which lists it under Options:
//
//	var threshold = &pipeline.Option[int]{Param: "threshold", Flag: "inline-threshold", Default: 225, Doc: "…"}
//
//	limit := threshold.Get(c)
//
// A parameter in the pipeline beats a flag, which beats the default.
type Option[T bool | int | string | []string] struct {
	// Param, if set, is its name in pass<a;b>. A bool is written "name" or "no-name", and the rest
	// "name=value". A list grows each time that it is given.
	Param string
	// Flag, if set, is its name on the command line and in [Options.Flags], where lists have commas.
	Flag string
	// Choices, if set, are the values that a string may have. Each is also a parameter by itself,
	// like the O3 in loop-unroll<O3>.
	Choices []string
	Default T
	Doc     string
}

// Get returns the option's value for the running pass.
func (o *Option[T]) Get(c *Context) T {
	value, _ := o.Lookup(c)
	return value
}

// Lookup is [Option.Get], and also reports whether the user gave the value.
func (o *Option[T]) Lookup(c *Context) (value T, given bool) {
	for _, list := range [...]settings{c.step.params, c.run.flags} {
		if i := list.index(o); i >= 0 {
			return list[i].value.(T), true
		}
	}
	return o.Default, false
}

// A Setting is an [Option] of any type.
type Setting interface {
	// Info describes the option.
	Info() OptionInfo
	// parse returns the value that text gives the option, whose value so far may be nil.
	parse(text string, earlier any) (any, error)
}

// OptionInfo describes an [Option].
type OptionInfo struct {
	Param, Flag, Doc string
	Choices          []string
	Value            string // a word for the value in help text, or "" for a bool
	Default          string // "" for an empty string or list
}

// Spellings returns the ways to write the option as a parameter.
func (o OptionInfo) Spellings() []string {
	switch {
	case o.Choices != nil || o.Param == "":
		return o.Choices
	case o.Value == "":
		return []string{o.Param, "no-" + o.Param}
	}
	return []string{o.Param + "=" + o.Value}
}

// Info describes the option.
func (o *Option[T]) Info() OptionInfo {
	info := OptionInfo{Param: o.Param, Flag: o.Flag, Doc: o.Doc, Choices: o.Choices, Default: fmt.Sprint(o.Default)}
	switch value := any(o.Default).(type) {
	case int:
		info.Value = "N"
	case string:
		info.Value = "TEXT"
	case []string:
		info.Value, info.Default = "LIST", strings.Join(value, ",")
	}
	return info
}

func (o *Option[T]) parse(text string, earlier any) (any, error) {
	switch any(o.Default).(type) {
	case bool:
		value, err := strconv.ParseBool(text)
		if err != nil {
			return nil, fmt.Errorf("'%s' is neither true nor false", text)
		}
		return value, nil
	case int:
		value, err := strconv.Atoi(text)
		if err != nil {
			return nil, fmt.Errorf("'%s' is not an integer", text)
		}
		return value, nil
	case []string:
		list, _ := earlier.([]string)
		return append(list, strings.Split(text, ",")...), nil
	}
	if o.Choices != nil && !slices.Contains(o.Choices, text) {
		return nil, fmt.Errorf("'%s' is not one of %s", text, strings.Join(o.Choices, ", "))
	}
	return text, nil
}

// settings holds the values that a user gave to options.
type settings []setting

type setting struct {
	option Setting
	value  any
}

func (s settings) index(option Setting) int {
	return slices.IndexFunc(s, func(given setting) bool { return given.option == option })
}

func (s *settings) set(option Setting, text string) (err error) {
	i := s.index(option)
	if i < 0 {
		i, *s = len(*s), append(*s, setting{option: option})
	}
	(*s)[i].value, err = option.parse(text, (*s)[i].value)
	return err
}

// Flags returns the options of passes that have a flag, each once.
func Flags(passes []Pass) []Setting {
	var flags []Setting
	for _, pass := range passes {
		for _, option := range pass.Info().Options {
			if option.Info().Flag != "" && !slices.Contains(flags, option) {
				flags = append(flags, option)
			}
		}
	}
	return flags
}

func parseFlags(given map[string]string, passes []Pass) (values settings, err error) {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		var names []string
		for _, option := range Flags(passes) {
			if names = append(names, option.Info().Flag); option.Info().Flag != name {
				continue
			}
			if err := values.set(option, given[name]); err != nil {
				return nil, fmt.Errorf("invalid value for flag -%s: %w", name, err)
			}
		}
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("no pass has the flag '%s'%s", name, suggest.Hint(name, names))
		}
	}
	return values, nil
}
