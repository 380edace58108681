// Package task reads what a character tries, such as (2+1) sz 3, and turns it
// into the throws that decide it.
package task

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/gry/gry/internal/input"
)

// The limits on a task.
const (
	MaxThrows = 32
	MaxDepth  = 8
	MaxBytes  = 256
)

// The ends of a task. Any other step is the index of a throw.
const (
	Succeeded = -1
	Failed    = -2
)

// Throw is one throw of a task, with the step that follows each result.
type Throw struct {
	Spot                 uint8 // from 0
	OnSuccess, OnFailure int8
}

// Task is a parsed task. It starts with Throws[0].
type Task struct {
	// Text is canonical: it has no bracket that it could do without.
	Text   string
	Throws []Throw
}

const both, either = "+", " sz "

// term is a spot, or parts joined by one operator.
type term struct {
	spot     uint8
	operator string
	parts    []term
	throws   int
}

type parser struct {
	text []rune
	at   int
}

// Parse reads a task. Its errors point at the place.
func Parse(text string) (Task, error) {
	if len(text) > MaxBytes {
		return Task{}, input.Errorf("the task %s is longer than the limit of %d bytes", input.Quote(text), MaxBytes)
	}
	p := &parser{text: []rune(text)}
	root, err := p.series(0)
	if err != nil {
		return Task{}, err
	}
	if p.at < len(p.text) {
		return Task{}, p.fail("expected +, sz or the end")
	}
	return Task{root.String(), root.compile(nil, Succeeded, Failed)}, nil
}

func (p *parser) series(depth int) (term, error) {
	first, err := p.operand(depth)
	if err != nil {
		return term{}, err
	}
	whole := term{operator: p.operator()}
	if whole.operator == "" {
		return first, nil
	}
	whole.add(first)
	for operator := whole.operator; operator != ""; operator = p.operator() {
		if operator != whole.operator {
			return term{}, p.fail("mixing + and sz needs brackets, since (2+1) sz 3 and 2+(1 sz 3) differ")
		}
		p.at += len(strings.TrimSpace(operator))
		next, err := p.operand(depth)
		if err != nil {
			return term{}, err
		}
		whole.add(next)
		if whole.throws > MaxThrows {
			return term{}, p.fail(fmt.Sprintf("a task has at most %d throws", MaxThrows))
		}
	}
	return whole, nil
}

// operator returns the operator that comes next, if any, and stops before it.
func (p *parser) operator() string {
	switch next := p.peek(); {
	case next == '+':
		return both
	case next != 0 && strings.EqualFold(string(p.text[p.at:min(p.at+2, len(p.text))]), "sz"):
		return either
	}
	return ""
}

func (p *parser) operand(depth int) (term, error) {
	switch next := p.peek(); {
	case next >= '1' && next <= '4':
		p.at++
		return term{spot: uint8(next - '1'), throws: 1}, nil
	case next != '(':
		return term{}, p.fail("expected a spot from 1 to 4, or a bracket")
	case depth == MaxDepth:
		return term{}, p.fail(fmt.Sprintf("brackets nest at most %d deep", MaxDepth))
	}
	p.at++
	inner, err := p.series(depth + 1)
	if err == nil && p.peek() != ')' {
		err = p.fail("expected +, sz or a closing bracket")
	}
	p.at++
	return inner, err
}

// peek skips spaces, and returns the next character, or 0 at the end.
func (p *parser) peek() rune {
	for ; p.at < len(p.text); p.at++ {
		if !unicode.IsSpace(p.text[p.at]) {
			return p.text[p.at]
		}
	}
	return 0
}

func (p *parser) fail(reason string) error {
	place := "at its end"
	if p.at < len(p.text) {
		place = fmt.Sprintf("at character %d", p.at+1)
	}
	return input.Errorf("the task %s, %s: %s", input.Quote(string(p.text)), place, reason)
}

// add joins part to t. Both operators are associative, so brackets around the
// same operator are dropped.
func (t *term) add(part term) {
	if part.operator == t.operator {
		t.parts = append(t.parts, part.parts...)
	} else {
		t.parts = append(t.parts, part)
	}
	t.throws += part.throws
}

func (t term) String() string {
	if t.parts == nil {
		return strconv.Itoa(int(t.spot) + 1)
	}
	texts := make([]string, len(t.parts))
	for i, part := range t.parts {
		texts[i] = part.String()
		if part.parts != nil {
			texts[i] = "(" + texts[i] + ")"
		}
	}
	return strings.Join(texts, t.operator)
}

// compile appends t's throws, left to right, which stop once its result is known.
func (t term) compile(dst []Throw, onSuccess, onFailure int8) []Throw {
	if t.parts == nil {
		return append(dst, Throw{t.spot, onSuccess, onFailure})
	}
	for i, part := range t.parts {
		switch next := int8(len(dst) + part.throws); {
		case i == len(t.parts)-1:
			dst = part.compile(dst, onSuccess, onFailure)
		case t.operator == both:
			dst = part.compile(dst, next, onFailure)
		default:
			dst = part.compile(dst, onSuccess, next)
		}
	}
	return dst
}
