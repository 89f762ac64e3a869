package jupyter

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernel/session"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// hideStill hides the output that follows a panel, in JupyterLab, VS Code and Colab. That is the result
// for the starting values: an ordinary output, so that the saved notebook has it without a kernel.
const hideStill = `<style class="gopherlab-moved">
:is(.jp-OutputArea-child, .output_container, .display_data):has(.gopherlab-moved) + * { display: none !important }
</style>`

// A panel is the widgets of one call of display.Interact or display.Explore.
// Once it is shown, only the shell loop uses it.
type panel struct {
	*wire.Panel
	cell   string // the id of the cell that has shown it, if the front end tells
	values []float64
	stale  bool // a value has changed since the function was last called
	moved  bool // the output widget has taken the place of the still

	inputs        []*widget
	counters      map[int]*widget // the labels of play controls
	output, cover *widget
	readOut       *widget // of a figure that follows the pointer
}

// openPanel makes the widgets of the panel that d comes with, and returns d with a view of them.
func (s *Server) openPanel(m *message, d session.Data) session.Data {
	p := &panel{Panel: d.Panel, cell: m.cell, counters: map[int]*widget{}}
	open := s.openControls
	if p.Picture != nil {
		open = s.openExplorer
	}
	view := object{"model_id": open(m, p).id, "version_major": 2, "version_minor": 0}
	d.Data = with(maps.Clone(d.Data), WidgetMIME, view)
	return d
}

// openControls makes the widgets of a panel's controls and of its output, and returns their box.
func (s *Server) openControls(m *message, p *panel) *widget {
	open := func(model string, state object) *widget { return s.openWidget(m, p, model, -1, state) }
	wholeNames := open("DescriptionStyle", object{
		"description_width": "initial", "_view_name": "StyleView", "_view_module": "@jupyter-widgets/base",
	})
	var rows []string
	for i, c := range p.Controls {
		model, state := modelOf(c)
		if c.Kind != wire.Button {
			state["style"] = wholeNames.reference()
		}
		row := s.openWidget(m, p, model, i, state)
		p.inputs, p.values = append(p.inputs, row), append(p.values, c.Start)
		if c.Kind == wire.Play {
			p.counters[i] = open("Label", p.counter(i))
			row = open("HBox", object{"children": []string{row.reference(), p.counters[i].reference()}})
		}
		rows = append(rows, row.reference())
	}
	p.output, p.cover = open("Output", object{"outputs": []object{}}), open("HTML", object{"value": ""})
	return open("VBox", object{"children": append(rows, p.output.reference(), p.cover.reference())})
}

func (p *panel) counter(i int) object {
	return object{"value": fmt.Sprintf("%s = %.0f", p.Controls[i].Name, p.values[i])}
}

// operate takes a change to one of a panel's controls, and shows the new result unless that is already out of date.
// Front ends send a widget's next change only when this one has been handled, so none piles up on the way.
func (s *Server) operate(ctx context.Context, m *message, w *widget, c commMessage) {
	p, kind := w.panel, w.panel.Controls[w.input].Kind
	before, _ := numberIn(w.state)
	now, known := numberIn(c.Data.State)
	if c.Data.Method == "update" {
		s.change(m, w, "echo_update", c.Data.State)
	}
	switch {
	case kind == wire.Button && c.Data.Content.Event == "click":
		p.values[w.input] = 1
		s.redraw(ctx, m, p)
		p.values[w.input] = 0
	case !known || now == before:
	case kind == wire.Play: // whose clock runs on during a slow call, while the steps skip none
		if p.values[w.input]++; now == 0 {
			p.values[w.input] = 0
		}
		s.change(m, p.counters[w.input], "update", p.counter(w.input))
		s.redraw(ctx, m, p)
	default:
		p.values[w.input], p.stale = now, true
	}
	overtakes := func(next *message) bool {
		c, other := s.addressee(next)
		return c.Data.Method == "update" && other != nil && other.panel == p && other.input >= 0
	}
	if p.stale && !s.requests.has(overtakes) {
		s.redraw(ctx, m, p)
	}
}

// numberIn returns the value of a control, given the state of its widget.
func numberIn(state object) (x float64, ok bool) {
	for _, key := range []string{"value", "index"} {
		switch v := state[key].(type) {
		case float64:
			return v, true
		case int:
			return float64(v), true
		case bool:
			return map[bool]float64{true: 1}[v], true
		}
	}
	return 0, false
}

// redraw calls the panel's function, and puts its output, or its error, under the controls.
func (s *Server) redraw(ctx context.Context, m *message, p *panel) {
	outputs, err := s.move(ctx, m, wire.Move{Panel: p.ID, Values: slices.Clone(p.values)})
	if err != nil {
		for i := range p.counters {
			s.change(m, p.inputs[i], "update", object{"playing": false, "_playing": false})
		}
	}
	s.change(m, p.output, "update", object{"outputs": outputs})
	if p.Still && !p.moved {
		s.change(m, p.cover, "update", object{"value": hideStill})
	}
	p.stale, p.moved = false, true
}

// move calls a panel's function, and returns its output, which ends with its error if it fails.
func (s *Server) move(ctx context.Context, m *message, move wire.Move) ([]object, error) {
	ctx, done := s.interruptible(ctx)
	defer done()
	out := &frame{server: s, request: m, outputs: []object{}, places: map[string]object{}}
	err := s.engine.Move(ctx, move, out)
	if err != nil {
		report := failure(err)
		delete(report, "status")
		out.outputs = append(out.outputs, with(report, "output_type", "error"))
	}
	return out.outputs, err
}

// A frame is a [session.Sink] that gathers output as a notebook stores it, to be shown at once.
type frame struct {
	server  *Server
	request *message
	outputs []object
	places  map[string]object // the outputs that can be updated, by id
}

// Stream adds printed text.
func (f *frame) Stream(name, text string) {
	f.outputs = append(f.outputs, object{"output_type": "stream", "name": name, "text": text})
}

// Display adds something to show.
func (f *frame) Display(d session.Data) {
	output := with(bundle(d), "output_type", "display_data")
	f.outputs = append(f.outputs, output)
	if d.ID != "" {
		f.places[d.ID] = output
	}
}

// Update changes what this call has shown, or else what a cell has.
func (f *frame) Update(d session.Data) {
	if output, ok := f.places[d.ID]; ok {
		maps.Copy(output, bundle(d))
	} else {
		f.server.publish(f.request, "update_display_data", display(d))
	}
}

// Clear drops the output so far.
func (f *frame) Clear(bool) { f.outputs = f.outputs[:0] }

// Result adds the value.
func (f *frame) Result(d session.Data) { f.Display(d) }
