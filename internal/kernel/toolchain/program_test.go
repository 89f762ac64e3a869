package toolchain

import (
	"fmt"
	"strings"
	"testing"
)

func TestAModuleThatDoesNotBuildIsAnError(t *testing.T) {
	t.Parallel()
	p := Program{Source: "package main\n\nfunc main() {\n\tmissing(1)\n}\n"}
	files, err := workspace(t).BuildModule(t.Context(), p, "// header\n\n", t.TempDir())
	if files != nil || !strings.Contains(fmt.Sprint(err), "undefined: missing\n    missing(1)") {
		t.Error(err)
	}
}
