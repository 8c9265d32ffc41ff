// Package compat holds the tests of what later releases must keep: the exported Go names, the names
// of passes, the commands' flags and exit statuses, and the stored formats. docs/compatibility.md
// has the promise.
package compat
