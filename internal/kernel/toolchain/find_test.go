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
	own := release(runtime.Version())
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
			if online && (err != nil || g.Version != own) ||
				!online && !strings.Contains(fmt.Sprint(err), "make install") {
				t.Errorf("with %s, online %v: got %s, %v", installed, online, g.Version, err)
			}
		}
	}
}

// standIn makes FindGo find a go command that gives these settings, and can fetch no other.
func standIn(t *testing.T, settings string) {
	path := filepath.Join(t.TempDir(), "go")
	script := fmt.Sprintf("#!/bin/sh\n[ $GOTOOLCHAIN = local ] && echo '%s'", settings)
	if err := os.WriteFile(path, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOPHERLAB_GO", path)
}

func TestTheVersionsOfDistributionsAreKnown(t *testing.T) {
	for _, suffix := range []string{" (Red Hat 1.26.2-1.el9_7)", " X:nodwarf5", "-X:nodwarf5", "-microsoft"} {
		standIn(t, fmt.Sprintf(`{"GOVERSION": "%s%s"}`, release(runtime.Version()), suffix))
		if _, err := FindGo(t.Context()); err != nil {
			t.Errorf("%s: %v", suffix, err)
		}
	}
}

func TestGccStandsInForCondasCompiler(t *testing.T) {
	const conda = "x86_64-conda-linux-gnu-cc-absent"
	standIn(t, fmt.Sprintf(`{"GOVERSION": %q, "CC": %q}`, runtime.Version(), conda))
	for variable, want := range map[string]string{"": "gcc", conda: conda} { // what the user names is not replaced
		t.Setenv("CC", variable)
		g, err := FindGo(t.Context())
		if _, missing := g.findLinker(t.Context()); err != nil || g.CC != want || (missing != nil) != (want == conda) {
			t.Errorf("CC=%s gives %s; %v; %v", variable, g.CC, err, missing)
		}
	}
}
