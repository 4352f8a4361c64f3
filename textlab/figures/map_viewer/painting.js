const NUDGES = [0, -0.5, 0.5, -1, 1, -1.5, 1.5]; // Up or down, in a name's own heights.
const MOST_COVERED = 0.3; // A name moves aside if it would lie on more points than this share of its group.
const CELL = 6;
const UNSELECTED = -2; // A code of -1 is a document in no group.
const FEW_NAMES = 24, FADED = "#9aa1b1", PIN = "#ffd43b", PIN_INK = "#1f2433", ARROW = 40;

// A scene has the look, the frame, the projection, each point's pixels, and the page's ink, paper and font.
// Gives the names that found room, and the points in the order painted.
function paint(pen, scene) {
  const { look, frame, projection, pixels } = scene;
  pen.save();
  pen.beginPath();
  pen.rect(frame.x, frame.y, frame.width, frame.height);
  pen.clip();
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  if (scene.camera.solid) paintBox(pen, scene);
  const order = paintPoints(pen, scene);
  const pin = look.pin && pinAt(pen, scene, project(projection, look.pin.spot));
  const names = paintNames(pen, scene, pin ? [pin.tag, pin.shaft] : []);
  if (look.selected?.length === 1) paintRing(pen, scene, pixels[0][look.selected[0]], pixels[1][look.selected[0]]);
  if (pin) paintPin(pen, scene, pin);
  pen.restore();
  if (!scene.camera.solid) paintTitles(pen, scene);
  return { names, order };
}

function paintPoints(pen, { look, frame, camera, pixels: [across, down, near] }) {
  const count = across.length, several = look.selected?.length > 1 && new Set(look.selected);
  const codes = several ? look.codes.map((code, point) => (several.has(point) ? code : UNSELECTED)) : look.codes;
  const layer = (code) => (code < 0 ? code - look.groups.length : look.layered ? -code : 0);
  const order = Array.from(codes.keys()).filter((point) => within(frame, across[point], down[point]));
  order.sort((one, other) => layer(codes[one]) - layer(codes[other]) || near[one] - near[other]);
  const usual = Math.min(Math.max(22.5 / count ** 0.25, 1.5), 5.5) * (camera.solid ? 0.85 : 1);
  const radius = Math.min(usual * Math.max(camera.zoom, 1) ** 0.35, 6);
  // A few coloured points among grey ones must stand out.
  const rare = codes.filter((code) => code < 0).length > count / 2;
  let last = null;
  for (const point of order) {
    const code = codes[point];
    if (code !== last) {
      pen.fillStyle = code >= 0 ? look.groups[code].colour : FADED;
      pen.globalAlpha = code === UNSELECTED ? 0.2 : code < 0 && !several ? 0.35 : 0.8;
      last = code;
    }
    const size = !rare ? radius : code < 0 ? 0.8 * radius : Math.max(radius, several ? 0 : 3);
    pen.beginPath();
    pen.arc(across[point], down[point], size * (1 + 0.2 * Math.min(Math.max(near[point], -1.5), 1.5)), 0, 2 * Math.PI);
    pen.fill();
  }
  pen.globalAlpha = 1;
  return order;
}

function paintBox(pen, { camera, projection }) {
  const corner = (bits) => project(projection, camera.ranges.map((ends, axis) => ends[(bits >> axis) & 1])).slice(0, 2);
  pen.beginPath();
  for (let bits = 0; bits < 8; bits++) {
    for (const bit of [1, 2, 4].filter((bit) => !(bits & bit))) {
      pen.moveTo(...corner(bits));
      pen.lineTo(...corner(bits | bit));
    }
  }
  Object.assign(pen, { strokeStyle: "rgba(128, 134, 150, 0.35)", lineWidth: 1 });
  pen.stroke();
}

// Outlined in the page's colour, as on a road map: a box would hide the points that it names.
function paintNames(pen, { look, frame, projection, pixels, ink, paper, font }, taken) {
  const pointsUnder = pointCounter(frame, pixels);
  const size = look.names.length <= FEW_NAMES ? 13 : 11, leading = 1.25 * size, written = [];
  Object.assign(pen, { font: `600 ${size}px ${font}`, strokeStyle: paper, lineWidth: 3.5 });
  for (const { lines, spot, colour, size: members } of look.names) {
    const [across, down] = project(projection, spot);
    const width = Math.max(...lines.map((line) => pen.measureText(line).width)) + 6, height = leading * lines.length + 1;
    const x = clamp(across, frame.x + width / 2, frame.x + frame.width - width / 2);
    const ys = NUDGES.map((nudge) => clamp(down + nudge * height, frame.y + height / 2, frame.y + frame.height - height / 2));
    const hits = (y) => (box) => 2 * Math.abs(box.x - x) < box.width + width && 2 * Math.abs(box.y - y) < box.height + height;
    const free = ys.filter((y) => ![...taken, ...written].some(hits(y)));
    const covered = free.map((y) => Math.max(pointsUnder(x, y, width, height), MOST_COVERED * members));
    const y = free[covered.indexOf(Math.min(...covered))];
    if (y === undefined || !within(frame, across, down)) continue;
    written.push({ x, y, width, height, lines });
    // Enough of a group's colour to match it with its points, and enough ink to read.
    pen.fillStyle = ink;
    if (colour) pen.fillStyle = `color-mix(in srgb, ${colour} 40%, ${ink})`;
    lines.forEach((line, place) => {
      const at = [x, y + (place - (lines.length - 1) / 2) * leading];
      pen.strokeText(line, ...at);
      pen.fillText(line, ...at);
    });
  }
  return written;
}

