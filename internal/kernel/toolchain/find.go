package toolchain

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/modules"
)

// Go is the Go toolchain that builds cells.
type Go struct {
	Root     string `json:"GOROOT"`
	Version  string `json:"GOVERSION"`
	Tools    string `json:"GOTOOLDIR"`
	Level    string `json:"GOAMD64"`
	Trials   string `json:"GOEXPERIMENT"`
	CC, CXX  string
	Settings modules.Settings `json:"-"`
}

// Path returns the path of the go command.
func (g Go) Path() string { return filepath.Join(g.Root, "bin", "go") }

var releasePattern = regexp.MustCompile(`go1\.\d+(\.\d+|rc\d+|beta\d+)?`)

// release returns go1.26.2 for a distribution's "go1.26.2 (Red Hat 1.26.2-1.el9)"
// or "go1.26.2-X:nodwarf5".
func release(goVersion string) string { return releasePattern.FindString(goVersion) }

// GoCommand looks for the go command in $GOPHERLAB_GO, on the PATH and in /usr/local/go.
func GoCommand() string {
	onPath, _ := exec.LookPath("go")
	return cmp.Or(os.Getenv("GOPHERLAB_GO"), onPath, "/usr/local/go/bin/go")
}

// FindGo describes [GoCommand]. If that is for another version of the language than this program's
// type checker, older or newer, it is asked for the release that built this program.
func FindGo(ctx context.Context) (Go, error) {
	path := GoCommand()
	own := release(runtime.Version())
	g, err := askGo(ctx, path, "local")
	if err == nil && version.Lang(release(g.Version)) != version.Lang(own) {
		g, err = askGo(ctx, path, own)
	}
	if err == nil && version.Lang(release(g.Version)) != version.Lang(own) {
		err = fmt.Errorf("%s is %s", path, g.Version)
	}
	if err != nil {
		return g, fmt.Errorf("cells need %s, which built this gopherlab: install it from https://go.dev/dl and put "+
			"it on the PATH or name it in GOPHERLAB_GO, or run make install again with the Go that you have: %w",
			version.Lang(own), err)
	}
	g.CC, g.CXX = compiler("CC", g.CC, "gcc", "cc", "clang"), compiler("CXX", g.CXX, "g++", "c++", "clang++")
	return g, nil
}

func askGo(ctx context.Context, path, toolchain string) (Go, error) {
	cmd := exec.CommandContext(ctx, path, "env", "-json",
		"GOROOT", "GOVERSION", "GOTOOLDIR", "GOAMD64", "GOEXPERIMENT", "CC", "CXX", "GOWORK", "GOFLAGS")
	cmd.Dir, cmd.Env = "/", append(os.Environ(), "GOTOOLCHAIN="+toolchain)
	var said struct {
		Go
		Work  string `json:"GOWORK"`
		Flags string `json:"GOFLAGS"`
	}
	out, err := output(cmd)
	if err == nil {
		err = json.Unmarshal(out, &said)
	}
	said.Settings = modules.ParseSettings(said.Work, said.Flags)
	return said.Go, err
}

// compiler returns the command that Go names, or else the first of some others that
// is there. conda-forge's Go names conda's compiler, which it does not install.
func compiler(variable, named string, others ...string) string {
	if os.Getenv(variable) != "" {
		return named
	}
	for _, command := range append([]string{named}, others...) {
		if _, err := exec.LookPath(commandName(command)); err == nil {
			return command
		}
	}
	return cmp.Or(named, others[0])
}

func commandName(command string) string {
	name, _, _ := strings.Cut(strings.TrimSpace(command), " ")
	return name
}

// findLinker returns the path of the ld that goes with the C compiler.
func (g Go) findLinker(ctx context.Context) (string, error) {
	words := strings.Fields(cmp.Or(g.CC, "gcc"))
	name, err := output(g.command(ctx, "/", words[0], append(words[1:], "-print-prog-name=ld")...))
	path := ""
	if err == nil {
		path, err = exec.LookPath(strings.TrimSpace(string(name)))
	}
	if err != nil {
		return "", fmt.Errorf("cells need a C compiler and binutils: install gcc, or name another in CC: %w", err)
	}
	return path, nil
}
