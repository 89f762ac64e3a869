package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

// ParseParam splits name=value.
func ParseParam(text string) (session.Param, error) {
	name, value, ok := strings.Cut(text, "=")
	if name = strings.TrimSpace(name); !ok || name == "" {
		return session.Param{}, errors.New("write a parameter as name=value")
	}
	return session.Param{Name: name, Value: value}, nil
}

// SetParameters puts a cell that sets params after the cell tagged "parameters",
// in place of one that an earlier run has put there. With no params it does nothing.
func SetParameters(ctx context.Context, s *session.Session, nb *notebook.Notebook, params []session.Param) error {
	if len(params) == 0 {
		return nil
	}
	code, err := CheckParameters(ctx, s, nb, params)
	if err != nil {
		return err
	}
	nb.Cells = slices.DeleteFunc(nb.Cells, func(c *notebook.Cell) bool { return c.HasTag(tagInjected) })
	nb.Cells = slices.Insert(nb.Cells, slices.IndexFunc(nb.Cells, holdsParameters)+1, notebook.NewCell(code, tagInjected))
	return nil
}

// CheckParameters returns the code that sets params, or says which name or value does not fit. No cell runs.
func CheckParameters(ctx context.Context, s *session.Session, nb *notebook.Notebook, params []session.Param) (string, error) {
	cells := Runnable(nb)
	at := slices.IndexFunc(cells, holdsParameters)
	if at < 0 {
		return "", fmt.Errorf("cannot set %s: no code cell is tagged %q", params[0].Name, tagParameters)
	}
	if slices.ContainsFunc(cells[at+1:], holdsParameters) {
		return "", fmt.Errorf("more than one cell is tagged %q", tagParameters)
	}
	return s.Override(ctx, notebook.Sources(cells[:at+1]), params)
}

// Parameters returns the code of the cell tagged "parameters", or "".
func Parameters(nb *notebook.Notebook) string {
	if at := slices.IndexFunc(nb.Cells, holdsParameters); at >= 0 {
		return nb.Cells[at].Source
	}
	return ""
}

func holdsParameters(c *notebook.Cell) bool {
	return c.HasTag(tagParameters) && runs(c)
}
