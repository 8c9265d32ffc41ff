package lit

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/internal/textfile"
)

// ConfigName is the file that configures the tests in and below its directory.
const ConfigName = "lit.json"

// A config is the merged configuration of a directory. It is never changed.
type config struct {
	Suffixes      []string              `json:"suffixes"`
	Exclude       []string              `json:"exclude"`
	Commands      map[string]candidates `json:"commands"`
	Substitutions map[string]string     `json:"substitutions"`
	Features      []string              `json:"features"`
	Path          []string              `json:"path"`
	Env           map[string]string     `json:"env"`
	Timeout       float64               `json:"timeout"` // seconds
}

// candidates are the programs that may stand for a command: one string, or a list.
type candidates []string

func (c *candidates) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*c = candidates{one}
		return nil
	}
	return json.Unmarshal(data, (*[]string)(c))
}

// configs caches configurations by absolute directory.
type configs map[string]*config

func (cache configs) of(dir string) (c *config, err error) {
	if c = cache[dir]; c != nil {
		return c, nil
	}
	c = &config{Suffixes: []string{".ll", ".test"}, Exclude: []string{"Inputs"}}
	if parent := filepath.Dir(dir); parent != dir {
		if c, err = cache.of(parent); err != nil {
			return nil, err
		}
	}
	own, err := readConfig(dir)
	if err == nil {
		c = own.over(c)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	cache[dir] = c
	return c, nil
}

func readConfig(dir string) (*config, error) {
	path := filepath.Join(dir, ConfigName)
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	c := new(config)
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(c); err == io.EOF {
		return nil, fmt.Errorf("%s: the file is empty; write {} for no settings", path)
	} else if err != nil {
		return nil, explain(err, path, text)
	}
	if len(strings.TrimSpace(text[decoder.InputOffset():])) > 0 {
		return nil, fmt.Errorf("%s: text after the closing brace", path)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Substitutions)) {
		if len(name) < 2 || name[0] != '%' {
			return nil, fmt.Errorf("%s: substitution %q is not '%%' and a name; rename programs under \"commands\"", path, name)
		}
	}
	c.anchorPaths(dir)
	return c, nil
}

// explain gives an error of package json its line, and words it without Go's types.
func explain(err error, path, text string) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s:%d: %w", path, 1+strings.Count(text[:syntax.Offset], "\n"), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return fmt.Errorf("%s: unexpected %s under %q", path, mismatch.Value, mismatch.Field)
	} else if ok {
		return fmt.Errorf("%s: expected an object in braces", path)
	}
	return fmt.Errorf("%s: %w", path, err)
}

// anchorPaths makes relative paths start at the configuration's directory.
func (c *config) anchorPaths(dir string) {
	anchor := func(path *string) {
		if !filepath.IsAbs(*path) {
			*path = filepath.Join(dir, *path)
		}
	}
	for i := range c.Path {
		anchor(&c.Path[i])
	}
	for _, programs := range c.Commands {
		for i := range programs {
			if strings.ContainsAny(programs[i], `/\`) {
				anchor(&programs[i])
			}
		}
	}
}

// over returns c laid over the configuration of its parent directory.
func (c *config) over(parent *config) *config {
	if c.Suffixes == nil {
		c.Suffixes = parent.Suffixes
	}
	if c.Timeout == 0 {
		c.Timeout = parent.Timeout
	}
	c.Exclude = append(c.Exclude, parent.Exclude...)
	c.Features = append(c.Features, parent.Features...)
	c.Path = append(c.Path, parent.Path...)
	c.Commands = merged(parent.Commands, c.Commands)
	c.Substitutions = merged(parent.Substitutions, c.Substitutions)
	c.Env = merged(parent.Env, c.Env)
	return c
}

func merged[V any](under, over map[string]V) map[string]V {
	all := map[string]V{}
	maps.Copy(all, under)
	maps.Copy(all, over)
	return all
}
