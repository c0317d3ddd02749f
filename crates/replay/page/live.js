// Keeps the page up with a running game.

import { write } from "#dom";
import { LiveBar } from "#live-bar";
import { Breakpoints } from "#live-breakpoints";
import { connectDrag } from "#live-drag";
import { Feed } from "#live-feed";

/**
 * In milliseconds. Frames arrive in bursts, so a playhead that follows the game trails it by up to
 * the first of these. One that plays within the second of the end is following.
 */
const [MAX_LAG, NEAR_END] = [300, 500];

/** Resolves once the game has sent a frame, and all that it kept from before. */
export async function connect() {
  const feed = new Feed();
  window.addEventListener("pagehide", () => feed.leave());
  while (!feed.hasFrames || feed.isBehind) {
    await feed.poll();
    const problems = feed.status?.messages.map(({ text }) => text) ?? [];
    if (!feed.hasFrames) write("notice", ["Waiting for the game to step.", ...problems].join("\n"));
  }
  return { recording: feed.recording(), follow: (/** @type {App} */ app) => new Live(app, feed) };
}

/** @typedef {import("#app").App} App */

class Live {
  #app;
  #feed;
  #bar;
  #breakpoints;
  #hasNews = false;
  #hasEnded = false;
  /** The frame of the last breakpoint that was shown. */ #stop = -1;

  /**
   * @param {App} app
   * @param {Feed} feed
   */
  constructor(app, feed) {
    this.#app = app;
    this.#feed = feed;
    document.body.classList.add("live");
    this.#bar = new LiveBar(app, feed, () => this.#goLive());
    this.#breakpoints = new Breakpoints(app, feed);
    connectDrag(app, feed, () => this.#goLive());
    app.player.isLive = true;
    app.beforeDraw = () => this.#takeNews();
    app.views.push({ show: () => this.#show() });
    this.#goLive();
    this.#listen();
  }

  get #isFollowing() {
    const { isPlaying, speed, clock, last, now } = this.#app.player;
    return isPlaying && speed >= 1 && clock[last] - now < NEAR_END;
  }

  #goLive() {
    const { player } = this.#app;
    Object.assign(player, { isPlaying: player.isLive, speed: 1 });
    player.seek(player.last);
    this.#app.refresh();
  }

  async #listen() {
    try {
      for (;;) {
        if (!(await this.#feed.poll())) continue;
        this.#hasNews = true;
        this.#app.refresh();
      }
    } catch {
      [this.#hasEnded, this.#app.player.isLive] = [true, false];
      this.#app.refresh();
    }
  }

  /** A hidden tab does not draw, so it only fetches. */
  #takeNews() {
    if (!this.#hasNews) return;
    this.#hasNews = false;
    const { player, recording, choices } = this.#app;
    const [wasFollowing, dropped] = [this.#isFollowing, recording.header.dropped];
    const [frame, into] = [player.frame + dropped, player.now - player.clock[player.frame]];
    recording.replaceWith(this.#feed.recording());
    this.#app.update();
    document.body.classList.toggle("mindless", !recording.header.trees.length);
    player.seek(frame - recording.header.dropped);
    if (player.isPlaying) player.skip(into);
    const { stop, isPaused, canPause } = /** @type {Status} */ (this.#feed.status);
    if (wasFollowing) {
      const lag = player.clock[player.last] - player.now;
      player.skip(Math.max(0, lag - (isPaused ? 0 : MAX_LAG)));
    }
    const at = (stop?.frame ?? -1) - recording.header.dropped;
    if (!stop || stop.frame === this.#stop || at > player.last) return;
    this.#stop = stop.frame;
    // Someone who studies the past is not pulled away by a game that runs on.
    if (!wasFollowing && !canPause) return;
    choices.agent = stop.agent;
    player.isPlaying = canPause;
    player.seek(at);
  }

  #show() {
    const { agent } = this.#app.choices;
    const id = agent !== null && agent === agent >>> 0 ? agent : null;
    if (id !== this.#feed.viewer.agent) {
      this.#feed.viewer.agent = id;
      this.#feed.order("choose");
    }
    this.#breakpoints.show();
    this.#bar.show(this.#isFollowing, this.#hasEnded);
  }
}
