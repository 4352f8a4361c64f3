// What Streamlit's charts lack: a click that counts while the lasso is the tool, names that make way for each other
// at any size and zoom, and a sharp image.
export default function () {
  if (window.textlabMaps) return;
  window.textlabMaps = true;
  const slots = ["map-first", "map-second"];
  const plotIn = (slot) => `.st-key-${slot}-chart .js-plotly-plot`;
  const anyPlot = slots.map(plotIn).join();
  const pen = document.createElement("canvas").getContext("2d");
  const canvases = new Set();
  let press = null;

  // The figure brings the pointer as an annotation, hidden until something is clicked.
  const pointerOf = (plot) => `annotations[${plot.layout.annotations.findIndex(({ name }) => name === "pointer")}]`;

  async function select(plot, point) {
    if (point.z === undefined) {
      const pointer = pointerOf(plot);
      const moved = { [`${pointer}.x`]: point.x, [`${pointer}.y`]: point.y, [`${pointer}.visible`]: true };
      await Plotly.update(plot, { selectedpoints: [null] }, { selections: [], ...moved }, [0]);
    }
    plot.emit("plotly_selected", { points: [{ curveNumber: 0, pointNumber: point.pointNumber }] });
  }

  // The rule of figures/map_names.py, with the sizes that only the browser knows.
  function arrangeNames(plot) {
    const { xaxis, yaxis, annotations = [] } = plot._fullLayout;
    const view = xaxis && String([xaxis.range, yaxis.range, xaxis._length, yaxis._length]);
    if (!view || view === plot.textlabView) return;
    plot.textlabView = view;
    const changes = {};
    const boxes = annotations.filter(({ name }) => name === "pin").flatMap((pin) => {
      const x = xaxis.d2p(pin.x), y = yaxis.d2p(pin.y);
      return [{ x, y: y + pin.ay, width: 6 * pin.text.length, height: 24 }, { x, y: y + pin.ay / 2, width: 8, height: -pin.ay }];
    });
    (plot.layout.annotations ?? []).forEach((name, place) => {
      if (name.showarrow !== false) return;
      pen.font = `600 ${name.font.size}px ${plot._fullLayout.font.family}`;
      const lines = name.text.replace(/&[#\w]+;/g, "&").split("<br>");
      const width = Math.max(...lines.map((line) => pen.measureText(line).width)) + 6;
      const height = 1.3 * name.font.size * lines.length + 1;
      const spot = xaxis.d2p(name.x), y = yaxis.d2p(name.y);
      const x = Math.min(Math.max(spot, width / 2), xaxis._length - width / 2);
      const inView = spot >= 0 && spot <= xaxis._length && y >= 0 && y <= yaxis._length;
      const hits = (up) => (box) =>
        2 * Math.abs(box.x - x) < box.width + width && 2 * Math.abs(box.y - y + up) < box.height + height;
      const up = [0, 0.5, -0.5, 1, -1].map((nudge) => nudge * height).find((up) => !boxes.some(hits(up)));
      const visible = inView && up !== undefined;
      if (visible) boxes.push({ x, y: y - up, width, height });
      for (const [key, value] of Object.entries(visible ? { visible, xshift: x - spot, yshift: up } : { visible })) {
        if (annotations[place][key] !== value) changes[`annotations[${place}].${key}`] = value;
      }
    });
    if (Object.keys(changes).length) Plotly.relayout(plot, changes);
  }

  function listenTo(plot) {
    plot.textlabListening = true;
    plot.on("plotly_hover", ({ points }) => (plot.textlabHovered = points[0]));
    plot.on("plotly_unhover", () => (plot.textlabHovered = null));
    plot.on("plotly_selected", (selection) => {
      const pointing = plot.layout.annotations?.some(({ name, visible }) => name === "pointer" && visible);
      if (pointing && (selection?.lassoPoints || selection?.range)) {
        setTimeout(() => Plotly.relayout(plot, `${pointerOf(plot)}.visible`, false), 200);
      }
    });
    for (const event of ["plotly_afterplot", "plotly_relayout"]) {
      plot.on(event, () => setTimeout(() => plot._fullLayout && arrangeNames(plot)));
    }
    arrangeNames(plot);
  }

  // Streamlit makes a new chart whenever a figure changes. Plotly leaves the old one's WebGL contexts to the garbage
  // collector: they hold memory, and past 16 of them the browser blanks the oldest, which may be the other map's.
  function findPlots() {
    for (const plot of document.querySelectorAll(anyPlot)) {
      if (plot.on && plot._fullLayout && !plot.textlabListening) listenTo(plot);
      for (const canvas of plot.querySelectorAll("canvas:not(.gl-canvas-pick)")) canvases.add(canvas);
    }
    for (const canvas of canvases) {
      if (canvas.isConnected) continue;
      canvases.delete(canvas);
      canvas.getContext("webgl")?.getExtension("WEBGL_lose_context")?.loseContext();
    }
  }
  new MutationObserver(findPlots).observe(document.body, { childList: true, subtree: true });
  findPlots();

  // An image travels without the page, so it must say for itself what it leaves out.
  function noteOfUnseen(plot, bgcolor) {
    const trace = plot._fullData[0], axes = plot._fullLayout.scene ?? plot._fullLayout;
    const ranges = [..."xyz"].filter((axis) => trace[axis]).map((axis) => [trace[axis], axes[`${axis}axis`].range]);
    const unseen = trace.x.filter((_, i) => ranges.some(([at, [low, high]]) => at[i] < low || at[i] > high)).length;
    const text = `Outside this view: ${unseen.toLocaleString("en")} of ${trace.x.length.toLocaleString("en")} points`;
    return unseen ? [{ text, bgcolor, xref: "paper", yref: "paper", x: 1, y: 0, showarrow: false }] : [];
  }

  // Plotly's own click event also fires when a 3-D view starts to turn.
  document.addEventListener("pointerdown", (event) => {
    const plot = event.target.closest?.(anyPlot);
    press = plot?.textlabHovered ? { plot, point: plot.textlabHovered, x: event.clientX, y: event.clientY } : null;
  }, true);

  // A lasso may well end where it began, so any movement rules out a click.
  document.addEventListener("pointermove", (event) => {
    if (press && Math.hypot(event.clientX - press.x, event.clientY - press.y) > 4) press = null;
  }, true);

  document.addEventListener("pointerup", () => {
    if (press) setTimeout(select, 80, press.plot, press.point);
    press = null;
  }, true);

  document.addEventListener("click", (event) => {
    const slot = slots.find((slot) => event.target.closest?.(`.st-key-${slot}-image button`));
    const plot = slot && document.querySelector(plotIn(slot));
    if (!plot) return;
    const paper = getComputedStyle(document.querySelector(".stApp")).backgroundColor;
    const annotations = [...(plot.layout.annotations ?? []), ...noteOfUnseen(plot, paper)];
    const figure = { data: plot.data, layout: { ...plot.layout, annotations, paper_bgcolor: paper } };
    Plotly.downloadImage(figure, { filename: "map", width: plot.clientWidth, height: plot.clientHeight, scale: 3 });
  }, true);
}