// Counts on a grid, since every frame asks about several places for each name.
function pointCounter(frame, [across, down]) {
  const columns = Math.ceil(frame.width / CELL) + 2, counts = new Uint32Array(columns * (Math.ceil(frame.height / CELL) + 2));
  const column = (x) => Math.round((x - frame.x) / CELL), row = (y) => Math.round((y - frame.y) / CELL);
  across.forEach((x, point) => within(frame, x, down[point]) && counts[row(down[point]) * columns + column(x)]++);
  return (x, y, width, height) => {
    let sum = 0;
    for (let at = row(y - height / 2); at <= row(y + height / 2); at++)
      for (let along = column(x - width / 2); along <= column(x + width / 2); along++) sum += counts[at * columns + along] ?? 0;
    return sum;
  };
}

function paintRing(pen, { ink, paper }, x, y) {
  pen.beginPath();
  pen.arc(x, y, 9, 0, 2 * Math.PI);
  for (const [strokeStyle, lineWidth] of [[paper, 6], [ink, 2.5]]) Object.assign(pen, { strokeStyle, lineWidth }).stroke();
}

function pinAt(pen, { look, frame, font }, [x, y]) {
  if (!within(frame, x, y)) return null;
  pen.font = `600 13px ${font}`;
  const width = pen.measureText(look.pin.text).width + 12, rise = y - frame.y > ARROW + 12 ? -ARROW : ARROW;
  const middle = clamp(x, frame.x + width / 2, frame.x + frame.width - width / 2);
  return { x, y, tag: { x: middle, y: y + rise, width, height: 24 }, shaft: { x, y: y + rise / 2, width: 8, height: ARROW } };
}

function paintPin(pen, { look, ink, font }, { x, y, tag }) {
  pen.beginPath();
  pen.moveTo(x, tag.y);
  pen.lineTo(x, y);
  Object.assign(pen, { strokeStyle: ink, lineWidth: 2, fillStyle: PIN, font: `600 13px ${font}` }).stroke();
  pen.beginPath();
  pen.arc(x, y, 5, 0, 2 * Math.PI);
  pen.roundRect(tag.x - tag.width / 2, tag.y - tag.height / 2, tag.width, tag.height, 5);
  pen.fill();
  pen.stroke();
  Object.assign(pen, { fillStyle: PIN_INK }).fillText(look.pin.text, tag.x, tag.y);
}

function paintTitles(pen, { look, frame, ink, font }) {
  const [across = "", up = ""] = look.titles;
  pen.save();
  Object.assign(pen, { font: `12px ${font}`, fillStyle: ink, globalAlpha: 0.7, textAlign: "center", textBaseline: "middle" });
  pen.fillText(across, frame.x + frame.width / 2, frame.y + frame.height + 11, frame.width);
  pen.translate(frame.x - 11, frame.y + frame.height / 2);
  pen.rotate(-Math.PI / 2);
  pen.fillText(up, 0, 0, frame.height);
  pen.restore();
}

// An image travels without the page, so it takes the legend along, and says for itself what it leaves out.
function imageOf(scene, stage, legend, scale = 3) {
  const whole = stage.parentElement.getBoundingClientRect(), image = document.createElement("canvas");
  Object.assign(image, { width: scale * whole.width, height: scale * whole.height });
  const pen = Object.assign(image.getContext("2d"), { fillStyle: scene.paper, textBaseline: "middle" });
  pen.fillRect(0, 0, image.width, image.height);
  pen.scale(scale, scale);
  pen.translate(-whole.x, -whole.y);
  for (const entry of legend.children) {
    const { x, y, width, height } = entry.getBoundingClientRect();
    pen.beginPath();
    pen.arc(x + 4.5, y + height / 2, 4.5, 0, 2 * Math.PI);
    Object.assign(pen, { fillStyle: entry.firstChild.style.background, font: `12px ${scene.font}` }).fill();
    Object.assign(pen, { fillStyle: scene.ink }).fillText(entry.textContent, x + 14, y + height / 2, width - 13);
  }
  pen.translate(stage.getBoundingClientRect().x, stage.getBoundingClientRect().y);
  const count = scene.look.codes.length, unseen = count - paint(pen, scene).order.length, { frame } = scene;
  const note = scene.look.captions.outside.replace("{outside}", unseen.toLocaleString("en")).replace("{total}", count.toLocaleString("en"));
  Object.assign(pen, { font: `12px ${scene.font}`, fillStyle: scene.ink, textAlign: "right" });
  if (unseen) pen.fillText(note, frame.x + frame.width, frame.y + frame.height - 8);
  return image;
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
