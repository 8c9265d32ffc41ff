package main

import (
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A row is one intrinsic, still in the table's notation.
type row struct{ name, attrs, signature string }

// readTable returns the rows of a file, sorted by name.
func readTable(file, target string) ([]row, error) {
	src, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	if target != "" {
		target += "."
	}
	var rows []row
	var attrs string
	for line := range strings.Lines(strings.ReplaceAll(string(src), "\n\t", " ")) {
		line = strings.TrimSpace(line)
		signature, names, isRow := strings.Cut(line, " = ")
		switch {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			attrs = strings.Trim(line, "[]")
		case isRow:
			for pattern := range strings.FieldsSeq(names) {
				for _, name := range expand(pattern) {
					rows = append(rows, row{target + name, attrs, signature})
				}
			}
		default:
			return nil, fmt.Errorf("%s: no names in %q", file, line)
		}
	}
	slices.SortFunc(rows, func(a, b row) int { return strings.Compare(a.name, b.name) })
	for i := 1; i < len(rows); i++ {
		if rows[i].name == rows[i-1].name {
			return nil, fmt.Errorf("%s: %s is listed twice", file, rows[i].name)
		}
	}
	return rows, nil
}

// expand multiplies out the braces of a name pattern.
func expand(pattern string) []string {
	before, rest, ok := strings.Cut(pattern, "{")
	if !ok {
		return []string{pattern}
	}
	choices, after, _ := strings.Cut(rest, "}")
	var names []string
	for choice := range strings.SplitSeq(choices, ",") {
		names = append(names, expand(before+choice+after)...)
	}
	return names
}

// words maps the notation's fixed words to Go expressions.
var words = map[string]string{
	"void": "KindVoid", "token": "KindToken", "metadata": "KindMetadata", "amx": "KindAMX", "svcount": "KindSVCount",
	"f16": "KindHalf", "bf16": "KindBFloat", "f32": "KindFloat", "f64": "KindDouble", "f128": "KindFP128",
	"ppcf128": "KindPPCFP128", ":any": "KindAny", ":int": "KindAnyInt", ":float": "KindAnyFloat",
	":vector": "KindAnyVector", ":ptr": "KindAnyPointer", "elem": "KindElem", "like": "KindLike", "wide": "KindWide",
	"narrow": "KindNarrow", "ints": "KindInts", "split": "KindSplit", "part": "KindPart",

	"imm": "ImmArg", "noalias": "NoAlias", "nocapture": "NoCapture", "noundef": "NoUndef", "nonnull": "NonNull",
	"readnone": "ReadNone", "readonly": "ReadOnly", "returned": "Returned", "writeonly": "WriteOnly",

	"plain": "plain", "cold": "Cold", "convergent": "Convergent", "nocallback": "NoCallback",
	"nocreateundeforpoison": "NoCreateUndefOrPoison", "noduplicate": "NoDuplicate", "nofree": "NoFree",
	"nomerge": "NoMerge", "noreturn": "NoReturn", "nosync": "NoSync", "nounwind": "NoUnwind",
	"speculatable": "Speculatable", "strictfp": "StrictFP", "willreturn": "WillReturn",

	"none": "0", "r": "ReadsArg|ReadsInaccessible|ReadsOther", "w": "WritesArg|WritesInaccessible|WritesOther",
	"arg:r": "ReadsArg", "arg:w": "WritesArg", "arg:rw": "ReadsArg|WritesArg", "hidden:r": "ReadsInaccessible",
	"hidden:w": "WritesInaccessible", "hidden:rw": "ReadsInaccessible|WritesInaccessible",
}

func word(w string) string {
	expr, ok := words[w]
	if !ok {
		log.Fatalf("unknown word %q in the table", w)
	}
	return expr
}

func union(exprs []string) string {
	if len(exprs) == 0 {
		return "0"
	}
	return strings.Join(exprs, "|")
}

// call returns the text in the parentheses, if s is name(...).
func call(s, name string) (string, bool) {
	arg, ok := strings.CutPrefix(s, name+"(")
	return strings.TrimSuffix(arg, ")"), ok
}

var binding = regexp.MustCompile(`[T-Z]:`)

// shape adds a signature with its function attributes, and returns its index.
func (t *tables) shape(attrs, signature string) int {
	result, list, _ := strings.Cut(signature, " (")
	list, variadic := strings.CutSuffix(strings.TrimSuffix(list, ")"), "...")
	var params []string
	for p := range strings.FieldsSeq(result + " " + list) {
		params = append(params, strconv.Itoa(t.param(p)))
	}
	var flags []string
	memory, commutative := []string{"AnyMemory"}, false
	for a := range strings.FieldsSeq(attrs) {
		if accesses, ok := call(a, "memory"); ok {
			memory = nil
			for access := range strings.SplitSeq(accesses, ",") {
				memory = append(memory, word(access))
			}
		} else if a == "commutative" {
			commutative = true
		} else {
			flags = append(flags, word(a))
		}
	}
	return t.shapes.add(fmt.Sprintf("{%d, %d, %d, %t, %t, %s, %s}", t.shapeParams.add(params...), len(params)-1,
		len(binding.FindAllString(signature, -1)), variadic, commutative, union(flags), union(memory)))
}

func (t *tables) param(p string) int {
	parts := strings.Split(p, "+")
	var flags []string
	align, lo, hi := "0", "0", "0"
	for _, a := range parts[1:] {
		if bounds, ok := call(a, "range"); ok {
			lo, hi, _ = strings.Cut(bounds, "..")
			flags = append(flags, "Range")
		} else if n, ok := call(a, "align"); ok {
			align = n
		} else {
			flags = append(flags, word(a))
		}
	}
	return t.params.add(fmt.Sprintf("{%d, %s, %s, %s, %s}", t.typ(parts[0]), union(flags), align, lo, hi))
}

var (
	intType      = regexp.MustCompile(`^i(\d+)$`)
	pointerType  = regexp.MustCompile(`^ptr(\d*)$`)
	vectorType   = regexp.MustCompile(`^(nx)?(\d+)x(.+)$`)
	structType   = regexp.MustCompile(`^\{(.*)\}$`)
	structField  = regexp.MustCompile(`[^,(]+(\([^)]*\))?`)
	overloadType = regexp.MustCompile(`^([T-Z])(:[a-z]+)?$`)
	pointersType = regexp.MustCompile(`^([T-Z]):ptrs\((.)\)$`)
	derivedType  = regexp.MustCompile(`^([a-z]+)(\d*)\(([T-Z])(?:,(.+))?\)$`)
)

// typ adds a type pattern and returns its index.
func (t *tables) typ(s string) int {
	var m []string
	is := func(re *regexp.Regexp) bool { m = re.FindStringSubmatch(s); return m != nil }
	switch {
	case is(intType):
		return t.pattern("KindInt", "T", m[1])
	case is(pointerType):
		return t.pattern("KindPointer", "T", m[1])
	case is(vectorType) && m[1] == "":
		return t.pattern("KindVector", "T", m[2], m[3])
	case is(vectorType):
		return t.pattern("KindScalableVector", "T", m[2], m[3])
	case is(structType):
		fields := structField.FindAllString(m[1], -1)
		return t.pattern("KindStruct", "T", strconv.Itoa(len(fields)), fields...)
	case is(overloadType) && m[2] == "":
		return t.pattern("KindSame", m[1], "")
	case is(overloadType):
		return t.pattern(word(m[2]), m[1], "")
	case is(pointersType):
		return t.pattern("KindAnyPointers", m[1], "", m[2])
	case is(derivedType):
		return t.pattern(word(m[1]), m[3], m[2], strings.Fields(m[4])...)
	}
	return t.pattern(word(s), "T", "")
}

func (t *tables) pattern(kind, slot, size string, children ...string) int {
	var indices []string
	for _, c := range children {
		indices = append(indices, strconv.Itoa(t.typ(c)))
	}
	if size == "" {
		size = "0"
	}
	return t.typePatterns.add(fmt.Sprintf("{%s, %d, %s, %d}", kind, slot[0]-'T', size, t.typeChildren.add(indices...)))
}
