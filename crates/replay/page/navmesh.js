import { drawText } from "#bodies";
import { ALARM } from "#palette";
import { area, arrowhead, circle, distanceTo, fill, stroke, trace, traceClosed } from "#paths";

/** The hues of the area types other than the default. */
const AREA_HUES = [32, 205, 110, 290, 0, 60];
const [TWO_WAY, OPEN] = [1, 2];
/** In the order of `LinkKind`. */
const LINK_KINDS = ["A link", "A jump", "A drop", "A ladder", "A door", "A vault", "A climb"];

/** A navmesh with its links, and the obstacles. */
export class NavMesh {
  /** @type {Map<number, Path2D>} */ #areas = new Map();
  #walls = new Path2D();
  #links;
  #obstacles;

  #names;
  /** The largest polygon of each area type, which gets the label. @type {Map<number, number[]>} */
  #largest = new Map();

  /**
   * @param {(kind: PieceKind) => number[][]} items
   * @param {Header["areas"]} names
   */
  constructor(items, names) {
    this.#names = names;
    for (const polygon of items("polygons")) {
      const largest = this.#largest.get(polygon[0]) ?? polygon;
      if (Math.abs(area(polygon)) >= Math.abs(area(largest)))
        this.#largest.set(polygon[0], polygon);
      const path = this.#areas.get(polygon[0]) ?? new Path2D();
      this.#areas.set(polygon[0], path);
      traceClosed(path, polygon);
    }
    for (const wall of items("walls")) trace(this.#walls, wall, 1);
    this.#links = items("links");
    this.#obstacles = items("obstacles");
  }

  /**
   * What the link near a point is, if there is one.
   * @param {number[]} point
   * @param {number} near
   */
  linkHint([x, z], near) {
    const link = this.#links.find((link) => distanceTo(curve(link), x, z) <= near);
    if (!link) return "";
    const [tag, , startY, , , endY] = link;
    const facts = [
      `from a height of ${(startY / 100).toFixed(1)} m to ${(endY / 100).toFixed(1)} m`,
      tag & TWO_WAY ? "both ways" : "one way",
    ];
    return `${LINK_KINDS[tag >> 2]}${tag & OPEN ? "" : ", closed"}: ${facts.join(", ")}`;
  }

  /** @param {Pen} pen */
  draw(pen) {
    const { context, pixel } = pen;
    context.lineWidth = pixel;
    for (const [type, path] of this.#areas) {
      const hue = hueOf(type);
      context.fillStyle = type ? `hsl(${hue} 60% 48% / 0.3)` : "#3aa6c412";
      context.fill(path);
      context.strokeStyle = type ? `hsl(${hue} 60% 60% / 0.25)` : "#58b6d012";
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
    for (const [type, [, ...corners]] of this.#largest) {
      const [x, z] = [0, 2].map(
        (axis) =>
          corners.reduce((sum, value, at) => (at % 3 === axis ? sum + value : sum), 0) /
          (corners.length / 3),
      );
      const name = this.#names[type] ?? `area ${type}`;
      if (type) drawText(pen, name, { x, z, color: `hsl(${hueOf(type)} 55% 66%)`, size: 11 });
    }
  }
}

/** @param {number} type */
function hueOf(type) {
  return AREA_HUES[(type + AREA_HUES.length - 1) % AREA_HUES.length];
}

/**
 * The control point of a link's curve. It is bowed, so that it reads as a jump and not as a wall.
 * @param {number[]} link
 */
function bow([, startX, , startZ, endX, , endZ]) {
  return [(startX + endX) / 2 + (endZ - startZ) / 4, (startZ + endZ) / 2 - (endX - startX) / 4];
}

/**
 * The start, the middle and the end of a link's curve.
 * @param {number[]} link
 */
function curve(link) {
  const [[, startX, , startZ, endX, , endZ], [x, z]] = [link, bow(link)];
  const middle = [(startX + endX) / 4 + x / 2, 0, (startZ + endZ) / 4 + z / 2];
  return [startX, 0, startZ, ...middle, endX, 0, endZ];
}

/**
 * @param {Pen} pen
 * @param {number[]} link
 */
function drawLink(pen, link) {
  const [[flags, startX, , startZ, endX, , endZ], [bowX, bowZ]] = [link, bow(link)];
  const { context, pixel } = pen;
  const color = flags & OPEN ? "#6ee7a0" : ALARM;
  context.beginPath();
  context.moveTo(startX, startZ);
  context.quadraticCurveTo(bowX, bowZ, endX, endZ);
  arrowhead(pen, endX, endZ, Math.atan2(endZ - bowZ, endX - bowX));
  if (flags & TWO_WAY) arrowhead(pen, startX, startZ, Math.atan2(startZ - bowZ, startX - bowX));
  stroke(pen, color, 1.5);
  circle(pen, startX, startZ, 2.5 * pixel);
  fill(pen, color);
}
