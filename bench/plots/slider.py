"""Times a slider over a 512² heat map, from its message to the kernel until the picture has come back.

usage: slider.py, with the kernel installed, and with ipykernel, ipywidgets and Matplotlib for the peer.
"""

import statistics
import time
from typing import Any

from jupyter_client.manager import start_new_kernel

CELLS = {
    "gopherlab": """
u := ops.NewGrid2[float64](512, 512)
display.Interact(func(k float64) *plots.Figure {
	ops.For2(512, 512, func(i, j int) { u.Set(i, j, math.Sin(k*float64(i)/80)*math.Cos(k*float64(j)/80)) })
	return plots.Heatmap(u)
}, display.Slider("k", 1, 10, 2))""",
    "python3": """
import ipywidgets, matplotlib.pyplot as plt, numpy as np
%config InlineBackend.figure_format = "retina"  # two pixels a point, as ours
x = np.arange(512) / 80
@ipywidgets.interact(k=(1.0, 10.0))
def draw(k=2.0):
    plt.colorbar(plt.imshow(np.outer(np.cos(k * x), np.sin(k * x))))
    plt.show()""",
}


def answers(client: Any, request: str) -> list[Any]:
    messages: list[Any] = []
    while not messages or messages[-1]["content"].get("execution_state") != "idle":
        message = client.get_iopub_msg(timeout=600)
        if message["parent_header"].get("msg_id") == request:
            assert message["msg_type"] != "error", message["content"]
            messages.append(message)
    return messages


def redraws(client: Any, code: str) -> list[float]:
    opened = [m["content"] for m in answers(client, client.execute(code)) if m["msg_type"] == "comm_open"]
    slider = next(c["comm_id"] for c in opened if c["data"]["state"]["_model_name"] == "FloatSliderModel")
    seconds = []
    for i in range(30):
        data = {"method": "update", "state": {"value": 1 + 0.3 * i}, "buffer_paths": []}
        move = client.session.msg("comm_msg", {"comm_id": slider, "data": data})
        start = time.perf_counter()
        client.shell_channel.send(move)
        messages = answers(client, move["header"]["msg_id"])
        seconds.append(time.perf_counter() - start)
        assert any("image/png" in str(m["content"]) for m in messages), "no picture came"
    return seconds


for name, cell in CELLS.items():
    manager, kernel = start_new_kernel(kernel_name=name)
    try:
        times = redraws(kernel, cell)
        print(f"{name}: median {1e3 * statistics.median(times):.1f} ms, slowest {1e3 * max(times):.1f} ms")
    finally:
        manager.shutdown_kernel(now=True)
