package pipeline

import (
	"sync/atomic"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/ir"
)

type step struct {
	info   Info
	params settings
}

type run struct {
	Remark    func(Remark)
	module    *ir.Module
	target    *analysis.Target
	flags     settings
	cancelled atomic.Bool
}
