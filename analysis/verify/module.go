package verify

import (
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// checkModule checks all that is outside functions.
func (c *Checker) checkModule() {
	for _, g := range c.module.Variables() {
		c.checkVariable(g)
	}
	c.checkAliases()
	for _, g := range c.module.IFuncs() {
		c.checkIFunc(g)
	}
	c.checkDeoptimizeConventions()
	c.at = nil
	c.checkModuleFlags()
	for _, list := range c.module.NamedMetadata() {
		c.checkNamedMetadata(list)
	}
	c.checkDebugModule()
}

func (c *Checker) checkDeoptimizeConventions() {
	var first *ir.Function
	for _, f := range c.module.Functions() {
		if f.Intrinsic() != intrinsic.ExperimentalDeoptimize {
			continue
		}
		if c.at = f.Value(); first == nil {
			first = f
		}
		c.require(f.Conv == first.Conv, "all declarations of llvm.experimental.deoptimize must have one calling convention")
	}
}

func (c *Checker) checkNamedMetadata(list *ir.NamedMetadata) {
	c.requireDebug(nil, !strings.HasPrefix(list.Name, "llvm.dbg.") || list.Name == "llvm.dbg.cu",
		"llvm.dbg.cu is the only named metadata that can begin with llvm.dbg")
	c.require(list.Name != "llvm.errno.tbaa" || len(list.Nodes) > 0, "llvm.errno.tbaa must list an access tag")
	for _, n := range list.Nodes {
		switch list.Name {
		case "llvm.ident", "llvm.commandline":
			c.requireOf(n, n.NumOperands() == 1 && isString(n.Operand(0)), "each node of llvm.ident and llvm.commandline must hold one string")
		case "llvm.errno.tbaa":
			c.checkAccessTag(n)
		}
		c.followMetadata(n, true)
	}
}

// How the linker merges two module flags of one name.
const (
	flagError = 1 + iota
	flagWarning
	flagRequire
	flagOverride
	flagAppend
	flagAppendUnique
	flagMax
	flagMin
)

func (c *Checker) checkModuleFlags() {
	flags := c.module.NamedNodes("llvm.module.flags")
	values := map[string]*ir.Metadata{}
	for _, flag := range flags {
		behavior, _ := flag.Operand(0).Uint64()
		name, value := flag.Operand(1).Text(), flag.Operand(2)
		c.requireOf(flag, flag.NumOperands() == 3 && behavior >= flagError && behavior <= flagMin && isString(flag.Operand(1)),
			"a module flag must be a behavior from 1 to 8, a name and a value")
		c.checkFlagValue(flag, behavior, name, value)
		if behavior != flagRequire {
			_, repeated := values[name]
			c.requireOf(flag, !repeated, "two module flags have the same name")
			values[name] = value
		}
	}
	for _, flag := range flags {
		if behavior, _ := flag.Operand(0).Uint64(); behavior == flagRequire {
			value, ok := values[flag.Operand(2).Operand(0).Text()]
			c.requireOf(flag, ok && value == flag.Operand(2).Operand(1), "the module lacks a flag with the value that another requires")
		}
	}
	c.require(isInt(values["aarch64-elf-pauthabi-platform"]) == isInt(values["aarch64-elf-pauthabi-version"]),
		"the module flags aarch64-elf-pauthabi-platform and aarch64-elf-pauthabi-version go together")
}

func (c *Checker) checkFlagValue(flag *ir.Metadata, behavior uint64, name string, value *ir.Metadata) {
	switch behavior {
	case flagMin:
		x, ok := intOf(value)
		c.requireOf(flag, ok && !x.IsNegative(), "a flag that merges by minimum must be an integer that is not negative")
	case flagMax:
		c.requireOf(flag, isInt(value), "a flag that merges by maximum must be an integer")
	case flagRequire:
		c.requireOf(flag, value.NumOperands() == 2 && isString(value.Operand(0)), "a requirement must be a name and a value")
	case flagAppend, flagAppendUnique:
		c.requireOf(flag, value.IsNode(), "a flag that merges by appending must be a node")
	}
	switch name {
	case "wchar_size", "SemanticInterposition":
		c.requireOf(flag, isInt(value), "this module flag must be an integer")
	case "Linker Options":
		c.requireOf(flag, c.module.NamedNodes("llvm.linker.options") != nil, "linker options go in llvm.linker.options")
	case "CG Profile":
		isFunction := func(n *ir.Metadata) bool {
			return n == nil || n.Const() != nil && n.Const().StripCasts().Op() == ir.OpFunction
		}
		for i := range value.NumOperands() {
			edge := value.Operand(i)
			c.requireOf(flag, edge.NumOperands() == 3 && isFunction(edge.Operand(0)) && isFunction(edge.Operand(1)) &&
				edge.Operand(2).Const() != nil && edge.Operand(2).Const().Type().IsInt(),
				"each edge of a call-graph profile must be two functions and a count")
		}
	}
}
