import { ALARM } from "#palette";
import { arrowhead, circle, fill, stroke, trace, traceClosed } from "#paths";

/** The hues of the types of ground other than plain. */
const AREA_HUES = [32, 205, 110, 290, 0, 60];
const [TWO_WAY, OPEN] = [1, 2];

/** A navmesh with its links, and the obstacles. */
export class NavMesh {
  /** @type {Map<number, Path2D>} */ #areas = new Map();
  #walls = new Path2D();
  #links;
  #obstacles;

  /** @param {(kind: PieceKind) => number[][]} items */
  constructor(items) {
    for (const polygon of items("polygons")) {
      const path = this.#areas.get(polygon[0]) ?? new Path2D();
      this.#areas.set(polygon[0], path);
      traceClosed(path, polygon);
    }
    for (const wall of items("walls")) trace(this.#walls, wall, 1);
    this.#links = items("links");
    this.#obstacles = items("obstacles");
  }

  /** @param {Pen} pen */
  draw(pen) {
    const { context, pixel } = pen;
    context.lineWidth = pixel;
    for (const [area, path] of this.#areas) {
      const hue = AREA_HUES[(area + AREA_HUES.length - 1) % AREA_HUES.length];
      context.fillStyle = area ? `hsl(${hue} 60% 48% / 0.3)` : "#3aa6c412";
      context.fill(path);
      context.strokeStyle = area ? `hsl(${hue} 60% 60% / 0.25)` : "#58b6d012";
      context.stroke(path);
    }
    context.strokeStyle = "#58b6d066";
    context.stroke(this.#walls);
    for (const obstacle of this.#obstacles) {
      context.beginPath();
      traceClosed(context, obstacle);
      fill(pen, `${ALARM}70`);
      stroke(pen, ALARM, 1.5);
    }
    for (const link of this.#links) drawLink(pen, link);
  }
}

/**
 * @param {Pen} pen
 * @param {number[]} link
 */
function drawLink(pen, [flags, startX, , startZ, endX, , endZ]) {
  const { context, pixel } = pen;
  const color = flags & OPEN ? "#6ee7a0" : ALARM;
  // Bowed, so that it reads as a jump and not as a wall.
  const bowX = (startX + endX) / 2 + (endZ - startZ) / 4;
  const bowZ = (startZ + endZ) / 2 - (endX - startX) / 4;
  context.beginPath();
  context.moveTo(startX, startZ);
  context.quadraticCurveTo(bowX, bowZ, endX, endZ);
  arrowhead(pen, endX, endZ, Math.atan2(endZ - bowZ, endX - bowX));
  if (flags & TWO_WAY) arrowhead(pen, startX, startZ, Math.atan2(startZ - bowZ, startX - bowX));
  stroke(pen, color, 1.5);
  circle(pen, startX, startZ, 2.5 * pixel);
  fill(pen, color);
}
