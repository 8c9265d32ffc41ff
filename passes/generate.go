package passes

//go:generate go run ./internal/gendoc ../docs/passes.md
