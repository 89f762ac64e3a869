package jupyter

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"html"

	"github.com/gopherlab/gopherlab/internal/kernel/session"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

//go:embed pointer.js
var pointerScript string

// paneStyle lays the pane over the picture.
const paneStyle = `<style>
.gopherlab-explore .widget-text { display: none }
.gopherlab-stage { position: relative; align-self: flex-start; max-width: 100% }
.gopherlab-stage .widget-html { position: absolute; inset: 0; width: auto; height: auto; margin: 0 }
.gopherlab-pane { position: absolute; inset: 0; cursor: crosshair; touch-action: none; user-select: none }
</style>`

const pointerHint = "Scroll to zoom, drag to move, double-click to go back."

// openExplorer makes the widgets of a panel that follows the pointer, and returns their box.
func (s *Server) openExplorer(m *message, p *panel) *widget {
	open := func(model string, state object) *widget { return s.openWidget(m, p, model, -1, state) }
	box := func(class string, children ...*widget) *widget {
		var references []string
		for _, child := range children {
			references = append(references, child.reference())
		}
		return open("VBox", object{"children": references, "_dom_classes": []string{class}})
	}
	first := new(frame)
	first.Display(session.Data{Data: p.Picture.Data, Metadata: p.Picture.Metadata})
	p.output, p.readOut = open("Output", object{"outputs": first.outputs}), open("Label", object{"value": pointerHint})
	pane := `<div class="gopherlab-pane" onpointerenter="` + html.EscapeString(pointerScript) + `"></div>`
	stage := box("gopherlab-stage", p.output, open("HTML", object{"value": hideStill + paneStyle + pane}))
	return box("gopherlab-explore", stage, p.readOut, s.openWidget(m, p, "Text", 0, object{"value": ""}))
}

// point takes the latest gestures, and shows the figure if it has moved, and the read-out.
func (s *Server) point(ctx context.Context, m *message, p *panel, c commMessage) {
	text, _ := c.Data.State["value"].(string)
	move := wire.Move{Panel: p.ID}
	if json.Unmarshal([]byte(text), &move.Values) != nil {
		return
	}
	outputs, err := s.move(ctx, m, move)
	if last := len(outputs) - 1; err == nil && last >= 0 {
		data, _ := outputs[last]["data"].(object)
		reading, _ := data["text/plain"].(string)
		s.change(m, p.readOut, "update", object{"value": cmp.Or(reading, pointerHint)})
		outputs = outputs[:last]
	}
	if len(outputs) > 0 {
		s.change(m, p.output, "update", object{"outputs": outputs})
	}
}
