package lit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A condition is a boolean expression over features, as in REQUIRES.
type condition struct {
	text  string
	holds predicate
}

type predicate func(features []string) bool

// firstThat returns the first condition whose value is want.
func firstThat(want bool, conditions []condition, features []string) (condition, bool) {
	for _, c := range conditions {
		if c.holds(features) == want {
			return c, true
		}
	}
	return condition{}, false
}

// maxTokens bounds the depth of a condition as well.
const maxTokens = 1000

const featurePattern = `(?:[-+=._a-zA-Z0-9]|\{\{.+?\}\})+`

var (
	conditionToken = regexp.MustCompile(featurePattern + `|&&|\|\||\S`)
	featureToken   = regexp.MustCompile(`^` + featurePattern + `$`)
)

type conditionParser struct{ tokens []string }

func parseCondition(text string) (condition, error) {
	p := conditionParser{conditionToken.FindAllString(text, maxTokens+1)}
	if len(p.tokens) > maxTokens {
		return condition{}, fmt.Errorf("the condition has more than %d parts", maxTokens)
	}
	holds, err := p.disjunction()
	if err == nil && len(p.tokens) > 0 {
		err = p.expected("'&&', '||' or ','")
	}
	return condition{text, holds}, err
}

func (p *conditionParser) eat(token string) bool {
	ok := len(p.tokens) > 0 && p.tokens[0] == token
	if ok {
		p.tokens = p.tokens[1:]
	}
	return ok
}

func (p *conditionParser) expected(what string) error {
	if len(p.tokens) == 0 {
		return fmt.Errorf("expected %s at the end", what)
	}
	return fmt.Errorf("expected %s before '%s'", what, p.tokens[0])
}

func (p *conditionParser) disjunction() (predicate, error) {
	left, err := p.conjunction()
	if err != nil || !p.eat("||") {
		return left, err
	}
	right, err := p.disjunction()
	return func(f []string) bool { return left(f) || right(f) }, err
}

func (p *conditionParser) conjunction() (predicate, error) {
	left, err := p.operand()
	if err != nil || !p.eat("&&") {
		return left, err
	}
	right, err := p.conjunction()
	return func(f []string) bool { return left(f) && right(f) }, err
}

func (p *conditionParser) operand() (predicate, error) {
	switch {
	case p.eat("!"):
		inner, err := p.operand()
		return func(f []string) bool { return !inner(f) }, err
	case p.eat("("):
		inner, err := p.disjunction()
		if err == nil && !p.eat(")") {
			err = p.expected("')'")
		}
		return inner, err
	case len(p.tokens) == 0 || !featureToken.MatchString(p.tokens[0]):
		return nil, p.expected("a feature")
	}
	name, err := featureRegexp(p.tokens[0])
	p.tokens = p.tokens[1:]
	return func(f []string) bool { return slices.ContainsFunc(f, name.MatchString) }, err
}

// featureRegexp compiles a name in which {{…}} holds a regular expression.
func featureRegexp(name string) (*regexp.Regexp, error) {
	source := "^"
	for name != "" {
		var literal, regex string
		literal, name, _ = strings.Cut(name, "{{")
		regex, name, _ = strings.Cut(name, "}}")
		source += regexp.QuoteMeta(literal) + "(?:" + regex + ")"
	}
	return regexp.Compile(source + "$")
}
