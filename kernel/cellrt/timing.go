package cellrt

import (
	"fmt"
	"slices"
	"time"

	"github.com/gopherlab/gopherlab/kernel/display"
)

// The worker sets these.
var (
	// Sync waits for the GPU, if one is in use.
	Sync = func() {}
	// Moved returns the bytes that kernels have had to read and write so far.
	Moved = func() int64 { return 0 }
	// Command runs a command that stands among a cell's statements.
	Command = func(_, _ string) {}
)

// A Timer serves %time.
type Timer struct{ start time.Time }

// Start starts the timer.
func (t *Timer) Start() {
	Sync()
	t.start = time.Now()
}

// Stop shows the time since the start.
func (t *Timer) Stop() {
	Sync()
	display.Show(display.Transient("time: " + seconds(time.Since(t.start).Seconds())))
}

const (
	roundTime = 50 * time.Millisecond // the least that a round of %timeit lasts
	rounds    = 7
	patience  = 3 * time.Second // after which three rounds will do
)

// A Bench serves %timeit, as in: for b.Round() { for range b.Loops { code } }.
// Rounds grow until they are long enough to time; the first never counts.
type Bench struct {
	Loops  int
	start  time.Time
	moved  int64 // at the start
	spent  time.Duration
	warm   bool
	trials []float64
}

// Round ends a round and reports whether another one follows.
func (b *Bench) Round() bool {
	Sync()
	took := time.Since(b.start)
	switch {
	case b.Loops == 0:
		b.Loops = 1
	case len(b.trials) == 0 && took < roundTime && b.Loops < 1e9:
		b.Loops *= int(min(max(2*roundTime/(took+1), 2), 100))
		b.warm = true
	case !b.warm:
		b.warm = true
	default:
		b.trials = append(b.trials, took.Seconds()/float64(b.Loops))
		b.spent += took
	}
	if n := len(b.trials); n == rounds || n >= 3 && b.spent > patience {
		slices.Sort(b.trials)
		bandwidth := ""
		if bytes := float64(Moved()-b.moved) / float64(b.Loops); bytes > 0 {
			bandwidth = fmt.Sprintf(", %.4g GB/s in kernels", bytes/b.trials[n/2]/1e9)
		}
		display.Show(display.Transient(fmt.Sprintf("%s per loop%s (median of %d rounds of %d loops; %s to %s)",
			seconds(b.trials[n/2]), bandwidth, n, b.Loops, seconds(b.trials[0]), seconds(b.trials[n-1]))))
		return false
	}
	b.start, b.moved = time.Now(), Moved()
	return true
}

// Use keeps the compiler from dropping an expression that is being timed.
//
//go:noinline
func Use[T any](T) {}

func seconds(s float64) string {
	for _, unit := range []string{"s", "ms", "µs"} {
		if s >= 1000 {
			return fmt.Sprintf("%.0f %s", s, unit)
		}
		if s >= 0.9995 {
			return fmt.Sprintf("%.3g %s", s, unit)
		}
		s *= 1000
	}
	return fmt.Sprintf("%.3g ns", s)
}
