package iropt

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
	"github.com/ir-opt/iropt/wasm"
	"github.com/ir-opt/iropt/wasm/wasmir"
)

func readWebAssembly(name string, data []byte, options ReadOptions) (*ir.Module, error) {
	if options.Triple != "" || options.DataLayout != "" {
		return nil, fmt.Errorf("%s: the triple and data layout of WebAssembly cannot be replaced", name)
	}
	m, err := wasmir.Read(data, wasm.Options{Workers: options.Workers})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	m.Source.Name, m.SourceFilename = name, name
	return m, nil
}

func writeWebAssembly(w io.Writer, m *ir.Module, options WriteOptions) error {
	lowered, report, err := wasmir.Lower(m, wasmir.LowerOptions{Workers: options.Workers, AlwaysLower: options.AlwaysLower})
	if err != nil {
		return err
	}
	data, err := lowered.Encode(wasm.EncodeOptions{Workers: options.Workers, Compact: true})
	if err != nil {
		return err
	}
	if options.Warn != nil && report.Dropped != nil {
		quoted := strings.Trim(fmt.Sprintf("%q", report.Dropped), "[]")
		options.Warn(&ir.Error{Source: m.Source, Message: "dropped the custom sections that describe the old code: " + quoted})
	}
	if options.Statistics != nil {
		options.Statistics(slices.DeleteFunc([]pipeline.Statistic{
			{Pass: "wasm", What: "bodies lowered", Count: report.Lowered},
			{Pass: "wasm", What: "identical functions merged", Count: report.Merged},
			{Pass: "wasm", What: "original bodies kept", Count: report.Kept},
			{Pass: "wasm", What: "unused items removed", Count: report.Removed},
		}, func(s pipeline.Statistic) bool { return s.Count == 0 }))
	}
	_, err = w.Write(data)
	return err
}
