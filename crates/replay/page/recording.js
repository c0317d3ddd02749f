import { Chunk } from "#chunk";

/** How many unpacked chunks are cached. */
const CACHED = 12;

/** @param {string} base64 */
export function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw"));
  return new Response(stream).text();
}

/**
 * A binary search: the number of leading items that pass `isBefore`.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => boolean} isBefore
 */
export function countBefore(items, isBefore) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isBefore(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Recording {
  /** By packed text. @type {Map<string, Promise<Chunk>>} */ #cache = new Map();
  #frames;
  /** The first frame of each chunk. @type {number[]} */ #starts = [];

  /** @param {Packed} packed */
  static async open(packed) {
    const texts = await Promise.all([packed.header, packed.terrain, ...packed.notes].map(unpack));
    const [header, terrain, ...notes] = texts.map((text) => JSON.parse(text));
    return new Recording(header, terrain, notes, packed.frames);
  }

  /**
   * @param {Header} header
   * @param {Piece[]} terrain
   * @param {StoredNote[][]} notes
   * @param {string[]} frames
   */
  constructor(header, terrain, notes, frames) {
    this.header = header;
    this.terrain = terrain;
    this.#frames = frames;
    this.times = header.times.flat();
    let start = 0;
    for (const times of header.times) {
      this.#starts.push(start);
      start += times.length;
    }
    /** @type {Note[]} */
    this.notes = notes.flatMap((chunk, index) =>
      chunk.map(([frame, actor, kind, text, target, tenths, name], at) => ({
        id: `${header.dropped + this.#starts[index]} ${at}`,
        frame: frame + this.#starts[index],
        actor,
        name: name ?? "agent",
        kind,
        text,
        target,
        damage: tenths === null ? null : tenths / 10,
      })),
    );
  }

  /**
   * Takes the content of a later state of a live recording, and keeps the unpacked chunks.
   * @param {Recording} later
   */
  replaceWith(later) {
    Object.assign(this, later);
    [this.#frames, this.#starts] = [later.#frames, later.#starts];
  }

  /**
   * @param {number} frame
   * @returns {Promise<Snapshot>}
   */
  async read(frame) {
    const index = countBefore(this.#starts, (start) => start <= frame) - 1;
    return { frame, ...(await this.#chunk(index)).read(frame - this.#starts[index]) };
  }

  /**
   * Unpacks the chunk after that of `frame`, so that playing does not wait for it.
   * @param {number} frame
   */
  readAhead(frame) {
    const next = countBefore(this.#starts, (start) => start <= frame);
    if (next < this.#frames.length) this.#chunk(next);
  }

  /** @param {number} index */
  #chunk(index) {
    const packed = this.#frames[index];
    const chunk = this.#cache.get(packed) ?? unpack(packed).then((text) => new Chunk(text));
    // A map keeps its order of insertion, so its first key is the least recently used.
    this.#cache.delete(packed);
    this.#cache.set(packed, chunk);
    if (this.#cache.size > CACHED) this.#cache.delete([...this.#cache.keys()][0]);
    return chunk;
  }
}
