package ir

// bareInName marks the bytes that a name may have without being quoted.
var bareInName = func() (bare [256]bool) {
	for c := range bare {
		letter := c|0x20 >= 'a' && c|0x20 <= 'z'
		bare[c] = letter || c >= '0' && c <= '9' || c == '-' || c == '.' || c == '_'
	}
	return bare
}()

// AppendName appends the name of a value, type or comdat, without its sigil, quoted if it must be.
func AppendName(dst []byte, name string) []byte {
	if name == "" || name[0] >= '0' && name[0] <= '9' {
		return AppendQuoted(dst, name)
	}
	for i := range len(name) {
		if !bareInName[name[i]] {
			return AppendQuoted(dst, name)
		}
	}
	return append(dst, name...)
}

// AppendQuoted appends s as a string literal of the IR.
func AppendQuoted(dst []byte, s string) []byte {
	const hex = "0123456789ABCDEF"
	dst = append(dst, '"')
	plain := 0
	for i := range len(s) {
		c := s[i]
		if c >= ' ' && c <= '~' && c != '"' && c != '\\' {
			continue
		}
		dst, plain = append(dst, s[plain:i]...), i+1
		if c == '\\' {
			dst = append(dst, '\\', '\\')
		} else {
			dst = append(dst, '\\', hex[c>>4], hex[c&15])
		}
	}
	return append(append(dst, s[plain:]...), '"')
}
