//go:build !linux

package heap

// UseHugePages does nothing: only Linux takes this advice.
func UseHugePages(int64) {}
