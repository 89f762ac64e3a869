package display

import (
	"fmt"
	"image"
	"maps"
	"reflect"
)

// A value with any of these methods is shown by them.
type (
	// Renderer shows itself in any MIME types, with metadata.
	Renderer = interface{ Render() Data }
	// SimpleRenderer shows itself in any MIME types. If it also has a method
	// RenderMetadata() MIMEMap, that gives the metadata.
	SimpleRenderer = interface{ SimpleRender() MIMEMap }
	// HTMLer shows itself as HTML.
	HTMLer = interface{ HTML() string }
	// JavaScripter shows itself by a script.
	JavaScripter = interface{ JavaScript() string }
	// JPEGer shows itself as a JPEG picture.
	JPEGer = interface{ JPEG() []byte }
	// JSONer shows itself as a tree of values.
	JSONer = interface{ JSON() map[string]any }
	// Latexer shows itself as LaTeX.
	Latexer = interface{ Latex() string }
	// Markdowner shows itself as Markdown.
	Markdowner = interface{ Markdown() string }
	// PNGer shows itself as a PNG picture.
	PNGer = interface{ PNG() []byte }
	// PDFer shows itself as a PDF document.
	PDFer = interface{ PDF() []byte }
	// SVGer shows itself as a drawing.
	SVGer = interface{ SVG() string }
)

// Render returns what a notebook shows for a value: a [Data] as it is, an
// [image.Image] as a picture, a [Renderer], [HTMLer] and so on by all such
// methods that it has, a matrix, a grid, a map or a list of structs as a table,
// and anything else as its [Text].
func Render(value any) Data {
	if d, ok := selfRendered(value); ok {
		return d
	}
	if t, ok := tableOf(value); ok {
		return MakeData3(MIMETypeHTML, t.String(), t.HTML())
	}
	return Data{Data: MIMEMap{MIMETypeText: shown(reflect.ValueOf(value), maxValues)}}
}

func selfRendered(value any) (Data, bool) {
	if d, ok := value.(Data); ok {
		return d, true
	}
	if v := reflect.ValueOf(value); v.Kind() == reflect.Pointer && v.IsNil() {
		return Data{}, false
	}
	d := Data{Data: MIMEMap{}, Metadata: MIMEMap{}}
	merge := func(more Data) {
		maps.Copy(d.Data, more.Data)
		maps.Copy(d.Metadata, more.Metadata)
	}
	if img, ok := value.(image.Image); ok && !img.Bounds().Empty() && img.Bounds().Dx() < 1<<20 {
		merge(Image(img))
	}
	add(d, MIMETypeHTML, value, HTMLer.HTML)
	add(d, MIMETypeJavaScript, value, JavaScripter.JavaScript)
	add(d, MIMETypeJPEG, value, JPEGer.JPEG)
	add(d, MIMETypeJSON, value, JSONer.JSON)
	add(d, MIMETypeLatex, value, Latexer.Latex)
	add(d, MIMETypeMarkdown, value, Markdowner.Markdown)
	add(d, MIMETypePNG, value, PNGer.PNG)
	add(d, MIMETypePDF, value, PDFer.PDF)
	add(d, MIMETypeSVG, value, SVGer.SVG)
	if r, ok := value.(SimpleRenderer); ok {
		merge(Data{Data: r.SimpleRender()})
		if r, ok := value.(interface{ RenderMetadata() MIMEMap }); ok {
			merge(Data{Metadata: r.RenderMetadata()})
		}
	}
	if r, ok := value.(Renderer); ok {
		merge(r.Render())
	}
	if len(d.Data) == 0 {
		return d, false
	}
	if d.Data[MIMETypeText] == nil {
		d.Data[MIMETypeText] = Text(value)
	}
	return d, true
}

func add[I, T any](d Data, mimeType string, value any, method func(I) T) {
	if v, ok := value.(I); ok {
		d.Data[mimeType] = method(v)
	}
}

func plainText(d Data) string {
	if text, ok := d.Data[MIMETypeText]; ok {
		return fmt.Sprint(text)
	}
	return ""
}
