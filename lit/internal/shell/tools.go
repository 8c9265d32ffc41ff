package shell

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/internal/cliflag"
	"github.com/ir-opt/iropt/internal/textfile"
)

// count is "count N": it succeeds if its input has N lines.
func count(_ context.Context, call command.Call) int {
	want, err := strconv.Atoi(strings.Join(call.Args, " "))
	if err != nil {
		fmt.Fprintln(call.Stderr, "usage: count N")
		return 2
	}
	input, err := call.ReadFile("-")
	if got := bytes.Count(input, []byte("\n")); err == nil && got != want {
		err = fmt.Errorf("expected %d lines, got %d", want, got)
	}
	if err != nil {
		fmt.Fprintln(call.Stderr, "count:", err)
		return 1
	}
	return 0
}

func splitFile(_ context.Context, call command.Call) int {
	flags := cliflag.NewSet("split-file", "[flags] FILE DIRECTORY", "Writes each part of FILE that follows a line like ';--- NAME' to DIRECTORY/NAME.")
	var keepLineNumbers bool
	flags.Bool(&keepLineNumbers, "leading-lines", "pad each part so that its lines keep their numbers")
	flags.BoolFunc("no-leading-lines", "do not pad (the default)", func(on bool) { keepLineNumbers = !on })
	args, err := flags.Parse(call.Args)
	if err == nil && len(args) != 2 {
		err = errors.New("expected a file and a directory")
	}
	if err != nil {
		return flags.Report(call, err, 1)
	}
	if err := writeParts(call, args[0], call.Path(args[1]), keepLineNumbers); err != nil {
		fmt.Fprintln(call.Stderr, "split-file:", err)
		return 1
	}
	return 0
}

func writeParts(call command.Call, input, dir string, keepLineNumbers bool) error {
	data, err := call.ReadFile(input)
	if err != nil {
		return err
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return err
	}
	parts, err := split([]byte(text), keepLineNumbers)
	if err != nil {
		return fmt.Errorf("%s: %w", input, err)
	}
	if info, err := os.Lstat(dir); err == nil && info.Mode().IsRegular() {
		os.Remove(dir) // an earlier line used %t as a file; MkdirAll reports a failure
	}
	for _, p := range parts {
		path := filepath.Join(dir, p.name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, p.text, 0o666); err != nil {
			return err
		}
	}
	return nil
}

type part struct {
	name string
	text []byte
}

var separator = regexp.MustCompile(`^(?:.|//)--- ([^\r\n]*)`)

func split(text []byte, keepLineNumbers bool) (parts []part, err error) {
	seen := map[string]bool{}
	number := 0
	for line := range bytes.Lines(text) {
		number++
		match := separator.FindSubmatch(line)
		if match == nil {
			if last := len(parts) - 1; last >= 0 {
				parts[last].text = append(parts[last].text, line...)
			}
			continue
		}
		p := part{name: string(match[1])}
		switch {
		case p.name != strings.TrimSpace(p.name) || !filepath.IsLocal(p.name):
			return nil, fmt.Errorf("line %d: %q is not a plain path inside the directory", number, p.name)
		case seen[p.name]:
			return nil, fmt.Errorf("line %d: a second part is named %q", number, p.name)
		case keepLineNumbers:
			p.text = bytes.Repeat([]byte("\n"), number)
		}
		seen[p.name] = true
		parts = append(parts, p)
	}
	if parts == nil {
		return nil, errors.New("no line like ';--- NAME' starts a part")
	}
	return parts, nil
}
