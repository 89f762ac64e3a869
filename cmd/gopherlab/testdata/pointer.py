"""Zooms, drags, turns and reads figures in JupyterLab, and steps an animation.

usage: pointer.py GOPHERLAB, in an empty folder.
"""

from typing import Any

from selenium.webdriver import ActionChains
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin

from browser import Lab, main

CELLS = [
    """u := ops.NewGrid2[float64](9, 9)
ops.For2(9, 9, func(i, j int) { u.Set(i, j, float64(10*i+j)) })
display.Explore(plots.Heatmap(u).Size(3, 2.5))""",
    "display.Explore(plots.Heatmap(u.Vector().Grid3(3, 3, 9)).Size(3, 2.5))",
    "plots.Animate(3, func(i int) *plots.Figure { return plots.Series([]int{0, i}).Size(3, 1.5) })",
    'map[string]struct{ Cost, Note string }{"a": {"$5 or $6", "<b>"}}',
]


def use(lab: Lab) -> None:
    lab.find(".jp-StatusBar-Widget", "Go (Gopherlab) | Idle")
    lab.command("notebook:run-all-cells")
    assert lab.find(".jp-OutputArea-output table").text.endswith("$5 or $6 <b>")
    lab.wait.until(lambda page: len(page.find_elements("css selector", ".gopherlab-explore img")) == 2)
    flat, solid = lab.page.find_elements("css selector", ".gopherlab-pane")
    pictures = lab.page.find_elements("css selector", ".jp-OutputArea-output img")
    assert sum(p.is_displayed() for p in pictures) == 3, "a figure shows twice"

    def at(pane: Any, x: int, y: int) -> ActionChains:
        return ActionChains(lab.page, duration=0).move_to_element_with_offset(pane, x, y)

    def reads(pane: Any, x: int, y: int, text: str) -> None:
        at(pane, x, y).move_by_offset(1, 0).perform()
        lab.find(".gopherlab-explore .widget-label", text)

    def picture() -> str:
        return str(lab.find(".gopherlab-explore img", read="src"))

    start = picture()
    reads(flat, -15, -8, "44 in cell (4, 4)")
    reads(flat, 30, -8, "64 in cell (6, 4)")
    for _ in range(3):  # eight times as large
        at(flat, -15, -8).scroll_from_origin(ScrollOrigin.from_element(flat, -15, -8), 0, -300).perform()
    reads(flat, 30, -8, "44 in cell (4, 4)")
    assert picture() != start
    at(flat, 60, -8).click_and_hold().move_by_offset(-80, 0).move_by_offset(-80, 0).release().perform()
    reads(flat, -15, -8, "54 in cell (5, 4)")
    at(flat, 0, 0).double_click().perform()
    lab.wait.until(lambda _: picture() == start, "the figure has not gone back")

    reads(solid, 0, 0, "View(32, 26)")
    at(solid, 0, -80).click_and_hold().move_by_offset(0, 170).release().perform()
    reads(solid, 0, 0, "View(32, 90)")

    lab.find(".jp-OutputArea-output button", "Pause").click()
    frame = lab.find(".jp-OutputArea-output span", " / 3")
    before = int(frame.text[0])
    lab.find(".jp-OutputArea-output button", "▸").click()
    assert int(frame.text[0]) == before % 3 + 1


if __name__ == "__main__":
    main(CELLS, use)
