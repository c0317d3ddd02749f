import { blank } from "#dom";
import { ALL_FLOORS, findFloors, reaches } from "#floors";
import { Level } from "#level";
import { NavMesh } from "#navmesh";
import { INK } from "#palette";
import { heights, traceClosed } from "#paths";

/** With one floor chosen, the level shows only this near to its ground. */
const SURROUNDINGS = 130;

/** The background canvas, which is redrawn only when its content changes. */
export class Terrain {
  #canvas;
  #pieces;
  /** @type {{key: string, level: Level} | undefined} */ #level;
  /** @type {{key: string, mesh: NavMesh} | undefined} */ #mesh;
  #drawn = "";
  #base = 0;
  /** @type {Floor[]} */ floors = [];
  /** A checksum of the level that the floors were found in. */ #surveyed = NaN;
  #areaNames;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Piece[]} pieces
   * @param {Header["areas"]} areaNames
   */
  constructor(canvas, pieces, areaNames) {
    this.#areaNames = areaNames;
    this.#canvas = canvas;
    this.#pieces = pieces;
    this.#survey();
  }

  /** Finds the floors of the latest level, unless only its doors and obstacles have changed. */
  #survey() {
    const triangles = this.#items(Number.MAX_VALUE, "triangles", 0);
    const checksum = triangles.flat().reduce((sum, value) => (sum * 31 + value) | 0, 0);
    if (checksum === this.#surveyed) return;
    this.#surveyed = checksum;
    const polygons = this.#items(Number.MAX_VALUE, "polygons", 0);
    this.floors = findFloors(polygons);
    const ground = polygons.length ? polygons : triangles;
    this.#base = ground.reduce((lowest, item) => Math.min(lowest, heights(item)[0]), Infinity);
  }

  /** @param {Piece[]} pieces */
  setPieces(pieces) {
    if (pieces === this.#pieces) return;
    [this.#pieces, this.#level, this.#mesh, this.#drawn] = [pieces, undefined, undefined, ""];
    this.#survey();
  }

  /**
   * @param {number[]} point
   * @param {number} near
   */
  linkHint(point, near) {
    return this.#mesh?.mesh.linkHint(point, near) ?? "";
  }

  /** The x and z of every corner. */
  *corners() {
    for (const [, , [, , items]] of this.#pieces) {
      for (const item of items) {
        for (let at = 1; at < item.length; at += 3) yield [item[at], item[at + 2]];
      }
    }
  }

  /**
   * @param {number} frame
   * @param {PieceKind} kind
   * @param {number} mesh
   */
  #items(frame, kind, mesh) {
    const present = this.#pieces.filter(
      ([from, until]) => from <= frame && frame < (until ?? Infinity),
    );
    return present.flatMap(([, , content]) =>
      content[0] === kind && content[1] === mesh ? content[2] : [],
    );
  }

  /**
   * The latest frame, up to this one, at which a piece was added or removed.
   * @param {number} frame
   * @param {(kind: PieceKind) => boolean} counts
   */
  #changed(frame, counts) {
    let latest = 0;
    for (const [from, until, [kind]] of this.#pieces) {
      for (const change of counts(kind) ? [from, until ?? 0] : []) {
        if (change <= frame) latest = Math.max(latest, change);
      }
    }
    return latest;
  }

  /**
   * @param {import("#camera").Camera} camera
   * @param {number} frame
   * @param {Choices} choices
   */
  draw(camera, frame, { floor, mesh }) {
    const levelKey = `${floor.name} ${this.#changed(frame, (kind) => kind === "triangles")}`;
    if (this.#level?.key !== levelKey) {
      this.#level = {
        key: levelKey,
        level: new Level(this.#items(frame, "triangles", 0), floor, this.#base),
      };
    }
    const meshKey = `${floor.name} ${mesh} ${this.#changed(frame, (kind) => kind !== "triangles")}`;
    if (this.#mesh?.key !== meshKey) {
      /** @param {PieceKind} kind */
      const items = (kind) =>
        this.#items(frame, kind, kind === "obstacles" ? 0 : mesh).filter((item) => {
          const [low, high] = heights(item);
          return reaches(floor, low, high);
        });
      this.#mesh = { key: meshKey, mesh: new NavMesh(items, this.#areaNames) };
    }
    const drawn = [
      levelKey,
      meshKey,
      devicePixelRatio,
      camera.scale,
      ...Object.values(camera.visible()),
    ].join();
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    const pen = camera.apply(blank(this.#canvas));
    if (floor !== ALL_FLOORS) this.#mask(pen, frame, floor);
    this.#level.level.draw(pen);
    pen.context.globalCompositeOperation = "source-over";
    this.#mesh.mesh.draw(pen);
  }

  /**
   * Confines drawing to the surroundings of a floor's ground. The tops of the walls below are at
   * its own height, so heights alone do not tell them apart from it.
   * @param {Pen} pen
   * @param {number} frame
   * @param {Floor} floor
   */
  #mask({ context }, frame, floor) {
    context.beginPath();
    for (const polygon of this.#items(frame, "polygons", 0)) {
      const [low, high] = heights(polygon);
      if (reaches(floor, low, high)) traceClosed(context, polygon);
    }
    Object.assign(context, { fillStyle: INK, strokeStyle: INK, lineWidth: 2 * SURROUNDINGS });
    context.fill();
    context.stroke();
    context.globalCompositeOperation = "source-atop";
  }
}
