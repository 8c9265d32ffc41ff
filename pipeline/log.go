package pipeline

import "github.com/ir-opt/iropt/ir"

// A log holds what one job had to say, until the jobs before it have been heard.
type log struct {
	events []event
	err    error // that ended the job
}

// An event has one of its fields set.
type event struct {
	text    []byte
	remark  *Remark
	warning *ir.Error
	file    *file
}

type file struct {
	name string
	data []byte
}

func (l *log) add(e event) { l.events = append(l.events, e) }

func (l *log) Write(text []byte) (int, error) {
	if n := len(l.events); n > 0 && l.events[n-1].text != nil {
		l.events[n-1].text = append(l.events[n-1].text, text...)
	} else {
		l.add(event{text: append([]byte{}, text...)})
	}
	return len(text), nil
}

// absorb appends the logs of the jobs that l's job was split into, up to the first that failed.
func (l *log) absorb(parts []log) {
	for i := 0; i < len(parts) && l.err == nil; i++ {
		l.events = append(l.events, parts[i].events...)
		l.err = parts[i].err
	}
}
