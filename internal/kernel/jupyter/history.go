package jupyter

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// thisSession is the number of the only session in the history, which is never written to disk.
const thisSession = 1

type entry struct {
	line   int
	input  string
	output any // the text of the result, or nil
}

type history []*entry

type historyRequest struct {
	Access  string `json:"hist_access_type"`
	Output  bool   `json:"output"`
	Session int    `json:"session"` // 0 is the current one
	Start   int    `json:"start"`
	Stop    int    `json:"stop"` // exclusive; 0 is no limit
	N       *int   `json:"n"`
	Pattern string `json:"pattern"`
	Unique  bool   `json:"unique"`
}

func (s *Server) searchHistory(_ context.Context, m *message) (object, error) {
	req := historyRequest{Pattern: "*"}
	if err := json.Unmarshal(m.content, &req); err != nil {
		return nil, err
	}
	found, err := s.history.find(req)
	rows := [][]any{}
	for _, e := range found {
		if req.Output {
			rows = append(rows, []any{thisSession, e.line, []any{e.input, e.output}})
		} else {
			rows = append(rows, []any{thisSession, e.line, e.input})
		}
	}
	return object{"history": rows}, err
}

func (h history) find(req historyRequest) (history, error) {
	switch req.Access {
	case "tail":
		return h.last(req.N), nil
	case "range":
		return slices.DeleteFunc(slices.Clone(h), func(e *entry) bool {
			return req.Session != 0 && req.Session != thisSession || e.line < req.Start || req.Stop > 0 && e.line >= req.Stop
		}), nil
	case "search":
		found, err := h.matching(req.Pattern, req.Unique)
		return found.last(req.N), err
	}
	return nil, fmt.Errorf("hist_access_type %q is not tail, range or search", req.Access)
}

func (h history) last(n *int) history {
	if n == nil || *n < 0 || *n > len(h) {
		return h
	}
	return h[len(h)-*n:]
}

// matching returns the inputs that match a pattern with the wildcards * and ?. Of equal ones, unique keeps the latest.
func (h history) matching(pattern string, unique bool) (history, error) {
	glob, err := regexp.Compile(`(?s)^` + strings.NewReplacer(`\*`, `.*`, `\?`, `.`).Replace(regexp.QuoteMeta(pattern)) + `$`)
	if err != nil {
		return nil, err
	}
	var found history
	seen := map[string]bool{}
	for _, e := range slices.Backward(h) {
		if glob.MatchString(e.input) && !seen[e.input] {
			found, seen[e.input] = append(found, e), unique
		}
	}
	slices.Reverse(found)
	return found, nil
}
