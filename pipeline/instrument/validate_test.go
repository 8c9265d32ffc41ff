package instrument_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/analysis/refine"
	"github.com/ir-opt/iropt/internal/irtest"
	"github.com/ir-opt/iropt/internal/testtool"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/text"
	"github.com/ir-opt/iropt/passes"
	"github.com/ir-opt/iropt/pipeline"
	"github.com/ir-opt/iropt/pipeline/instrument"
)

const victims = `
define i8 @negate(i8 %x, i8 %y) {
  %r = sub nsw i8 %x, %y
  ret i8 %r
}
define i32 @join(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %then, label %end
then:
  br label %end
end:
  %r = phi i32 [ %x, %then ], [ %y, %entry ]
  ret i32 %r
}
define void @write(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  ret void
}
define i1 @both(i1 %a, i1 %b) {
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}`

// rewriting returns a pass that edits the first instruction with an opcode.
func rewriting(op ir.Opcode, edit func(v *ir.Value)) pipeline.FunctionPass {
	return pipeline.FunctionPass{Name: "planted", Doc: "Edits one instruction.", Run: func(_ *pipeline.Context, f *ir.Function) pipeline.Change {
		for v := range f.Instrs() {
			if v.Op() == op {
				edit(v)
				return pipeline.ChangedInstructions
			}
		}
		return pipeline.Unchanged
	}}
}

func subToAdd(flags ir.Flags) pipeline.FunctionPass {
	return rewriting(ir.OpSub, func(v *ir.Value) {
		b := ir.Before(v)
		v.ReplaceAndErase(b.Add(v.Operand(0), b.Neg(v.Operand(1))).SetFlags(flags))
	})
}

func validateVictims(t *testing.T, pass pipeline.FunctionPass, options refine.Options) (counts [3]int, err error) {
	t.Helper()
	m := irtest.Read(t, victims)
	p, err := pipeline.Parse(pass.Name, []pipeline.Pass{pass})
	if err != nil {
		t.Fatal(err)
	}
	validator := instrument.NewValidator(t.Context(), options)
	defer validator.Close()
	err = p.Run(t.Context(), m, pipeline.Options{Hooks: []pipeline.Hook{validator.Hook}})
	counts[0], counts[1], counts[2] = validator.Counts()
	return counts, err
}

func TestValidatorFindsPlantedBugs(t *testing.T) {
	bugs := []struct {
		name, function string
		pass           pipeline.FunctionPass
		shows          []string
	}{
		{"kept nsw", "negate", subToAdd(ir.NSW), []string{"i8 %y = -128", "target: returns poison", "sub nsw i8 %x, %y", "add nsw i8 %x"}},
		{"swapped phi entry", "join", rewriting(ir.OpPhi, func(v *ir.Value) {
			x, y := v.Operand(0), v.Operand(1)
			v.SetOperand(0, y)
			v.SetOperand(1, x)
		}), []string{"the result differs", "[ %x, %then ]", "[ %y, %then ]"}},
		{"dropped store", "write", rewriting(ir.OpStore, (*ir.Value).Erase), []string{"memory differs", "store i32 %x"}},
		{"select made and", "both", rewriting(ir.OpSelect, func(v *ir.Value) {
			v.ReplaceAndErase(ir.Before(v).And(v.Operand(0), v.Operand(1)))
		}), []string{"i1 %a = false", "i1 %b = poison", "source: returns false"}},
	}
	for mode, options := range map[string]refine.Options{"interpreter": {TestOnly: true, NoUndef: true, Trials: 300}, "solver": {Trials: -1}} {
		for _, bug := range bugs {
			t.Run(mode+"/"+bug.name, func(t *testing.T) {
				if !options.TestOnly {
					testtool.Program(t, "z3")
				}
				_, err := validateVictims(t, bug.pass, options)
				var blame *pipeline.PassError
				if !errors.As(err, &blame) || blame.Pass != "planted" || blame.Unit != bug.function {
					t.Fatalf("got %v, want the pass blamed for @%s", err, bug.function)
				}
				for _, want := range bug.shows {
					if !strings.Contains(err.Error(), want) {
						t.Errorf("no %q in:\n%v", want, err)
					}
				}
			})
		}
	}
}

func TestValidatorCounts(t *testing.T) {
	check := func(pass pipeline.FunctionPass, options refine.Options, want [3]int) {
		t.Helper()
		if got, err := validateVictims(t, pass, options); err != nil || got != want {
			t.Errorf("proved, tested and skipped are %v with error %v, want %v", got, err, want)
		}
	}
	check(subToAdd(0), refine.Options{TestOnly: true}, [3]int{0, 1, 0})
	excused := subToAdd(ir.NSW)
	excused.UsesCallers = true
	check(excused, refine.Options{}, [3]int{0, 0, 1})
	testtool.Program(t, "z3")
	check(subToAdd(0), refine.Options{}, [3]int{1, 0, 0})
}

func TestValidatorSeesTheAttributesThatCalleesHaveGained(t *testing.T) {
	m := irtest.Read(t, `
define void @idle() {
  ret void
}
define void @caller() {
  call void @idle()
  ret void
}`)
	p, err := pipeline.Parse("cgscc(function-attrs,function(dce))", passes.All())
	if err != nil {
		t.Fatal(err)
	}
	validator := instrument.NewValidator(t.Context(), refine.Options{TestOnly: true})
	defer validator.Close()
	if err := p.Run(t.Context(), m, pipeline.Options{Hooks: []pipeline.Hook{validator.Hook}}); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(text.String(m), "call void") {
		t.Errorf("the call is left:\n%s", text.String(m))
	}
}
