"""Runs lessons, one after the other, in JupyterLab.

usage: lessons.py GOPHERLAB NOTEBOOK..., in an empty folder.
"""

import sys
from typing import Any

import nbformat

from browser import Lab, main

NB: Any = nbformat
CELLS = [cell for path in sys.argv[2:] for cell in [*NB.read(path, 4).cells, NB.v4.new_code_cell("%reset")]]
FIGURES = sum("image/png" in output.get("data", {}) for cell in CELLS for output in cell.get("outputs", []))
PICTURES = "return [...document.querySelectorAll('.jp-OutputArea-output img')].filter(i => i.naturalWidth > 100).length"
ERROR = "[data-mime-type='application/vnd.jupyter.stderr']"


def run(lab: Lab) -> None:
    lab.find(".jp-StatusBar-Widget", "Go (Gopherlab) | Idle")
    lab.page.set_window_size(1200, 12000)  # JupyterLab draws only the cells in sight
    lab.command("notebook:run-all-cells")
    end = lab.find(f".jp-CodeCell:last-of-type .jp-OutputArea-output, {ERROR}")
    text = lab.wait.until(lambda _: end.get_property("textContent"))  # which comes after its element
    assert "the end" in text, text
    assert lab.page.execute_script(PICTURES) == FIGURES > 0


if __name__ == "__main__":
    sources = [{"code": NB.v4.new_code_cell, "markdown": NB.v4.new_markdown_cell}[c.cell_type](c.source) for c in CELLS]
    main([*sources, 'fmt.Println("the end")'], run)
