import { area, heights } from "#paths";

/** @type {Floor} */
export const ALL_FLOORS = { name: "All floors", low: -Infinity, high: Infinity };

/** Ground is counted in bands of this height. */
const BAND = 25;
/** Floors are at least this far apart. */
const STOREY = 200;
/** A floor has at least this fraction of the ground's area. */
const MIN_FRACTION = 0.03;
/** A floor starts this far under its ground. */
const SLACK = 75;

/**
 * Finds the storeys: the heights where much of the ground lies, from the bottom up.
 * @param {number[][]} polygons
 * @returns {Floor[]}
 */
export function findFloors(polygons) {
  /** @type {Map<number, number>} */
  const bands = new Map();
  let total = 0;
  for (const polygon of polygons) {
    const band = Math.round(heights(polygon)[0] / BAND) * BAND;
    const size = Math.abs(area(polygon));
    bands.set(band, (bands.get(band) ?? 0) + size);
    total += size;
  }
  /** @type {number[]} */
  const levels = [];
  for (const [height, size] of [...bands].sort(([, one], [, other]) => other - one)) {
    const isApart = levels.every((level) => Math.abs(level - height) >= STOREY);
    if (isApart && size >= total * MIN_FRACTION) levels.push(height);
  }
  levels.sort((one, other) => one - other);
  return levels.map((height, index) => ({
    name: `Floor ${index + 1} (${(height / 100).toFixed(1)} m)`,
    low: index ? height - SLACK : -Infinity,
    high: (levels[index + 1] ?? Infinity) - SLACK,
  }));
}

/**
 * @param {Floor} floor
 * @param {number} low
 * @param {number} [high]
 */
export function reaches(floor, low, high = low) {
  return high >= floor.low && low < floor.high;
}
