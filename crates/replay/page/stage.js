import { drawBody, drawSelection, drawHealth, drawWindUp, isDead } from "#bodies";
import { Camera } from "#camera";
import { blank, find, write } from "#dom";
import { LINGER, SHOWN_KINDS, drawEffect } from "#effects";
import { reaches } from "#floors";
import { drawLabels } from "#labels";
import { NOBODY, drawMark } from "#marks";
import { hex } from "#palette";
import { countBefore } from "#recording";
import { Terrain } from "#terrain";

/** With more bodies than this in view, only the chosen one is labelled. */
const MAX_LABELS = 30;
/** A body this far outside the view may still reach into it. */
const VIEW_MARGIN = 400;
/** Room round the bodies, where there is no terrain. */
const PADDING = 200;

/** The world from above. */
export class Stage {
  canvas = find("world", HTMLCanvasElement);
  camera = new Camera(this.canvas);
  /** The agents that were drawn last. @type {Agent[]} */ #shown = [];
  /** @type {Note[]} */ #effects = [];
  #scoreColors;

  /** @param {import("#recording").Recording} recording */
  constructor(recording) {
    this.terrain = new Terrain(
      find("ground", HTMLCanvasElement),
      recording.terrain,
      recording.header.areas,
    );
    this.#scoreColors = recording.header.scoreColors.map(hex);
    this.update(recording);
  }

  /**
   * Reads the recording again.
   * @param {import("#recording").Recording} recording
   */
  update(recording) {
    this.terrain.setPieces(recording.terrain);
    this.#effects = recording.notes.filter((note) => SHOWN_KINDS.includes(note.kind));
  }

  /**
   * Shows all of the terrain, or else all of the agents.
   * @param {Iterable<Agent>} agents
   */
  fit(agents) {
    let corners = [...this.terrain.corners()];
    if (!corners.length) {
      corners = [...agents].flatMap(({ x, z }) => [
        [x - PADDING, z - PADDING],
        [x + PADDING, z + PADDING],
      ]);
    }
    const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
    for (const [x, z] of corners) {
      [box.left, box.right] = [Math.min(box.left, x), Math.max(box.right, x)];
      [box.top, box.bottom] = [Math.min(box.top, z), Math.max(box.bottom, z)];
    }
    if (corners.length) this.camera.fit(box);
  }

  /**
   * The agent at a pixel or close to it.
   * @param {number} pixelX
   * @param {number} pixelY
   */
  pick(pixelX, pixelY) {
    const [x, z] = this.camera.toWorld(pixelX, pixelY);
    /** @param {Agent} agent */
    const gap = (agent) => Math.max(0, Math.hypot(agent.x - x, agent.z - z) - agent.radius);
    const near = this.#shown.filter((agent) => gap(agent) * this.camera.scale < 10);
    return near
      .reverse()
      .sort((one, other) => gap(one) - gap(other))
      .at(0);
  }

  /**
   * @param {Snapshot} snapshot
   * @param {Choices} choices
   * @param {import("#player").Player} player
   */
  draw(snapshot, choices, player) {
    const chosen = snapshot.agents.get(choices.agent ?? -1);
    if (chosen && choices.isFollowing) [this.camera.x, this.camera.z] = [chosen.x, chosen.z];
    this.terrain.draw(this.camera, snapshot.frame, choices);
    const view = this.camera.visible();
    const onFloor = [...snapshot.agents.values()].filter((agent) =>
      reaches(choices.floor, agent.y),
    );
    const shown = onFloor.filter(
      ({ x, z }) =>
        Math.max(view.left - x, x - view.right, view.top - z, z - view.bottom) < VIEW_MARGIN,
    );
    this.#shown = shown.sort(
      (one, other) => Number(isDead(other)) - Number(isDead(one)) || one.y - other.y,
    );

    const pen = this.camera.apply(blank(this.canvas));
    const marks = this.#marks(snapshot, onFloor, choices);
    /** @param {boolean} isAbove */
    const drawMarks = (isAbove) => {
      for (const [mark, owner] of marks) {
        // Weapons, and what is attached to a body, would be hidden under it.
        if ((mark[1] === "blade" || mark[3] > 0) === isAbove)
          drawMark(pen, mark, owner, this.#scoreColors);
      }
    };
    drawMarks(false);
    for (const agent of shown) drawWindUp(pen, agent);
    for (const agent of shown) drawBody(pen, agent);
    if (chosen) drawSelection(pen, chosen);
    drawMarks(true);
    for (const agent of shown) drawHealth(pen, agent);
    drawLabels(pen, shown.length <= MAX_LABELS ? shown : [], chosen);
    this.#drawEffects(pen, snapshot.frame, player);
    this.#drawScale();
  }

  /**
   * @param {Snapshot} snapshot
   * @param {Agent[]} agents
   * @param {Choices} choices
   */
  #marks(snapshot, agents, { agent: chosen, scopes }) {
    /** @type {[Mark, import("#marks").Owner][]} */
    const marks = snapshot.marks
      .filter(([overlay]) => scopes[overlay] !== "off")
      .map((mark) => [mark, NOBODY]);
    // Details are costly to unpack, and the last three overlays are seldom in them.
    const needsDetails = scopes.slice(0, -3).includes("all") || agents.length <= MAX_LABELS;
    for (const agent of agents) {
      const isChosen = agent.id === chosen;
      const details = isChosen || needsDetails ? (agent.detail()?.marks ?? []) : [];
      for (const mark of [...details, ...agent.marks]) {
        if (scopes[mark[0]] === "all" || (isChosen && scopes[mark[0]] === "chosen"))
          marks.push([mark, agent]);
      }
    }
    return marks;
  }

  /**
   * @param {Pen} pen
   * @param {number} frame
   * @param {import("#player").Player} player
   */
  #drawEffects(pen, frame, { clock, now }) {
    const agents = new Map(this.#shown.map((agent) => [agent.id, agent]));
    const from = countBefore(this.#effects, (note) => clock[note.frame] <= now - LINGER);
    const to = countBefore(this.#effects, (note) => note.frame <= frame);
    for (const note of this.#effects.slice(from, to)) {
      drawEffect(pen, note, Math.max(0, now - clock[note.frame]) / LINGER, agents);
    }
  }

  #drawScale() {
    const pixelsToAMetre = this.camera.scale * 100;
    const decade = 10 ** Math.floor(Math.log10(120 / pixelsToAMetre));
    const metres =
      [5, 2].map((times) => times * decade).find((length) => length * pixelsToAMetre <= 120) ??
      decade;
    const element = find("scale", HTMLElement);
    write("scale", `${metres} m`);
    element.style.width = `${metres * pixelsToAMetre}px`;
  }
}
