package verify

import (
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

func (c *Checker) checkVectorIntrinsic(call ir.Call, id intrinsic.ID) {
	t := call.Type()
	switch id {
	case intrinsic.VectorReduceAdd, intrinsic.VectorReduceMul, intrinsic.VectorReduceAnd, intrinsic.VectorReduceOr,
		intrinsic.VectorReduceXor, intrinsic.VectorReduceSMax, intrinsic.VectorReduceSMin, intrinsic.VectorReduceUMax,
		intrinsic.VectorReduceUMin:
		c.require(t.IsInt(), "this reduction takes integers")
	case intrinsic.VectorReduceFAdd, intrinsic.VectorReduceFMul, intrinsic.VectorReduceFMax, intrinsic.VectorReduceFMin:
		c.require(t.IsFloat(), "this reduction takes floating-point values")
	case intrinsic.VectorPartialReduceAdd, intrinsic.VectorPartialReduceFAdd:
		in := call.Arg(1).Type()
		c.require(t.IsVector() && in.IsVector() && in.Len()%t.Len() == 0, "the input's length must be a multiple of the accumulator's")
	case intrinsic.GetActiveLaneMask:
		c.require(t.Elem().IsBool(), "the result must be a vector of i1")
	case intrinsic.ExperimentalGetVectorLength:
		factor, _ := call.Arg(1).Int64()
		c.require(factor > 0, "the vectorization factor must be positive")
	case intrinsic.StepVector:
		c.require(t.Elem().IsInt() && t.Width() >= 8, "the lanes must be integers of 8 bits or more")
	case intrinsic.ExperimentalVectorMatch:
		haystack, needles := call.Arg(0).Type(), call.Arg(1).Type()
		c.require(haystack.Elem().IsInt() && needles.Elem() == haystack.Elem() && needles.IsFixedVector(),
			"the second argument must be a fixed vector of the first one's integers")
	case intrinsic.VectorInsert:
		c.checkSubvector(t, call.Arg(1).Type(), immediate(call, 2))
	case intrinsic.VectorExtract:
		c.checkSubvector(call.Arg(0).Type(), t, immediate(call, 1))
	case intrinsic.VectorSpliceLeft:
		c.requireAtMost(call, 2, c.leastLanes(t)-1)
	case intrinsic.VectorSpliceRight:
		c.requireAtMost(call, 2, c.leastLanes(t))
	case intrinsic.ExperimentalVPSplice:
		offset, _ := call.Arg(2).Int64()
		lanes := int64(c.leastLanes(t))
		c.require(-lanes <= offset && offset < lanes, "the offset is outside the vector")
	case intrinsic.VPFCmp:
		c.requireCondition(call, ir.OpFCmp)
	case intrinsic.VPICmp:
		c.requireCondition(call, ir.OpICmp)
	case intrinsic.VPLrint, intrinsic.VPLlrint:
		c.checkCastIntrinsic(call, "fptosi")
	case intrinsic.MatrixMultiply, intrinsic.MatrixTranspose, intrinsic.MatrixColumnMajorLoad, intrinsic.MatrixColumnMajorStore:
		c.checkMatrix(call, id)
	default:
		if id.IsVectorPredicated() {
			c.checkCastIntrinsic(call, strings.TrimPrefix(id.Name(), "llvm.vp."))
		}
	}
}

// leastLanes returns how many lanes a vector is known to have in this function.
func (c *Checker) leastLanes(t *ir.Type) uint64 {
	if a, ok := c.fn.Attrs().Func().Get(ir.AttrVScaleRange); ok && t.IsScalable() {
		least, _ := a.VScaleRange()
		return t.Len() * uint64(least)
	}
	return t.Len()
}

func (c *Checker) checkSubvector(whole, part *ir.Type, index uint64) {
	c.require(whole.Elem() == part.Elem(), "the two vectors must have one element type")
	c.require(index%part.Len() == 0, "the index must be a multiple of the subvector's length")
	c.require(whole.IsScalable() != part.IsScalable() || index < whole.Len() && index+part.Len() <= whole.Len(),
		"the subvector runs past the end of the vector")
}

func (c *Checker) checkMatrix(call ir.Call, id intrinsic.ID) {
	matrix := call.Type()
	holds := func(t *ir.Type, rowsArg, columnsArg int) {
		c.require(t.IsFixedVector() && t.Len() == immediate(call, rowsArg)*immediate(call, columnsArg),
			"a matrix must be a vector of rows times columns elements")
		c.require(t.Elem() == matrix.Elem(), "the matrices must have one element type")
	}
	strided := func(stride int) {
		c.require(call.Arg(stride).Type().Width() <= 64, "the stride can have at most 64 bits")
		c.require(immediate(call, stride) >= immediate(call, stride+2), "the stride must be at least the number of rows")
		holds(matrix, stride+2, stride+3)
	}
	switch id {
	case intrinsic.MatrixMultiply:
		holds(call.Arg(0).Type(), 2, 3)
		holds(call.Arg(1).Type(), 3, 4)
		holds(matrix, 2, 4)
	case intrinsic.MatrixTranspose:
		holds(matrix, 1, 2)
	case intrinsic.MatrixColumnMajorLoad:
		strided(1)
	default:
		matrix = call.Arg(0).Type()
		strided(2)
	}
	c.require(matrix.Elem().IsInt() || matrix.Elem().IsFloat(), "a matrix must hold integers or floating-point values")
}
