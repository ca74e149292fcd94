// Builds elements. Strings only ever become text nodes, so nobody's words are taken for markup.

const SVG = new Set(["svg", "g", "path", "circle", "rect", "line", "title"]);
const TOAST_MS = 7000;

export function el(tag, attributes = {}, ...children) {
  const node = SVG.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

/** Rebuilds only when `facts` have changed, and gives the keyboard's focus back to the control of the same name. */
export function update(node, facts, build) {
  const signature = JSON.stringify(facts);
  if (node.signature === signature) return;
  const focused = node.contains(document.activeElement) && document.activeElement.textContent;
  fill(node, build()).signature = signature;
  [...node.querySelectorAll("a, button")].find((control) => control.textContent === focused)?.focus();
}

let toastTimer;

export function toast(text) {
  const node = fill(document.getElementById("toast"), text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(node), TOAST_MS);
}

/** A handler that marks its button as busy, and says what went wrong. */
function busily(action, complain) {
  return async (event) => {
    event.preventDefault();
    const control = event.submitter ?? event.currentTarget;
    if (control.ariaBusy) return;
    control.ariaBusy = "true";
    try {
      await action(event);
    } catch (error) {
      complain(`${error.message}.`);
    } finally {
      control.ariaBusy = null;
    }
  };
}

export const card = (heading, ...content) => el("section", { class: "card" }, el("h2", {}, heading), content);

export const axis = (labels) =>
  el(
    "div",
    { class: "axis" },
    labels.map((label) => el("span", {}, label)),
  );

export const button = (label, action, attributes = {}) =>
  el("button", { type: "button", onclick: busily(action, toast), ...attributes }, label);

/** `action` gets the fields, the pressed button's value, and a function that shows a line under them. */
export function form(action, fields, ...buttons) {
  const outcome = el("p", { role: "status" });
  const say = (text, bad = false) => (fill(outcome, text).className = bad ? "bad" : "");
  const submit = (event) => action(Object.fromEntries(new FormData(node)), event.submitter?.value, say);
  const onsubmit = busily(submit, (text) => say(text, true));
  const node = el("form", { class: "stack", onsubmit }, fields, outcome, el("div", { class: "row" }, buttons));
  return node;
}

export const field = (label, name, attributes = {}, hint) =>
  el(
    "label",
    {},
    label,
    el("input", { name, autocomplete: "off", spellcheck: "false", ...attributes }),
    hint && el("small", {}, hint),
  );

export const choice = (label, name, options, attributes = {}) =>
  el(
    "label",
    {},
    label,
    el(
      "select",
      { name, ...attributes },
      options.map(([value, text]) => el("option", { value }, text)),
    ),
  );

/** Resolves to the key of the chosen answer, or to "" if the question is put away. */
export function ask(heading, text, answers) {
  const buttons = Object.entries(answers).map(([value, label]) => el("button", { value }, label));
  const row = el("div", { class: "row" }, buttons, el("button", { value: "", autofocus: true }, "Cancel"));
  const dialog = el(
    "dialog",
    { "aria-label": heading },
    el("form", { method: "dialog" }, el("h2", {}, heading), el("p", {}, text), row),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue))).finally(() =>
    dialog.remove(),
  );
}
