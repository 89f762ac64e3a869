package setup

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/jupyter"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
)

// A Finding is the state of one thing that Gopherlab uses.
type Finding struct {
	Name     string
	Found    string // what is there, if it works
	Problem  error  // otherwise the cause and its fix
	Required bool   // nothing runs as asked without it
}

// Doctor checks Go, the C compiler, the GPU's driver, NVRTC, the GPU, Jupyter and the kernel's registration.
func Doctor(ctx context.Context) (findings []Finding) {
	_, wantsGPU := namedGPU()
	for _, c := range []struct {
		name     string
		check    func(context.Context) (string, error)
		required bool
	}{
		{"Go", checkGo, true},
		{"C compiler", checkCC, true},
		{"quick links", checkLinks, false},
		{"GPU driver", checkDriver, wantsGPU},
		{"NVRTC", checkNVRTC, wantsGPU},
		{"GPU", checkGPU, wantsGPU},
		{"cuFFT", checkFFT, false},
		{"Jupyter", checkJupyter, false},
		{"kernel", checkKernel, false},
	} {
		found, err := c.check(ctx)
		findings = append(findings, Finding{c.name, found, err, c.required})
	}
	return findings
}

func checkGo(context.Context) (string, error) {
	path, v, err := session.Toolchain()
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s (%s)", v, path), nil
}

// checkCC links a shared library against the C library, as each cell is linked.
func checkCC(ctx context.Context) (string, error) {
	const fix = "install gcc with the C library's headers: apt install build-essential, or dnf install gcc"
	cc := os.Getenv("CC")
	if g, err := toolchain.FindGo(ctx); err == nil {
		cc = g.CC
	}
	words := strings.Fields(cmp.Or(strings.TrimSpace(cc), "gcc"))
	dir, err := os.MkdirTemp("", "gopherlab-doctor-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	cmd := exec.CommandContext(ctx, words[0], append(words[1:], "-shared", "-fPIC", "-x", "c", "-o", filepath.Join(dir, "probe.so"), "-")...)
	cmd.Stdin = strings.NewReader("#include <pthread.h>\nint probe(void) { return pthread_self() != 0; }\n")
	if _, err := firstLine(cmd); err != nil {
		return "", fmt.Errorf("%w; %s", err, fix)
	}
	return firstLine(exec.CommandContext(ctx, words[0], "--version"))
}

func checkJupyter(ctx context.Context) (string, error) {
	path, err := findLab()
	if err != nil {
		return "", errors.New("JupyterLab was not found: gopherlab lab installs a private one; gopherlab run needs none")
	}
	v, err := firstLine(exec.CommandContext(ctx, path, "--version"))
	if err != nil {
		return "", fmt.Errorf("%w; install JupyterLab again", err)
	}
	return fmt.Sprintf("JupyterLab %s (%s)", v, path), nil
}

// dataDirs returns where the JupyterLab at a path, which may be "", looks for kernels and extensions, in its order.
func dataDirs(lab string) []string {
	dirs := filepath.SplitList(os.Getenv("JUPYTER_PATH"))
	prefixes := []string{"", "/usr/local", "/usr"}
	if lab != "" {
		prefixes = append([]string{filepath.Dir(filepath.Dir(lab))}, prefixes...)
	}
	for _, prefix := range prefixes {
		if dir, err := kernelDir(prefix); err == nil {
			dirs = append(dirs, filepath.Dir(filepath.Dir(dir)))
		}
	}
	return dirs
}

func checkKernel(context.Context) (string, error) {
	lab, err := findLab()
	if err != nil {
		lab = ""
	}
	for _, data := range dataDirs(lab) {
		dir := filepath.Join(data, "kernels", jupyter.KernelName)
		installed, err := os.ReadFile(filepath.Join(dir, "gopherlab"))
		if err != nil {
			continue
		}
		if self, err := readSelf(); err == nil && !bytes.Equal(self, installed) {
			return "", fmt.Errorf("%s holds another build: run gopherlab install", dir)
		}
		return dir, nil
	}
	return "", errors.New("not registered with Jupyter: run gopherlab install")
}

// firstLine runs cmd and returns the first line that it prints, in the error if it fails.
func firstLine(cmd *exec.Cmd) (string, error) {
	out, err := cmd.CombinedOutput()
	line, _, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	if err != nil {
		return "", fmt.Errorf("%s does not work (%s)", cmd.Args[0], cmp.Or(line, err.Error()))
	}
	return line, nil
}
