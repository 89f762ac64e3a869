package display

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

func init() { wire.BundleOf = bundle }

// bundle returns a value as the Jupyter protocol carries it. It fails if the
// value shows itself as something that JSON cannot hold.
func bundle(value any) (*wire.Bundle, error) {
	d := Render(value)
	b := &wire.Bundle{Data: maps.Clone(d.Data), Metadata: d.Metadata}
	b.ID, _ = d.Transient["display_id"].(string)
	for mimeType, data := range b.Data {
		if text, ok := data.([]byte); ok && isBinary(mimeType) {
			data = base64.StdEncoding.EncodeToString(text)
		} else if ok {
			data = string(text)
		}
		text, isText := data.(string)
		if isJSON := strings.HasSuffix(mimeType, "json"); isJSON && isText && json.Valid([]byte(text)) {
			data = json.RawMessage(text)
		} else if !isJSON && !isText {
			data = Text(data)
		}
		b.Data[mimeType] = data
	}
	if _, err := json.Marshal(b); err != nil {
		return nil, fmt.Errorf("cannot show a %T: %w", value, err)
	}
	return b, nil
}

// Display shows a value (see [Render]) at once. In a cell it needs no
// qualifier.
func Display(value any) error { return publish(value, "", false) }

// Show shows each value in turn. It panics if one cannot be shown.
func Show(values ...any) {
	for _, value := range values {
		must(Display(value))
	}
}

// Clear removes what the cell has shown so far, once the next output arrives.
func Clear() { wire.Post(wire.Event{Clear: new(true)}) }

// A Handle is a place in a cell's output whose contents can be replaced, also
// from a later cell.
type Handle struct{ id string }

// New shows a value in a place of its own.
func New(value any) Handle {
	h := Handle{fmt.Sprintf("%016x", rand.Uint64())}
	must(publish(value, h.id, false))
	return h
}

// Update replaces what the place shows.
func (h Handle) Update(value any) { must(publish(value, h.id, true)) }

// Transient marks a value as depending on the clock, so that a check of the
// notebook's results passes over it.
func Transient(value any) Data {
	d := Render(value)
	d.Metadata = maps.Clone(d.Metadata)
	if d.Metadata == nil {
		d.Metadata = MIMEMap{}
	}
	d.Metadata["gopherlab"] = MIMEMap{"transient": true}
	return d
}

func publish(value any, id string, update bool) error {
	if !wire.Connected() {
		value = Render(value) // once
		if text := plainText(Render(value)); text != "" {
			fmt.Println(text)
		}
		if wire.Unconnected == nil {
			return nil
		}
	}
	b, err := bundle(value)
	if err != nil {
		return err
	}
	if id != "" {
		b.ID = id
	}
	if !wire.Connected() {
		return wire.Unconnected(b)
	}
	if update {
		return wire.Send(wire.Event{Update: b})
	}
	return wire.Send(wire.Event{Display: b})
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
