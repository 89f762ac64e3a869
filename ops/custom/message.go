package custom

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A Message is an error or a warning about the source.
type Message struct {
	Line int // from 1; 0 if the message is about no line
	Text string
}

// String returns the line and the text.
func (m Message) String() string {
	if m.Line == 0 {
		return m.Text
	}
	return fmt.Sprintf("line %d: %s", m.Line, m.Text)
}

// An Error is the reasons why source is refused.
type Error []Message

// Error returns the messages, one a line.
func (e Error) Error() string {
	lines := make([]string, len(e))
	for i, m := range e {
		lines[i] = m.String()
	}
	return strings.Join(lines, "\n")
}

func newError(log string) Error {
	if found := messages(log, "error"); len(found) > 0 {
		return found
	}
	return Error{{Text: strings.TrimSpace(log)}}
}

var (
	diagnostic    = regexp.MustCompile(`(?m)^(?:(\S+)\((\d+)\)|At end of source): (?:catastrophic )?(error|warning)[^:\n]*: (.*)`)
	instantiation = regexp.MustCompile(`at line (\d+) of ` + regexp.QuoteMeta(sourceName))
	opening       = regexp.MustCompile(regexp.QuoteMeta(sourceName) + `\((\d+)\): note[^:\n]*: (.*)`)
)

// messages returns the errors or the warnings in NVRTC's log. One that is about
// a header, or a bracket that never closes, is put at the line of the source that led to it.
func messages(log, severity string) (found []Message) {
	all := diagnostic.FindAllStringIndex(log, -1)
	for i, span := range all {
		entry := log[span[0]:]
		if i+1 < len(all) {
			entry = log[span[0]:all[i+1][0]]
		}
		parts := diagnostic.FindStringSubmatch(entry)
		file, line, text := parts[1], parts[2], parts[4]
		if parts[3] != severity {
			continue
		}
		if file == "" {
			text += " at the end of the source"
			if note := opening.FindStringSubmatch(entry); note != nil {
				text, line = text+", "+note[2], note[1]
			}
		} else if file != sourceName {
			text, line = fmt.Sprintf("%s (in %s, line %s)", text, file, line), "0"
			if cause := instantiation.FindStringSubmatch(entry); cause != nil {
				line = cause[1]
			}
		}
		number, _ := strconv.Atoi(line)
		found = append(found, Message{number, text})
	}
	return found
}
