// Gives the GIF beside this script controls. Where scripts do not run, it plays by itself.
(box => {
  const img = box.querySelector("img"), gif = atob(img.src.split(",")[1]);
  const byte = at => gif.charCodeAt(at);
  const table = flags => flags & 0x80 ? 3 << (flags & 7) + 1 : 0;
  // Each frame is a whole picture, and so a GIF of its own after the file's header.
  const header = gif.slice(0, 13 + table(byte(10))), frames = [];
  for (let at = header.length; at < gif.length && gif[at] != ";";) {
    const start = at, isFrame = gif[at] == ",";
    at += isFrame ? 11 + table(byte(at + 9)) : 2;
    while (byte(at)) at += byte(at) + 1;
    at++;
    if (isFrame) frames.push(gif.slice(start, at));
  }

  const row = box.appendChild(document.createElement("div"));
  row.style.cssText = `display:flex;gap:6px;align-items:center;max-width:${img.getAttribute("width")}px`;
  const add = (tag, properties) => Object.assign(row.appendChild(document.createElement(tag)), properties);
  let frame = 0, playing = true, inSight = true, timer;
  const show = (wanted, play) => {
    frame = (wanted + frames.length) % frames.length;
    playing = play;
    img.src = "data:image/gif;base64," + btoa(header + frames[frame] + ";");
    slider.value = frame;
    toggle.textContent = playing ? "Pause" : "Play";
    count.textContent = `${frame + 1} / ${frames.length}`;
    clearTimeout(timer);
    if (playing && inSight) timer = setTimeout(() => show(frame + 1, true), box.dataset.delay);
  };
  const toggle = add("button", {onclick: () => show(frame, !playing), style: "width:4.5em"});
  add("button", {textContent: "◂", title: "Previous frame", onclick: () => show(frame - 1, false)});
  add("button", {textContent: "▸", title: "Next frame", onclick: () => show(frame + 1, false)});
  const slider = add("input", {type: "range", title: "Frame", max: frames.length - 1, style: "flex:1"});
  slider.oninput = () => show(Number(slider.value), false);
  const count = add("span", {style: "min-width:6em"});
  new IntersectionObserver(changes => {
    inSight = changes.at(-1).isIntersecting;
    show(frame, playing);
  }).observe(box);
})(document.currentScript.parentElement);
