package session_test

import (
	"context"
	"fmt"

	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

func Example() {
	s, ctx := session.New(session.Config{}), context.Background()
	defer s.Close()
	if err := s.Execute(ctx, session.Request{Code: "n := 6", Silent: true}, nil); err != nil {
		fmt.Println(err)
	}
	value, err := s.Evaluate(ctx, "n * 7")
	fmt.Println(value.Data["text/plain"], err)
	// Output: 42 <nil>
}
