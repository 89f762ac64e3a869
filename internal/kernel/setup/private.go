package setup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// installedMark is the file that tells a finished private install from one that was cut short.
const installedMark = ".gopherlab-installed"

// A method installs something into a folder that does not exist yet.
type method func(ctx context.Context, dir string, log io.Writer) error

// installPrivately fills dir by the first method that works.
func installPrivately(ctx context.Context, dir string, log io.Writer, methods ...method) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return err
	}
	lock := flock.New(dir + ".lock")
	defer lock.Close()
	waited := time.Now()
	// Where the file system has no locks, only two installs at the same moment would clash.
	_, err := lock.TryLockContext(ctx, time.Second)
	if err != nil && !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.ENOLCK) {
		return err
	}
	if info, err := os.Stat(filepath.Join(dir, installedMark)); err == nil && info.ModTime().After(waited) {
		return nil // another process has just done it
	}
	var faults []string
	for _, install := range methods {
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
		err := install(ctx, dir, log)
		if err == nil {
			return os.WriteFile(filepath.Join(dir, installedMark), nil, 0o600)
		}
		faults = append(faults, err.Error())
	}
	os.RemoveAll(dir)
	return errors.New(strings.Join(faults, "; "))
}

// withConda installs packages from conda-forge.
func withConda(specs ...string) method {
	return func(ctx context.Context, dir string, log io.Writer) error {
		for _, name := range []string{"micromamba", "mamba", "conda"} {
			if _, err := exec.LookPath(name); err == nil {
				args := []string{"create", "--quiet", "--yes", "--prefix", dir, "--override-channels", "--channel", "conda-forge"}
				return step(ctx, log, name, append(args, specs...)...)
			}
		}
		return errors.New("there is no micromamba, mamba or conda")
	}
}

// step shows a command and runs it.
func step(ctx context.Context, log io.Writer, program string, args ...string) error {
	fmt.Fprintln(log, "+", program, strings.Join(args, " "))
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(program), err)
	}
	return nil
}
