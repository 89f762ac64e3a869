package jupyter

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
)

func TestExecute(t *testing.T) {
	c := start(t)
	for _, test := range []struct {
		request      object
		reply, kinds string
	}{
		{object{"code": "a"}, `{"status":"ok","execution_count":1,"payload":[],"user_expressions":{}}`, "status execute_input execute_result status"},
		{object{"code": "b", "silent": true}, `{"status":"ok","execution_count":1}`, "status status"},
		{object{"code": "c", "store_history": false}, `{"execution_count":1}`, "status execute_input execute_result status"},
		{object{"code": "show"}, `{"execution_count":2}`, "status execute_input display_data clear_output update_display_data status"},
		{object{"code": "fail"}, `{"status":"error","ename":"Panic","traceback":[],"execution_count":3}`, "status execute_input error status"},
		{object{"code": "ask"}, `{"ename":"EOF"}`, "status execute_input error status"},
		{object{"code": 7}, `{"status":"error","ename":"BadRequest"}`, "status status"},
		{object{"silent": true, "user_expressions": object{"good": "x", "bad": ""}},
			`{"user_expressions":{"bad":{"ename":"CompileError","evalue":"","status":"error","traceback":[]},` +
				`"good":{"data":{"text/plain":"x"},"metadata":{},"status":"ok"}}}`, "status status"},
	} {
		reply := c.call("execute_request", test.request)
		c.expect(reply, test.reply)
		if kinds, _ := c.broadcasts(reply.parent, "idle"); kinds != test.kinds {
			t.Errorf("%v: published %s", test.request, kinds)
		}
	}
}

func TestTheEngineGetsTheCellsID(t *testing.T) {
	c := start(t)
	frames, id, err := c.codec.encode(nil, nil, "execute_request", object{"code": "id"})
	c.must(err)
	frames[4] = []byte(`{"cellId": "a1-b2", "deletedCells": []}`)
	frames[1] = c.codec.sign(frames[2:6])
	c.must(c.sockets.shell.SendMulti(zmq4.NewMsgFrom(frames...)))
	c.broadcasts(id, "a1-b2")
}

func TestInterruptAndStopOnError(t *testing.T) {
	c := start(t)
	for stop, status := range map[bool]string{true: "aborted", false: "ok"} {
		id := c.send(c.sockets.shell, "execute_request", object{"code": "hang", "stop_on_error": stop})
		c.send(c.sockets.shell, "execute_request", object{"code": "queued"})
		c.send(c.sockets.shell, "comm_info_request", object{})
		c.broadcasts(id, "hanging")

		c.must(c.sockets.heartbeat.Send(zmq4.NewMsgString("ping")))
		if pong, err := c.sockets.heartbeat.Recv(); err != nil || string(pong.Bytes()) != "ping" {
			t.Errorf("the heartbeat of a busy kernel is %v, %v", pong, err)
		}
		c.send(c.sockets.control, "interrupt_request", object{})
		c.expect(c.next(c.sockets.control), `{"status":"ok"}`)
		c.expect(c.next(c.sockets.shell), `{"ename":"Interrupt"}`)
		c.expect(c.next(c.sockets.shell), `{"status":"`+status+`"}`)
		c.expect(c.next(c.sockets.shell), `{"status":"ok","comms":{}}`)
		c.expect(c.call("execute_request", object{"code": "later"}), `{"status":"ok"}`)
	}
}

func TestQueriesOvertakeALongCell(t *testing.T) {
	c := start(t)
	cell := c.send(c.sockets.shell, "execute_request", object{"code": "hang"})
	c.send(c.sockets.shell, "execute_request", object{"code": "queued"})
	c.expect(c.call("complete_request", object{"code": "ab"}), `{"cursor_end":2}`)
	reply := c.call("inspect_request", object{"code": "x"})
	c.expect(reply, `{"found":false}`)
	c.broadcasts(reply.parent, "idle")
	if m := c.next(c.sockets.iopub); m.parent != cell || !bytes.Contains(m.content, []byte("busy")) {
		t.Errorf("the kernel does not say that it is still busy, but %s", m.content)
	}
	c.send(c.sockets.control, "interrupt_request", object{})
	c.expect(c.next(c.sockets.shell), `{"ename":"Interrupt"}`)
	c.expect(c.next(c.sockets.shell), `{"status":"aborted"}`)
}

