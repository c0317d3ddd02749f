// Fetches a running game's recording, and keeps as much of it as the server does.

import { Recording, unpack } from "#recording";

/** @param {string} packed */
const parse = async (packed) => JSON.parse(await unpack(packed));

/** @param {unknown} value */
async function pack(value) {
  const stream = new Blob([JSON.stringify(value)]).stream();
  const packed = new Response(stream.pipeThrough(new CompressionStream("deflate-raw")));
  const bytes = new Uint8Array(await packed.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function request(path, options) {
  // The query holds the token.
  const response = await fetch(path + location.search, options);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export class Feed {
  /** What is sent with each request. @type {Ask["viewer"]} */
  viewer = { id: crypto.getRandomValues(new Uint32Array(1))[0], agent: null, breakpoints: [] };
  /** @type {Status | undefined} */ status;
  /** The server has more than it has sent. */ isBehind = true;
  /** @type {NonNullable<Ask["known"]>} */
  #known = { version: null, frames: 0, trees: 0, terrain: 0 };
  /** @type {Header | undefined} */ #header;
  /** Only ever added to, so that the page's parts can keep it. @type {TreeNode[][]} */ #trees = [];
  /** @type {LiveChunk[]} */ #chunks = [];
  /** With frames counted from the very first. @type {Piece[]} */ #pieces = [];
  /** @type {{key: string, pieces: Piece[]} | undefined} */ #shifted;
  /** @type {Order[]} */ #orders = [];
  /** A replay file with no recording. It is fetched now, since the game may crash later. */
  #blank = "";

  get hasFrames() {
    return this.#chunks.length > 0;
  }

  /** @param {Omit<Ask, "viewer">} wish */
  #ask(wish) {
    const body = JSON.stringify({ viewer: this.viewer, ...wish });
    return request("ask", { method: "POST", body, keepalive: wish.order === "leave" });
  }

  /** Waits up to a second for news, and says whether there was any. */
  async poll() {
    this.#blank ||= await (await request("blank")).text();
    /** @type {News | null} */
    const news = await (await this.#ask({ known: this.#known })).json();
    if (!news) return false;
    const { excerpt, terrain } = news;
    /** @type {[Header, Piece[] | null, StoredNote[][]]} */
    const [header, pieces, notes] = await Promise.all([
      parse(excerpt.header),
      terrain && parse(terrain[1]),
      Promise.all(excerpt.notes.map(parse)),
    ]);
    let { first } = excerpt;
    this.#chunks = this.#chunks.filter((old) => header.dropped <= old.first && old.first < first);
    header.times.forEach((times, at) => {
      const [frames, packedNotes] = [excerpt.frames[at], excerpt.notes[at]];
      this.#chunks.push({ first, times, frames, packedNotes, notes: notes[at] });
      first += times.length;
    });
    this.#trees.push(...header.trees);
    [this.#header, this.#pieces] = [header, pieces ?? this.#pieces];
    [this.status, this.isBehind] = [news.status, excerpt.hasMore];
    this.#known = {
      version: excerpt.hasMore ? null : news.version,
      frames: excerpt.next,
      trees: this.#trees.length,
      terrain: terrain?.[0] ?? this.#known.terrain,
    };
    return true;
  }

  /**
   * Sends orders one at a time, so that they arrive in turn. Of drags that wait, the last is enough.
   * @param {Order} order
   */
  async order(order) {
    /** @param {Order | undefined} it */
    const isDrag = (it) => typeof it === "object" && "drag" in it;
    if (this.#orders.length > 1 && isDrag(order) && isDrag(this.#orders.at(-1))) this.#orders.pop();
    if (this.#orders.push(order) > 1) return;
    for (; this.#orders.length; this.#orders.shift()) {
      // If the game has gone, `poll` says so.
      await this.#ask({ order: this.#orders[0] }).catch(() => {});
    }
  }

  /** Lets a paused game go on at once, and not only when the server misses the page. */
  leave() {
    this.#ask({ order: "leave" }).catch(() => {});
  }

  /** What has been fetched so far. */
  recording() {
    const [chunks, { dropped }] = [this.#chunks, /** @type {Header} */ (this.#header)];
    const times = chunks.map((chunk) => chunk.times);
    const header = { .../** @type {Header} */ (this.#header), times, trees: this.#trees };
    // The same array is given for as long as can be, since a new one redraws the ground.
    const changes = this.#pieces.some(([from, until]) => from > 0 || until !== null);
    const key = `${this.#known.terrain} ${changes && dropped}`;
    if (this.#shifted?.key !== key) {
      /** @type {Piece[]} */
      const pieces = this.#pieces
        .filter(([, until]) => (until ?? Infinity) > dropped)
        .map(([from, until, content]) => [
          Math.max(0, from - dropped),
          until && until - dropped,
          content,
        ]);
      this.#shifted = { key, pieces };
    }
    const [notes, frames] = [chunks.map((it) => it.notes), chunks.map((it) => it.frames)];
    return new Recording(header, this.#shifted.pieces, notes, frames);
  }

  /** What has been fetched so far, as a page that opens from disk. */
  async replayFile() {
    const { header, terrain } = this.recording();
    const frames = this.#chunks.map((chunk) => chunk.frames);
    const notes = this.#chunks.map((chunk) => chunk.packedNotes);
    /** @type {Packed} */
    const packed = { header: await pack(header), terrain: await pack(terrain), frames, notes };
    const [before, after] = this.#blank.split(/(?<=id="recording"[^>]*>)null/);
    return new Blob([before, JSON.stringify(packed), after], { type: "text/html" });
  }
}
