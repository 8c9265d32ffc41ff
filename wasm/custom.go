package wasm

import (
	"slices"
	"strings"
)

// A Custom is a custom section. A decoded one keeps its place among the standard
// sections, and a new one goes after them. The name section is not among them,
// unless it is malformed.
type Custom struct {
	Name string
	Data []byte
	slot int // 1 + the position in sections of the first standard section that may follow, or lastSlot
}

const lastSlot = 0

// DropDebugInfo removes the custom sections that speak of code offsets or
// indices, and so are wrong in any module that is encoded anew: DWARF, links to
// source maps and to external DWARF, code annotations such as branch hints,
// relocations, and a name section that could not be read. It returns their
// names, for a warning. The names of items stay.
func (m *Module) DropDebugInfo() (dropped []string) {
	m.Customs = slices.DeleteFunc(m.Customs, func(custom Custom) bool {
		stale := goesStale(custom.Name)
		if stale {
			dropped = append(dropped, custom.Name)
		}
		return stale
	})
	return dropped
}

func goesStale(section string) bool {
	switch section {
	case "sourceMappingURL", "external_debug_info", nameSection:
		return true
	}
	return strings.HasPrefix(section, ".debug_") || strings.HasPrefix(section, "metadata.code.") || strings.HasPrefix(section, "reloc.")
}
