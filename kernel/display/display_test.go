package display

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWhatGoesToJupyter(t *testing.T) {
	drawing := filepath.Join(t.TempDir(), "drawing")
	if err := os.WriteFile(drawing, []byte("<?xml?><svg/>"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		data           Data
		mimeType, want string
	}{
		{HTML("<b>"), MIMETypeHTML, "<b>"},
		{Latex("x"), MIMETypeLatex, "$x$"},
		{Math("$x$"), MIMETypeLatex, "$$x$$"},
		{JavaScript("f()"), MIMETypeJavaScript, "f()"},
		{JSON(map[string]any{"a": 1}), MIMETypeJSON, "map[a:1]"},
		{SVG("<svg/>"), MIMETypeSVG, "<svg/>"},
		{PNG([]byte("abc")), MIMETypePNG, "YWJj"},
		{JPEG([]byte("abc")), MIMETypeJPEG, "YWJj"},
		{PDF([]byte("abc")), MIMETypeText, "application/pdf, 3 bytes"},
		{File("", drawing), MIMETypeSVG, "<?xml?><svg/>"},
		{Auto(strings.NewReader("%PDF-1")), MIMETypePDF, "JVBERi0x"},
		{Auto(7), MIMETypeText, "7"},
		{MIME(MIMEMap{MIMETypeMarkdown: []byte("# a")}, nil), MIMETypeMarkdown, "# a"},
	} {
		if b, err := bundle(test.data); err != nil || Text(b.Data[test.mimeType]) != test.want {
			t.Errorf("%s: got %v, %v; want %s", test.mimeType, b, err, test.want)
		}
	}
}
