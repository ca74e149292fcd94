// Set-up's cameras.

import { call } from "./api.js";
import { ask, button, choice, el, field, fill, form } from "./dom.js";
import { live, refreshSetup } from "./live.js";
import { sentence } from "./words.js";

const TURNS = [
  [0, "No"],
  [90, "A quarter turn clockwise"],
  [180, "Upside down"],
  [270, "A quarter turn anticlockwise"],
];

export function cameras(setup, leaving) {
  const real = setup.cameras.filter((camera) => !camera.address.startsWith("demo:"));
  return [
    real.length < setup.cameras.length && el("p", { class: "soft" }, "The animated demo plays until you add a camera."),
    real.length &&
      el(
        "ul",
        { class: "list" },
        real.map((camera) => row(camera, leaving)),
      ),
    el("details", { open: !real.length }, el("summary", {}, "Add a camera"), adding(setup)),
  ];
}

function row({ name, address, in_file: inFile }, leaving) {
  const health = el("span");

  function show() {
    const problem = live.state.cameras.find((camera) => camera.name === name)?.problem;
    fill(health, problem ? `${sentence(problem)}.` : "Working.").className = problem ? "bad" : "";
  }

  async function remove() {
    if (!(await ask(`Remove ${name}?`, "That room will no longer be watched.", { yes: "Remove it" }))) return;
    await call("DELETE", "setup/camera", { query: { name } });
    await refreshSetup();
  }

  live.addEventListener("state", show, { signal: leaving });
  show();
  return el(
    "li",
    { class: "row" },
    el(
      "div",
      { class: "grow" },
      el("h3", {}, name),
      el("small", {}, address, inFile && ", from the settings file", ". ", health),
    ),
    el(
      "a",
      { href: `#/zones/${encodeURIComponent(name)}`, class: "button", "aria-label": `Zones of ${name}` },
      "Zones",
    ),
    !inFile && button("Remove", remove, { "aria-label": `Remove ${name}` }),
  );
}

function adding(setup) {
  async function submit(fields, pressed, say) {
    const body = { ...fields, rotate: Number(fields.rotate), goes_dark: Boolean(fields.goes_dark) };
    if (pressed === "test") {
      say("Trying…");
      const { worked, details } = await call("POST", "setup/camera/test", { body });
      return say(`${worked ? "It works" : "It does not work"}: ${details.join("; ")}.`, !worked);
    }
    const exists = setup.cameras.some((camera) => camera.name === body.name.trim() && !camera.in_file);
    if (
      exists &&
      !(await ask(`Replace ${body.name}?`, "A camera of this name is already saved.", { yes: "Replace it" }))
    )
      return;
    await call("PUT", "setup/camera", { body });
    await refreshSetup();
    say("Saved.");
  }

  const fields = [
    field("Room", "name", { required: true, maxlength: 60, placeholder: "Kitchen" }),
    field(
      "Camera address",
      "source",
      { required: true, autocapitalize: "off", placeholder: "rtsp://user:password@192.168.1.20/stream" },
      "The camera's app or manual gives its RTSP address. A webcam is a number, such as 0, and a RealSense is realsense.",
    ),
    choice("Turn the picture?", "rotate", TURNS),
    el(
      "label",
      { class: "check" },
      el("input", { type: "checkbox", name: "goes_dark" }),
      "It has no night vision, so don't report darkness",
    ),
  ];
  return form(
    submit,
    fields,
    el("button", { value: "test" }, "Test the camera"),
    el("button", { value: "save", class: "primary" }, "Save the camera"),
  );
}
