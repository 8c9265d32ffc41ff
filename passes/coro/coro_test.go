package coro_test

import (
	"testing"

	"github.com/ir-opt/iropt/passes/internal/passtest"
)

func TestLit(t *testing.T) { passtest.Run(t) }
