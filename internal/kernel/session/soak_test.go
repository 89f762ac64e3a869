package session_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// usage is what a process holds.
type usage struct{ heapMB, residentMB, files, goroutines int }

const measureWorker = `func() string {
	debug.FreeOSMemory()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	files, _ := os.ReadDir("/proc/self/fd")
	statm, _ := os.ReadFile("/proc/self/statm")
	pages, _ := strconv.Atoi(strings.Fields(string(statm))[1])
	return fmt.Sprint(m.HeapAlloc>>20, pages*os.Getpagesize()>>20, len(files), runtime.NumGoroutine())
}()`

func (n *notebook) usage() (worker, session usage) {
	if _, err := fmt.Sscan(plain(*n.run(measureWorker).result), &worker.heapMB, &worker.residentMB, &worker.files, &worker.goroutines); err != nil {
		n.t.Fatal(err)
	}
	runtime.GC()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	files, _ := os.ReadDir("/proc/self/fd")
	return worker, usage{heapMB: int(m.HeapAlloc >> 20), files: len(files), goroutines: runtime.NumGoroutine()}
}

// soakPanel begins a cell whose controls hold some megabytes, until the front end forgets them.
const soakPanel = "{\nheld := bytes.Repeat([]byte{# % 256}, 16<<20)\ndisplay.Interact(func"

// play moves the controls that a cell has shown, with an interrupt at some moment, and then closes them.
func (n *notebook) play(out *transcript, random *rand.Rand) (moves int) {
	for _, d := range out.displays {
		if d.Panel == nil {
			continue
		}
		ctx, cancel := context.WithTimeout(n.t.Context(), time.Duration(random.IntN(40))*time.Millisecond)
		for k := 1; k <= 20 && ctx.Err() == nil; k++ {
			shown := &transcript{}
			shown.err = n.Move(ctx, wire.Move{Panel: d.Panel.ID, Values: []float64{float64(k)}}, shown)
			want := fmt.Sprint(k*(k-1)/2 + 16<<20)
			if ctx.Err() == nil && (len(shown.displays) != 1 || plain(shown.displays[0]) != want) {
				n.t.Fatalf("at %d the slider shows %v, want %s; %s", k, shown.displays, want, shown.failure())
			}
			moves++
		}
		cancel()
		n.Forget(n.t.Context(), d.Panel.ID)
	}
	return moves
}

// In these, # is a number that is new each time. Each adds one to done, unless it
// is interrupted or is meant to fail.
var soakCells = []string{
	"func f(x int) int { return x + # }\ndone++",
	"type T struct{ n, f# int }\nfunc (t T) get() int { return f(t.n) }\nt := T{}\nvar held any = t\ndone++",
	"big := make([]byte, 8<<20)\nbig[#] = 1\ndone++",
	"big := map[int][]byte{#: make([]byte, 8<<20)}\ndone++",
	"g := func() int { return f(#) }\ng()\ndone++",
	"v := ops.Zeros[float64](1<<20 + #)\ndone++",
	"for i := range 200 { fmt.Println(i, #) }\ndisplay.Show(#)\ndone++",
	"!true #\ndone++",
	"x# := #\ndone++",
	"ops.For(v.Len(), func(i int) { v.Set(i, float64(f(i)+#)) })\ndone++",
	"y := ops.SumOver(1<<16, func(i int) int { return i % (# + 1) })\ndone++",
	soakPanel + "(k int) int { return ops.SumOver(k, func(i int) int { return i }) + len(held) }, " +
		"display.Slider(\"k\", 1, 1000, 2))\n}\ndone++",
	"ops.For(1, func(i int) { v.Set(-1-#, 0) })\nv.Host()",
	"ops.For(1, func(i int) { for v.At(0) != -1-# {} })\nv.Host()",
	"fails #",
	"panic(#)",
	"go func() { panic(#) }()\nselect {}",
	"os.Exit(#)",
	"for spin# := 0; ; spin#++ {}",
	"c := make(chan int)\nfor range 4 { go func() { c <- <-c + # }() }\n<-c",
	"time.Sleep(time.Hour + #)",
}

// TestSoak runs mixed cells, kernels and controls with random interrupts, and checks that what the
// worker and the session hold stays bounded. GOPHERLAB_SOAK is how many cells.
func TestSoak(t *testing.T) {
	count, _ := strconv.Atoi(os.Getenv("GOPHERLAB_SOAK"))
	count = max(count, 50)
	n, random := open(t), rand.New(rand.NewPCG(1, 2))
	n.run("done, v := 0, ops.Zeros[float64](1)\nfunc f(x int) int { return x }")
	workerBefore, sessionBefore := n.usage()
	least, most, moves := 0, 0, 0
	for i := range count {
		kind := i // each comes once, however short the soak
		if i >= len(soakCells) {
			kind = random.IntN(len(soakCells))
		}
		code := strings.ReplaceAll(soakCells[kind], "#", strconv.Itoa(i))
		ctx, cancel := context.WithCancel(t.Context())
		out, counts := &transcript{}, strings.HasSuffix(code, "done++")
		if i >= len(soakCells) && random.IntN(5) == 0 { // at any moment, also while it compiles
			time.AfterFunc(time.Duration(random.IntN(100))*time.Millisecond, cancel)
		} else if !counts { // once it runs
			code, out.onOutput = "fmt.Println()\n"+code, cancel
		}
		n.execute(ctx, code, out)
		cancel()
		moves += n.play(out, random)
		switch interrupted := strings.HasPrefix(out.failure(), "Interrupt"); {
		case strings.HasPrefix(out.failure(), "WorkerDied"), counts && out.err != nil && !interrupted:
			t.Fatalf("%s\nfails: %s", code, out.failure())
		case counts && interrupted:
			most++
		case counts:
			least, most = least+1, most+1
		}
	}
	n.expect(fmt.Sprintf("%d <= done && done <= %d", least, most), "true")
	worker, session := n.usage()
	if moves == 0 {
		t.Error("no control has been moved")
	}
	t.Logf("after %d cells and %d moves: worker %+v, from %+v; session %+v, from %+v", count, moves,
		worker, workerBefore, session, sessionBefore)
	for _, u := range [][2]usage{{workerBefore, worker}, {sessionBefore, session}} {
		if u[1].heapMB > u[0].heapMB+48+count/50 || u[1].files > u[0].files+4 || u[1].goroutines > u[0].goroutines+8+runtime.NumCPU() {
			t.Errorf("%+v has grown to %+v", u[0], u[1])
		}
	}
}
