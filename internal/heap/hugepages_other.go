//go:build !linux

package heap

// useHugePages does nothing: only Linux takes this advice.
func useHugePages(int64) {}
