package jupyter

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/kernel/session"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

var testPanel = &wire.Panel{ID: "p", Controls: []wire.Control{{Kind: wire.Slider, High: 100}, {Kind: wire.Button}}}

// Move prints the values, but hangs at 13.
func (echoEngine) Move(ctx context.Context, m wire.Move, sink session.Sink) error {
	if m.Values[0] == 13 {
		sink.Update(session.Data{ID: "hanging"})
		<-ctx.Done()
		return &session.Error{Name: "Interrupt"}
	}
	sink.Stream("stdout", fmt.Sprint(m.Values))
	return nil
}

func (echoEngine) Forget(context.Context, string) {}

// showPanel runs a cell with an id, and returns the comms that it has opened, by model.
func (c *client) showPanel() (kinds string, comms map[string]string) {
	id := c.send(c.sockets.shell, "execute_request", withMetadata{object{"code": "panel"}, object{"cellId": "a"}})
	c.next(c.sockets.shell)
	kinds, all := c.broadcasts(id, "idle")
	comms = map[string]string{}
	for _, m := range all {
		var opened commMessage
		if m.kind == "comm_open" && json.Unmarshal(m.content, &opened) == nil {
			comms[opened.Data.State["_model_name"].(string)] = opened.ID
		}
	}
	return kinds, comms
}

func TestDraggingDropsStaleValuesButNoClick(t *testing.T) {
	c := start(t)
	_, comms := c.showPanel()
	send := func(model string, data object) string {
		return c.send(c.sockets.shell, "comm_msg", object{"comm_id": comms[model], "data": data})
	}
	slide := func(x any) string {
		return send("FloatSliderModel", object{"method": "update", "state": object{"value": x}})
	}
	c.broadcasts(slide(13), "hanging")
	ids := []string{slide(14), slide(15), send("ButtonModel", object{"method": "custom", "content": object{"event": "click"}})}
	ids = append(ids, slide(16), slide(17), slide("no number"))
	c.send(c.sockets.shell, "execute_request", object{"code": "hang"})
	for c.server.requests.abort() < len(ids)+1 { // until all have arrived
		runtime.Gosched()
	}
	c.send(c.sockets.control, "interrupt_request", object{})
	var shown []string
	for _, id := range ids {
		_, all := c.broadcasts(id, "idle")
		for _, m := range all {
			if _, text, ok := strings.Cut(string(m.content), `"text":"`); ok {
				shown = append(shown, text[:strings.Index(text, `"`)])
			}
		}
	}
	if got := fmt.Sprint(shown); got != "[[15 1] [17 0]]" {
		t.Errorf("the function was called with %s", got)
	}
}

func TestRunningACellAgainClosesItsControls(t *testing.T) {
	c := start(t)
	_, first := c.showPanel()
	kinds, second := c.showPanel()
	open := string(c.call("comm_info_request", object{"target_name": widgetTarget}).content)
	if strings.Count(kinds, "comm_close") != len(first) || strings.Contains(open, first["VBoxModel"]) || !strings.Contains(open, second["VBoxModel"]) {
		t.Errorf("published %s; open are %s", kinds, open)
	}
}

func TestSliderStepsAndDigits(t *testing.T) {
	for want, c := range map[string]wire.Control{
		"0.1 .1f": {High: 10}, "0.01 .2f": {Low: -1, High: 1}, "0.005 .3f": {Low: 5.4, High: 6.2},
		"0.25 .2f": {High: 1, Step: 0.25}, "1e-11 .4g": {High: 2e-9}, "10 .0f": {High: 1000},
	} {
		c.Kind = wire.Slider
		if _, state := modelOf(c); fmt.Sprintf("%.6g %s", state["step"], state["readout_format"]) != want {
			t.Errorf("%+v: got %v, want %s", c, state, want)
		}
	}
}
