package iropt

// A Format is a way to store a module.
type Format uint8

// The formats.
const (
	Text Format = iota
	Bitcode
	WebAssembly
)

// String returns the format's name.
func (f Format) String() string { return [...]string{"LLVM text", "LLVM bitcode", "WebAssembly"}[f] }

// FormatOf tells the format of a file from its magic number. What has none is text.
func FormatOf(data []byte) Format {
	switch string(data[:min(4, len(data))]) {
	case "BC\xc0\xde", "\xde\xc0\x17\x0b": // bare, and in Apple's wrapper
		return Bitcode
	case "\x00asm":
		return WebAssembly
	}
	return Text
}
