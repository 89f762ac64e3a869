package jupyter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"

	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

// echoEngine returns a cell's code as its result, but for a few commands.
type echoEngine struct{}

func (echoEngine) Execute(ctx context.Context, req session.Request, sink session.Sink) error {
	switch req.Code {
	case "fail":
		return &session.Error{Name: "Panic", Value: "as asked"}
	case "hang":
		sink.Stream("stdout", "hanging")
		<-ctx.Done()
		return &session.Error{Name: "Interrupt"}
	case "ask":
		if req.Stdin == nil {
			return &session.Error{Name: "EOF"}
		}
		line, err := req.Stdin(ctx, "name? ", true)
		sink.Stream("stdout", fmt.Sprint(line, " ", errors.Is(err, io.EOF)))
	case "panel":
		sink.Display(session.Data{Data: object{}, Panel: testPanel})
	case "id":
		sink.Stream("stdout", req.Cell)
	case "show":
		sink.Display(session.Data{ID: "bar"})
		sink.Clear(true)
		sink.Update(session.Data{ID: "bar", Data: object{"text/plain": "done"}})
	default:
		if !req.Silent {
			sink.Result(session.Data{Data: object{"text/plain": req.Code}})
		}
	}
	return nil
}

func (echoEngine) Evaluate(_ context.Context, expr string) (session.Data, error) {
	if expr == "" {
		return session.Data{}, &session.Error{Name: "CompileError"}
	}
	return session.Data{Data: object{"text/plain": expr}}, nil
}

func (echoEngine) Ahead([]string) {}
func (echoEngine) Interrupt()     {}

func (echoEngine) Complete(_ string, cursor int) session.Completion {
	return session.Completion{Start: cursor, End: cursor}
}

func (echoEngine) Inspect(string, int, int) (session.Data, bool) { return session.Data{}, false }

// A client is a front end with a server of its own.
type client struct {
	*testing.T
	server     *Server
	connection Connection
	codec      *codec
	sockets    sockets
	inbox      map[zmq4.Socket]chan *message
	stopped    chan struct{}
}

func start(t *testing.T) *client {
	c := &client{T: t, inbox: map[zmq4.Socket]chan *message{}, stopped: make(chan struct{})}
	t.Chdir(t.TempDir()) // the path of a socket must be short
	c.connection = Connection{"ipc", "kernel", 1, 2, 3, 4, 5, "hmac-sha256", "secret"}
	server, err := Listen(c.connection, echoEngine{}, "go1.26.0")
	c.must(err)
	c.server = server
	go func() {
		server.Serve(t.Context())
		close(c.stopped)
	}()
	t.Cleanup(func() { <-c.stopped })

	ctx, id := t.Context(), zmq4.WithID(zmq4.SocketIdentity("client"))
	c.codec, _ = newCodec(c.connection)
	c.sockets = sockets{zmq4.NewDealer(ctx, id), zmq4.NewDealer(ctx, id), zmq4.NewDealer(ctx, id), zmq4.NewSub(ctx), zmq4.NewReq(ctx)}
	t.Cleanup(c.sockets.close)
	for i, socket := range c.sockets.all() {
		c.must(socket.Dial(fmt.Sprint("ipc://kernel-", i+1)))
	}
	for _, socket := range c.sockets.all()[:4] {
		inbox := make(chan *message, 1000)
		c.inbox[socket] = inbox
		go (&Server{codec: c.codec}).receive(socket, func(m *message) { inbox <- m })
	}
	c.must(c.sockets.iopub.SetOption(zmq4.OptionSubscribe, ""))
	for len(c.inbox[c.sockets.iopub]) == 0 { // a subscription takes a moment
		c.call("kernel_info_request", object{})
	}
	return c
}

func (c *client) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *client) send(socket zmq4.Socket, kind string, content any) string {
	frames, id, err := c.codec.encode(nil, nil, kind, content)
	c.must(errors.Join(err, socket.SendMulti(zmq4.NewMsgFrom(frames...))))
	return id
}

func (c *client) next(socket zmq4.Socket) *message {
	c.Helper()
	select {
	case m := <-c.inbox[socket]:
		return m
	case <-time.After(time.Minute):
		c.Fatal("no message came")
		return nil
	}
}

func (c *client) call(kind string, content any) *message {
	c.send(c.sockets.shell, kind, content)
	return c.next(c.sockets.shell)
}

// broadcasts returns what is published about a request, up to the first message that holds until.
func (c *client) broadcasts(id, until string) (kinds string, all []*message) {
	for {
		if m := c.next(c.sockets.iopub); m.parent == id {
			kinds, all = strings.TrimSpace(kinds+" "+m.kind), append(all, m)
			if strings.Contains(string(m.content), until) {
				return kinds, all
			}
		}
	}
}

// expect checks that the content of m has the members of a JSON object.
func (c *client) expect(m *message, members string) {
	c.Helper()
	var got, want map[string]json.RawMessage
	c.must(errors.Join(json.Unmarshal(m.content, &got), json.Unmarshal([]byte(members), &want)))
	for key := range want {
		if string(got[key]) != string(want[key]) {
			c.Errorf("%s: %s is %s, want %s", m.kind, key, got[key], want[key])
		}
	}
}
