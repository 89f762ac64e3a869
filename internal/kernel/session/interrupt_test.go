package session_test

import (
	"context"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

func TestInterruptStopsTheCellAndKeepsState(t *testing.T) {
	t.Parallel()
	n := open(t)
	n.run(`
		reached, turns := false, 0
		c := make(chan int)
		var wg sync.WaitGroup
		var mu sync.Mutex
		wg.Add(1)
		mu.Lock()
		func fib(n int) int { if n < 2 { return n }; return fib(n-1) + fib(n-2) }
		func stubborn() { for { func() { defer func() { recover() }(); for {} }() } }
		func waiter() { wg.Wait(); reached = true }
		ping, pong := make(chan int), make(chan int)
		go func() { for v := range ping { pong <- v + 1 } }()`)
	for _, stuck := range []string{
		"for {}",
		"for { turns++ }",
		"for i := 0; i < 1<<62; i++ { turns += i & 1 }",
		"for range 1 << 62 {}",
		"for range 64 { for range 64 { for range 64 { for range 64 { for range 64 { for range 64 { for range 64 { turns++ } } } } } } }",
		"func plane() { for range 64 { for range 64 { turns++ } } }; func block() { for range 64 { for range 64 { plane() } } }; for range 1 << 40 { block() }",
		"again: goto again",
		"fib(99)",
		"var f func(int) int; f = func(n int) int { if n < 2 { return n }; return f(n-1) + f(n-2) }; f(99)",
		"type Expr interface{ Eval() int }; type One struct{}; type Twice struct{ e Expr }; func (One) Eval() int { turns++; return 1 }\n" +
			"func (t Twice) Eval() int { return t.e.Eval() + t.e.Eval() }; var e Expr = One{}; for range 99 { e = Twice{e} }; e.Eval()",
		"var hook func(int) int; func tree(n int) int { turns++; if n < 2 { return n }; return hook(n-1) + hook(n-2) }; hook = tree; tree(99)",
		"stubborn()",
		"time.Sleep(time.Hour)",
		"<-c",
		"c <- 1",
		"for range c {}",
		"func drain[C ~chan int](c C) { for range c {} }; drain(c)",
		"select {}",
		"select { case <-c: case <-time.After(time.Hour): }",
		"waiter()",
		"turns := func() string { wg.Wait(); return `late` }()",
		"mu.Lock()",
		"go func() { for {} }(); go func() { <-c; reached = true }(); <-c",
		"!sleep 1000",
		`exec.Command("sleep", "1000").Run()`,
		"%timeit for {}",
	} {
		out := n.interrupt("fmt.Println()\n" + stuck + "\nreached = true")
		if !strings.HasPrefix(out.failure(), "Interrupt: ") {
			t.Fatalf("%s: %v", stuck, out.err)
		}
	}
	// What was blocked neither goes on, nor takes a message, nor keeps a lock.
	n.run("wg.Done(); mu.Unlock(); time.Sleep(50 * time.Millisecond); mu.Lock(); go func() { c <- 7 }(); ping <- 1")
	n.expect("fmt.Sprint(reached, turns > 0, <-c, <-pong)", "false true 7 2")
	n.expect("before := turns; time.Sleep(50 * time.Millisecond); turns - before", "0")
}

func TestInterruptNamesTheLineAndRunsDeferredCalls(t *testing.T) {
	t.Parallel()
	n := open(t)
	n.run("cleaned := 0\nfunc spin() {\n\tdefer func() { for range 5000 { cleaned++ } }()\n\tfmt.Println()\n\tfor {\n\t}\n}")
	mustContain(t, n.interrupt("spin()").failure(), "cell 1, line 5, in spin", "cell 2, line 1")
	n.expect("cleaned", "5000")
}

func TestInterruptBeforeTheCellRuns(t *testing.T) {
	t.Parallel()
	n := open(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	mustContain(t, n.execute(ctx, "for {}", &transcript{}).failure(), "Interrupt")
	n.expect("1", "1")
}

func TestStdin(t *testing.T) {
	t.Parallel()
	n := open(t)
	n.expect("_, err := fmt.Scan(new(int)); err", "EOF")
	var prompts []string
	lines := []string{"3 4", "a line", "secret"}
	n.stdin = func(ctx context.Context, prompt string, password bool) (string, error) {
		if len(prompts) == len(lines) {
			<-ctx.Done()
			return "", ctx.Err()
		}
		if password {
			prompt += "*"
		}
		prompts = append(prompts, prompt)
		return lines[len(prompts)-1], nil
	}
	n.expect("var a, b int; fmt.Scanln(&a, &b); a * b", "12")
	n.expect("in := bufio.NewScanner(os.Stdin); in.Scan(); in.Text()", "a line")
	n.expect(`Password("key: ")`, "secret")
	if got := strings.Join(prompts, "|"); got != "||key: *" {
		t.Errorf("prompts: %s", got)
	}
	mustContain(t, n.interrupt(`fmt.Println(); Input("never")`).failure(), "Interrupt")
}

// Each call takes seconds or for ever, and goes on writing unless it is waited for or stopped.
func TestNoCellRunsWhileAnInterruptedCallCanWrite(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, dir, map[string]string{"go.mod": "module mine.test/m\ngo 1.26", "lib/lib.go": `package lib
		import ("sync"; "time")
		func Fill(x []int) { for range 100 { x[0]++; time.Sleep(10 * time.Millisecond) } }
		func Parallel(x []int) { var wg sync.WaitGroup; wg.Go(func() { Fill(x) }); wg.Wait() }
		func Repeat(f func()) { for { f() } }
		func Step(s interface{ Step() }) { for { s.Step() } }
		func Farm(f func()) { done := make(chan bool); go func() { Repeat(f); done <- true }(); <-done }
		func Detach(x []int, f func()) { go Fill(x); Repeat(f) }
		func Spin() { for { time.Sleep(time.Millisecond) } }`})
	n := openWith(t, session.Config{Dir: dir})
	n.run(`import "mine.test/m/lib"
		x := []int{0}
		func bump() { x[0]++ }
		type T struct{}
		func (T) Step() { x[0]++ }
		func hide(k int) func() { return func() { x[0] += k } }`)
	for call, waitsFor := range map[string]string{
		"lib.Fill(x)": "lib.Fill", "lib.Parallel(x)": "lib.Parallel", "go lib.Fill(x); select {}": "lib.Fill",
		"lib.Detach(x, func() {})": "lib.Fill",
		"lib.Repeat(bump)":         "", "lib.Repeat(func() { x[0]++ })": "", "lib.Repeat(hide(1))": "", "lib.Step(T{})": "",
		"lib.Farm(bump)": "", "lib.Farm(func() { for { bump() } })": "",
	} {
		out := n.interrupt("fmt.Println()\n" + call)
		mustContain(t, out.failure(), "Interrupt: cell ")
		next := n.run("x[0] = 0; time.Sleep(50 * time.Millisecond); x[0]")
		if plain(*next.result) != "0" {
			t.Errorf("%s goes on writing", call)
		}
		if waitsFor != "" {
			mustContain(t, out.stderr, waitsFor, "is still running")
		}
	}

	mustContain(t, n.interrupt("fmt.Println()\nlib.Spin()").stderr, "lib.Spin (cell 22, line 2) is still running")
	second := n.interrupt("x[0]")
	mustContain(t, second.stderr, "waiting for lib.Spin")
	mustContain(t, second.failure(), "WorkerDied", "lib.Spin", "%replay")
	mustContain(t, n.try("x").failure(), "undefined: x")

	first := n.interrupt(`import "mine.test/m/lib"; fmt.Println(); lib.Spin()`)
	n.Interrupt()
	n.expect("1 + 1", "2")
	mustContain(t, first.stderr, "has been given up")
}
