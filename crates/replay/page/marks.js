// The shapes of the overlays.

import { reaches } from "#floors";
import { hex } from "#palette";
import { arrowhead, circle, fill, heights, stroke, trace } from "#paths";

/** @typedef {{x: number, z: number, angle: number, id?: number, name?: string}} Owner */
/** @typedef {{color: string, numbers: number[], owner: Owner, floor: Floor, scoreColors: string[], attached: boolean}} Figure */

/** @type {Owner} */
export const NOBODY = { x: 0, z: 0, angle: -Math.PI / 2 };

/** @type {Record<Shape, (pen: Pen, figure: Figure) => void>} */
const SHAPES = {
  lines(pen, { color, numbers }) {
    trace(pen.context, numbers);
    stroke(pen, `${color}b0`, 1.25);
  },
  polygon(pen, { color, numbers }) {
    trace(pen.context, numbers);
    pen.context.closePath();
    fill(pen, `${color}48`);
    stroke(pen, color, 1.5);
  },
  route(pen, { color, numbers, owner }) {
    trace(pen.context, [owner.x, 0, owner.z, ...numbers]);
    stroke(pen, `${color}b0`, 1.5, [5, 4]);
    circle(pen, numbers[numbers.length - 3], numbers[numbers.length - 1], 3 * pen.pixel);
    fill(pen, color);
  },
  arrow(pen, { color, numbers: [x, , z], owner }) {
    if (Math.hypot(x, z) < 4 * pen.pixel) return;
    trace(pen.context, [owner.x, 0, owner.z, owner.x + x, 0, owner.z + z]);
    arrowhead(pen, owner.x + x, owner.z + z, Math.atan2(z, x));
    stroke(pen, color, 1.75);
  },
  circle(pen, { color, numbers: [x, , z, radius] }) {
    circle(pen, x, z, radius);
    fill(pen, `${color}18`);
    stroke(pen, `${color}d0`, 1.5);
  },
  cone(pen, { color, numbers: [reach, degrees, behind, ...reaches], owner }) {
    const { context } = pen;
    const { angle } = owner;
    const [x, z] = [owner.x - Math.cos(angle) * behind, owner.z - Math.sin(angle) * behind];
    const [half, radius] = [(Math.min(degrees, 180) * Math.PI) / 180, Math.abs(reach)];
    if (reaches.length < 2) {
      context.arc(x, z, radius, angle - half, angle + half);
      if (degrees < 180) context.lineTo(x, z);
      context.closePath();
      return stroke(pen, `${color}58`, 1, [2, 5]);
    }
    context.moveTo(x, z);
    reaches.forEach((decimetres, step) => {
      const turn = angle + half * (1 - (2 * step) / (reaches.length - 1));
      context.lineTo(x + Math.cos(turn) * decimetres * 10, z + Math.sin(turn) * decimetres * 10);
    });
    context.closePath();
    const glow = context.createRadialGradient(x, z, 0, x, z, radius);
    glow.addColorStop(0, `${color}48`);
    glow.addColorStop(1, `${color}0c`);
    context.fillStyle = glow;
    context.fill();
  },
  blade(pen, { color, numbers }) {
    const pixels = Math.max(2, (2 * numbers[6]) / pen.pixel);
    trace(pen.context, numbers.slice(0, 6));
    stroke(pen, `${color}50`, pixels + 2);
    stroke(pen, color, Math.max(1.5, pixels / 3));
  },
  scores(pen, { numbers, floor, scoreColors, attached }) {
    const radius = Math.max(1.5 * pen.pixel, Math.min(attached ? 4 : 14, 6 * pen.pixel));
    for (let at = 0; at < numbers.length; at += 4) {
      if (!attached && !reaches(floor, numbers[at + 1])) continue;
      const grade = numbers[at + 3];
      circle(pen, numbers[at], numbers[at + 2], grade ? radius : radius * 0.6);
      fill(pen, scoreColors[grade]);
    }
  },
};

/**
 * Whether any of a mark is on a floor. One that hangs on its owner is wherever that is.
 * @param {Mark} mark
 * @param {Floor} floor
 */
export function isOnFloor([, shape, , isAttached, numbers], floor) {
  if (isAttached || ["route", "arrow", "cone", "scores"].includes(shape)) return true;
  const [low, high] = heights([0, ...numbers]);
  return reaches(floor, low, high);
}

/**
 * @param {Pen} pen
 * @param {Mark} mark
 * @param {Owner} owner
 * @param {{floor: Floor, scoreColors: string[]}} style
 */
export function drawMark(pen, [, shape, color, isAttached, numbers], owner, style) {
  const attached = Boolean(isAttached) && !["route", "arrow", "cone"].includes(shape);
  if (attached) {
    pen.context.save();
    pen.context.translate(owner.x, owner.z);
  }
  pen.context.beginPath();
  SHAPES[shape](pen, { color: hex(color), numbers, owner, attached, ...style });
  if (attached) pen.context.restore();
}
