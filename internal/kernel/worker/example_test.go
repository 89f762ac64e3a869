package worker_test

import (
	"context"
	"fmt"

	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

// A session starts a program that calls Main, and cells run in that.
func Example() {
	s := session.New(session.Config{})
	defer s.Close()
	name, err := s.Evaluate(context.Background(), "filepath.Base(os.Args[0])")
	fmt.Println(name.Data["text/plain"], err)
	// Output: worker <nil>
}
