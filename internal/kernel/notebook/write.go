package notebook

import (
	"bytes"
	"encoding/json"
	"maps"

	"github.com/gopherlab/gopherlab/internal/safefile"
)

// minorWithIDs is the first minor version in which cells have ids.
const minorWithIDs = 5

// Write saves the notebook at path. If that fails or is cut short, a file that
// was there is left as it was.
func (nb *Notebook) Write(path string) error {
	data, err := nb.Bytes()
	if err != nil {
		return err
	}
	return safefile.Write(path, data, 0o666)
}

// Bytes encodes the notebook as nbformat 4.5 or later, laid out as Jupyter does.
func (nb *Notebook) Bytes() ([]byte, error) {
	nb.assignIDs()
	cells := make([]Object, len(nb.Cells))
	for i, c := range nb.Cells {
		cells[i] = c.object()
	}
	top := Object{"cells": cells, "metadata": orEmpty(nb.Metadata), "nbformat": 4, "nbformat_minor": max(nb.minor, minorWithIDs)}
	maps.Copy(top, nb.rest)

	var buf bytes.Buffer
	e := json.NewEncoder(&buf)
	e.SetEscapeHTML(false)
	e.SetIndent("", " ")
	err := e.Encode(top)
	return buf.Bytes(), err
}

func (c *Cell) object() Object {
	out := Object{"cell_type": c.Type, "id": c.ID, "metadata": orEmpty(c.Metadata), "source": lines(c.Source)}
	maps.Copy(out, c.rest)
	if c.Type == Code {
		outputs := make([]Object, len(c.Outputs))
		for i, o := range c.Outputs {
			outputs[i] = o.object(c.Count)
		}
		out["execution_count"], out["outputs"] = orNull(c.Count), outputs
	}
	return out
}
