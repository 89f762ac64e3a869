package jupyter

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"maps"
	"sync"
)

// Version 2 of Jupyter's widget protocol: each widget is a comm, over which both sides change its state.
const (
	widgetTarget   = "jupyter.widget"
	widgetProtocol = "2.1.0"
	// WidgetMIME is the type of the output that shows a widget.
	WidgetMIME = "application/vnd.jupyter.widget-view+json"
	// widgetVersions are those of the front ends of ipywidgets 7 and 8.
	widgetVersions = ">=1.0.0 <3.0.0"
)

// A widget is one of the standard ones, which every front end knows.
type widget struct {
	id    string
	state object
	panel *panel
	input int // the number of the panel's control that it is, or -1
}

// widgets are those that are open. A goroutine of a cell may add to them at any time.
type widgets struct {
	sync.Mutex
	byID map[string]*widget
}

func (w *widget) reference() string { return "IPY_MODEL_" + w.id }

// openWidget makes a widget of a model, such as "IntSlider", in every front end.
func (s *Server) openWidget(parent *message, p *panel, model string, input int, state object) *widget {
	module := "@jupyter-widgets/controls"
	if model == "Output" {
		module = "@jupyter-widgets/output"
	}
	w := &widget{id: rand.Text(), panel: p, input: input, state: object{
		"_model_name": model + "Model", "_model_module": module, "_model_module_version": widgetVersions,
		"_view_name": model + "View", "_view_module": module, "_view_module_version": widgetVersions,
	}}
	maps.Copy(w.state, state)
	data := object{"state": w.state, "buffer_paths": []any{}}
	content := object{"comm_id": w.id, "target_name": widgetTarget, "data": data}
	s.publish(parent, "comm_open", withMetadata{content, object{"version": widgetProtocol}})
	s.widgets.Lock()
	defer s.widgets.Unlock()
	s.widgets.byID[w.id] = w
	return w
}

// change sets part of a widget's state, and tells the front ends by a method: "update" or "echo_update".
func (s *Server) change(parent *message, w *widget, method string, state object) {
	maps.Copy(w.state, state)
	data := object{"method": method, "state": state, "buffer_paths": []any{}}
	s.publish(parent, "comm_msg", object{"comm_id": w.id, "data": data})
}

// closePanels closes the controls that a cell has shown, before it runs again.
func (s *Server) closePanels(ctx context.Context, request *message) {
	closed := map[*panel]bool{}
	s.widgets.Lock()
	for id, w := range s.widgets.byID {
		if request.cell != "" && w.panel.cell == request.cell {
			delete(s.widgets.byID, id)
			s.publish(request, "comm_close", object{"comm_id": id, "data": object{}})
			closed[w.panel] = true
		}
	}
	s.widgets.Unlock()
	for p := range closed {
		s.engine.Forget(ctx, p.ID)
	}
}

// A commMessage is the content of comm_open, comm_msg and comm_close.
type commMessage struct {
	ID   string `json:"comm_id"`
	Data struct {
		Method  string
		State   object
		Content struct{ Event string }
	}
}

// addressee returns the content of m and the widget that it is for, or nil.
func (s *Server) addressee(m *message) (c commMessage, w *widget) {
	if m.kind != "comm_msg" && m.kind != "comm_close" || json.Unmarshal(m.content, &c) != nil {
		return c, nil
	}
	s.widgets.Lock()
	defer s.widgets.Unlock()
	return c, s.widgets.byID[c.ID]
}

func (s *Server) commMessage(ctx context.Context, m *message) (object, error) {
	switch c, w := s.addressee(m); {
	case w == nil:
	case c.Data.Method == "request_state": // as after a page was loaded again
		s.change(m, w, "update", w.state)
	case w.input >= 0 && w.panel.Picture != nil:
		s.point(ctx, m, w.panel, c)
	case w.input >= 0:
		s.operate(ctx, m, w, c)
	}
	return nil, nil
}

func (s *Server) commClose(_ context.Context, m *message) (object, error) {
	if _, w := s.addressee(m); w != nil {
		s.widgets.Lock()
		defer s.widgets.Unlock()
		delete(s.widgets.byID, w.id)
	}
	return nil, nil
}

func (s *Server) commInfo(_ context.Context, m *message) (object, error) {
	var req struct {
		Target string `json:"target_name"`
	}
	if err := json.Unmarshal(m.content, &req); err != nil {
		return nil, err
	}
	s.widgets.Lock()
	defer s.widgets.Unlock()
	comms := object{}
	for id := range s.widgets.byID {
		if req.Target == "" || req.Target == widgetTarget {
			comms[id] = object{"target_name": widgetTarget}
		}
	}
	return object{"comms": comms}, nil
}

// refuseComm closes a comm at once, as a kernel must if it does not know the target.
func (s *Server) refuseComm(_ context.Context, m *message) (object, error) {
	var req struct {
		ID string `json:"comm_id"`
	}
	if err := json.Unmarshal(m.content, &req); err != nil {
		return nil, err
	}
	s.publish(m, "comm_close", object{"comm_id": req.ID, "data": object{}})
	return nil, nil
}
