package setup

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/safefile"
)

//go:embed labconfig/jupyter_server_config.py
var serverConfig []byte

// LabEnv returns the environment in which the JupyterLab at a path shows controls and
// exports clean HTML. It installs the extension for widgets privately, if JupyterLab
// lacks it. The environment is of use even if there is an error.
func LabEnv(ctx context.Context, lab string, log io.Writer) (env []string, err error) {
	env = os.Environ()
	cache, err := os.UserCacheDir()
	if err != nil {
		return env, err
	}
	config, widgets := filepath.Join(cache, "gopherlab", "config"), filepath.Join(cache, "gopherlab", "widgets")
	file := filepath.Join(config, "jupyter_server_config.py")
	if err := errors.Join(os.MkdirAll(config, 0o700), safefile.Write(file, serverConfig, 0o600)); err != nil {
		return env, err
	}
	env = extendPath(env, "JUPYTER_CONFIG_PATH", config)
	if target, err := filepath.EvalSymlinks(lab); err == nil {
		lab = target
	}
	if slices.ContainsFunc(dataDirs(lab), hasWidgets) {
		return env, nil
	}
	data := filepath.Join(widgets, "share", "jupyter")
	if !hasWidgets(data) {
		fmt.Fprintf(log, "Installing JupyterLab's extension for controls in %s\n", widgets)
		err := installPrivately(ctx, widgets, log, widgetsWithPip(lab), withConda("jupyterlab_widgets"))
		if err != nil {
			return env, fmt.Errorf("controls will not move until JupyterLab has jupyterlab_widgets (%w)", err)
		}
	}
	return extendPath(env, "JUPYTER_PATH", data), nil
}

func hasWidgets(data string) bool {
	_, err := os.Stat(filepath.Join(data, "labextensions", "@jupyter-widgets", "jupyterlab-manager", "package.json"))
	return err == nil
}

// widgetsWithPip uses the Python that comes with JupyterLab. Only the package's data files matter.
func widgetsWithPip(lab string) method {
	return func(ctx context.Context, dir string, log io.Writer) error {
		python := filepath.Join(filepath.Dir(lab), "python3")
		if _, err := os.Stat(python); err != nil {
			python = "python3"
		}
		return step(ctx, log, python, "-m", "pip", "install", "--quiet", "--target", dir, "jupyterlab_widgets")
	}
}

// extendPath adds a folder to the end of the list in a variable.
func extendPath(env []string, name, dir string) []string {
	list := strings.Join(append(filepath.SplitList(os.Getenv(name)), dir), string(filepath.ListSeparator))
	env = slices.DeleteFunc(env, func(v string) bool { return strings.HasPrefix(v, name+"=") })
	return append(env, name+"="+list)
}
