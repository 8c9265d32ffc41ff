package text

import (
	"math"
	"strconv"
	"strings"
)

// A cursor reads straight from the text, without tokens. Between calls it always stands on the
// first byte of something that is neither space nor comment.
type cursor struct {
	src string // the text up to the end of the current entity
	pos int
}

// The classes of byte.
const (
	inWord  = 1 << iota // keywords and field labels
	inName              // names without quotes, and labels
	isDigit             //
	isBlank             //
	mayStartBlank
)

var classOf = func() (class [256]uint8) {
	for c := range class {
		switch {
		case c >= '0' && c <= '9':
			class[c] = inWord | inName | isDigit
		case c|0x20 >= 'a' && c|0x20 <= 'z', c == '_':
			class[c] = inWord | inName
		case c == '-', c == '.', c == '$':
			class[c] = inName
		case c == ' ', c == '\n', c == '\t', c == '\r', c == 0:
			class[c] = isBlank | mayStartBlank
		case c == ';', c == '/':
			class[c] = mayStartBlank
		}
	}
	return class
}()

func (s *cursor) fail(message string) { s.failAt(s.pos, message) }

func (s *cursor) failAt(pos int, message string) { panic(syntaxError{pos, message}) }

// require fails at pos unless ok.
func (s *cursor) require(ok bool, pos int, otherwise string) {
	if !ok {
		s.failAt(pos, otherwise)
	}
}

// byteAt returns 0 past the end.
func (s *cursor) byteAt(i int) byte {
	if uint(i) < uint(len(s.src)) {
		return s.src[i]
	}
	return 0
}

func (s *cursor) peek() byte { return s.byteAt(s.pos) }

func (s *cursor) atEnd() bool { return s.pos >= len(s.src) }

func (s *cursor) atDigit() bool { return classOf[s.peek()]&isDigit != 0 }

// runEnd returns where the bytes of a class end that start at i.
func (s *cursor) runEnd(i int, class uint8) int {
	src := s.src
	for uint(i) < uint(len(src)) && classOf[src[i]]&class != 0 {
		i++
	}
	return i
}

// moveTo goes to the first token at or after i.
func (s *cursor) moveTo(i int) {
	src := s.src
	for ; uint(i) < uint(len(src)); i++ {
		class := classOf[src[i]]
		if class&mayStartBlank == 0 {
			break
		}
		if class&isBlank == 0 {
			end := s.commentEnd(i)
			if end == i {
				break
			}
			i = end - 1
		}
	}
	s.pos = i
}

// commentEnd returns the end of the comment that starts at i, or i if none does.
func (s *cursor) commentEnd(i int) int {
	rest := s.src[i:]
	if rest[0] == ';' {
		if n := strings.IndexByte(rest, '\n'); n >= 0 {
			rest = rest[:n]
		}
		if n := strings.IndexByte(rest, '\r'); n >= 0 {
			rest = rest[:n]
		}
		return i + len(rest)
	}
	if !strings.HasPrefix(rest, "/*") {
		return i
	}
	n := strings.Index(rest[2:], "*/")
	s.require(n >= 0, i, "unterminated comment")
	return i + n + 4
}

func (s *cursor) accept(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.moveTo(s.pos + 1)
	return true
}

func (s *cursor) expect(c byte) {
	if s.peek() != c {
		s.fail("expected '" + string(c) + "'")
	}
	s.moveTo(s.pos + 1)
}

func (s *cursor) expectEnd() { s.require(s.atEnd(), s.pos, "expected top-level entity") }

// more drives a list that ends in closer: it reads the comma before every element but the first, and
// the closer.
func (s *cursor) more(index int, closer byte) bool {
	if s.accept(closer) {
		return false
	}
	if index > 0 && !s.accept(',') {
		s.fail("expected ',' or '" + string(closer) + "'")
	}
	return true
}

// peekWord returns the keyword that is next, or "".
func (s *cursor) peekWord() string { return s.src[s.pos:s.runEnd(s.pos, inWord)] }

func (s *cursor) skip(word string) { s.moveTo(s.pos + len(word)) }

func (s *cursor) word() string {
	word := s.peekWord()
	s.skip(word)
	return word
}

func (s *cursor) acceptWord(word string) bool {
	if s.peek() != word[0] || !strings.HasPrefix(s.src[s.pos:], word) || classOf[s.byteAt(s.pos+len(word))]&inWord != 0 {
		return false
	}
	s.skip(word)
	return true
}

func (s *cursor) expectWord(word string) {
	if !s.acceptWord(word) {
		s.fail("expected '" + word + "'")
	}
}

func (s *cursor) acceptEllipsis() bool {
	found := s.peek() == '.' && strings.HasPrefix(s.src[s.pos:], "...")
	if found {
		s.skip("...")
	}
	return found
}

// acceptKeyword reads the next word if parse knows it.
func acceptKeyword[T any](s *cursor, parse func(string) (T, bool)) (T, bool) {
	word := s.peekWord()
	value, ok := parse(word)
	if ok {
		s.skip(word)
	}
	return value, ok
}

func expectKeyword[T any](s *cursor, parse func(string) (T, bool), what string) T {
	value, ok := acceptKeyword(s, parse)
	if !ok {
		s.fail("expected " + what)
	}
	return value
}

