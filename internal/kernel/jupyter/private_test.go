package jupyter

import (
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/go-zeromq/zmq4"
)

func TestTrusted(t *testing.T) {
	row := func(from, to string, uid, inode int) string {
		return fmt.Sprintf("0: %s %s 01 0:0 0:0 0 %d 0 %d\n", from, to, uid, inode)
	}
	const kernel, other, mapped = "0100007F:0001", "0100007F:0002", "0000000000000000FFFF00000100007F:0002"
	own := row(kernel, other, 1000, 5)
	for table, want := range map[string]bool{
		own + row(other, kernel, 1000, 6):  true,
		own + row(other, kernel, 0, 6):     true,
		own + row(other, kernel, 1001, 6):  false,
		own + row(mapped, kernel, 1000, 6): true,
		own + row(other, kernel, 0, 0):     false,
		own:                                false,
		"":                                 true,
	} {
		if got := trusted(table, netip.MustParseAddrPort("127.0.0.1:1"), netip.MustParseAddrPort("127.0.0.1:2"), 1000); got != want {
			t.Errorf("trusted = %v for\n%s", got, table)
		}
	}
}

func TestAdmitsOnlyItsOwnUser(t *testing.T) {
	if _, err := os.Stat("/proc/net/tcp"); err != nil || os.Geteuid() != 0 {
		t.Skip("needs root on Linux, to connect as another user")
	}
	l, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	for uid, want := range map[uint32]bool{0: true, 65534: false} {
		other := exec.Command("bash", "-c", fmt.Sprintf("read -r </dev/tcp/127.0.0.1/%d", l.Addr().(*net.TCPAddr).Port))
		other.Dir, other.SysProcAttr = "/", &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uid}}
		if err := other.Start(); err != nil {
			t.Skip(err)
		}
		conn, err := l.AcceptTCP()
		if err != nil {
			t.Fatal(err)
		}
		if admits(conn) != want {
			t.Errorf("user %d: admitted is not %v", uid, want)
		}
		conn.Close()
		_ = other.Wait()
	}
}

func TestSilentPeerLocksNobodyOut(t *testing.T) {
	c := start(t)
	silent, err := net.Dial("unix", "kernel-5")
	c.must(err)
	defer silent.Close()
	late := zmq4.NewReq(t.Context())
	defer late.Close()
	c.must(late.Dial("ipc://kernel-5"))
	c.must(late.Send(zmq4.NewMsgString("ping")))
	if pong, err := late.Recv(); string(pong.Bytes()) != "ping" {
		t.Errorf("got %v, %v", pong, err)
	}
}
