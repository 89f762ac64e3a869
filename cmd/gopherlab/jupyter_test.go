package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest/long"
)

// jupyter returns a command of the environment that holds Jupyter, set up to see only the kernel under test.
func (f folder) jupyter(name string, args ...string) *exec.Cmd {
	cmd := f.command(filepath.Join(filepath.Dir(need(f.T, "jupyter")), name), args...)
	cmd.Env = append(os.Environ(), "JUPYTER_PATH="+filepath.Join(prefix, "share", "jupyter"), "PYTHONDONTWRITEBYTECODE=1",
		"JUPYTER_DATA_DIR="+f.path("data"), "JUPYTER_CONFIG_DIR="+f.path("config"))
	return cmd
}

// python runs a script of testdata, if the modules that it needs are installed.
func (f folder) python(script, modules string, args ...string) {
	f.Helper()
	if err := f.jupyter("python", "-c", "import "+modules).Run(); err != nil && os.Getenv("GOPHERLAB_TEST_ALL") == "" {
		f.Skipf("needs the Python modules %s", modules)
	}
	path, err := filepath.Abs(filepath.Join("testdata", script))
	f.must(err)
	f.Log(f.expect(0, f.jupyter("python", append([]string{path}, args...)...)))
}

func needBrowser(t *testing.T) {
	long.Only(t, "drives a browser")
	need(t, "chromium", "chromedriver", "jupyter-lab")
}

func TestProtocol(t *testing.T) {
	sideBySide(t).python("protocol.py", "jupyter_kernel_test")
}

func TestJupyterLabInABrowser(t *testing.T) {
	needBrowser(t)
	newFolder(t).python("browser.py", "selenium", program)
}

func TestControlsInABrowser(t *testing.T) {
	needBrowser(t)
	f := newFolder(t)
	f.python("controls.py", "selenium, jupyterlab_widgets", program)
	f.contains(f.gopherlab(0, "verify", "a.ipynb"), "reproduces")
}

func TestFiguresMoveInABrowser(t *testing.T) {
	needBrowser(t)
	newFolder(t).python("pointer.py", "selenium, jupyterlab_widgets", program)
}

func TestLessonsInABrowser(t *testing.T) {
	needBrowser(t)
	lessons, err := filepath.Abs("../../notebooks")
	if err != nil {
		t.Fatal(err)
	}
	newFolder(t).python("lessons.py", "selenium", program, lessons+"/kernels.ipynb", lessons+"/roofline.ipynb")
}

func TestJupyterTools(t *testing.T) {
	long.Only(t, "starts Python seven times")
	need(t, "jupyter-execute", "jupyter-nbconvert", "papermill")
	f := newFolder(t)
	sample, err := os.ReadFile("../../internal/kernel/notebook/testdata/sample.ipynb")
	f.must(err)
	f.write("a.ipynb", string(sample))
	f.gopherlab(0, "run", "a.ipynb", "-o", "run.ipynb", "-p", "n=3")
	f.expect(0, f.jupyter("jupyter-execute", "a.ipynb", "--output=execute.ipynb"))
	f.expect(0, f.jupyter("jupyter-nbconvert", "--execute", "--to=notebook", "a.ipynb", "--output=nbconvert.ipynb"))
	f.expect(0, f.jupyter("papermill", "a.ipynb", "papermill.ipynb"))
	for _, name := range []string{"run.ipynb", "execute.ipynb", "nbconvert.ipynb", "papermill.ipynb"} {
		f.contains(f.read(name), `"9"`, "dot.png", "slide_type", "12345678901234567890")
		f.expect(0, f.jupyter("python", "-W", "error", "-c", "import json, sys, nbformat; nbformat.validate(json.load(open(sys.argv[1])))", name))
		f.gopherlab(0, "verify", name)
	}
}
