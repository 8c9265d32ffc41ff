// Package procgroup ends a program together with those that it has started.
package procgroup
