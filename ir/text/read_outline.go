package text

import "strings"

// The outline cuts the text into top-level entities without parsing them: it reads words only
// outside brackets, and skips what is inside at the speed of a byte search.

type entityKind uint8

const (
	propertyEntity entityKind = iota // source_filename, target, module asm
	comdatEntity
	typeEntity
	attrGroupEntity
	globalEntity
	numberedNodeEntity
	namedNodesEntity
	useListEntity
	summaryEntity // is dropped, as by opt
	numEntityKinds
	notAnEntity = numEntityKinds
)

type span struct{ start, end int32 }

// A stretch is the outline of the entities that start from start up to the one at end.
type stretch struct {
	start, end int
	entities   [numEntityKinds][]span
	fault      *syntaxError
}

// outline guesses where entities start, and outlines from each guess in parallel. A stretch counts
// only if the one before it ends just there, so the layout of lines affects the speed and no more.
func (r *reader) outline() {
	stretches := make([]stretch, len(r.parsers))
	for i := 1; i < len(stretches); i++ {
		stretches[i].start = guessEntityStart(r.text, len(r.text)/len(stretches)*i)
	}
	limit := func(i int) int {
		if i+1 < len(stretches) {
			return stretches[i+1].start
		}
		return len(r.text)
	}
	r.inParallel(len(stretches), 1, func(_ *parser, i int) { stretches[i].scan(r.text, limit(i)) })
	for i := range stretches {
		s := &stretches[i]
		if i > 0 && s.start != stretches[i-1].end {
			*s = stretch{start: stretches[i-1].end}
			s.scan(r.text, limit(i))
		}
		if s.fault != nil {
			r.report(s.fault.pos, s.fault.message)
			return
		}
		for kind, entities := range s.entities {
			if r.entities[kind] == nil {
				r.entities[kind] = entities
			} else {
				r.entities[kind] = append(r.entities[kind], entities...)
			}
		}
	}
}

func guessEntityStart(text string, from int) int {
	for {
		n := strings.IndexByte(text[from:], '\n')
		if n < 0 {
			return len(text)
		}
		from += n + 1
		if line := text[from:]; strings.HasPrefix(line, "define ") || line != "" && (line[0] == '!' || line[0] == '@') {
			return from
		}
	}
}

func (st *stretch) scan(text string, limit int) {
	defer func() {
		if recovered := recover(); recovered != nil {
			fault := recovered.(syntaxError)
			st.fault = &fault
		}
	}()
	s := cursor{src: text}
	s.moveTo(st.start)
	start, kind := s.pos, notAnEntity
	if !s.atEnd() {
		kind = s.outlineToken()
		s.require(kind != notAnEntity, start, "expected top-level entity")
	}
	for start < limit {
		next, nextKind := s.pos, notAnEntity
		for ; !s.atEnd(); next = s.pos {
			if nextKind = s.outlineToken(); nextKind != notAnEntity {
				break
			}
		}
		st.entities[kind] = append(st.entities[kind], span{int32(start), int32(next)})
		start, kind = next, nextKind
	}
	st.end = start
}

// outlineToken skips one token or bracketed group, and returns the kind of entity that it starts.
func (s *cursor) outlineToken() entityKind {
	switch c := s.peek(); c {
	case '{', '(', '[':
		s.skipBrackets()
	case '"':
		s.moveTo(s.stringEnd(s.pos))
	case '%', '@', '$', '!', '^':
		return s.outlineName(c)
	default:
		s.require(!s.atEnd(), s.pos, "unexpected end of input")
		word := s.src[s.pos:max(s.runEnd(s.pos, inName), s.pos+1)]
		s.skip(word)
		switch word {
		case "define", "declare":
			return globalEntity
		case "attributes":
			return attrGroupEntity
		case "uselistorder", "uselistorder_bb":
			return useListEntity
		case "source_filename", "module", "target":
			if c := s.peek(); c != '(' && c != ':' { // not a type, nor a label in a summary
				return propertyEntity
			}
		}
	}
	return notAnEntity
}

func (s *cursor) outlineName(sigil byte) entityKind {
	first := s.byteAt(s.pos + 1)
	if first == '"' {
		s.moveTo(s.stringEnd(s.pos + 1))
	} else {
		s.moveTo(s.metadataNameEnd(s.pos + 1))
	}
	switch {
	case !s.accept('='):
		return notAnEntity
	case sigil == '%':
		return typeEntity
	case sigil == '@':
		return globalEntity
	case sigil == '$':
		return comdatEntity
	case sigil == '^':
		return summaryEntity
	case classOf[first]&isDigit != 0:
		return numberedNodeEntity
	}
	return namedNodesEntity
}

// A bracketKind has the bytes that matter while one kind of bracket is skipped.
type bracketKind struct {
	open  byte
	stops [256]uint8
}

func newBracketKind(open, close byte) *bracketKind {
	k := &bracketKind{open: open}
	for _, c := range []byte{open, close, '"', ';', '/'} {
		k.stops[c] = 1
	}
	return k
}

var braces, parentheses, squareBrackets = newBracketKind('{', '}'), newBracketKind('(', ')'), newBracketKind('[', ']')

// skipBrackets goes past the bracket that closes the one that is next.
func (s *cursor) skipBrackets() {
	kind := braces
	if c := s.peek(); c == '(' {
		kind = parentheses
	} else if c == '[' {
		kind = squareBrackets
	}
	depth := 0
	for i := s.pos; i < len(s.src); i = kind.nextStop(s.src, i) {
		switch s.src[i] {
		case '"':
			i = s.stringEnd(i)
		case ';', '/':
			i = max(s.commentEnd(i), i+1)
		case kind.open:
			depth, i = depth+1, i+1
		default:
			if depth, i = depth-1, i+1; depth == 0 {
				s.moveTo(i)
				return
			}
		}
	}
	s.fail("this '" + string(kind.open) + "' is never closed")
}

func (k *bracketKind) nextStop(src string, i int) int {
	stops := &k.stops
	for ; i+8 <= len(src); i += 8 {
		b := src[i : i+8]
		if stops[b[0]]|stops[b[1]]|stops[b[2]]|stops[b[3]]|stops[b[4]]|stops[b[5]]|stops[b[6]]|stops[b[7]] != 0 {
			break
		}
	}
	for i < len(src) && stops[src[i]] == 0 {
		i++
	}
	return i
}
