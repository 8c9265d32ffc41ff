package ir

import (
	"strconv"

	"github.com/ir-opt/iropt/ir/apfloat"
)

// typeNumbers gives the numbers by which a printed module calls its structs that have no name.
type typeNumbers = map[*Type]int

// longestCachedText bounds the text that a type or attribute set keeps ready, so that deep
// nesting does not cost quadratic space.
const longestCachedText = 512

// String returns t as it is written in an operand.
func (t *Type) String() string { return string(t.append(nil, nil)) }

// append appends t as it is written in an operand. numbers may be nil.
func (t *Type) append(dst []byte, numbers typeNumbers) []byte {
	if t.text != "" {
		return append(dst, t.text...)
	}
	return t.appendUncached(dst, numbers)
}

func (t *Type) cacheableText() string {
	if t.named && t.name == "" {
		return ""
	}
	length := 0
	for part := range t.parts {
		if length += len(part.text); part.text == "" || length > longestCachedText {
			return ""
		}
	}
	return string(t.appendUncached(nil, nil))
}

var simpleTypeNames = [...]string{
	VoidType: "void", LabelType: "label", MetadataType: "metadata", TokenType: "token", AMXType: "x86_amx",
}

var floatTypeNames = [...]string{
	apfloat.Half: "half", apfloat.BFloat: "bfloat", apfloat.Single: "float", apfloat.Double: "double",
	apfloat.X87: "x86_fp80", apfloat.Quad: "fp128", apfloat.DoubleDouble: "ppc_fp128",
}

func (t *Type) appendUncached(dst []byte, numbers typeNumbers) []byte {
	switch t.kind {
	case IntType:
		return strconv.AppendUint(append(dst, 'i'), t.count, 10)
	case FloatType:
		return append(dst, floatTypeNames[t.count]...)
	case PointerType:
		if t.count == 0 {
			return append(dst, "ptr"...)
		}
		return append(strconv.AppendUint(append(dst, "ptr addrspace("...), t.count, 10), ')')
	case VectorType:
		if dst = append(dst, '<'); t.flag {
			dst = append(dst, "vscale x "...)
		}
		return append(t.appendRepeated(dst, numbers), '>')
	case ArrayType:
		return append(t.appendRepeated(append(dst, '['), numbers), ']')
	case StructType:
		return t.appendStruct(dst, numbers)
	case FuncType:
		dst = appendTypes(append(t.elem.append(dst, numbers), " ("...), t.fields, numbers)
		if t.flag && len(t.fields) > 0 {
			dst = append(dst, ", "...)
		}
		if t.flag {
			dst = append(dst, "..."...)
		}
		return append(dst, ')')
	case TargetType:
		dst = AppendQuoted(append(dst, "target("...), t.name)
		for _, param := range t.fields {
			dst = param.append(append(dst, ", "...), numbers)
		}
		for _, n := range t.ints {
			dst = strconv.AppendUint(append(dst, ", "...), uint64(n), 10)
		}
		return append(dst, ')')
	}
	return append(dst, simpleTypeNames[t.kind]...)
}

func (t *Type) appendRepeated(dst []byte, numbers typeNumbers) []byte {
	return t.elem.append(append(strconv.AppendUint(dst, t.count, 10), " x "...), numbers)
}

func (t *Type) appendStruct(dst []byte, numbers typeNumbers) []byte {
	if !t.named {
		return t.appendBody(dst, numbers)
	}
	if t.name != "" {
		return AppendName(append(dst, '%'), t.name)
	}
	if n, ok := numbers[t]; ok {
		return strconv.AppendInt(append(dst, '%'), int64(n), 10)
	}
	return append(dst, `%"<unnamed>"`...)
}

// appendBody appends the fields of a struct, as they are written in its definition.
func (t *Type) appendBody(dst []byte, numbers typeNumbers) []byte {
	if t.opaque {
		return append(dst, "opaque"...)
	}
	if t.flag {
		dst = append(dst, '<')
	}
	if len(t.fields) == 0 {
		dst = append(dst, "{}"...)
	} else {
		dst = append(appendTypes(append(dst, "{ "...), t.fields, numbers), " }"...)
	}
	if t.flag {
		dst = append(dst, '>')
	}
	return dst
}

func appendTypes(dst []byte, types []*Type, numbers typeNumbers) []byte {
	for i, t := range types {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		dst = t.append(dst, numbers)
	}
	return dst
}