func TestStdin(t *testing.T) {
	c := start(t)
	for answer, want := range map[string]string{"Gö": "Gö false", "\x04": " true"} {
		id := c.send(c.sockets.shell, "execute_request", object{"code": "ask", "allow_stdin": true})
		c.expect(c.next(c.sockets.stdin), `{"prompt":"name? ","password":true}`)
		c.send(c.sockets.stdin, "input_reply", object{"value": answer})
		_, all := c.broadcasts(id, "idle")
		c.expect(all[2], `{"text":"`+want+`"}`)
	}
}

func TestHistory(t *testing.T) {
	c := start(t)
	for _, code := range []string{"a.b", "axb", "a.b", "z"} {
		c.call("execute_request", object{"code": code})
	}
	for want, request := range map[string]object{
		`[[1,4,["z","z"]]]`:         {"hist_access_type": "tail", "n": 1, "output": true},
		`[[1,2,"axb"],[1,3,"a.b"]]`: {"hist_access_type": "range", "start": 2, "stop": 4},
		`[]`:                        {"hist_access_type": "range", "session": -1},
		`[[1,1,"a.b"],[1,3,"a.b"]]`: {"hist_access_type": "search", "pattern": "a.*"},
		`[[1,3,"a.b"]]`:             {"hist_access_type": "search", "pattern": "?.?", "unique": true},
	} {
		c.expect(c.call("history_request", request), `{"history":`+want+`}`)
	}
}

func TestQueries(t *testing.T) {
	c := start(t)
	c.expect(c.call("complete_request", object{"code": "𝛽β", "cursor_pos": 99}), `{"matches":[],"cursor_start":2}`)
	c.expect(c.call("inspect_request", object{"code": "x"}), `{"found":false,"data":{},"metadata":{}}`)
	c.expect(c.call("is_complete_request", object{"code": "for {"}), `{"status":"incomplete"}`)
	c.expect(c.call("debug_request", object{}), `{"status":"error"}`)
	_, all := c.broadcasts(c.send(c.sockets.shell, "comm_open", object{"comm_id": "7"}), "idle")
	c.expect(all[1], `{"comm_id":"7"}`)
}

func TestDropsWhatIsNotAuthentic(t *testing.T) {
	c := start(t)
	good, _, _ := c.codec.encode(nil, nil, "execute_request", object{"code": "once"})
	forger, _ := newCodec(Connection{Scheme: "hmac-sha256", Key: "guess"})
	forged, _, _ := forger.encode(nil, nil, "execute_request", object{"code": "forged"})
	unsigned, _, _ := (&codec{}).encode(nil, nil, "execute_request", object{"code": "unsigned"})
	for _, frames := range [][][]byte{forged, unsigned, good[:3], good, good} {
		c.must(c.sockets.shell.SendMulti(zmq4.NewMsgFrom(frames...)))
	}
	c.expect(c.next(c.sockets.shell), `{"execution_count":1}`)
	c.expect(c.call("history_request", object{"hist_access_type": "tail"}), `{"history":[[1,1,"once"]]}`)
}

func TestShutdownWhileBusy(t *testing.T) {
	c := start(t)
	if info, err := os.Stat("kernel-4"); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the socket is not private: %v, %v", info, err)
	}
	c.broadcasts(c.send(c.sockets.shell, "execute_request", object{"code": "hang"}), "hanging")
	c.send(c.sockets.control, "shutdown_request", object{"restart": true})
	c.expect(c.next(c.sockets.control), `{"status":"ok","restart":true}`)
	<-c.stopped
	if left, _ := os.ReadDir("."); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(`{"msg_type":"a"}`), []byte(`{}`))
	f.Fuzz(func(t *testing.T, header, parent []byte) {
		c := &codec{}
		m, err := c.decode([][]byte{[]byte(delimiter), nil, header, parent, nil, nil})
		if err == nil && !bytes.Equal(m.header, header) {
			t.Errorf("the header became %q", m.header)
		}
	})
}

func ExampleLanguageInfo() {
	info := LanguageInfo("go1.26.0")
	fmt.Println(info["name"], info["version"], info["file_extension"])
	// Output: go 1.26.0 .go
}

func TestClientThatStopsReadingHoldsUpNobody(t *testing.T) {
	c := start(t)
	stalled := zmq4.NewSub(t.Context()) // which reads no further while nobody takes its messages
	defer stalled.Close()
	c.must(stalled.Dial("ipc://kernel-4"))
	c.must(stalled.SetOption(zmq4.OptionSubscribe, ""))
	began := time.Now()
	for range 40 {
		c.broadcasts(c.call("execute_request", object{"code": strings.Repeat("x", 200_000)}).parent, "idle")
	}
	if time.Since(began) >= writingTime {
		t.Error("the output has waited for the client to be cut off")
	}
}
