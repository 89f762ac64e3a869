package jupyter

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"sync"
	"time"

	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

const (
	// settle is the pause that ends a burst of requests, such as Run All sends.
	settle = 30 * time.Millisecond
	// longCell is how long a question waits for the cell before it, whose names it may be about.
	longCell = 300 * time.Millisecond
)

type executeRequest struct {
	Code            string            `json:"code"`
	Silent          bool              `json:"silent"`
	StoreHistory    bool              `json:"store_history"`
	UserExpressions map[string]string `json:"user_expressions"`
	AllowStdin      bool              `json:"allow_stdin"`
	StopOnError     bool              `json:"stop_on_error"`
}

func (s *Server) execute(ctx context.Context, m *message) (object, error) {
	req := executeRequest{StoreHistory: true, StopOnError: true}
	if err := json.Unmarshal(m.content, &req); err != nil {
		return nil, err
	}
	if m.aborted {
		return object{"status": "aborted"}, nil
	}
	ctx, done := s.interruptible(ctx)
	defer done()
	s.closePanels(ctx, m)
	if err := s.runCell(ctx, m, req); err != nil {
		reply := failure(err)
		if !req.Silent {
			content := maps.Clone(reply)
			delete(content, "status")
			if req.StopOnError {
				s.abortWaiting()
			}
			s.publish(m, "error", content)
		}
		reply["execution_count"] = s.count
		return reply, nil
	}
	return object{"execution_count": s.count, "payload": []any{}, "user_expressions": s.evaluate(ctx, req.UserExpressions)}, nil
}

// interruptible returns a context that the next interrupt cancels.
func (s *Server) interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	ctx, s.interrupt = context.WithCancel(ctx)
	return ctx, s.interrupt
}

func (s *Server) runCell(ctx context.Context, m *message, req executeRequest) error {
	entry := &entry{input: req.Code}
	if req.StoreHistory && !req.Silent {
		s.count++
		s.history = append(s.history, entry)
	}
	entry.line = s.count
	if !req.Silent {
		s.publish(m, "execute_input", object{"code": req.Code, "execution_count": s.count})
	}
	if codes := s.requests.upcoming(); len(codes) > 0 {
		s.engine.Ahead(append([]string{req.Code}, codes...))
	}
	cell := session.Request{Code: req.Code, Cell: m.cell, Count: s.count, Silent: req.Silent}
	if req.AllowStdin {
		cell.Stdin = func(ctx context.Context, prompt string, password bool) (string, error) {
			return s.askInput(ctx, m, prompt, password)
		}
	}
	defer s.answerMeanwhile(m)()
	return s.engine.Execute(ctx, cell, publisher{s, m, entry})
}

// answerMeanwhile answers questions about code while a long cell runs, until the
// function that it returns is called.
func (s *Server) answerMeanwhile(cell *message) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var answering sync.WaitGroup
	answering.Go(func() {
		select {
		case <-time.After(longCell):
		case <-ctx.Done():
		}
		isQuery := func(m *message) bool { return queryHandlers[m.kind] != nil }
		for m := s.requests.pop(ctx, isQuery); m != nil; m = s.requests.pop(ctx, isQuery) {
			s.handle(ctx, s.sockets.shell, m, queryHandlers[m.kind])
			s.publish(cell, "status", object{"execution_state": "busy"}) // front ends show the last status
		}
	})
	return func() {
		cancel()
		answering.Wait()
	}
}

// abortWaiting aborts the cells that were sent along with one that failed. It
// runs before the failure is reported, so a cell sent in answer to that still runs.
func (s *Server) abortWaiting() {
	for before := -1; ; time.Sleep(settle) {
		now := s.requests.abort()
		if now == before {
			return
		}
		before = now
	}
}

func (s *Server) evaluate(ctx context.Context, expressions map[string]string) object {
	values := object{}
	for name, expr := range expressions {
		if d, err := s.engine.Evaluate(ctx, expr); err != nil {
			values[name] = failure(err)
		} else {
			values[name] = with(bundle(d), "status", "ok")
		}
	}
	return values
}

// askInput asks the front end that sent m for a line.
func (s *Server) askInput(ctx context.Context, m *message, prompt string, password bool) (string, error) {
	select {
	case <-s.inputs: // the late answer to an interrupted prompt
	default:
	}
	id := s.send(s.sockets.stdin, m.route, m, "input_request", object{"prompt": prompt, "password": password})
	for {
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case answer := <-s.inputs:
			var reply struct{ Value string }
			if answer.parent != "" && answer.parent != id && answer.parent != m.id || json.Unmarshal(answer.content, &reply) != nil {
				continue
			}
			if reply.Value == "\x04" { // what consoles send for Ctrl-D
				return "", io.EOF
			}
			return reply.Value, nil
		}
	}
}

func (s *Server) acceptInput(m *message) {
	if m.kind == "input_reply" {
		select {
		case s.inputs <- m:
		default:
		}
	}
}

// A publisher broadcasts the output of the cell that request asked for.
type publisher struct {
	server  *Server
	request *message
	entry   *entry
}

// Stream broadcasts printed text.
func (p publisher) Stream(name, text string) {
	p.server.publish(p.request, "stream", object{"name": name, "text": text})
}

// Display broadcasts something to show.
func (p publisher) Display(d session.Data) {
	if d.Panel != nil {
		d = p.server.openPanel(p.request, d)
	}
	p.server.publish(p.request, "display_data", display(d))
}

// Update broadcasts a change to what is shown.
func (p publisher) Update(d session.Data) {
	p.server.publish(p.request, "update_display_data", display(d))
}

// Clear broadcasts that the output is to go.
func (p publisher) Clear(wait bool) {
	p.server.publish(p.request, "clear_output", object{"wait": wait})
}

// Result broadcasts the cell's value, and keeps it for the history.
func (p publisher) Result(d session.Data) {
	p.entry.output = d.Data["text/plain"]
	p.server.publish(p.request, "execute_result", with(display(d), "execution_count", p.entry.line))
}

func display(d session.Data) object {
	transient := object{}
	if d.ID != "" {
		transient["display_id"] = d.ID
	}
	return with(bundle(d), "transient", transient)
}

// bundle never has a null member, which front ends reject.
func bundle(d session.Data) object {
	data, metadata := object{}, object{}
	maps.Copy(data, d.Data)
	maps.Copy(metadata, d.Metadata)
	return object{"data": data, "metadata": metadata}
}

func with(o object, key string, value any) object {
	o[key] = value
	return o
}
