package passes

import (
	"testing"

	"github.com/ir-opt/iropt/pipeline"
)

func TestRegistry(t *testing.T) {
	type identity struct {
		kind pipeline.Kind
		name string
	}
	seen := map[identity]bool{}
	for _, pass := range All() {
		info := pass.Info()
		if seen[identity{info.Kind, info.Name}] {
			t.Errorf("%s is listed twice", info.Name)
		}
		seen[identity{info.Kind, info.Name}] = true
		if _, err := pipeline.Parse(info.Name, All()); err != nil {
			t.Errorf("%s: %v", info.Name, err)
		}
		if info.Doc == "" {
			t.Errorf("%s has no Doc", info.Name)
		}
		for _, option := range info.Options {
			if option.Info().Doc == "" {
				t.Errorf("an option of %s has no Doc: %+v", info.Name, option.Info())
			}
		}
	}
}
