// Mobility: taking a test, the results over the months, and looking for an activity.

import { call, get } from "./api.js";
import { checking } from "./checking.js";
import { axis, button, card, choice, el, field, fill, form, update } from "./dom.js";
import { draw, stage } from "./figure.js";
import { live } from "./live.js";
import { dateAndClock, dayName, plain, sentence } from "./words.js";

const TESTS = {
  tug: {
    name: "Timed Up and Go",
    number: "total_s",
    unit: "s",
    how: "Sit, rise, walk 3 metres, turn, walk back and sit.",
  },
  "chair-stand": {
    name: "Chair stand",
    number: "five_rises_s",
    unit: "s for five rises",
    how: "Rise fully and sit again, five times or for 30 seconds.",
  },
  gait: {
    name: "Gait",
    number: "cadence_per_min",
    unit: "steps a minute",
    how: "Walk to and fro at the usual pace, with the feet in view.",
  },
};
const HABITS = {
  cadence_per_min: ["Everyday walking pace", "steps a minute"],
  stand_up_s: ["Everyday time to stand up", "s"],
};
const PHASES = { waiting: "Ready: begin when you like", not_visible: "Nobody is in view" };
const POLL_MS = 400;
const MAX_VIDEO_MB = 300;

export async function mobility(leaving) {
  const past = el("div", { class: "stack" });

  async function refresh() {
    const [results, habits] = await Promise.all([get("tests"), get("habits")]);
    update(past, [results, habits], () => [trends(results, habits), list(results)]);
  }

  const [check] = await Promise.all([checking(leaving), refresh()]);
  return [card("Take a test", taking(refresh, leaving)), past, card("Is it happening now?", check)];
}

function taking(refresh, leaving) {
  const [figure, phase] = [stage("The test, live"), el("h3", { role: "status" })];
  const following = el(
    "div",
    { class: "stack", hidden: true },
    phase,
    figure,
    el(
      "div",
      {},
      button("Finish now", () => call("DELETE", "tests/live")),
    ),
  );
  const how = el("p", { class: "soft" }, TESTS.tug.how);

  async function follow() {
    const { running } = await get("tests/live").catch(() => ({}));
    if (leaving.aborted) return;
    const ended = !running && !following.hidden;
    [following.hidden, starting.hidden, following.camera] = [!running, Boolean(running), running?.camera];
    if (ended) for (const wait of [0, 1500]) setTimeout(refresh, wait); // the result travels apart from the news of it
    if (!running) return;
    update(
      phase,
      running,
      () => `${PHASES[running.phase] ?? sentence(plain(running.phase))}${running.count ? `: ${running.count}` : ""}`,
    );
    setTimeout(follow, POLL_MS);
  }

  async function submit({ test, camera, height, video }, pressed, say) {
    const height_m = height ? height / 100 : null;
    if (pressed === "live") return call("POST", "tests/live", { body: { test, camera, height_m } }).then(follow);
    if (!video.size) return say("Choose a video first.", true);
    if (video.size > MAX_VIDEO_MB * 1e6) return say(`A video may have at most ${MAX_VIDEO_MB} MB.`, true);
    say("Sending and analysing…");
    say(summary(await call("POST", "tests/upload", { query: { test, height_m }, body: video, timeOutMs: 1200_000 })));
    await refresh();
  }

  const cameras = live.state.cameras.map(({ name }) => [name, name]);
  const fields = [
    choice(
      "Test",
      "test",
      Object.entries(TESTS).map(([key, test]) => [key, test.name]),
      { onchange: (event) => fill(how, TESTS[event.target.value].how) },
    ),
    how,
    cameras.length && choice("Camera", "camera", cameras),
    field(
      "Or a video from a phone",
      "video",
      { type: "file", accept: "video/*" },
      `Up to ${MAX_VIDEO_MB} MB. It is not kept.`,
    ),
    field(
      "Height in centimetres",
      "height",
      { type: "number", min: 50, max: 250 },
      "Optional. It gives the speed of a walk that is filmed from the side.",
    ),
  ];
  const starting = form(
    submit,
    fields,
    cameras.length && el("button", { value: "live", class: "primary" }, "Start with the camera"),
    el("button", { value: "upload" }, "Upload the video"),
  );
  live.addEventListener("figures", ({ detail }) => detail.camera === following.camera && draw(figure, detail), {
    signal: leaving,
  });
  follow();
  return [starting, following];
}

function summary({ test, trials }) {
  const { number, unit } = TESTS[test];
  const line = (trial) => (trial.complete ? `${trial[number].toFixed(1)} ${unit}.` : `Incomplete: ${trial.note}.`);
  return trials.map(line).join(" ") || "No test was found.";
}

function list(results) {
  const row = (result) =>
    el(
      "li",
      {},
      el("a", { href: `api/tests/${result.id}/report` }, TESTS[result.test].name),
      el("small", {}, ` ${dateAndClock(result.at)}, ${result.source}`),
      el("p", {}, summary(result)),
    );
  return results.length && card("Results and their reports", el("ul", { class: "list" }, results.map(row)));
}

function trends(results, habits) {
  const ofTest = ([key, { name, number, unit }]) => {
    const own = results.filter((result) => result.test === key).toReversed();
    return [
      name,
      unit,
      own.flatMap(({ at, trials }) => trials.filter((trial) => trial.complete).map((trial) => [at, trial[number]])),
    ];
  };
  const ofHabit = ([kind, about]) => [
    ...about,
    habits.filter((each) => each.kind === kind).map((each) => [each.day, each.mean]),
  ];
  const series = [...Object.entries(TESTS).map(ofTest), ...Object.entries(HABITS).map(ofHabit)].filter(
    ([, , points]) => points.length,
  );
  if (!series.length)
    return card(
      "Over the months",
      el("p", { class: "soft" }, "Test results will show here, beside the everyday walking pace and time to stand up."),
    );
  const times = series.flatMap(([, , points]) => points.map(([at]) => Date.parse(at)));
  const [first, last] = [Math.min(...times), Math.max(...times)];
  return card(
    "Over the months",
    el(
      "div",
      { class: "rooms" },
      series.map((each) => trend(...each, first, last)),
    ),
  );
}

/** All share one span of time. Each starts at 0, so that noise does not look like change. */
function trend(name, unit, points, first, last) {
  const most = Math.max(...points.map(([, value]) => value));
  const x = (at) => (last > first ? 6 + (288 * (Date.parse(at) - first)) / (last - first) : 150);
  const dot = ([at, value]) =>
    el(
      "circle",
      { cx: x(at), cy: 100 - (90 * value) / most, r: points.length > 60 ? 1.2 : 3 },
      el("title", {}, `${dayName(at)}: ${value} ${unit}`),
    );
  const latest = `${points.at(-1)[1].toFixed(1)} ${unit}`;
  const label = `${name}: from ${points[0][1].toFixed(1)} to ${latest}`;
  return el(
    "div",
    { class: "lane" },
    el("h3", {}, name),
    el("small", {}, `Latest: ${latest}. Highest: ${most.toFixed(1)}.`),
    el("svg", { class: "chart on_foot", viewBox: "0 0 300 100", role: "img", "aria-label": label }, points.map(dot)),
    axis([first, last].map((time) => dayName(time))),
  );
}
