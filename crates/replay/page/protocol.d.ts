// What the page and `src/live` say to each other. The page posts an `Ask` to `/ask`.

/** It has either an `order`, or what is `known`, to which the answer is `News` or else `null`. */
interface Ask {
  viewer: { id: number; agent: number | null; breakpoints: Breakpoint[] };
  order?: Order;
  known?: { version: number | null; frames: number; trees: number; terrain: number };
}

type Order =
  | "choose"
  | "pause"
  | "resume"
  | "step"
  | "drop"
  | "leave"
  | { press: string }
  | { drag: [agent: number, metres: number[]] };

interface Breakpoint {
  /** The name of the bodies that it is for. */
  name: string;
  agent: number | null;
  /** From the top down, each node's title and how many earlier siblings share it. */
  path: [title: string, twins: number][];
}

interface News {
  version: number;
  status: Status;
  excerpt: Excerpt;
  /** If it has changed: its count, and its packed pieces with frames counted from the very first. */
  terrain: [count: number, pieces: string] | null;
}

/** Its header has only the times of these chunks, and the trees that were not known. */
interface Excerpt extends Omit<Packed, "terrain"> {
  /** The number of its first frame, counted from the very first. */
  first: number;
  /** The frame after its finished chunks. An unfinished one is sent again as it grows. */
  next: number;
  hasMore: boolean;
}

interface Status {
  canPause: boolean;
  canDrag: boolean;
  isPaused: boolean;
  /** The latest breakpoint that was hit. */
  stop: { frame: number; agent: number; node: string } | null;
  buttons: string[];
  messages: { kind: "error" | "warning" | "info"; text: string }[];
}

/** One chunk of a live recording. */
interface LiveChunk {
  first: number;
  times: number[];
  frames: string;
  packedNotes: string;
  notes: StoredNote[];
}
