// Package release holds the tests of what a release must do outside this checkout: install, be
// imported, and build for other platforms.
package release
