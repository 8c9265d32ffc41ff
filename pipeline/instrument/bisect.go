package instrument

import "github.com/ir-opt/iropt/pipeline"

// Bisect returns a hook that numbers the executions of passes that are not required, and skips those
// after the limit. With a negative limit it skips none. The pipeline must run on one worker.
func Bisect(limit int) pipeline.Hook {
	count := 0
	return func(c *pipeline.Context, e *pipeline.Execution, run func() pipeline.Change) pipeline.Change {
		if e.Pass.Required {
			return run()
		}
		if count++; limit >= 0 && count > limit {
			c.Printf("BISECT: NOT running pass (%d) %s on %s\n", count, e.Pass.Name, e.Unit())
			return pipeline.Unchanged
		}
		c.Printf("BISECT: running pass (%d) %s on %s\n", count, e.Pass.Name, e.Unit())
		return run()
	}
}
