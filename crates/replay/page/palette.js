const TEAMS = [
  "#4cc2ff",
  "#ff7a59",
  "#7be08b",
  "#d98cff",
  "#9aa7bd",
  "#ffd95e",
  "#4fe0d0",
  "#ff8fc0",
];

export const INK = "#0a0d13";
export const LIT = "#ffc857";
export const ALARM = "#ff6b6b";
export const GUARD = "#a5e8ff";

/** @type {Map<string, string>} */
export const KIND_COLORS = new Map([
  ["died", ALARM],
  ["hit", LIT],
  ["aborted", "#b79cff"],
  ["blocked", GUARD],
  ["stuck", ALARM],
  ["warning", ALARM],
]);

/** @param {number} team */
export function teamColor(team) {
  return TEAMS[team % TEAMS.length];
}

/** @param {number} rgb */
export function hex(rgb) {
  return `#${rgb.toString(16).padStart(6, "0")}`;
}

/** @param {number} pixels */
export function font(pixels) {
  return `600 ${pixels}px Inter, system-ui, "Segoe UI", sans-serif`;
}
