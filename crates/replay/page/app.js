import { isDead } from "#bodies";
import { find, write } from "#dom";
import { EventList } from "#events";
import { ALL_FLOORS } from "#floors";
import { Inspector } from "#inspector";
import { Player } from "#player";
import { Stage } from "#stage";
import { Timeline } from "#timeline";

/** A body that moves further than this in one frame was put there, and is not slid. */
const TELEPORT = 300;
/** After a stall, such as a hidden tab, playing goes on from where it was. In milliseconds. */
const LONGEST_STEP = 250;

/**
 * Moves each agent part of the way to where it will be.
 * @param {Snapshot} snapshot
 * @param {Snapshot} next
 * @param {number} share
 */
function blend(snapshot, next, share) {
  for (const agent of snapshot.agents.values()) {
    const later = next.agents.get(agent.id);
    if (!later || Math.hypot(later.x - agent.x, later.z - agent.z) > TELEPORT) continue;
    const turn = later.angle - agent.angle;
    agent.x += (later.x - agent.x) * share;
    agent.z += (later.z - agent.z) * share;
    agent.angle += Math.atan2(Math.sin(turn), Math.cos(turn)) * share;
  }
}

/** The parts of the page, and the loop that keeps them showing one frame. */
export class App {
  /** @type {Choices} */
  choices = { agent: null, isFollowing: false, floor: ALL_FLOORS, mesh: 0, scopes: [] };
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
    this.inspector = new Inspector(recording.header.trees);
    this.stage = new Stage(recording);
    this.timeline = new Timeline(recording);
    this.events = new EventList(
      recording,
      () => this.refresh(),
      (note) => {
        this.choices.agent = note.actor;
        this.pauseAt(note.frame);
      },
    );
  }

  /** @param {number} frame */
  pauseAt(frame) {
    this.player.step(frame - this.player.frame);
    this.refresh();
  }

  /** Draws again soon. Of many requests, as from a dragged scrubber, only the latest is served. */
  async refresh() {
    this.#isStale = true;
    if (this.#isDrawing) return;
    this.#isDrawing = true;
    document.body.ariaBusy = "true";
    try {
      for (let before = performance.now(); this.#isStale || this.player.isPlaying;) {
        const now = await new Promise(requestAnimationFrame);
        this.player.advance(Math.max(0, Math.min(LONGEST_STEP, now - before)));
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
    const { frame, blend: share } = player;
    const snapshot = await recording.read(frame);
    if (share > 0) blend(snapshot, await recording.read(frame + 1), share);
    if (player.isPlaying) recording.readAhead(frame);
    this.snapshot = snapshot;
    // Whatever measures the page comes before whatever changes it, to spare a layout.
    this.timeline.drawMarkers(choices.agent);
    this.stage.draw(snapshot, choices, player);
    this.events.show(snapshot, choices.agent);
    this.timeline.show(frame, player);
    this.inspector.show(choices.agent, snapshot.agents.get(choices.agent ?? -1));
    find("follow", HTMLElement).ariaPressed = String(choices.isFollowing);
    const living = [...snapshot.agents.values()].filter((agent) => !isDead(agent)).length;
    write("census", `${living} ${living === 1 ? "agent" : "agents"}`);
  }
}
