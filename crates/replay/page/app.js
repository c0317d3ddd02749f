import { isDead } from "#bodies";
import { write } from "#dom";
import { EventList } from "#events";
import { ALL_FLOORS } from "#floors";
import { Inspector } from "#inspector";
import { Player } from "#player";
import { Stage } from "#stage";
import { Timeline } from "#timeline";

/** A body that moves further than this in one frame was teleported, and is not interpolated. */
const TELEPORT = 300;
/** Caps a time step in milliseconds, so that playback does not jump after a stall. */
const MAX_STEP = 250;

/**
 * Interpolates each agent towards its pose in the next frame.
 * @param {Snapshot} snapshot
 * @param {Snapshot} next
 * @param {number} fraction
 */
function blend(snapshot, next, fraction) {
  for (const agent of snapshot.agents.values()) {
    const later = next.agents.get(agent.id);
    if (!later || Math.hypot(later.x - agent.x, later.z - agent.z) > TELEPORT) continue;
    const turn = later.angle - agent.angle;
    agent.x += (later.x - agent.x) * fraction;
    agent.z += (later.z - agent.z) * fraction;
    agent.angle += Math.atan2(Math.sin(turn), Math.cos(turn)) * fraction;
  }
}

/** The parts of the page, and the loop that keeps them showing one frame. */
export class App {
  /** @type {Choices} */
  choices = { agent: null, isFollowing: false, floor: ALL_FLOORS, mesh: 0, scopes: [], item: null };
  /** The controls and the like, which are told of each redraw. @type {{show(): void}[]} */
  views = [];
  /** Runs before each redraw, which is the only time at which the recording may change. */
  beforeDraw = () => {};
  #isStale = false;
  #isDrawing = false;

  /**
   * @param {import("#recording").Recording} recording
   * @param {Snapshot} snapshot
   */
  constructor(recording, snapshot) {
    this.recording = recording;
    this.snapshot = snapshot;
    this.player = new Player(recording.times);
    this.inspector = new Inspector(recording.header.trees, (item) => {
      this.choices.item = item;
      this.refresh();
    });
    this.stage = new Stage(recording);
    this.timeline = new Timeline(recording);
    this.events = new EventList(
      recording,
      () => this.refresh(),
      (note) => {
        this.choices.agent = note.actor;
        this.stage.revealChosen();
        this.pauseAt(note.frame);
      },
    );
  }

  /** Has each part read the recording again. A live one gains frames, and drops its oldest. */
  update() {
    this.player.setTimes(this.recording.times);
    this.stage.update(this.recording);
    this.timeline.update();
    this.events.update();
  }

  /** @param {number} frame */
  pauseAt(frame) {
    this.player.step(frame - this.player.frame);
    this.refresh();
  }

  /** Requests a redraw. If several are pending, as while scrubbing, only the latest is drawn. */
  async refresh() {
    this.#isStale = true;
    if (this.#isDrawing) return;
    this.#isDrawing = true;
    document.body.ariaBusy = "true";
    try {
      const isMoving = () => this.player.isPlaying && this.player.frame < this.player.last;
      for (let before = performance.now(); this.#isStale || isMoving();) {
        const now = await new Promise(requestAnimationFrame);
        this.beforeDraw();
        this.player.advance(Math.max(0, Math.min(MAX_STEP, now - before)));
        [before, this.#isStale] = [now, false];
        await this.#draw();
      }
    } finally {
      this.#isDrawing = false;
      document.body.ariaBusy = "false";
    }
  }

  async #draw() {
    const { recording, player, choices } = this;
    const { frame, blend: fraction } = player;
    const snapshot = await recording.read(frame);
    if (fraction > 0) blend(snapshot, await recording.read(frame + 1), fraction);
    if (player.isPlaying) recording.readAhead(frame);
    this.snapshot = snapshot;
    // Read from the DOM before writing to it, to avoid an extra layout.
    this.timeline.drawMarkers(choices.agent);
    this.stage.draw(snapshot, choices, player);
    this.events.show(frame, choices.agent);
    this.timeline.show(frame, player);
    this.inspector.show(choices.agent, snapshot.agents.get(choices.agent ?? -1));
    for (const view of this.views) view.show();
    const living = [...snapshot.agents.values()].filter((agent) => !isDead(agent)).length;
    write("census", `${living} ${living === 1 ? "agent" : "agents"}`);
  }
}
