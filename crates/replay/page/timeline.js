import { blank, find, seconds, write } from "#dom";
import { KIND_COLORS } from "#palette";

/** The kinds of event that get markers, from the top. */
const LANES = ["died", "hit", "aborted"];

/** The clock, the scrubber and its markers. */
export class Timeline {
  #canvas = find("markers", HTMLCanvasElement);
  scrubber = find("scrubber", HTMLInputElement);
  #recording;
  /** @type {Note[]} */ #marked = [];
  #drawn = "";

  /** @param {import("#recording").Recording} recording */
  constructor(recording) {
    this.#recording = recording;
    this.update();
  }

  /** Reads the recording again. */
  update() {
    const recording = this.#recording;
    this.#drawn = "";
    this.#marked = recording.notes.filter((note) => LANES.includes(note.kind));
    this.scrubber.max = String(recording.times.length - 1);
    find("legend", HTMLElement).hidden = !this.#marked.length;
  }

  /**
   * @param {number} frame
   * @param {import("#player").Player} player
   */
  show(frame, player) {
    write("time", `${seconds(this.#recording.times[frame])} s`);
    write("frame", `frame ${frame + this.#recording.header.dropped}`);
    find("play", HTMLElement).ariaPressed = String(player.isPlaying);
    this.scrubber.value = String(player.frame);
    this.scrubber.style.setProperty("--done", `${(100 * player.frame) / (player.last || 1)}%`);
  }

  /**
   * The chosen agent's markers are bright, and the others dim.
   * @param {number | null} chosen
   */
  drawMarkers(chosen) {
    const last = this.#recording.times.length - 1 || 1;
    const { clientWidth, clientHeight } = this.#canvas;
    if (this.#drawn === `${chosen} ${clientWidth}`) return;
    this.#drawn = `${chosen} ${clientWidth}`;
    const context = blank(this.#canvas);
    const height = (clientHeight - 4) / LANES.length;
    LANES.forEach((kind, lane) => {
      /** Whether each column of pixels that has a marker has a bright one. @type {Map<number, boolean>} */
      const columns = new Map();
      for (const note of this.#marked.filter((marked) => marked.kind === kind)) {
        const x = Math.round((note.frame / last) * (clientWidth - 3));
        columns.set(
          x,
          columns.get(x) || chosen === null || note.actor === chosen || note.target === chosen,
        );
      }
      context.fillStyle = KIND_COLORS.get(kind) ?? "";
      for (const [x, isBright] of columns) {
        context.globalAlpha = isBright ? 1 : columns.size > clientWidth / 4 ? 0.12 : 0.4;
        context.fillRect(x, 3 + lane * height, kind === "died" ? 3 : 2, height - 2);
      }
    });
  }
}
