package setup

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
)

// EnsureLab returns the path of jupyter-lab. If the user has none, it installs
// one in a private environment, with conda or else with Python's venv and pip.
func EnsureLab(ctx context.Context, log io.Writer) (string, error) {
	if path, err := findLab(); err == nil {
		return path, nil
	}
	dir, err := labDir()
	if err != nil {
		return "", err
	}
	fmt.Fprintf(log, "Installing JupyterLab in %s\n", dir)
	if err := installPrivately(ctx, dir, log, withConda("jupyterlab"), labWithPip); err != nil {
		return "", fmt.Errorf("cannot install JupyterLab (%w). It needs a network and either Python with venv "+
			"(apt install python3-venv) or micromamba; gopherlab run works without it", err)
	}
	return findLab()
}

func labWithPip(ctx context.Context, dir string, log io.Writer) error {
	if err := step(ctx, log, "python3", "-m", "venv", dir); err != nil {
		return err
	}
	return step(ctx, log, filepath.Join(dir, "bin", "python"), "-m", "pip", "install", "--quiet", "jupyterlab")
}

func labDir() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "gopherlab", "jupyter"), err
}

func findLab() (string, error) {
	if path, err := exec.LookPath("jupyter-lab"); err == nil {
		return path, nil
	}
	dir, err := labDir()
	if err == nil {
		_, err = os.Stat(filepath.Join(dir, installedMark))
	}
	return filepath.Join(dir, "bin", "jupyter-lab"), err
}
