"""Uses the kernel in JupyterLab, in headless Chromium.

usage: browser.py GOPHERLAB, in an empty folder. It leaves screenshot.png there.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import nbformat
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

TIMEOUT = 180
CELLS = [
    """A := sparse.Poisson3D[float64](16)
n, _ := A.Dims()
b, x := ops.Zeros[float64](n), ops.Zeros[float64](n)
rng.Uniform(rng.New(42), b, -1, 1)
res, _ := solve.CG(A, b, x, solve.Options{Precond: solve.Jacobi})
plots.Convergence(res)""",
    'var name string\nfmt.Scan(&name)\nfmt.Println("hello", name, n)',
    'fmt.Println("spinning")\nfor {\n}',
    'fmt.Println("aborted", "not")',
    "",
]


def start_lab(gopherlab: str, cells: list[Any]) -> subprocess.Popen[bytes]:
    spec = {"name": "gopherlab", "display_name": "Go (Gopherlab)", "language": "go"}
    v4: Any = nbformat.v4
    cells = [v4.new_code_cell(c) if isinstance(c, str) else c for c in cells]
    notebook = v4.new_notebook(cells=cells, metadata={"kernelspec": spec})
    Path("a.ipynb").write_text(json.dumps(notebook))
    options = ["--no-browser", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser", "--log-level=WARN"]
    offline = ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    offline += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    return subprocess.Popen([gopherlab, "lab", "--", *options, *offline])


def address(lab: subprocess.Popen[bytes]) -> str:
    path = Path(os.environ["JUPYTER_DATA_DIR"], "runtime", f"jpserver-{lab.pid}.json")
    deadline = time.monotonic() + TIMEOUT
    while not (path.exists() and path.stat().st_size):
        assert lab.poll() is None and time.monotonic() < deadline, "JupyterLab did not start"
        time.sleep(0.1)
    server = json.loads(path.read_text())
    assert server["token"], "JupyterLab asks for no token"
    return f"{server['url']}lab/tree/a.ipynb?token={server['token']}"


def start_browser() -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    flags = "headless window-size=1200,1500 disable-gpu disable-quic disable-dev-shm-usage no-first-run"
    flags += " disable-background-networking disable-component-update disable-sync" + " no-sandbox" * (os.geteuid() == 0)
    for flag in flags.split():
        options.add_argument("--" + flag)
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


class Lab:
    def __init__(self, page: webdriver.Chrome) -> None:
        self.page, self.wait = page, WebDriverWait(page, TIMEOUT, 0.1)

    def find(self, selector: str, text: str = "", read: str = "") -> Any:
        """Returns an element or, since a live one may be replaced at any time, the property that read names."""
        script = "return [...document.querySelectorAll(arguments[0])].find(e => e.textContent.includes(arguments[1]))"
        script += read and "?." + read
        missing = f"no {selector} with {text!r}"
        return self.wait.until(lambda _: self.page.execute_script(script, selector, text), missing)

    def command(self, name: str) -> None:
        self.page.execute_script("jupyterapp.commands.execute(arguments[0])", name)


def use(lab: Lab) -> None:
    page, wait, find, command = lab.page, lab.wait, lab.find, lab.command
    find(".jp-StatusBar-Widget", "Go (Gopherlab) | Idle")
    command("notebook:run-all-cells")
    picture = find(".jp-OutputArea-output img")
    wait.until(lambda _: picture.get_property("naturalWidth") > 100, "the figure is no picture")
    find(".jp-Stdin-input").send_keys("gopher" + Keys.ENTER)
    find(".jp-OutputArea-output", "hello gopher 4096")
    find(".jp-OutputArea-output", "spinning")
    command("notebook:interrupt-kernel")
    find(".jp-OutputArea-output", "Interrupt")

    editor = find(".jp-CodeCell:last-of-type .cm-content")
    editor.click()
    editor.send_keys("solve." + Keys.TAB)
    find(".jp-Completer-item", "Jacobi")
    editor.send_keys(Keys.ESCAPE)
    # The completer may still take keys while it closes.
    page.execute_script("jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel.setSource('res.Converged')")
    command("notebook:run-cell")
    find(".jp-OutputArea-executeResult", "true")
    assert "aborted not" not in page.find_element(By.TAG_NAME, "body").text, "a cell ran after the interrupt"


def main(cells: list[Any], steps: Callable[[Lab], None]) -> None:
    with start_lab(sys.argv[1], cells) as lab:
        try:
            with start_browser() as page:
                page.get(address(lab))
                try:
                    steps(Lab(page))
                except Exception:
                    print("The page reads:", page.find_element(By.TAG_NAME, "body").text, sep="\n")
                    raise
                finally:
                    page.save_screenshot("screenshot.png")
        finally:
            lab.terminate()


if __name__ == "__main__":
    main(CELLS, use)
