package jupyter

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/gopherlab/gopherlab/internal/kernel/session"
	"github.com/gopherlab/gopherlab/internal/kernel/version"
)

// The names under which Jupyter knows the kernel.
const (
	KernelName  = "gopherlab"
	DisplayName = "Go (Gopherlab)"
	Language    = "go"
)

// LanguageInfo returns the language_info of a kernel_info_reply and of a notebook's metadata.
func LanguageInfo(goVersion string) map[string]any {
	return object{
		"name": Language, "version": strings.TrimPrefix(goVersion, "go"), "mimetype": "text/x-go", "file_extension": ".go",
		"pygments_lexer": "go", "codemirror_mode": "go",
	}
}

func (s *Server) kernelInfo(context.Context, *message) (object, error) {
	return object{
		"protocol_version":       protocolVersion,
		"implementation":         KernelName,
		"implementation_version": version.String(),
		"language_info":          LanguageInfo(s.goVersion),
		"banner":                 fmt.Sprintf("Gopherlab %s on %s. Type %%help for help.", version.String(), s.goVersion),
		"debugger":               false,
		"help_links":             []object{{"text": "Go", "url": "https://go.dev/doc/"}},
	}, nil
}

// A query asks about the code at a cursor, which counts code points.
type query struct {
	Code   string `json:"code"`
	Cursor int    `json:"cursor_pos"`
	Detail int    `json:"detail_level"`
}

func parseQuery(m *message) (query, error) {
	q := query{Cursor: -1}
	err := json.Unmarshal(m.content, &q)
	if end := utf8.RuneCountInString(q.Code); q.Cursor < 0 || q.Cursor > end {
		q.Cursor = end
	}
	return q, err
}

func (s *Server) complete(_ context.Context, m *message) (object, error) {
	q, err := parseQuery(m)
	if err != nil {
		return nil, err
	}
	c := s.engine.Complete(q.Code, q.Cursor)
	matches, types := []string{}, []object{}
	for _, match := range c.Matches {
		matches = append(matches, match.Text)
		types = append(types, object{"start": c.Start, "end": c.End, "text": match.Text, "type": match.Kind, "signature": match.Signature})
	}
	return object{
		"matches": matches, "cursor_start": c.Start, "cursor_end": c.End,
		"metadata": object{"_jupyter_types_experimental": types},
	}, nil
}

func (s *Server) inspect(_ context.Context, m *message) (object, error) {
	q, err := parseQuery(m)
	if err != nil {
		return nil, err
	}
	d, found := s.engine.Inspect(q.Code, q.Cursor, q.Detail)
	return with(bundle(d), "found", found), nil
}

func (s *Server) isComplete(_ context.Context, m *message) (object, error) {
	q, err := parseQuery(m)
	if err != nil {
		return nil, err
	}
	status, indent := session.IsComplete(q.Code)
	if status == "incomplete" {
		return object{"status": status, "indent": indent}, nil
	}
	return object{"status": status}, nil
}

func (s *Server) interruptCell(context.Context, *message) (object, error) {
	s.Interrupt()
	return object{}, nil
}

// shutdown only words the reply; the server stops once that is sent. For a
// restart the front end starts a new process.
func (s *Server) shutdown(_ context.Context, m *message) (object, error) {
	var req struct{ Restart bool }
	if err := json.Unmarshal(m.content, &req); err != nil {
		return nil, err
	}
	reply := object{"status": "ok", "restart": req.Restart}
	s.publish(m, "shutdown_reply", reply)
	return reply, nil
}
