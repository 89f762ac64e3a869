"""Moves controls in JupyterLab, saves the notebook as a.ipynb, and exports it.

usage: controls.py GOPHERLAB, in an empty folder.
"""

import json
from pathlib import Path
from typing import Any

import nbformat
from selenium.webdriver import ActionChains
from selenium.webdriver.support.select import Select

from browser import Lab, main

V4: Any = nbformat.v4
SCRIPTS = "<script>alert(1)</script><a href='javascript:alert(1)' onclick='alert(1)'>a</a>"
CELLS = [
    V4.new_markdown_cell("# Waves\n\nSome *text*.\n" + SCRIPTS),
    """clicks, steps := 0, []int{}
func wave(k float64) *plots.Figure {
	return plots.Line([]float64{0, 1, 2}, []float64{0, k, 0}).Size(4, 2)
}
display.Interact(wave, display.Slider("<b>k</b>", 0, 10, 2))""",
    """display.Interact(func(n int, tol float64, mode string, on, click bool) string {
	if click { clicks++ }
	if mode == "panic" { panic("as asked") }
	for mode == "spin" { }
	return fmt.Sprintf("n=%d tol=%.0e %s %t clicks=%d", n, tol, mode, on, clicks)
}, display.Slider("n", 1, 5, 3), display.LogSlider("tol", 1e-8, 1, 1e-4),
	display.Choice("mode", "calm", "panic", "spin"), display.Checkbox("on", false), display.Button("Count"))""",
    """display.Interact(func(step int) string {
	steps = append(steps, step)
	time.Sleep(70 * time.Millisecond)
	return fmt.Sprint("gapless ", steps[len(steps)-1] == len(steps)-1, " past five ", step > 5)
}, display.Play("step"))""",
    "plots.Animate(2, func(i int) *plots.Figure { return wave(float64(i + 1)) })",
    "[]struct{ A, B int }{{1, 2}, {3, 4}}",
]
LIVE = ".widget-output .jp-OutputArea-output"


def drag(lab: Lab, slider: str, pixels: int) -> None:
    handle = lab.find(".widget-slider", slider).find_element("css selector", ".noUi-handle")
    moves = ActionChains(lab.page, duration=0).click_and_hold(handle)
    for _ in range(10):
        moves.move_by_offset(pixels // 10, 0)
    moves.release().perform()


def operate(lab: Lab) -> str:
    """Returns the picture for the starting value."""
    still = lab.find(".jp-OutputArea-output img")
    start: str = still.get_attribute("src")
    drag(lab, "<b>k</b>", 100)
    assert lab.find(LIVE + " img", read="src") != start
    lab.wait.until(lambda _: not still.is_displayed(), "there are two figures")

    lab.find(".jp-OutputArea-output", "n=3 tol=1e-04 calm false clicks=0")
    lab.find(".widget-checkbox input").click()
    lab.find(".widget-button", "Count").click()
    lab.find(".widget-button", "Count").click()
    drag(lab, "tol", 200)
    lab.find(LIVE, "n=3 tol=1e+00 calm true clicks=2")
    mode = Select(lab.find(".widget-dropdown select"))
    mode.select_by_visible_text("panic")
    assert "line 3" in lab.find(LIVE, "as asked", read="innerText")
    mode.select_by_visible_text("spin")
    lab.find(".jp-StatusBar-Widget", "Busy")
    lab.command("notebook:interrupt-kernel")
    lab.find(LIVE, "Interrupt")
    mode.select_by_visible_text("calm")
    lab.find(LIVE, "calm true clicks=2")

    lab.find(".widget-play button:has(.fa-play)").click()
    lab.find(LIVE, "gapless true past five true")
    lab.find(".widget-play button:has(.fa-pause)").click()
    return start


def export(lab: Lab) -> str:
    script = "fetch('/nbconvert/html/a.ipynb?sanitize_html=true').then(r => r.text()).then(arguments[0])"
    page: str = lab.page.execute_async_script(script)
    Path("a.html").write_text(page)
    return page[page.index("<body") :]


def use(lab: Lab) -> None:
    lab.find(".jp-StatusBar-Widget", "Go (Gopherlab) | Idle")
    lab.command("notebook:run-all-cells")
    lab.find(".jp-OutputArea-output table")
    start = operate(lab)

    lab.page.execute_async_script("jupyterapp.commands.execute('docmanager:save').then(() => arguments[0]())")
    saved = json.loads(Path("a.ipynb").read_text())["cells"][1]["outputs"]
    assert start.endswith(saved[1]["data"]["image/png"].strip()), "the saved figure is not the first"
    body = export(lab)
    for part in ["<h1", "<p>Some <em>text</em>", 'src="data:image/gif;base64', "<th", start[:200]]:
        assert part in body, f"the export lacks {part}"
    for part in ["&lt;p&gt;", "&lt;img", "<script", "alert"]:
        assert part not in body, f"the export has {part}"

    lab.page.refresh()
    lab.find(LIVE, "calm true clicks=2")
    lab.find(".widget-button", "Count").click()
    lab.find(LIVE, "clicks=3")


if __name__ == "__main__":
    main(CELLS, use)
