package jupyter

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"strconv"

	"github.com/go-zeromq/zmq4"
)

// A Connection is the content of the file in which a front end says where the kernel is to listen.
type Connection struct {
	Transport   string `json:"transport"` // "tcp" or "ipc"
	IP          string `json:"ip"`
	ShellPort   int    `json:"shell_port"`
	ControlPort int    `json:"control_port"`
	StdinPort   int    `json:"stdin_port"`
	IOPubPort   int    `json:"iopub_port"`
	HBPort      int    `json:"hb_port"`
	Scheme      string `json:"signature_scheme"`
	Key         string `json:"key"` // empty if messages are not signed
}

// ReadConnection reads a connection file.
func ReadConnection(path string) (Connection, error) {
	c := Connection{Transport: "tcp", IP: "127.0.0.1", Scheme: "hmac-sha256"}
	data, err := os.ReadFile(path)
	if err != nil {
		return c, err
	}
	if err := json.Unmarshal(data, &c); err != nil {
		return c, fmt.Errorf("%s is not a connection file: %w", path, err)
	}
	return c, nil
}

// sockets are the five channels of a kernel.
type sockets struct {
	shell, control, stdin, iopub, heartbeat zmq4.Socket
}

func listen(c Connection) (*sockets, error) {
	if c.Transport != "tcp" && c.Transport != "ipc" {
		return nil, fmt.Errorf("the transport %q is neither tcp nor ipc", c.Transport)
	}
	ctx := context.Background()
	// A router that returns each message to its sender serves any number of heartbeat clients.
	s := &sockets{zmq4.NewRouter(ctx), zmq4.NewRouter(ctx), zmq4.NewRouter(ctx), zmq4.NewPub(ctx), zmq4.NewRouter(ctx)}
	ports := []int{c.ShellPort, c.ControlPort, c.StdinPort, c.IOPubPort, c.HBPort}
	for i, socket := range s.all() {
		if err := c.bind(socket, ports[i]); err != nil {
			s.close()
			return nil, err
		}
	}
	return s, nil
}

func (c Connection) bind(socket zmq4.Socket, port int) error {
	if port <= 0 {
		return fmt.Errorf("the connection file lacks a port")
	}
	if c.Transport == "tcp" {
		return socket.Listen(privateTCP + "://" + net.JoinHostPort(c.IP, strconv.Itoa(port)))
	}
	return socket.Listen(fmt.Sprintf("%s://%s-%d", privateIPC, c.IP, port))
}

func (s *sockets) all() []zmq4.Socket {
	return []zmq4.Socket{s.shell, s.control, s.stdin, s.iopub, s.heartbeat}
}

func (s *sockets) close() {
	for _, socket := range s.all() {
		socket.Close()
	}
}
