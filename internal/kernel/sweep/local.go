package sweep

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"
)

func runLocally(ctx context.Context, t *tally, jobs int, gpus []string) {
	inLanes(ctx, t.with(pending), jobs, gpus, func(i int, env []string) {
		if err := t.plan.runPoint(ctx, t.plan.Points[i], env); err == nil || ctx.Err() == nil {
			t.collect(i, err)
		}
	})
}

// inLanes calls do for each of todo, several at once, with the environment that gives it its share of the machine.
func inLanes[T any](ctx context.Context, todo []T, jobs int, gpus []string, do func(item T, env []string)) {
	queue := make(chan T, len(todo))
	for _, item := range todo {
		queue <- item
	}
	close(queue)
	var wg sync.WaitGroup
	for _, env := range lanes(jobs, len(todo), runtime.GOMAXPROCS(0), gpus) {
		wg.Go(func() {
			for item := range queue {
				if ctx.Err() == nil {
					do(item, env)
				}
			}
		})
	}
	wg.Wait()
}

// lanes returns the environment of each point that runs at the same time. They
// share the cores evenly and take the GPUs in turn.
func lanes(jobs, points, cores int, gpus []string) [][]string {
	envs := make([][]string, min(cmp.Or(jobs, len(gpus), cores), points))
	for i := range envs {
		envs[i] = []string{fmt.Sprint("GOMAXPROCS=", max(1, cores/len(envs)))}
		if len(gpus) > 0 {
			envs[i] = append(envs[i], "GOPHERLAB_DEVICE="+gpus[i%len(gpus)])
		}
	}
	return envs
}
