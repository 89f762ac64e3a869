package sweep

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"

	"github.com/gopherlab/gopherlab/cuda"
)

func runLocally(ctx context.Context, t *tally, opt Options) error {
	todo := t.pending()
	if len(todo) == 0 {
		return nil
	}
	queue := make(chan int, len(todo))
	for _, i := range todo {
		queue <- i
	}
	close(queue)
	var wg sync.WaitGroup
	for _, env := range lanes(opt.Jobs, len(todo), runtime.GOMAXPROCS(0), devices()) {
		wg.Go(func() {
			for i := range queue {
				err := t.plan.runPoint(ctx, t.plan.Points[i], env)
				if err != nil && ctx.Err() != nil {
					return
				}
				t.collect(i, err)
			}
		})
	}
	wg.Wait()
	return nil
}

// devices returns the GPUs that GOPHERLAB_DEVICE allows and that can be used.
func devices() (gpus []string) {
	switch choice := strings.ToLower(strings.TrimSpace(os.Getenv("GOPHERLAB_DEVICE"))); {
	case strings.HasPrefix(choice, "cuda:"):
		return []string{choice}
	case choice != "" && choice != "auto" && choice != "cuda":
		return nil
	}
	driver, _ := cuda.FindDriver()
	for i := range driver.Devices {
		gpu, err := cuda.Describe(i)
		if err == nil {
			_, err = cuda.FindCompiler(gpu.Arch)
		}
		if err == nil {
			gpus = append(gpus, fmt.Sprint("cuda:", i))
		}
	}
	return gpus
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
