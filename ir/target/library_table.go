package target

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"

	"github.com/ir-opt/iropt/ir"
)

//go:embed library.txt
var libraryText string

// libraryTable is read when the first pass asks, so that other runs do not pay for it.
var libraryTable = sync.OnceValue(func() map[string]*LibFunc {
	table := map[string]*LibFunc{}
	var section LibFunc
	for line := range strings.Lines(libraryText) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			section = parseSection(strings.Trim(line, "[]"))
		default:
			addRow(table, section, line)
		}
	}
	return table
})

// parseSection returns a function that has only the attributes of a line in brackets.
func parseSection(line string) (fn LibFunc) {
	fn.Memory, fn.SizeParams, fn.AlignParam = ir.AnyMemory, [2]int{-1, -1}, -1
	line = strings.Replace(line, "tame", "nocallback nofree nounwind willreturn", 1)
	for word := range strings.FieldsSeq(line) {
		name, args, _ := strings.Cut(strings.TrimSuffix(word, ")"), "(")
		if kind, ok := ir.ParseAllocKind(name); ok {
			fn.Alloc |= kind
			continue
		}
		switch name {
		case "memory":
			fn.Memory = parseMemory(args)
		case "malloc":
			fn.Family = name
		case "allocsize":
			for i, index := range strings.Split(args, ",") {
				fn.SizeParams[i], _ = strconv.Atoi(index)
			}
		default:
			fn.attrs = append(fn.attrs, parseAttr(name))
		}
	}
	return fn
}

func parseMemory(list string) (effects ir.MemoryEffects) {
	access := map[string]ir.ModRef{"r": ir.Ref, "w": ir.Mod, "rw": ir.Mod | ir.Ref}
	location := map[string]ir.MemoryLocation{"arg": ir.ArgMem, "hidden": ir.InaccessibleMem, "errno": ir.ErrnoMem}
	for part := range strings.SplitSeq(list, ",") {
		if where, how, ok := strings.Cut(part, ":"); ok {
			effects |= access[how].On(location[where])
		} else {
			effects |= access[part].Everywhere()
		}
	}
	return effects
}

func parseAttr(word string) ir.Attr {
	if word == "nocapture" {
		return ir.CaptureInfo(0).Attr()
	}
	kind, ok := ir.ParseAttrKind(word)
	if !ok {
		panic("target: library.txt has the unknown attribute " + word)
	}
	return kind.Attr()
}

func addRow(table map[string]*LibFunc, fn LibFunc, line string) {
	prototype, names, _ := strings.Cut(line, " = ")
	names, platforms, _ := strings.Cut(names, " @")
	fn.platforms = strings.Fields(platforms)
	prototype, noundef := strings.CutSuffix(prototype, " !")
	prototype, fn.variadic = strings.CutSuffix(strings.TrimSuffix(prototype, ")"), " ...")
	for word := range strings.FieldsSeq(strings.Replace(prototype, "(", "", 1)) {
		words := strings.Split(word, "+")
		p := libParam{ctype: words[0]}
		for _, a := range words[1:] {
			p.attrs = append(p.attrs, parseAttr(a))
			if a == "allocalign" {
				fn.AlignParam = len(fn.params) - 1
			}
		}
		if noundef && p.ctype != "void" {
			p.attrs = append(p.attrs, ir.AttrNoUndef.Attr())
		}
		fn.params = append(fn.params, p)
	}
	for name := range strings.FieldsSeq(names) {
		name, id, renamed := strings.Cut(name, "/")
		name, hasForms := strings.CutSuffix(name, "*")
		if fn.ID = LibID(name); renamed {
			fn.ID = LibID(id)
		}
		table[name] = fn.named(name, "double")
		if hasForms {
			table[name+"f"], table[name+"l"] = fn.named(name+"f", "float"), fn.named(name+"l", "ldouble")
		}
	}
}

// named returns one of the functions of a row.
func (fn LibFunc) named(name, real string) *LibFunc {
	fn.Name, fn.real = name, real
	switch fn.ID {
	case "new", "new[]":
		fn.Alloc, fn.SizeParams[0] = ir.Allocates|ir.AllocUninitialized, 0
	case "delete", "delete[]":
		fn.Alloc = ir.Frees
	default:
		return &fn
	}
	if fn.Family = "new"; strings.HasSuffix(string(fn.ID), "[]") {
		fn.Family = "new[]"
	}
	if strings.Contains(name, "align_val_t") {
		if fn.Family += " aligned"; fn.Alloc != ir.Frees {
			fn.Alloc, fn.AlignParam = fn.Alloc|ir.AllocAligned, 1
		}
	}
	return &fn
}
