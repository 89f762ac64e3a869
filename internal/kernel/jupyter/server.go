// Package jupyter speaks version 5.3 of the Jupyter messaging protocol over
// ZeroMQ on behalf of an [Engine], which runs the cells.
//
// Requests on the shell channel are answered in order, except that completion and
// inspection do not wait for a long cell. The control channel and the heartbeat
// answer at any time.
package jupyter

import (
	"context"
	"errors"
	"log"
	"strings"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"

	"github.com/gopherlab/gopherlab/internal/kernel/session"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// An Engine runs and explains code. [session.Session] documents the methods.
type Engine interface {
	Execute(ctx context.Context, req session.Request, sink session.Sink) error
	Evaluate(ctx context.Context, expr string) (session.Data, error)
	Ahead(codes []string)
	Interrupt()
	Complete(code string, cursor int) session.Completion
	Inspect(code string, cursor, detail int) (session.Data, bool)
	Move(ctx context.Context, m wire.Move, sink session.Sink) error
	Forget(ctx context.Context, panel string)
}

// linger is the time that the last broadcasts get to leave before the sockets close.
const linger = 50 * time.Millisecond

// A Server is the kernel's side of one connection.
type Server struct {
	engine    Engine
	goVersion string
	sockets   *sockets
	codec     *codec

	requests *queue
	inputs   chan *message
	stop     context.CancelFunc

	count   int // of executions; the shell loop owns this and the history
	history history
	widgets widgets

	mu        sync.Mutex
	interrupt context.CancelFunc // of the latest cell
}

// Listen opens the sockets of a kernel that compiles with goVersion. [Server.Serve] closes them.
func Listen(c Connection, engine Engine, goVersion string) (*Server, error) {
	codec, err := newCodec(c)
	if err != nil {
		return nil, err
	}
	sockets, err := listen(c)
	if err != nil {
		return nil, err
	}
	return &Server{
		engine: engine, goVersion: goVersion, sockets: sockets, codec: codec,
		requests: newQueue(), inputs: make(chan *message, 1), interrupt: func() {},
		widgets: widgets{byID: map[string]*widget{}},
	}, nil
}

// Serve answers requests until one asks for a shutdown or ctx is done.
func (s *Server) Serve(ctx context.Context) {
	ctx, s.stop = context.WithCancel(ctx)
	defer s.stop()
	s.publish(nil, "status", object{"execution_state": "starting"})

	go s.echo()
	go s.receive(s.sockets.shell, s.requests.push)
	go s.receive(s.sockets.stdin, s.acceptInput)
	go s.receive(s.sockets.control, func(m *message) { s.handle(ctx, s.sockets.control, m, controlHandlers[m.kind]) })
	go func() {
		all := func(*message) bool { return true }
		for m := s.requests.pop(ctx, all); m != nil; m = s.requests.pop(ctx, all) {
			h := queryHandlers[m.kind]
			if h == nil {
				h = shellHandlers[m.kind]
			}
			s.handle(ctx, s.sockets.shell, m, h)
		}
	}()

	<-ctx.Done()
	time.Sleep(linger)
	s.sockets.close()
}

// Interrupt stops the cell that is running, if any.
func (s *Server) Interrupt() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.engine.Interrupt() // first, while a running cell still has the turn
	s.interrupt()
}

// A handler returns the content of the reply to m, or nil if there is none.
// The status is "ok" unless the content says otherwise.
type handler func(s *Server, ctx context.Context, m *message) (object, error)

var controlHandlers = map[string]handler{
	"kernel_info_request": (*Server).kernelInfo,
	"interrupt_request":   (*Server).interruptCell,
	"shutdown_request":    (*Server).shutdown,
}

var shellHandlers = map[string]handler{
	"kernel_info_request": (*Server).kernelInfo,
	"shutdown_request":    (*Server).shutdown,
	"execute_request":     (*Server).execute,
	"history_request":     (*Server).searchHistory,
	"comm_info_request":   (*Server).commInfo,
	"comm_open":           (*Server).refuseComm,
	"comm_msg":            (*Server).commMessage,
	"comm_close":          (*Server).commClose,
}

// queryHandlers are those of the shell channel that can answer while a cell runs.
var queryHandlers = map[string]handler{
	"complete_request":    (*Server).complete,
	"inspect_request":     (*Server).inspect,
	"is_complete_request": (*Server).isComplete,
}

func (s *Server) handle(ctx context.Context, socket zmq4.Socket, m *message, h handler) {
	s.publish(m, "status", object{"execution_state": "busy"})
	var reply object
	err := errors.New("this kernel does not support " + m.kind + " on this channel")
	if h != nil {
		reply, err = h(s, ctx, m)
	}
	if name, isRequest := strings.CutSuffix(m.kind, "_request"); isRequest {
		if err != nil {
			reply = failure(err)
		} else if reply["status"] == nil {
			reply["status"] = "ok"
		}
		s.send(socket, m.route, m, name+"_reply", reply)
	}
	s.publish(m, "status", object{"execution_state": "idle"})
	if m.kind == "shutdown_request" && err == nil {
		s.stop()
	}
}

// failure is the content of a reply that reports err.
func failure(err error) object {
	e, ok := errors.AsType[*session.Error](err)
	if !ok {
		e = &session.Error{Name: "BadRequest", Value: err.Error(), Traceback: []string{err.Error()}}
	}
	return object{"status": "error", "ename": e.Name, "evalue": e.Value, "traceback": append([]string{}, e.Traceback...)}
}

// receive passes on the authentic messages that arrive until the socket closes.
func (s *Server) receive(socket zmq4.Socket, deliver func(*message)) {
	for {
		raw, err := socket.Recv()
		if err != nil {
			return
		}
		if m, err := s.codec.decode(raw.Frames); err != nil {
			log.Printf("dropped a message: %v", err)
		} else {
			deliver(m)
		}
	}
}

func (s *Server) echo() {
	for {
		ping, err := s.sockets.heartbeat.Recv()
		if err != nil {
			return
		}
		_ = s.sockets.heartbeat.Send(ping) // the client may have left
	}
}

// send returns the id of the message. A front end that has left is no reason to stop, so faults are only logged.
func (s *Server) send(socket zmq4.Socket, route [][]byte, parent *message, kind string, content any) string {
	frames, id, err := s.codec.encode(route, parent, kind, content)
	if err == nil {
		err = socket.SendMulti(zmq4.NewMsgFrom(frames...))
	}
	if err != nil {
		log.Printf("could not send %s: %v", kind, err)
	}
	return id
}

func (s *Server) publish(parent *message, kind string, content any) {
	s.send(s.sockets.iopub, [][]byte{[]byte(kind)}, parent, kind, content)
}
