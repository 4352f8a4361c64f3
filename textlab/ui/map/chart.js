// What Streamlit's charts lack: a click that counts while the lasso is the tool, and an image of a chosen size.
if (!window.textlabMaps) {
  window.textlabMaps = true;
  const plotIn = (name) => `.st-key-${name}-chart .js-plotly-plot`;
  const names = ["map-first", "map-second"];
  let pressedAt = null;

  const ring = ({ x, y }) => ({
    type: "circle", xsizemode: "pixel", ysizemode: "pixel", xanchor: x, yanchor: y,
    x0: -9, x1: 9, y0: -9, y1: 9, line: { color: "#f08c00", width: 3 },
  });

  async function select(plot, point) {
    if (point.z === undefined) {
      await Plotly.update(plot, { selectedpoints: [null] }, { selections: [], shapes: [ring(point)] }, [0]);
    }
    plot.emit("plotly_selected", { points: [{ curveNumber: 0, pointNumber: point.pointNumber }] });
  }

  document.addEventListener("pointerover", (event) => {
    const plot = event.target.closest?.(names.map(plotIn).join());
    if (!plot?.on || plot.textlabListening) return;
    plot.textlabListening = true;
    plot.on("plotly_hover", ({ points }) => (plot.textlabHovered = points[0]));
    plot.on("plotly_unhover", () => (plot.textlabHovered = null));
    plot.on("plotly_selected", (selection) => {
      if ((selection?.lassoPoints || selection?.range) && plot.layout.shapes?.length) Plotly.relayout(plot, { shapes: [] });
    });
  }, true);

  // Plotly's own click event also fires when a 3-D view starts to turn.
  document.addEventListener("pointerdown", (event) => {
    const plot = event.target.closest?.(names.map(plotIn).join());
    pressedAt = plot?.textlabHovered ? { plot, point: plot.textlabHovered, x: event.clientX, y: event.clientY } : null;
  }, true);

  document.addEventListener("pointerup", (event) => {
    const press = pressedAt;
    if (press && Math.hypot(event.clientX - press.x, event.clientY - press.y) < 4) {
      setTimeout(() => select(press.plot, press.point), 80);
    }
  }, true);

  document.addEventListener("click", (event) => {
    const name = names.find((name) => event.target.closest?.(`.st-key-${name}-image button`));
    const plot = name && document.querySelector(plotIn(name));
    if (!plot) return;
    const paper = getComputedStyle(document.querySelector(".stApp")).backgroundColor;
    const figure = { data: plot.data, layout: { ...plot.layout, paper_bgcolor: paper } };
    Plotly.downloadImage(figure, { filename: "map", width: plot.clientWidth, height: plot.clientHeight, scale: 3 });
  }, true);
}
