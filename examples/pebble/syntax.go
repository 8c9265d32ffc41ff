package main

import (
	"fmt"
	"text/scanner"
)

// A position is a place in the source. Every node of the tree has one.
type position scanner.Position

func (p position) at() position { return p }

// A sourceError is a mistake in the program. The first one ends the work on a file or a function.
type sourceError struct {
	position
	message string
}

func (e *sourceError) Error() string {
	return fmt.Sprintf("%s:%d:%d: error: %s", e.Filename, e.Line, e.Column, e.message)
}

func (p position) fail(format string, args ...any) {
	panic(&sourceError{p, fmt.Sprintf(format, args...)})
}

// catch is deferred, to turn [position.fail] into a result.
func catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *sourceError:
		*err = cause
	default:
		panic(cause)
	}
}

type node interface{ at() position }

type (
	program struct {
		position
		structs   []structDecl
		functions []funcDecl
	}
	structDecl struct {
		identifier
		fields []typedName
	}
	funcDecl struct {
		identifier
		params []typedName
		result node // or nil
		body   block
	}
	typedName struct {
		identifier
		typ node
	}
	// A type is an identifier or an arrayType.
	arrayType struct {
		position
		length int64
		elem   node
	}
)

// The statements. A call is one too.
type (
	block struct {
		position
		statements []node
		end        position
	}
	varDecl struct {
		identifier
		typ, value node // one of them is nil
	}
	assignment struct {
		position
		target, value node
	}
	ifStatement struct {
		position
		condition node
		then      block
		otherwise node // or nil
	}
	whileLoop struct {
		position
		condition node
		body      block
	}
	forLoop struct {
		position
		counter     identifier
		from, until node
		body        block
	}
	jump struct {
		position
		keyword string // break, continue or return
		value   node   // or nil
	}
)

// The expressions.
type (
	identifier struct {
		position
		name string
	}
	literal[T int64 | float64 | bool | string] struct {
		position
		value T
	}
	unary struct {
		position
		operator string
		x        node
	}
	binary struct {
		position
		operator string
		x, y     node
	}
	element struct {
		position
		array, index node
	}
	selection struct {
		identifier
		from node
	}
	call struct {
		identifier
		args []node
	}
)
