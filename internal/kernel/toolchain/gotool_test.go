package toolchain

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestAnotherLanguageVersionIsAskedForOurOwn(t *testing.T) {
	own, _, _ := strings.Cut(runtime.Version(), " ")
	for _, installed := range []string{"go1.21.0", "go1.99.0"} {
		for _, online := range []bool{true, false} {
			path := filepath.Join(t.TempDir(), "go")
			script := fmt.Sprintf(`#!/bin/sh
				if [ $GOTOOLCHAIN = local ]; then GOTOOLCHAIN=%s; else %v || exit 1; fi
				printf '{"GOVERSION": "%%s"}' $GOTOOLCHAIN`, installed, online)
			if err := os.WriteFile(path, []byte(script), 0o700); err != nil {
				t.Fatal(err)
			}
			t.Setenv("GOPHERLAB_GO", path)
			g, err := FindGo(t.Context())
			if online && (err != nil || g.Version != own) || !online && !strings.Contains(fmt.Sprint(err), "make install") {
				t.Errorf("with %s, online %v: got %s, %v", installed, online, g.Version, err)
			}
		}
	}
}
