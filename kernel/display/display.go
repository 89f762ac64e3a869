// Package display shows rich output in a notebook: pictures, HTML, Markdown,
// mathematics and progress bars. Cells need not import it. It has all of
// gophernotes' package of the same name.
//
// The last expression of a cell is shown by itself; [Show] shows more values.
// Outside a notebook, values are printed as plain text.
package display

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"strings"
)

// The MIME types that notebooks show.
const (
	MIMETypeHTML       = "text/html"
	MIMETypeJavaScript = "application/javascript"
	MIMETypeJPEG       = "image/jpeg"
	MIMETypeJSON       = "application/json"
	MIMETypeLatex      = "text/latex"
	MIMETypeMarkdown   = "text/markdown"
	MIMETypePNG        = "image/png"
	MIMETypePDF        = "application/pdf"
	MIMETypeSVG        = "image/svg+xml"
	MIMETypeText       = "text/plain"
)

// A MIMEMap holds one value for each MIME type.
type MIMEMap = map[string]any

// Data is a value that is ready to be shown. It is an alias, so that a library
// can return one without importing this package.
type Data = struct {
	Data      MIMEMap
	Metadata  MIMEMap
	Transient MIMEMap
}

// MIME returns data in several MIME types, with its metadata.
func MIME(data, metadata MIMEMap) Data { return Data{Data: data, Metadata: metadata} }

// MakeData returns data of one MIME type, with plain text made from it.
func MakeData(mimeType string, data any) Data {
	if b, ok := data.([]byte); ok && !isBinary(mimeType) {
		data = string(b)
	}
	switch data := data.(type) {
	case []byte:
		return MakeData3(mimeType, fmt.Sprintf("%s, %d bytes", mimeType, len(data)), data)
	default:
		return MakeData3(mimeType, Text(data), data)
	}
}

// MakeData3 returns data of one MIME type, with plain text to stand in for it.
func MakeData3(mimeType, plaintext string, data any) Data {
	d := Data{Data: MIMEMap{MIMETypeText: plaintext}}
	d.Data[mimeType] = data
	return d
}

// HTML shows HTML.
func HTML(html string) Data { return MakeData(MIMETypeHTML, html) }

// Markdown shows Markdown.
func Markdown(markdown string) Data { return MakeData(MIMETypeMarkdown, markdown) }

// Latex shows a formula within a line.
func Latex(latex string) Data {
	return MakeData3(MIMETypeLatex, latex, "$"+strings.Trim(latex, "$")+"$")
}

// Math shows a formula on a line of its own.
func Math(latex string) Data {
	return MakeData3(MIMETypeLatex, latex, "$$"+strings.Trim(latex, "$")+"$$")
}

// JavaScript runs a script in the browser.
func JavaScript(javascript string) Data { return MakeData(MIMETypeJavaScript, javascript) }

// JSON shows a tree of values.
func JSON(json map[string]any) Data { return MakeData(MIMETypeJSON, json) }

// SVG shows a drawing.
func SVG(svg string) Data { return MakeData(MIMETypeSVG, svg) }

// PNG shows the contents of a PNG file.
func PNG(png []byte) Data { return MakeData(MIMETypePNG, png) }

// JPEG shows the contents of a JPEG file.
func JPEG(jpeg []byte) Data { return MakeData(MIMETypeJPEG, jpeg) }

// PDF shows the contents of a PDF file.
func PDF(pdf []byte) Data { return MakeData(MIMETypePDF, pdf) }

// Image shows an image. It panics if the image is empty.
func Image(img image.Image) Data {
	var file bytes.Buffer
	if err := png.Encode(&file, img); err != nil {
		panic(fmt.Errorf("display.Image: %w", err))
	}
	size := img.Bounds().Size()
	d := MakeData3(MIMETypePNG, fmt.Sprintf("%d×%d image", size.X, size.Y), file.Bytes())
	d.Metadata = MIMEMap{MIMETypePNG: MIMEMap{"width": size.X, "height": size.Y}}
	return d
}

// File shows a file, whose type is found from its contents if mimeType is
// empty. It panics if the file cannot be read.
func File(mimeType, path string) Data {
	contents, err := os.ReadFile(path)
	if err != nil {
		panic(fmt.Errorf("display.File: %w", err))
	}
	return Any(mimeType, contents)
}

// Auto is [Any] with the MIME type left open.
func Auto(data any) Data { return Any("", data) }

// Any shows a value that can show itself (see [Render]), or else a string, a
// []byte, an [io.Reader] or an [io.WriterTo] as the given MIME type, which is
// found from the contents if it is empty. It panics if reading fails.
func Any(mimeType string, data any) Data {
	if d, ok := selfRendered(data); ok {
		return d
	}
	var contents bytes.Buffer
	var err error
	switch data := data.(type) {
	case string:
		contents.WriteString(data)
	case []byte:
		contents.Write(data)
	case io.Reader:
		_, err = contents.ReadFrom(data)
	case io.WriterTo:
		_, err = data.WriteTo(&contents)
	default:
		if mimeType == "" {
			return Render(data)
		}
		return MakeData(mimeType, data)
	}
	if err != nil {
		panic(fmt.Errorf("display.Any: %w", err))
	}
	if mimeType == "" {
		mimeType = typeOf(contents.String())
	}
	return MakeData(mimeType, contents.Bytes())
}

// typeOf tells apart the kinds of file that a notebook can show. Package
// net/http would do it too, but every cell would then have to link it.
func typeOf(contents string) string {
	start := strings.TrimSpace(contents[:min(len(contents), 512)])
	switch {
	case strings.HasPrefix(start, "\x89PNG"):
		return MIMETypePNG
	case strings.HasPrefix(start, "\xff\xd8\xff"):
		return MIMETypeJPEG
	case strings.HasPrefix(start, "GIF8"):
		return "image/gif"
	case strings.HasPrefix(start, "%PDF-"):
		return MIMETypePDF
	case strings.HasPrefix(start, "<svg"), strings.HasPrefix(start, "<?xml") && strings.Contains(start, "<svg"):
		return MIMETypeSVG
	case strings.HasPrefix(start, "<"):
		return MIMETypeHTML
	}
	return MIMETypeText
}

func isBinary(mimeType string) bool {
	for _, suffix := range []string{"xml", "json", "javascript"} {
		if strings.HasSuffix(mimeType, suffix) {
			return false
		}
	}
	return !strings.HasPrefix(mimeType, "text/")
}
