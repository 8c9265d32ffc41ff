//go:build linux

package main

import (
	"testing"

	"github.com/ir-opt/iropt/internal/irtest"
)

func TestModelFollowsCallsOnlyInTheCallGraphsStage(t *testing.T) {
	m := irtest.Read(t, `
define void @leaf() { ret void }
define void @apart() { ret void }
define void @main() {
  call void @leaf()
  ret void
}`)
	var spans []span
	now := 0.0
	add := func(detail string, duration float64) {
		s := span{Start: now, Duration: duration}
		s.Args.Detail = detail
		spans, now = append(spans, s), s.end()
	}
	add("", 40)
	add("leaf", 10)
	add("main", 20)
	add("[module]", 8)
	add("leaf", 10)
	add("apart", 30)
	add("(main)", 5)
	add("main", 20)
	// A second core saves 20 of the 48 outside the stages, so 8 are serial.
	fit := newModel(m, newTimeline(spans), timeline{wall: 28})
	for cores, want := range map[float64]float64{1: 143, 2: 8 + 20 + 20 + 35, 40: 8 + 1 + 20 + 35} {
		if got := fit.timeOn(cores); got != want {
			t.Errorf("%v cores: got %v, want %v", cores, got, want)
		}
	}
}