// digitsAt returns the decimal number that starts at i, and its end. ok is false if there are no
// digits or the number needs more than 64 bits.
func (s *cursor) digitsAt(i int) (n uint64, end int, ok bool) {
	src := s.src
	for end = i; uint(end) < uint(len(src)) && src[end]-'0' <= 9; end++ {
		n = n*10 + uint64(src[end]-'0')
	}
	if end-i > 19 {
		n, err := strconv.ParseUint(src[i:end], 10, 64)
		return n, end, err == nil
	}
	return n, end, end > i
}

// unsigned reads a number up to limit.
func (s *cursor) unsigned(limit uint64) uint64 {
	n, end, ok := s.digitsAt(s.pos)
	if end == s.pos && strings.HasPrefix(s.src[end:], "u0x") {
		end = s.runEnd(end, inWord)
		hex, err := strconv.ParseUint(s.src[s.pos+len("u0x"):end], 16, 64)
		n, ok = hex, err == nil
	}
	s.require(end > s.pos, s.pos, "expected an unsigned integer")
	if !ok || n > limit {
		s.fail("the value is too large: the limit is " + strconv.FormatUint(limit, 10))
	}
	s.moveTo(end)
	return n
}

func (s *cursor) uint32() uint32 { return uint32(s.unsigned(math.MaxUint32)) }

// signed reads a number from least to most.
func (s *cursor) signed(least int64, most uint64) int64 {
	if s.peek() != '-' {
		return int64(s.unsigned(min(most, math.MaxInt64)))
	}
	n, end, ok := s.digitsAt(s.pos + 1)
	if !ok || n > -uint64(least) {
		s.fail("the value is too small: the limit is " + strconv.FormatInt(least, 10))
	}
	s.moveTo(end)
	return -int64(n)
}

// stringEnd returns the position after the string that starts at i.
func (s *cursor) stringEnd(i int) int {
	n := strings.IndexByte(s.src[i+1:], '"')
	s.require(n >= 0, i, "unterminated string")
	return i + n + 2
}

func (s *cursor) quoted() string {
	s.require(s.peek() == '"', s.pos, "expected a string")
	end := s.stringEnd(s.pos)
	text := unescape(s.src[s.pos+1 : end-1])
	s.moveTo(end)
	return text
}

// unescape replaces \\ and \XX. Any other backslash stands for itself.
func unescape(text string) string {
	first := strings.IndexByte(text, '\\')
	if first < 0 {
		return text
	}
	var b strings.Builder
	b.Grow(len(text))
	b.WriteString(text[:first])
	for i := first; i < len(text); i++ {
		c := text[i]
		if c == '\\' && i+1 < len(text) && text[i+1] == '\\' {
			i++
		} else if c == '\\' && i+2 < len(text) && hexValue(text[i+1])|hexValue(text[i+2]) < 16 {
			c, i = hexValue(text[i+1])<<4|hexValue(text[i+2]), i+2
		}
		b.WriteByte(c)
	}
	return b.String()
}

// hexValue returns 16 for what is no digit.
func hexValue(c byte) byte {
	switch {
	case c-'0' <= 9:
		return c - '0'
	case c|0x20-'a' < 6:
		return c | 0x20 - 'a' + 10
	}
	return 16
}

// A name is what follows a sigil: text, or a number if the text is empty.
type name struct {
	text   string
	number uint32
}

// nextNumber is the number of a name that is written "", which means the next free one.
const nextNumber = math.MaxUint32

func (n name) spelt(sigil byte) string {
	if n.text == "" {
		return "'" + string(sigil) + strconv.FormatUint(uint64(n.number), 10) + "'"
	}
	return "'" + string(sigil) + n.text + "'"
}

// name reads a sigil and the name after it.
func (s *cursor) name(sigil byte) name {
	if s.peek() != sigil {
		s.fail("expected a name that starts with '" + string(sigil) + "'")
	}
	s.pos++
	if s.atDigit() {
		return name{number: uint32(s.unsigned(nextNumber - 1))}
	}
	if s.peek() == '"' {
		return s.quotedName()
	}
	text := s.src[s.pos:s.runEnd(s.pos, inName)]
	s.require(text != "", s.pos, "expected a name")
	s.skip(text)
	return name{text: text}
}

func (s *cursor) quotedName() name {
	at := s.pos
	text := s.quoted()
	s.require(strings.IndexByte(text, 0) < 0, at, "a name cannot contain a null byte")
	if text == "" {
		return name{number: nextNumber}
	}
	return name{text: text}
}

// metadataNameEnd returns the end of the name that starts at i, which may have escapes in it.
func (s *cursor) metadataNameEnd(i int) int {
	for i = s.runEnd(i, inName); s.byteAt(i) == '\\'; {
		i = s.runEnd(i+1, inName)
	}
	return i
}

func (s *cursor) atMetadataName() bool {
	c := s.byteAt(s.pos + 1)
	return s.peek() == '!' && (classOf[c]&(inName|isDigit) == inName || c == '\\')
}

// metadataName reads !name.
func (s *cursor) metadataName() string {
	s.require(s.atMetadataName(), s.pos, "expected a metadata name")
	raw := s.src[s.pos+1 : s.metadataNameEnd(s.pos+1)]
	s.moveTo(s.pos + 1 + len(raw))
	return unescape(raw)
}
