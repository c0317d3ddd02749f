// The level from above: the higher a surface, the lighter it is and the longer its shadow.

import { SLACK, reaches } from "#floors";
import { area, heights, trace, traceClosed } from "#paths";

/** Surfaces are drawn in bands of this height, from the bottom up. */
const BAND = 20;
/** How far a shadow falls along x and z, for each unit of height. */
const [SUN_X, SUN_Z] = [0.16, 0.22];
const MAX_SHADOW = 400;
/** Lower faces are kerbs and steps, which would only clutter the picture. */
const MIN_WALL = 35;
/** A slope larger than this, in square centimetres, is shaded from its foot to its top. */
const MIN_RAMP = 15_000;

/** @typedef {{shadows: Path2D, tops: Path2D, edges: Path2D, ramps: number[][]}} Band */

export class Level {
  /** @type {[height: number, band: Band][]} */ #bands;
  #base;
  #span;

  /**
   * @param {number[][]} triangles
   * @param {Floor} floor
   * @param {number} base The height of the lowest floor.
   */
  constructor(triangles, floor, base) {
    /** @type {Map<number, Band>} */
    const bands = new Map();
    for (const triangle of triangles) {
      const [low, high] = heights(triangle);
      if (!reaches(floor, low, high)) continue;
      const height = Math.round(high / BAND) * BAND;
      const band = bands.get(height) ?? {
        shadows: new Path2D(),
        tops: new Path2D(),
        edges: new Path2D(),
        ramps: [],
      };
      bands.set(height, band);
      addTriangle(band, triangle, [low, high], floor);
    }
    this.#bands = [...bands].sort(([one], [other]) => one - other);
    this.#base = base;
    this.#span = Math.max(300, (this.#bands.at(-1)?.[0] ?? base) - base);
  }

  /** @param {number} height */
  #shade(height) {
    const fraction = Math.max(-0.2, Math.min(1, (height - this.#base) / this.#span));
    return `hsl(220 ${24 - 7 * fraction}% ${13 + 21 * fraction}%)`;
  }

  /** @param {Pen} pen */
  draw({ context, pixel }) {
    context.lineWidth = pixel;
    for (const [height, { shadows, tops, edges, ramps }] of this.#bands) {
      context.fillStyle = "#03050966";
      if (height > this.#base + BAND) context.fill(shadows);
      for (const ramp of ramps) {
        context.fillStyle = context.strokeStyle = this.#gradient(context, ramp);
        context.beginPath();
        traceClosed(context, ramp);
        context.fill();
        context.stroke();
      }
      context.fillStyle = this.#shade(height);
      context.fill(tops);
      context.strokeStyle = "#8b9bbb70";
      context.stroke(edges);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number[]} ramp
   */
  #gradient(context, ramp) {
    const [, ax, ay, az, bx, by, bz, cx, cy, cz] = ramp;
    const twice = (bx - ax) * (cz - az) - (cx - ax) * (bz - az);
    const riseX = ((by - ay) * (cz - az) - (cy - ay) * (bz - az)) / twice;
    const riseZ = ((cy - ay) * (bx - ax) - (by - ay) * (cx - ax)) / twice;
    const [low, high] = heights(ramp);
    const [from, to] = [low, high].map((height) => (height - ay) / (riseX ** 2 + riseZ ** 2));
    const gradient = context.createLinearGradient(
      ax + riseX * from,
      az + riseZ * from,
      ax + riseX * to,
      az + riseZ * to,
    );
    gradient.addColorStop(0, this.#shade(low));
    gradient.addColorStop(1, this.#shade(high));
    return gradient;
  }
}

/**
 * @param {Band} band
 * @param {number[]} triangle
 * @param {number[]} heights
 * @param {Floor} floor
 */
function addTriangle(band, triangle, [low, high], floor) {
  const size = area(triangle);
  if (size > MIN_RAMP && high - low > BAND) band.ramps.push(triangle);
  else if (size > 0) traceClosed(band.tops, triangle);
  const [, ax, , az, bx, , bz, cx, , cz] = triangle;
  const width = Math.max(Math.hypot(bx - ax, bz - az), Math.hypot(cx - ax, cz - az));
  const isUpright = Math.abs(size) < 0.1 * width * (high - low);
  // A wall of the floor below reaches up to this one's ground.
  if (!isUpright || high - Math.max(low, floor.low + SLACK) < MIN_WALL) return;
  trace(band.edges, triangle, 1);
  const corners = [1, 4, 7].map((at) => {
    const rise = Math.min(MAX_SHADOW, triangle[at + 1] - low);
    return [triangle[at] + rise * SUN_X, 0, triangle[at + 2] + rise * SUN_Z];
  });
  // Shadows that overlap must be wound alike, or they would cancel out.
  if (area([0, ...corners.flat()]) < 0) corners.reverse();
  traceClosed(band.shadows, [0, ...corners.flat()]);
}
