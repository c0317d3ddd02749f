import { drawBody, drawSelection, drawHealth, drawWindUp, isDead } from "#bodies";
import { Camera } from "#camera";
import { blank, find, write } from "#dom";
import { LINGER, SHOWN_KINDS, drawEffect } from "#effects";
import { ALL_FLOORS, reaches } from "#floors";
import { NEAR, ScoreLegend, itemHint, markHints, showHint } from "#hints";
import { drawLabels } from "#labels";
import { NOBODY, drawMark, isOnFloor } from "#marks";
import { hex } from "#palette";
import { countBefore } from "#recording";
import { drawScores } from "#scores";
import { Terrain } from "#terrain";

/** With more bodies than this in view, only the chosen one is labelled. */
const MAX_LABELS = 30;
/** A body this far outside the view may still reach into it. */
const VIEW_MARGIN = 400;
/** Room round the bodies, where there is no terrain. */
const PADDING = 200;
/** These overlays are seldom in an agent's detail, which is costly to unpack. */
const UNDETAILED = ["Weapons", "Custom", "Platforms", "Doors"];

/** The world from above. */
export class Stage {
  canvas = find("world", HTMLCanvasElement);
  camera = new Camera(this.canvas);
  /** The agents that were drawn last. @type {Agent[]} */ #shown = [];
  /** @type {Note[]} */ #effects = [];
  /** @type {import("#hints").OwnedMark[]} */ #drawnMarks = [];
  /** The query whose items were drawn last. @type {Scoring | null} */ #scoring = null;
  /** The pixel under the pointer. @type {number[] | null} */ #pointer = null;
  #mustReveal = false;
  #scoreColors;
  #legend;
  #overlays;

  /** @param {import("#recording").Recording} recording */
  constructor(recording) {
    this.terrain = new Terrain(
      find("ground", HTMLCanvasElement),
      recording.terrain,
      recording.header.areas,
    );
    this.#scoreColors = recording.header.scoreColors.map(hex);
    this.#legend = new ScoreLegend(this.#scoreColors);
    this.#overlays = recording.header.overlays.map(([name]) => name);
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
   * Says what is at a pixel, until it is called with another.
   * @param {number[] | null} pixel
   */
  point(pixel) {
    this.#pointer = pixel;
    if (!pixel) return showHint("", []);
    const [point, near] = [this.camera.toWorld(pixel[0], pixel[1]), NEAR / this.camera.scale];
    const body = this.#shown.findLast(
      ({ x, z, radius }) => Math.hypot(x - point[0], z - point[1]) <= radius,
    );
    const hints = [
      body && `${body.name} ${body.id}${body.label && `: ${body.label}`}`,
      this.#scoring && itemHint(this.#scoring, point, near),
      this.terrain.linkHint(point, near),
      ...markHints(this.#drawnMarks, point, near),
    ];
    showHint(hints.filter(Boolean).join("\n"), pixel);
  }

  /** Has the next redraw bring the chosen agent into view, if it is outside or on another floor. */
  revealChosen() {
    this.#mustReveal = true;
  }

  /**
   * @param {Agent | undefined} chosen
   * @param {Choices} choices
   */
  #aim(chosen, choices) {
    const isWanted = this.#mustReveal || choices.isFollowing;
    this.#mustReveal = false;
    if (!chosen || !isWanted) return;
    const [{ x, y, z }, view] = [chosen, this.camera.visible()];
    const isInView = view.left < x && x < view.right && view.top < z && z < view.bottom;
    if (choices.isFollowing || !isInView) Object.assign(this.camera, { x, z });
    if (reaches(choices.floor, y)) return;
    choices.floor = this.terrain.floors.find((floor) => reaches(floor, y)) ?? ALL_FLOORS;
  }

  /**
   * @param {Snapshot} snapshot
   * @param {Choices} choices
   * @param {import("#player").Player} player
   */
  draw(snapshot, choices, player) {
    this.#aim(snapshot.agents.get(choices.agent ?? -1), choices);
    this.terrain.draw(this.camera, snapshot.frame, choices);
    const view = this.camera.visible();
    const onFloor = [...snapshot.agents.values()].filter((agent) =>
      reaches(choices.floor, agent.y),
    );
    const chosen = onFloor.find(({ id }) => id === choices.agent);
    const shown = onFloor.filter(
      ({ x, z }) =>
        Math.max(view.left - x, x - view.right, view.top - z, z - view.bottom) < VIEW_MARGIN,
    );
    this.#shown = shown.sort(
      (one, other) => Number(isDead(other)) - Number(isDead(one)) || one.y - other.y,
    );

    const pen = this.camera.apply(blank(this.canvas));
    const marks = this.#marks(snapshot, onFloor, choices);
    const style = { floor: choices.floor, scoreColors: this.#scoreColors };
    const showsQuery = choices.scopes[this.#overlays.indexOf("Queries")] !== "off";
    [this.#drawnMarks, this.#scoring] = [marks, (showsQuery && chosen?.detail()?.scoring) || null];
    /** @param {boolean} isAbove */
    const drawMarks = (isAbove) => {
      for (const [mark, owner] of marks) {
        // Weapons, and what is attached to a body, would be hidden under it.
        if ((mark[1] === "blade" || mark[3] > 0) === isAbove) drawMark(pen, mark, owner, style);
      }
    };
    drawMarks(false);
    for (const agent of shown) drawWindUp(pen, agent);
    for (const agent of shown) drawBody(pen, agent);
    if (chosen) drawSelection(pen, chosen);
    drawMarks(true);
    for (const agent of shown) drawHealth(pen, agent);
    const taken = drawLabels(pen, shown.length <= MAX_LABELS ? shown : [], chosen);
    if (this.#scoring) drawScores(pen, this.#scoring, choices, taken);
    this.#drawEffects(pen, snapshot.frame, player);
    this.#drawScale();
    this.#legend.show(marks, Boolean(this.#scoring));
    this.point(this.#pointer);
  }

  /**
   * @param {Snapshot} snapshot
   * @param {Agent[]} agents
   * @param {Choices} choices
   */
  #marks(snapshot, agents, { agent: chosen, scopes, floor }) {
    /** @type {import("#hints").OwnedMark[]} */
    const marks = snapshot.marks
      .filter(([overlay]) => scopes[overlay] !== "off")
      .map((mark) => [mark, NOBODY]);
    const needsDetails =
      this.#overlays.some((name, at) => scopes[at] === "all" && !UNDETAILED.includes(name)) ||
      agents.length <= MAX_LABELS;
    for (const agent of agents) {
      const isChosen = agent.id === chosen;
      const details = isChosen || needsDetails ? (agent.detail()?.marks ?? []) : [];
      for (const mark of [...details, ...agent.marks]) {
        if (scopes[mark[0]] === "all" || (isChosen && scopes[mark[0]] === "chosen"))
          marks.push([mark, agent]);
      }
    }
    return marks.filter(([mark]) => isOnFloor(mark, floor));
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
