// Finds a level's storeys from its navmesh.

import { area, heightAt, heights } from "#paths";

/** @type {Floor} */
export const ALL_FLOORS = { name: "All floors", low: -Infinity, high: Infinity };

/** Ground is counted in bands of this height. */
const BAND = 25;
/** Terraces are at least this far apart. */
const STOREY = 200;
/** A terrace is level, and has this fraction of the ground or this many square centimetres. */
const [MIN_FRACTION, MIN_TERRACE] = [0.03, 300_000];
/** A floor starts this far under its ground. */
export const SLACK = 75;
/** Less ground over other ground than this, in square centimetres, does not make a storey. */
const MIN_STACKED = 50_000;
/** The ground is sampled this far apart, or further if that would take more than so many samples. */
const [SPACING, MAX_SAMPLES] = [100, 50_000];

/** @param {number} height */
const toBand = (height) => Math.round(height / BAND) * BAND;

/**
 * @param {Map<number, number>} totals
 * @param {number} key
 * @param {number} amount
 */
function add(totals, key, amount) {
  totals.set(key, (totals.get(key) ?? 0) + amount);
}

/**
 * The heights of the ground at each point of a grid, from the bottom up.
 * @param {number[][]} polygons
 * @param {number} spacing
 */
function sample(polygons, spacing) {
  /** @type {Map<string, number[]>} */
  const columns = new Map();
  for (const polygon of polygons) {
    const [xs, zs] = [1, 0].map((axis) => polygon.filter((_, at) => at && at % 3 === axis));
    for (let x = Math.ceil(Math.min(...xs) / spacing); x * spacing <= Math.max(...xs); x++) {
      for (let z = Math.ceil(Math.min(...zs) / spacing); z * spacing <= Math.max(...zs); z++) {
        const height = heightAt(polygon, x * spacing, z * spacing);
        if (height !== null)
          columns.set(`${x} ${z}`, [...(columns.get(`${x} ${z}`) ?? []), height]);
      }
    }
  }
  return [...columns.values()].map((column) => column.sort((one, other) => one - other));
}

/**
 * Heights to cut the level at so that no ground hides other ground. Each cut in turn is the one
 * that parts the most of what is still stacked.
 * @param {number[][]} columns
 * @param {number} cell The area that a column stands for.
 */
function cutStacks(columns, cell) {
  let gaps = columns.flatMap((column) =>
    column.slice(1).map((upper, at) => [toBand(column[at]) + BAND, toBand(upper) - SLACK]),
  );
  const cuts = [];
  for (;;) {
    /** @type {Map<number, number>} */
    const parted = new Map();
    // The best cut is at the top of some gap.
    for (const cut of new Set(gaps.map(([, high]) => high)))
      for (const [low, high] of gaps) if (low <= cut && cut <= high) add(parted, cut, cell);
    const [cut, size] = [...parted].sort((one, other) => other[1] - one[1])[0] ?? [0, 0];
    if (size < MIN_STACKED) return cuts;
    cuts.push(cut);
    gaps = gaps.filter(([low, high]) => cut < low || high < cut);
  }
}

/**
 * The heights where much of the ground lies, from the bottom up.
 * @param {[height: number, area: number][]} bands The largest first.
 * @param {number} total
 */
function findTerraces(bands, total) {
  /** @type {number[]} */
  const levels = [];
  for (const [height, size] of bands) {
    const isApart = levels.every((level) => Math.abs(level - height) >= STOREY);
    if (isApart && size >= Math.min(MIN_TERRACE, total * MIN_FRACTION)) levels.push(height);
  }
  return levels.sort((one, other) => one - other);
}

/**
 * The storeys from the bottom up: ground that lies over other ground, and large terraces.
 * @param {number[][]} polygons
 * @returns {Floor[]}
 */
export function findFloors(polygons) {
  const total = polygons.reduce((sum, polygon) => sum + Math.abs(area(polygon)), 0);
  const spacing = Math.max(SPACING, Math.sqrt(total / MAX_SAMPLES));
  const columns = sample(polygons, spacing);
  /** @type {Map<number, number>} */
  const areas = new Map();
  for (const polygon of polygons) {
    const [low, high] = heights(polygon);
    if (high - low <= 2 * BAND) add(areas, toBand((low + high) / 2), Math.abs(area(polygon)));
  }
  const bands = [...areas].sort(([, one], [, other]) => other - one);
  const cuts = cutStacks(columns, spacing ** 2);
  findTerraces(bands, total).forEach((height, index, all) => {
    const isParted = cuts.some((cut) => all[index - 1] < cut && cut <= height);
    if (index && !isParted) cuts.push(height - SLACK);
  });
  const lows = [-Infinity, ...cuts.sort((one, other) => one - other)];
  return lows.map((low, index) => {
    const high = lows[index + 1] ?? Infinity;
    const ground = bands.find(([height]) => low <= height && height < high)?.[0] ?? low + SLACK;
    return { name: `Floor ${index + 1} (${(ground / 100).toFixed(1)} m)`, low, high };
  });
}

/**
 * @param {Floor} floor
 * @param {number} low
 * @param {number} [high]
 */
export function reaches(floor, low, high = low) {
  return high >= floor.low && low < floor.high;
}
