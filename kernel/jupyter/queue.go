package jupyter

import (
	"context"
	"encoding/json"
	"sync"
)

// A queue holds the shell requests that wait their turn. Reading them off the
// socket early lets the engine look ahead, and lets a failure abort them.
type queue struct {
	mu      sync.Mutex
	waiting []*message
	aborted int  // how many of the first waiting requests follow a failure
	grown   bool // a request has come since the last look ahead
	arrival chan struct{}

	skip bool // the request popped last follows a failure
}

func newQueue() *queue { return &queue{arrival: make(chan struct{}, 1)} }

func (q *queue) push(m *message) {
	q.mu.Lock()
	q.waiting, q.grown = append(q.waiting, m), true
	q.mu.Unlock()
	select {
	case q.arrival <- struct{}{}:
	default:
	}
}

// pop waits for the next request. It returns nil once ctx is done.
func (q *queue) pop(ctx context.Context) *message {
	for ctx.Err() == nil {
		if m := q.take(); m != nil {
			return m
		}
		select {
		case <-q.arrival:
		case <-ctx.Done():
		}
	}
	return nil
}

func (q *queue) take() *message {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 {
		return nil
	}
	m := q.waiting[0]
	q.waiting[0], q.waiting = nil, q.waiting[1:]
	q.skip, q.aborted = q.aborted > 0, max(q.aborted-1, 0)
	return m
}

// abort marks all that wait now, and returns their number.
func (q *queue) abort() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.aborted = len(q.waiting)
	return q.aborted
}

// upcoming returns the code of the waiting cells, or nil if none has come since the last call.
func (q *queue) upcoming() (codes []string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.grown {
		return nil
	}
	q.grown = false
	for _, m := range q.waiting {
		var req executeRequest
		if m.kind == "execute_request" && json.Unmarshal(m.content, &req) == nil {
			codes = append(codes, req.Code)
		}
	}
	return codes
}
