package notebook

import (
	"maps"
	"strings"
)

// The values of [Output.Type].
const (
	Stream  = "stream"
	Display = "display_data"
	Result  = "execute_result"
	Error   = "error"
)

// An Output is one thing that a cell printed, showed or failed with.
type Output struct {
	Type string

	Name string // "stdout" or "stderr", or the name of the error
	Text string // what was printed, or the message of the error

	Data     Object // a display or result by MIME type; all but JSON types are strings
	Metadata Object

	Traceback []string

	rest Object
}

func parseOutput(value any) (*Output, error) {
	f := fieldsOf(value)
	o := &Output{Type: f.string("output_type"), rest: f.rest}
	switch o.Type {
	case Stream:
		o.Name, o.Text = f.string("name"), f.text("text")
	case Error:
		o.Name, o.Text, o.Traceback = f.string("ename"), f.string("evalue"), f.strings("traceback")
	case Display, Result:
		f.count("execution_count")
		o.Metadata, o.Data = f.object("metadata"), Object{}
		bundle := fields{rest: f.object("data"), err: f.err}
		for mime, content := range bundle.rest {
			if !IsJSON(mime) {
				content = bundle.text(mime)
			}
			o.Data[mime] = content
		}
		f.err = bundle.err
	}
	return o, f.err
}

// IsJSON reports whether content of a MIME type is stored as JSON rather than as a string.
func IsJSON(mime string) bool {
	return mime == "application/json" || strings.HasPrefix(mime, "application/") && strings.HasSuffix(mime, "+json")
}

func (o *Output) object(count int) Object {
	out := Object{"output_type": o.Type}
	maps.Copy(out, o.rest)
	switch o.Type {
	case Stream:
		out["name"], out["text"] = o.Name, lines(o.Text)
	case Error:
		out["ename"], out["evalue"], out["traceback"] = o.Name, o.Text, append([]string{}, o.Traceback...)
	case Result:
		out["execution_count"] = orNull(count)
		fallthrough
	case Display:
		data := Object{}
		for mime, content := range o.Data {
			if text, ok := content.(string); ok && (strings.HasPrefix(mime, "text/") || mime == "image/svg+xml") {
				content = lines(text)
			}
			data[mime] = content
		}
		out["data"], out["metadata"] = data, orEmpty(o.Metadata)
	}
	return out
}
