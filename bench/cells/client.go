package main

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-zeromq/zmq4"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
)

const delimiter = "<IDS|MSG>"

// A kernel is a running Jupyter kernel, seen from a front end.
type kernel struct {
	cmd     *exec.Cmd
	key     string
	shell   zmq4.Socket
	iopub   chan message
	close   context.CancelFunc
	startUp float64 // seconds until it had run an empty cell
}

type message struct {
	Parent struct {
		ID string `json:"msg_id"`
	}
	Content struct {
		Text   string
		Evalue string
		State  string `json:"execution_state"`
	}
}

// startKernel runs a command with the path of a connection file as its last argument.
func startKernel(dir string, command ...string) *kernel {
	k := &kernel{key: rand.Text(), iopub: make(chan message, 1<<12)}
	connection := map[string]any{"transport": "tcp", "ip": "127.0.0.1", "signature_scheme": "hmac-sha256", "key": k.key}
	var listeners []net.Listener
	for _, name := range []string{"shell", "iopub", "stdin", "control", "hb"} {
		l := bench.Must(net.Listen("tcp", "127.0.0.1:0"))
		listeners, connection[name+"_port"] = append(listeners, l), l.Addr().(*net.TCPAddr).Port
	}
	for _, l := range listeners {
		bench.Check(l.Close())
	}
	file := filepath.Join(dir, "kernel-"+k.key[:8]+".json")
	bench.Check(os.WriteFile(file, bench.Must(json.Marshal(connection)), 0o600))
	start := time.Now()
	k.cmd = exec.Command(command[0], append(command[1:], file)...)
	k.cmd.Dir = dir
	bench.Check(k.cmd.Start())
	k.connect(listeners[0].Addr(), listeners[1].Addr())
	k.run("")
	k.startUp = time.Since(start).Seconds()
	return k
}

func (k *kernel) connect(shell, iopub net.Addr) {
	var ctx context.Context
	ctx, k.close = context.WithCancel(context.Background())
	options := []zmq4.Option{zmq4.WithDialerRetry(2 * time.Millisecond), zmq4.WithDialerMaxRetries(10000), zmq4.WithID(zmq4.SocketIdentity("bench"))}
	broadcasts := zmq4.NewSub(ctx, options...)
	k.shell = zmq4.NewDealer(ctx, options...)
	bench.Check(k.shell.Dial(fmt.Sprint("tcp://", shell)))
	bench.Check(broadcasts.Dial(fmt.Sprint("tcp://", iopub)))
	bench.Check(broadcasts.SetOption(zmq4.OptionSubscribe, ""))
	go receive(k.shell, func(message) {})
	go receive(broadcasts, func(m message) { k.iopub <- m })
	for len(k.iopub) == 0 { // a subscription takes a moment
		k.send("kernel_info_request", struct{}{})
		time.Sleep(5 * time.Millisecond)
	}
}

func receive(socket zmq4.Socket, deliver func(message)) {
	for {
		msg, err := socket.Recv()
		if err != nil {
			return
		}
		parts := msg.Frames[slices.IndexFunc(msg.Frames, func(f []byte) bool { return string(f) == delimiter }):]
		var m message
		bench.Check(json.Unmarshal(parts[3], &m.Parent))
		_ = json.Unmarshal(parts[5], &m.Content) // other kinds of message have other contents
		deliver(m)
	}
}

func (k *kernel) send(kind string, content any) (id string) {
	id = rand.Text()
	header := map[string]string{"msg_id": id, "msg_type": kind, "session": "bench", "version": "5.3"}
	parts := [][]byte{bench.Must(json.Marshal(header)), []byte("{}"), []byte("{}"), bench.Must(json.Marshal(content))}
	mac := hmac.New(sha256.New, []byte(k.key))
	mac.Write(slices.Concat(parts...))
	signed := append([][]byte{[]byte(delimiter), hex.AppendEncode(nil, mac.Sum(nil))}, parts...)
	bench.Check(k.shell.SendMulti(zmq4.NewMsgFrom(signed...)))
	return id
}

// await returns what the kernel prints until it has dealt with a request.
func (k *kernel) await(id string) (printed string) {
	for m := range k.iopub {
		if printed += m.Content.Text; m.Content.Evalue != "" {
			log.Fatalf("%s: %s\n%s", k.cmd.Path, m.Content.Evalue, printed)
		}
		if m.Parent.ID == id && m.Content.State == "idle" {
			break
		}
	}
	return printed
}

// run queues cells as Run All does, and returns what they print.
func (k *kernel) run(cells ...string) string {
	var last string
	for _, code := range cells {
		last = k.send("execute_request", map[string]any{"code": code, "silent": false, "store_history": true, "allow_stdin": false})
	}
	return k.await(last)
}

func (k *kernel) stop() {
	k.close()
	bench.Check(k.cmd.Process.Kill())
	_ = k.cmd.Wait() // it has been killed
}
