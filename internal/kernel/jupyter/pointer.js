// Runs once, when the pointer first enters the pane that covers a figure. No standard widget reports
// the pointer, so gestures are typed into a hidden text widget. A front end skips values while the
// kernel is busy, so each value is a list of the latest gestures, which are numbered.
(pane => {
  pane.onpointerenter = null;
  const [HOVER, ZOOM, DRAG, RESET] = [0, 1, 2, 3]; // as in package wire
  const box = pane.closest(".gopherlab-explore"), input = box.querySelector("input");
  pane.closest(".gopherlab-stage").style.minHeight = pane.offsetHeight + "px"; // so that the page does not jump
  let gestures = [], number = 0, picture, grip, last;

  const place = event => {
    const now = box.querySelector("img")?.getBoundingClientRect();
    if (now?.height) picture = now; // there is none while it is being replaced
    return [(event.clientX - picture.left) / picture.width, (event.clientY - picture.top) / picture.height];
  };
  const send = (kind, [x, y], a = 0, b = 0) => {
    number = Math.max(number + 1, Date.now()); // which also grows after the page is loaded again
    gestures = gestures.filter(g => g[1] != HOVER).slice(-100);
    gestures.push([number, kind, ...[x, y, a, b].map(n => Number(n.toFixed(5)))]);
    input.value = JSON.stringify(gestures.flat());
    input.dispatchEvent(new Event("input", {bubbles: true}));
  };

  pane.onpointerdown = event => {
    if (event.button != 0) return;
    pane.setPointerCapture(event.pointerId);
    grip = last = place(event);
  };
  pane.onlostpointercapture = () => grip = null;
  pane.onpointermove = event => {
    const at = place(event);
    if (grip) send(DRAG, grip, at[0] - last[0], at[1] - last[1]);
    send(HOVER, last = at);
  };
  pane.ondblclick = event => send(RESET, place(event));
  pane.addEventListener("wheel", event => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 40 : 1);
    send(ZOOM, place(event), 2 ** Math.max(-1, Math.min(1, -pixels / 300)));
  }, {passive: false});
})(this);
