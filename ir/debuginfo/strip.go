package debuginfo

import (
	"strings"

	"github.com/ir-opt/iropt/ir"
)

// Strip removes all debug info from m, however broken it is, and reports whether there was any. The module flags stay.
func Strip(m *ir.Module) (changed bool) {
	for _, f := range m.Functions() {
		changed = StripFunction(f) || changed
	}
	return StripOutsideFunctions(m) || changed
}

// StripOutsideFunctions is what [Strip] does besides [StripFunction].
func StripOutsideFunctions(m *ir.Module) (changed bool) {
	for _, list := range m.NamedMetadata() {
		if strings.HasPrefix(list.Name, "llvm.dbg.") || list.Name == "llvm.gcov" {
			m.RemoveNamedMetadata(list.Name)
			changed = true
		}
	}
	for _, g := range m.Variables() {
		changed = drop(g.Value(), ir.MDDbg) || changed
	}
	return changed
}

// StripFunction removes the debug info of f and its body, and reports whether there was any.
func StripFunction(f *ir.Function) (changed bool) {
	changed = drop(f.Value(), ir.MDDbg)
	loops := loopMapper{module: f.Module(), mapLocation: func(*ir.Metadata) *ir.Metadata { return nil }}
	for v := range f.Instrs() {
		if v.Loc() != nil || v.FirstRecord() != nil {
			v.SetLoc(nil)
			v.EraseRecords()
			changed = true
		}
		if !v.HasAttachments() {
			continue
		}
		loops.rewrite(v)
		for kind := range v.Attachments() {
			if kind == ir.MDAssignID || !kind.IsFixed() && f.Module().MDKindName(kind) == "heapallocsite" {
				v.SetMetadata(kind, nil)
			}
		}
	}
	return changed
}

func drop(v *ir.Value, kind ir.MDKind) bool {
	had := v.Metadata(kind) != nil
	v.SetMetadata(kind, nil)
	return had
}
