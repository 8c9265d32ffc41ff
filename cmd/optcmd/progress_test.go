package optcmd

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressShowsOnlyAfterADelay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		p := newProgress(&terminal)
		p.setPhase("reading")
		for _, message := range []string{"early\n", "late\n"} {
			time.Sleep(progressDelay/2 + time.Millisecond)
			if _, err := p.Write([]byte(message)); err != nil {
				t.Fatal(err)
			}
		}
		p.stop()
		time.Sleep(time.Minute)
		if want := "early\n" + eraseLine + "ir-opt: reading, 0 pass runs, 2 s" + eraseLine + "late\n"; terminal.String() != want {
			t.Errorf("got %q, want %q", terminal.String(), want)
		}
	})
}
