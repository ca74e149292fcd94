// A day's timeline, the weeks' totals, and past incidents.

import { get } from "./api.js";
import { axis, button, card, el, fill, toast } from "./dom.js";
import { LEVELS, clock, dateAndClock, dayName, headingOf, length, levelOf, plain, sentence } from "./words.js";

const WEEKS = 8;
const THINNEST_S = 120; // or a short span could not be seen on a phone

export async function history() {
  const [today, days, incidents] = await Promise.all([
    get("timeline"),
    get("days", { count: 7 * WEEKS }),
    get("incidents", { limit: 20 }),
  ]);
  const exports = ["incidents", "timeline", "days"].map((name) =>
    el("a", { href: `api/export/${name}.csv`, class: "button" }, sentence(name)),
  );
  return [
    dayCard(today),
    weeksCard(days),
    incidentsCard(incidents),
    card("Export as CSV", el("div", { class: "row" }, exports)),
  ];
}

const key = (names) =>
  el(
    "p",
    {},
    Object.entries(names).map(([name, label]) => el("span", { class: `key ${name}` }, el("span", {}, label))),
  );
const chart = (label, width, height, heightPx, ...shapes) =>
  el(
    "svg",
    {
      class: "chart",
      viewBox: `0 0 ${width} ${height}`,
      preserveAspectRatio: "none",
      height: heightPx,
      role: "img",
      "aria-label": label,
    },
    shapes,
  );

function dayCard(today) {
  const lanes = el("div", { class: "stack" }, timeline(today));
  const load = () =>
    picker.value &&
    get("timeline", { day: picker.value }).then(
      (day) => fill(lanes, timeline(day)),
      (error) => toast(error.message),
    );
  const picker = el("input", { type: "date", value: today.day, max: today.day, "aria-label": "Day", onchange: load });
  const move = (days) => () => (picker.stepUp(days), load());
  const controls = [
    button("‹", move(-1), { "aria-label": "The day before" }),
    picker,
    button("›", move(1), { "aria-label": "The day after" }),
  ];
  return card(
    "The day",
    el("div", { class: "row" }, controls),
    lanes,
    key({ ...LEVELS, activity: "Activity", incident: "Alert" }),
  );
}

function timeline({ spans, incidents, starts_at: start, length_s: seconds }) {
  if (!spans.length) return el("p", { class: "soft" }, "Nobody was seen on this day.");
  const at = (offset) => clock(new Date(start).getTime() + 1000 * offset);
  const bar = (name, x, width, y, height, text) =>
    el("rect", { class: name, x, width: Math.max(width, THINNEST_S), y, height }, el("title", {}, text));
  const spanBar = ({ kind, label, start_s: from, end_s: to }) =>
    bar(
      kind === "posture" ? levelOf(label) : kind,
      from,
      to - from,
      ...(kind === "posture" ? [1, 6] : [7.5, 2]),
      `${at(from)} ${plain(label)}, ${length(to - from)}`,
    );
  const mark = (incident) =>
    bar("incident", (new Date(incident.started_at) - new Date(start)) / 1000, 2 * THINNEST_S, 0, 10, incident.reason);
  const quarters = [0, 1, 2, 3, 4].map((quarter) => (quarter * seconds) / 4);
  const lanes = [...Map.groupBy(spans, (span) => span.camera)].map(([camera, own]) => {
    const seen = `from ${at(own[0].start_s)} to ${at(own.at(-1).end_s)}`;
    const grid = quarters.map((x) => el("line", { x1: x, x2: x, y1: 0, y2: 10 }));
    const marks = incidents.filter((each) => each.camera === camera && each.alerted_at).map(mark);
    const longestOnTop = own.toSorted((a, b) => a.end_s - a.start_s - (b.end_s - b.start_s));
    const heading = el("h3", {}, camera, " ", el("small", {}, seen));
    return el(
      "div",
      { class: "lane" },
      heading,
      chart(`Postures in ${camera}, ${seen}`, seconds, 10, 44, grid, longestOnTop.map(spanBar), marks),
    );
  });
  return [lanes, axis(quarters.map(at))];
}

function weeksCard(days) {
  const levels = Object.keys(LEVELS).toReversed();
  const total = (day) => levels.reduce((sum, level) => sum + day[`${level}_s`], 0);
  const top = 3600 * Math.max(1, Math.ceil(Math.max(...days.map(total)) / 3600));
  const bars = days.map((day, index) => {
    let y = top;
    return levels.map((level) => {
      const height = day[`${level}_s`];
      const text = `${dayName(day.day)}: ${LEVELS[level].toLowerCase()} ${length(height)}`;
      return el("rect", { class: level, x: index + 0.1, width: 0.8, y: (y -= height), height }, el("title", {}, text));
    });
  });
  const weeks = Array.from({ length: WEEKS }, (_, week) => days.slice(7 * week, 7 * week + 7).filter(total)).filter(
    (week) => week.length,
  );
  const mean = (week, level) => length(week.reduce((sum, day) => sum + day[`${level}_s`], 0) / week.length);
  const row = (tag, cells) =>
    el(
      "tr",
      {},
      cells.map((text) => el(tag, {}, text)),
    );
  const rows = weeks
    .toReversed()
    .map((week) => row("td", [dayName(week[0].day), ...levels.map((level) => mean(week, level))]));
  return card(
    "The weeks",
    el("p", { class: "soft" }, `Time in a camera's view, day by day. The full height is ${top / 3600} h.`),
    el(
      "div",
      { class: "lane" },
      chart("Each day's time lying, sitting and on foot", days.length, top, 160, bars),
      axis([days[0], days[days.length >> 1], days.at(-1)].map((day) => dayName(day.day))),
    ),
    key(LEVELS),
    rows.length &&
      el(
        "details",
        {},
        el("summary", {}, "An average day, week by week"),
        el("table", {}, row("th", ["From", ...levels.map((level) => LEVELS[level])]), rows),
      ),
  );
}

function incidentsCard(first) {
  const list = el("ul", { class: "list" });
  const more = button("Show older", async () => add(await get("incidents", { limit: 20, before: more.value })));

  function add({ incidents, next }) {
    for (const each of incidents) {
      const link = el("a", { href: `#/incident/${encodeURIComponent(each.id)}` }, headingOf(each));
      const when = el("small", {}, ` ${dateAndClock(each.started_at)}${each.alerted_at ? "" : ", no alert"}`);
      list.append(el("li", {}, link, when, el("p", {}, `${sentence(each.reason)}.`)));
    }
    Object.assign(more, { value: next, hidden: !next });
  }

  add(first);
  return card("Incidents", first.incidents.length ? [list, more] : el("p", { class: "soft" }, "There has been none."));
}
