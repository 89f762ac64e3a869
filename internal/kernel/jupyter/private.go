package jupyter

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"io/fs"
	"log"
	"net"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/transport"
)

// Signatures keep strangers from running code, but not from subscribing to
// everything that a notebook prints. These transports admit only the kernel's
// own user and root.
const (
	privateTCP = "private-tcp"
	privateIPC = "private-ipc"
)

func init() {
	for name, network := range map[string]string{privateTCP: "tcp", privateIPC: "unix"} {
		if err := zmq4.RegisterTransport(name, private{transport.New(network), network}); err != nil {
			panic(err)
		}
	}
}

type private struct {
	transport.Transport
	network string
}

// Listen opens a socket for the kernel's user alone.
func (p private) Listen(ctx context.Context, address string) (net.Listener, error) {
	if p.network == "unix" {
		if info, err := os.Lstat(address); err == nil && info.Mode().Type() == fs.ModeSocket {
			os.Remove(address) // left by a kernel that was killed
		}
	}
	l, err := p.Transport.Listen(ctx, address)
	if err != nil {
		return nil, err
	}
	if p.network == "unix" {
		if err := os.Chmod(address, 0o600); err != nil {
			l.Close()
			return nil, err
		}
	}
	return privateListener{l}, nil
}

type privateListener struct{ net.Listener }

// Accept waits for a peer that is admitted.
func (l privateListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		if tcp, ok := conn.(*net.TCPConn); !ok || admits(tcp) {
			return &peer{Conn: conn}, conn.SetReadDeadline(time.Now().Add(greetingTime))
		}
		log.Printf("refused a connection from %v, which belongs to another user", conn.RemoteAddr())
		conn.Close()
	}
}

func admits(conn *net.TCPConn) bool {
	v4, _ := os.ReadFile("/proc/net/tcp")
	v6, _ := os.ReadFile("/proc/net/tcp6")
	local, remote := conn.LocalAddr().(*net.TCPAddr), conn.RemoteAddr().(*net.TCPAddr)
	return trusted(string(v4)+string(v6), plain(local.AddrPort()), plain(remote.AddrPort()), os.Geteuid())
}

// trusted looks up the owner of the far end of a connection in Linux's table of sockets.
func trusted(table string, local, remote netip.AddrPort, self int) bool {
	const from, to, uid, inode = 1, 2, 7, 9 // columns
	listed := false
	for line := range strings.Lines(table) {
		row := strings.Fields(line)
		if len(row) <= inode {
			continue
		}
		switch [2]netip.AddrPort{tableAddress(row[from]), tableAddress(row[to])} {
		case [2]netip.AddrPort{local, remote}:
			listed = true
		case [2]netip.AddrPort{remote, local}:
			// A socket that was closed has no inode, and passes for root's.
			return row[inode] != "0" && (row[uid] == strconv.Itoa(self) || row[uid] == "0")
		}
	}
	// Either the system keeps no table, or the peer is on another host, which
	// the user has allowed by choosing the address.
	return !listed || !remote.Addr().IsLoopback()
}

// tableAddress parses an address written as hexadecimal machine words and a port.
func tableAddress(s string) netip.AddrPort {
	host, service, _ := strings.Cut(s, ":")
	words, _ := hex.DecodeString(host)
	for i := 0; i+4 <= len(words); i += 4 {
		binary.NativeEndian.PutUint32(words[i:], binary.BigEndian.Uint32(words[i:]))
	}
	addr, _ := netip.AddrFromSlice(words)
	port, _ := strconv.ParseUint(service, 16, 16)
	return plain(netip.AddrPortFrom(addr, uint16(port)))
}

func plain(a netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(a.Addr().Unmap().WithZone(""), a.Port())
}
