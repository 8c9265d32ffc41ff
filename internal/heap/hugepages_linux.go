package heap

import (
	"runtime/debug"
	"syscall"
)

// useHugePages asks for the next size bytes of heap in huge pages. Faults on fresh 4 KB pages are
// otherwise half the cost of reading a module, and most kernels give huge pages only on request.
//
// Go has no way to ask, so this allocates the range without touching it, advises the kernel, and
// frees it. The allocator then fills it from the bottom, and only what it touches becomes resident.
func useHugePages(size int64) {
	const most = 1 << 30
	_ = syscall.Madvise(make([]byte, min(size, most)), syscall.MADV_HUGEPAGE) // only advice
	debug.FreeOSMemory()
}
