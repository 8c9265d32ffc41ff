package filecheck

import (
	"slices"
	"strings"

	"github.com/ir-opt/iropt/internal/suggest"
)

// findTypos looks at the first word of each line for one that is nearly a
// directive: a slip of one key away from it, or without its colon.
func (p *parser) findTypos() (warnings []Diagnostic) {
	spellings := p.spellings()
	// A word that a RUN line names is the prefix of another run.
	named := map[string]bool{}
	for _, comment := range p.comments {
		for word := range strings.FieldsFuncSeq(comment, func(r rune) bool { return r > 0x7f || !isPrefixByte(byte(r)) }) {
			named[word] = true
		}
	}
	meant := map[string]string{}
	for file := p.source.cursor(0, len(p.source.text)); file.rest != ""; {
		end := strings.IndexByte(file.rest, '\n') + 1
		if end == 0 {
			end = len(file.rest)
		}
		c := file.take(end)
		c.take(len(c.rest) - len(strings.TrimLeft(c.rest, " \t;#/*-!(")))
		start := c.at
		word := c.takeWhile(isPrefixByte)
		switch {
		case len(word) < len("CHEK") || !looksCapitalized(word):
		case slices.Contains(spellings, word):
			// A short prefix with no suffix may well open a sentence.
			bare := slices.Contains(p.options.Prefixes, word) && !strings.Contains(word, "CHECK")
			if !c.has(":") && !c.has("{") && (!bare || c.has(" :")) {
				warnings = append(warnings, p.source.diagnose(Warning, start, "'%s' is not followed by a colon, so this line checks nothing", word))
			}
		case c.has(":") || c.has("{LITERAL}:"):
			if _, ok := meant[word]; !ok {
				meant[word] = intended(word, spellings, named)
			}
			if meant[word] != "" {
				warnings = append(warnings, p.source.diagnose(Warning, start, "'%s:' is not a directive, so this line checks nothing; did you mean '%s:'?", word, meant[word]))
			}
		}
	}
	return warnings
}

// looksCapitalized tells directives from labels and prose such as "check:" and "Check".
func looksCapitalized(word string) bool {
	capitals := 0
	for _, c := range []byte(word) {
		if 'A' <= c && c <= 'Z' {
			capitals++
		}
	}
	return capitals >= 2
}

// spellings lists the directives of this run, but for COUNT.
func (p *parser) spellings() (all []string) {
	for _, prefix := range p.options.Prefixes {
		all = append(all, prefix)
		for _, suffix := range suffixes() {
			all = append(all, prefix+"-"+string(suffix))
		}
	}
	return all
}

// intended returns the directive that word is a slip for, or "".
func intended(word string, spellings []string, named map[string]bool) string {
	stem := word
	if i := strings.LastIndexByte(word, '-'); i >= 0 && slices.Contains(suffixes(), kind(word[i+1:])) {
		stem = word[:i]
	}
	if named[stem] {
		return ""
	}
	digits := func(s string) string {
		return strings.Map(func(r rune) rune {
			if r < '0' || r > '9' {
				return -1
			}
			return r
		}, s)
	}
	for _, spelling := range spellings {
		if word == spelling+"-COUNT" {
			return word + "-<n>"
		}
		// CHECK1 and CHECK2 are siblings, not slips.
		if len(spelling) >= len("CHECK") && digits(word) == digits(spelling) &&
			suggest.Distance(strings.ToUpper(word), strings.ToUpper(spelling)) <= 1 {
			return spelling
		}
	}
	return ""
}
