// Names and times as the family reads them. Times are the home's, wherever the reader is.

import { live } from "./live.js";

export const KINDS = {
  on_floor: "On the floor",
  help_requested: "A call for help",
  no_movement: "No movement",
  camera_offline: "A camera cannot see",
  service_stalled: "Afoot is not working properly",
};
export const LEVELS = { lying: "Lying", sitting: "Sitting", on_foot: "On foot" };

export const levelOf = (posture) => (["lying", "sitting", "unknown"].includes(posture) ? posture : "on_foot");
export const plain = (name) => name.replaceAll("_", " ");
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const headingOf = (incident) => [KINDS[incident.kind], incident.camera].filter(Boolean).join(": ");

const formats = new Map(); // slow to make, and a timeline has thousands of times

function inHomeTime(time, options) {
  const { time_zone: zone, utc_offset_s: offset } = live.setup;
  const moment = new Date(new Date(time).getTime() + (zone ? 0 : 1000 * offset));
  const key = JSON.stringify([zone, options]);
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat("en-GB", { timeZone: zone || "UTC", ...options }));
  return formats.get(key).format(moment);
}

export const clock = (time) => inHomeTime(time, { timeStyle: "short" });
export const dateAndClock = (time) => inHomeTime(time, { dateStyle: "medium", timeStyle: "short" });
const DAY = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", day: "numeric", month: "short" });
export const dayName = (day) => DAY.format(new Date(day));

export function length(seconds) {
  const minutes = Math.round(seconds / 60);
  if (seconds < 60) return `${Math.round(seconds)} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
