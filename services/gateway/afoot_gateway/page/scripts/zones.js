// Drawing a camera's zones: by dragging, or by typing their sides.

import { call } from "./api.js";
import { button, choice, el, fill, toast } from "./dom.js";
import { draw, stage } from "./figure.js";
import { live, refreshSetup } from "./live.js";

const KINDS = {
  rest: "Bed or sofa: lying here never alerts",
  floor: "Floor: lying here always alerts",
  ignore: "Ignore: a television, mirror or window",
};
const SIDES = ["Left", "Top", "Right", "Bottom"];
const SMALLEST = 0.02; // of the picture: less is a tap

const listed = (zones) =>
  Object.entries(zones).flatMap(([kind, boxes]) => boxes.map((box) => ({ kind, box: [...box] })));

export async function zones(leaving, name) {
  await refreshSetup();
  const camera = live.setup.cameras.find((each) => each.name === name);
  if (!camera) throw new Error("No such camera");
  const [drawn, fixed] = [listed(camera.zones), listed(camera.file_zones)];
  const [figures, picture] = [stage("The room"), el("img", { alt: "The empty room", hidden: true })];
  const overlay = el("svg", { class: "zones", viewBox: "0 0 1 1", preserveAspectRatio: "none" });
  const [list, outcome] = [el("ul", { class: "list" }), el("p", { role: "status", class: "bad" })];
  const kinds = choice("Draw", "kind", Object.entries(KINDS));
  const canvas = el("div", { class: "canvas" }, figures, picture, overlay);
  const chosen = () => kinds.querySelector("select").value;

  function paint(...more) {
    const rect = ({ kind, box: [x, y, right, bottom] }) =>
      el("rect", { class: kind, x, y, width: Math.max(0, right - x), height: Math.max(0, bottom - y) });
    fill(overlay, [...fixed, ...drawn, ...more].map(rect));
  }

  function changed(change) {
    change();
    paint();
    fill(
      list,
      drawn.map((zone, index) => row(zone, paint, () => changed(() => drawn.splice(index, 1)))),
    );
  }

  async function snapshot() {
    fill(outcome);
    try {
      const blob = await call("POST", "setup/snapshot", { query: { camera: name } });
      URL.revokeObjectURL(picture.src);
      Object.assign(picture, { src: URL.createObjectURL(blob), hidden: false });
    } catch (error) {
      fill(outcome, `${error.message}.`);
    }
  }

  async function save() {
    const boxes = (kind) => drawn.filter((zone) => zone.kind === kind).map((zone) => zone.box);
    await call("PUT", "setup/zones", {
      body: { camera: name, zones: Object.fromEntries(Object.keys(KINDS).map((kind) => [kind, boxes(kind)])) },
    });
    toast("The zones are saved.");
    location.hash = "#/setup";
  }

  onDrag(
    canvas,
    (box) => paint({ kind: chosen(), box }),
    (box) => changed(() => box && drawn.push({ kind: chosen(), box })),
  );
  live.addEventListener("figures", ({ detail }) => detail.camera === name && draw(figures, detail), {
    signal: leaving,
  });
  leaving.addEventListener("abort", () => URL.revokeObjectURL(picture.src));
  draw(figures, live.figures.get(name));
  changed(() => {});
  const add = () => changed(() => drawn.push({ kind: chosen(), box: [0.3, 0.4, 0.7, 0.8] }));
  return el(
    "section",
    { class: "card" },
    el("h1", {}, `Zones: ${name}`),
    el(
      "p",
      { class: "soft" },
      "Drag across the picture to draw. A snapshot is a rough sketch of the empty room, and is not kept.",
    ),
    el("div", {}, button("Take a snapshot", snapshot)),
    [outcome, kinds, canvas, list],
    el(
      "div",
      { class: "row" },
      button("Add a zone by numbers", add),
      button("Save the zones", save, { class: "primary" }),
      el("a", { href: "#/setup" }, "Back"),
    ),
  );
}

function row({ kind, box }, paint, remove) {
  const side = (label, index) => {
    const oninput = (event) => ((box[index] = (event.target.valueAsNumber || 0) / 100), paint());
    return el(
      "label",
      {},
      el("small", {}, `${label} %`),
      el("input", { type: "number", min: 0, max: 100, value: Math.round(100 * box[index]), oninput }),
    );
  };
  const heading = el("p", { class: `key grow ${kind}` }, el("span", {}, KINDS[kind]));
  return el("li", { class: "row" }, heading, el("div", { class: "sides" }, SIDES.map(side)), button("Remove", remove));
}

/** Boxes are in fractions of the node. `finish` gets none for a tap. */
function onDrag(node, move, finish) {
  let start = null;

  function point(event) {
    const { left, top, width, height } = node.getBoundingClientRect();
    return [(event.clientX - left) / width, (event.clientY - top) / height].map(
      (at) => Math.round(1000 * Math.min(1, Math.max(0, at))) / 1000,
    );
  }

  const boxTo = (event) =>
    [Math.min, Math.max].flatMap((pick) => point(event).map((at, axis) => pick(at, start[axis])));
  node.addEventListener("pointerdown", (event) => {
    start = point(event);
    node.setPointerCapture(event.pointerId);
  });
  node.addEventListener("pointermove", (event) => start && move(boxTo(event)));
  node.addEventListener("pointerup", (event) => {
    const box = start && boxTo(event);
    start = null;
    finish(box && Math.min(box[2] - box[0], box[3] - box[1]) >= SMALLEST ? box : null);
  });
}
