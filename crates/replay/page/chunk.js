/**
 * @template Value
 * @param {Changes<Value>} changes
 * @param {number} frame
 * @returns {Value | undefined}
 */
function valueAt(changes, frame) {
  return changes.findLast(([from]) => from <= frame)?.[1];
}

/** A run of frames, unpacked. */
export class Chunk {
  /** @type {Changes<Mark[]>} */ #marks;
  /** @type {Track[]} */ #tracks;
  /** Each stays JSON text until it is first read. @type {(string | TrackDetail)[]} */ #details;

  /** @param {string} text */
  constructor(text) {
    const [motion, ...details] = text.split("\n");
    [this.#marks, this.#tracks] = JSON.parse(motion);
    this.#details = details;
    for (const [, , columns] of this.#tracks) {
      for (const column of columns) {
        for (let at = 1; at < column.length; at++) column[at] += column[at - 1];
      }
    }
  }

  /**
   * @param {number} frame Counted from the start of the chunk.
   * @returns {Omit<Snapshot, "frame">}
   */
  read(frame) {
    /** @type {Map<number, Agent>} */
    const agents = new Map();
    this.#tracks.forEach(([id, first, columns, identities, treeStates, aborts, marks], index) => {
      const [identity, treeState] = [valueAt(identities, frame), valueAt(treeStates, frame)];
      const [x, y, z, yaw, health, action] = columns.map((column) => column[frame - first]);
      if (!identity || !treeState || x === undefined) return;
      const [[name, team, radius, tree], [label, active]] = [identity, treeState];
      agents.set(id, {
        id,
        name,
        team,
        radius,
        tree,
        label,
        active,
        x,
        y,
        z,
        health,
        action,
        angle: (-(yaw + 90) * Math.PI) / 180,
        abort: valueAt(aborts, frame) ?? null,
        marks: valueAt(marks, frame) ?? [],
        detail: () => this.#detail(index, frame),
      });
    });
    return { agents, marks: valueAt(this.#marks, frame) ?? [] };
  }

  /**
   * @param {number} index
   * @param {number} frame
   * @returns {Detail | null}
   */
  #detail(index, frame) {
    const stored = this.#details[index];
    /** @type {TrackDetail} */
    const parsed = typeof stored === "string" ? JSON.parse(stored) : stored;
    this.#details[index] = parsed;
    const [[ages, parts], [, first, columns]] = [parsed, this.#tracks[index]];
    const age = ages.at(frame - first - columns[0].length);
    if (age === undefined) return null;
    /** @param {string} prefix */
    const values = (prefix) =>
      parts
        .filter(([key]) => key.startsWith(prefix))
        .map(([, changes]) => valueAt(changes, frame))
        .filter(Boolean);
    return {
      age,
      tables: /** @type {Table[]} */ (values("table")),
      marks: /** @type {Mark[][]} */ (values("marks")).flat(),
      reasons: /** @type {Reason[]} */ (values("reasons")[0] ?? []),
      scoring: /** @type {Scoring | undefined} */ (values("scoring")[0]) ?? null,
    };
  }
}
