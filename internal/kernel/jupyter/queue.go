package jupyter

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
)

// A queue holds the shell requests that wait their turn. Reading them off the
// socket early lets the engine look ahead, lets a failure abort them, and lets
// questions overtake a cell.
type queue struct {
	mu      sync.Mutex
	waiting []*message
	grown   bool // a request has come since the last look ahead
	arrival chan struct{}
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

// pop waits for the next request that is wanted. It returns nil once ctx is done.
// Only one goroutine may be in it.
func (q *queue) pop(ctx context.Context, wanted func(*message) bool) *message {
	for ctx.Err() == nil {
		if m := q.take(wanted); m != nil {
			return m
		}
		select {
		case <-q.arrival:
		case <-ctx.Done():
		}
	}
	return nil
}

func (q *queue) take(wanted func(*message) bool) *message {
	q.mu.Lock()
	defer q.mu.Unlock()
	at := slices.IndexFunc(q.waiting, wanted)
	if at < 0 {
		return nil
	}
	m := q.waiting[at]
	q.waiting = slices.Delete(q.waiting, at, at+1)
	return m
}

// has reports whether a request that is wanted waits.
func (q *queue) has(wanted func(*message) bool) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.ContainsFunc(q.waiting, wanted)
}

// abort marks all that wait now, and returns their number.
func (q *queue) abort() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, m := range q.waiting {
		m.aborted = true
	}
	return len(q.waiting)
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
