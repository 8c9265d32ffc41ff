package ir

// A byteClass is a set of places in which a byte may stand as it is.
type byteClass uint8

const (
	bareInName byteClass = 1 << iota
	bareInQuotes
)

var byteClasses = func() (classes [256]byteClass) {
	for c := ' '; c <= '~'; c++ {
		if letter := c|0x20 >= 'a' && c|0x20 <= 'z'; letter || c >= '0' && c <= '9' || c == '-' || c == '.' || c == '_' {
			classes[c] |= bareInName
		}
		if c != '"' && c != '\\' {
			classes[c] |= bareInQuotes
		}
	}
	return classes
}()

// prefix returns how many bytes at the start of s are of the class. It takes eight at a time, since mangled names are
// most of the text of C++ and Rust.
func (class byteClass) prefix(s string) int {
	of, i := &byteClasses, 0
	for ; i+8 <= len(s); i += 8 {
		if b := s[i : i+8]; class&of[b[0]]&of[b[1]]&of[b[2]]&of[b[3]]&of[b[4]]&of[b[5]]&of[b[6]]&of[b[7]] == 0 {
			break
		}
	}
	for i < len(s) && class&of[s[i]] != 0 {
		i++
	}
	return i
}

// AppendName appends the name of a value, type or comdat, without its sigil, quoted if it must be.
func AppendName(dst []byte, name string) []byte {
	if name == "" || name[0] >= '0' && name[0] <= '9' || bareInName.prefix(name) < len(name) {
		return AppendQuoted(dst, name)
	}
	return append(dst, name...)
}

// AppendQuoted appends s as a string literal of the IR.
func AppendQuoted(dst []byte, s string) []byte {
	dst = append(dst, '"')
	for s != "" {
		n := 1
		switch c := s[0]; {
		case byteClasses[c]&bareInQuotes != 0:
			n = bareInQuotes.prefix(s)
			dst = append(dst, s[:n]...)
		case c == '\\':
			dst = append(dst, '\\', '\\')
		default:
			dst = appendEscaped(dst, c)
		}
		s = s[n:]
	}
	return append(dst, '"')
}

func appendEscaped(dst []byte, c byte) []byte {
	const hex = "0123456789ABCDEF"
	return append(dst, '\\', hex[c>>4], hex[c&15])
}
