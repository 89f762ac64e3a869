package assist

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"github.com/gopherlab/gopherlab"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
)

// example returns the code of an Example of an object's package that shows it, or "".
func (c cell) example(obj types.Object) string {
	pkg, name := obj.Pkg(), obj.Name()
	if imported, ok := obj.(*types.PkgName); ok {
		pkg, name = imported.Imported(), ""
	} else if f, ok := obj.(*types.Func); ok && f.Signature().Recv() != nil {
		name = receiverName.FindStringSubmatch(f.FullName())[1] + "_" + name
	}
	if pkg == nil || c.Workspace.Package(pkg.Path()) == nil {
		return ""
	}
	folder := os.DirFS(c.Workspace.Package(pkg.Path()).Dir)
	if dir, ok := strings.CutPrefix(pkg.Path(), toolchain.Module+"/"); ok { // its tests are not unpacked
		folder, _ = fs.Sub(gopherlab.Source, dir)
	}
	files, _ := fs.Glob(folder, "*example*_test.go")
	best := ""
	for _, file := range files {
		text, _ := fs.ReadFile(folder, file) // help does without it
		tree, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		for _, d := range tree.Decls {
			f, ok := d.(*ast.FuncDecl)
			if !ok || !strings.HasPrefix(f.Name.Name, "Example") || f.Body == nil {
				continue
			}
			body := string(text[f.Body.Lbrace-tree.FileStart+1 : f.Body.Rbrace-tree.FileStart])
			if f.Name.Name == "Example"+name {
				return body
			}
			if strings.Contains(body, pkg.Name()+"."+name+"(") && (best == "" || len(body) < len(best)) {
				best = body
			}
		}
	}
	return best
}

var receiverName = regexp.MustCompile(`(\w*)(?:\[.*\])?\)?\.\w+$|$`)
