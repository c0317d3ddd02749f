import { countBefore } from "#recording";

export const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8];

/** The playhead. */
export class Player {
  frame = 0;
  isPlaying = false;
  speed = 1;
  /** Milliseconds of playing time. */
  now = 0;
  last = 0;
  /** The playing time of each frame. @type {number[]} */ clock = [];
  /** More frames will come, so playing waits at the end. */ isLive = false;

  /** @param {number[]} times */
  constructor(times) {
    this.setTimes(times);
  }

  /** @param {number[]} times */
  setTimes(times) {
    this.last = times.length - 1;
    // A game's clock may stop or go back, as after a rollback. This one is monotonic.
    let sum = 0;
    this.clock = times.map((time, frame) => (sum += frame && Math.max(1, time - times[frame - 1])));
  }

  /** How far the playhead is from its frame to the next, from 0 to 1. */
  get blend() {
    const [from, to] = [this.clock[this.frame], this.clock[this.frame + 1]];
    return to === undefined ? 0 : (this.now - from) / (to - from);
  }

  /** @param {number} frame */
  seek(frame) {
    this.frame = Math.max(0, Math.min(this.last, Math.round(frame) || 0));
    this.now = this.clock[this.frame];
  }

  /** @param {number} frames */
  step(frames) {
    this.isPlaying = false;
    this.seek(this.frame + frames);
  }

  /** @param {number} milliseconds */
  skip(milliseconds) {
    this.now = Math.max(0, Math.min(this.clock[this.last], this.now + milliseconds));
    this.frame = countBefore(this.clock, (time) => time <= this.now) - 1;
    if (!this.isPlaying) this.seek(this.frame);
  }

  toggle() {
    this.isPlaying = !this.isPlaying;
    this.seek(this.isPlaying && !this.isLive && this.frame === this.last ? 0 : this.frame);
  }

  /** @param {number} elapsed Milliseconds on the wall. */
  advance(elapsed) {
    if (!this.isPlaying) return;
    this.skip(elapsed * this.speed);
    this.isPlaying = this.isLive || this.frame < this.last;
  }
}
