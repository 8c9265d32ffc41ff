package verify

import (
	"strconv"
	"strings"

	"github.com/ir-opt/iropt/ir"
)

// A constraint is one of the comma-separated parts of inline assembly's constraint string.
type constraint struct {
	role     constraintRole
	indirect bool
	tiedIn   map[int]int // for an output: by alternative, the input that must share its place
}

type constraintRole byte

const (
	input   constraintRole = 0
	output  constraintRole = '='
	clobber constraintRole = '~'
	label   constraintRole = '!'
)

func (c *Checker) checkAsm(call ir.Call) {
	asm, _ := call.Callee().AsInlineAsm()
	c.require(asm.Signature == call.Signature(), "inline assembly must be called by its own type")
	c.require(!asm.Signature.IsVariadic(), "inline assembly cannot be variadic")
	var results, args, labels int
	var sawInput, sawClobber bool
	for _, k := range c.parseConstraints(asm.Constraints) {
		c.require(k.role != output || !sawInput && labels == 0, "the outputs of inline assembly must come first")
		c.require(k.role == clobber || !sawClobber, "the clobbers of inline assembly must come last")
		switch {
		case k.role == clobber:
			sawClobber = true
		case k.role == label:
			labels++
		case k.role == output && !k.indirect:
			results++
		default:
			sawInput = sawInput || k.role == input
			c.require(args < call.NumArgs(), "inline assembly has more input constraints than arguments")
			c.require(k.indirect == call.Attrs().Param(args).Has(ir.AttrElementType),
				"an argument of inline assembly must be a pointer with elementtype exactly if its constraint is indirect")
			args++
		}
	}
	c.require(args == call.NumArgs(), "inline assembly has more arguments than input constraints")
	c.require(labels == max(call.NumSuccs()-1, 0) && call.Op() == ir.OpCallBr || labels == 0 && call.Op() != ir.OpCallBr,
		"inline assembly must have a label constraint for each indirect target of a callbr")
	switch t := call.Type(); results {
	case 0:
		c.require(t.IsVoid(), "inline assembly without outputs must return void")
	case 1:
		c.require(!t.IsStruct(), "inline assembly with one output cannot return a struct")
	default:
		c.require(t.IsStruct() && t.Len() == uint64(results), "inline assembly must return a struct with a field for each output")
	}
}

func (c *Checker) parseConstraints(text string) (list []constraint) {
	if text == "" {
		return nil
	}
	for part := range strings.SplitSeq(text, ",") {
		k, codes, ok := cutModifiers(part)
		if !ok || !readCodes(codes, k.role, list) {
			c.failf("the constraint %q of inline assembly is malformed", part)
		}
		list = append(list, k)
	}
	return list
}

// cutModifiers reads what comes before the codes of a constraint.
func cutModifiers(s string) (k constraint, codes string, ok bool) {
	if s != "" && strings.Contains("=~!", s[:1]) {
		k.role, s = constraintRole(s[0]), s[1:]
	}
	if k.role == clobber {
		return k, s, strings.HasPrefix(s, "{")
	}
	s, k.indirect = strings.CutPrefix(s, "*")
	codes = strings.TrimLeft(s, "&%")
	modifiers := s[:len(s)-len(codes)]
	early, commutative := strings.Count(modifiers, "&"), strings.Count(modifiers, "%")
	return k, codes, codes != "" && codes[0] != '#' && codes[0] != '*' && commutative <= 1 &&
		(early == 0 || early == 1 && k.role == output)
}

// readCodes reports whether the codes of the constraint that follows earlier are well formed.
func readCodes(s string, role constraintRole, earlier []constraint) bool {
	for alternative := 0; s != ""; {
		length := 1
		switch digits := len(s) - len(strings.TrimLeft(s, "0123456789")); {
		case digits > 0:
			tied, err := strconv.Atoi(s[:digits])
			if err != nil || role != input || tied >= len(earlier) || !earlier[tied].tie(alternative, len(earlier)) {
				return false
			}
			length = digits
		case s[0] == '{':
			if length = strings.IndexByte(s, '}') + 1; length == 0 {
				return false
			}
		case s[0] == '|':
			alternative++
		case s[0] == '^':
			length = 3
		case s[0] == '@' && len(s) > 1 && s[1] > '0' && s[1] <= '9':
			length = 2 + int(s[1]-'0')
		}
		s = s[min(length, len(s)):]
	}
	return true
}

// tie makes an input share the place of the output k, and reports whether it can.
func (k *constraint) tie(alternative, input int) bool {
	if other, taken := k.tiedIn[alternative]; k.role != output || taken && other != input {
		return false
	}
	if k.tiedIn == nil {
		k.tiedIn = map[int]int{}
	}
	k.tiedIn[alternative] = input
	return true
}
