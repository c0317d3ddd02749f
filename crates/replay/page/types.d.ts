// What `src/store` writes, and what the page makes of it. Lengths are in centimetres.

/** The text of `#recording`. Each string is deflated and in base64. */
interface Packed {
  header: string;
  terrain: string;
  frames: string[];
  notes: string[];
}

interface Header {
  title: string;
  /** How many frames came before the first that was kept. */
  dropped: number;
  /** For each chunk, the time of each frame in milliseconds. */
  times: number[][];
  overlays: [name: string, color: number, isUsed: boolean][];
  scoreColors: number[];
  meshes: string[];
  /** The name of each area type that has one. */
  areas: Record<number, string>;
  trees: TreeNode[][];
}

type TreeNode = [
  parent: number | null,
  name: string | null,
  description: string,
  decorators: string[],
  services: string[],
  source: string | null,
];

/** The frames of a chunk at which a value changed. */
type Changes<Value> = [frame: number, value: Value][];

type Shape = "lines" | "polygon" | "route" | "arrow" | "circle" | "cone" | "blade" | "scores";
type Mark = [
  overlay: number,
  shape: Shape,
  color: number,
  attached: number,
  numbers: number[],
  label: string,
];
type Identity = [name: string, team: number, radius: number, tree: number | null];
type TreeState = [label: string, active: number[]];
type Abort = [time: number, node: string, decorator: string, summary: string | null];
type Table = [title: string, rows: [name: string, value: string][]];
/** Why a node is not running. With no time, it is as of the frame of its detail. */
type Reason = [
  node: number,
  text: string,
  condition: [node: number, decorator: number] | null,
  values: string,
  time: number | null,
];

/** The score, the values and the parts are in hundredths. */
type ScoredItem = [
  name: string,
  position: number[],
  score: number | null,
  rejectedBy: number | null,
  values: (number | null)[],
  parts: number[],
];
type Scoring = [
  name: string,
  tests: [name: string, isBoolean: boolean, scores: boolean][],
  items: ScoredItem[],
  taken: number | null,
];

/** One body over a run of frames. The columns are x, y, z, yaw, health and action, as differences. */
type Track = [
  id: number,
  first: number,
  columns: number[][],
  identities: Changes<Identity>,
  treeStates: Changes<TreeState>,
  aborts: Changes<Abort | null>,
  marks: Changes<Mark[]>,
];

/** The ages are those of the track's last frames. A key starts with the kind of its value. */
type TrackDetail = [
  ages: number[],
  parts: [key: string, changes: Changes<Table | Mark[] | Reason[] | Scoring | null>][],
];

type StoredNote = [
  frame: number,
  actor: number,
  kind: string,
  text: string,
  target: number | null,
  tenthsOfDamage: number | null,
  actorName: string | null,
];

type PieceKind = "triangles" | "obstacles" | "polygons" | "walls" | "links";
/** Each item is a tag and then its corners. A link's tag is two flags, and above them its kind. */
type Piece = [
  from: number,
  until: number | null,
  content: [kind: PieceKind, mesh: number, items: number[][]],
];

interface Note {
  /** It stays the same while a live recording grows. */
  id: string;
  frame: number;
  actor: number;
  /** The name of the actor. */
  name: string;
  kind: string;
  text: string;
  target: number | null;
  damage: number | null;
}

interface Detail {
  age: number;
  tables: Table[];
  marks: Mark[];
  reasons: Reason[];
  scoring: Scoring | null;
}

interface Agent {
  id: number;
  name: string;
  team: number;
  radius: number;
  x: number;
  y: number;
  z: number;
  /** Where it faces, as an angle of the canvas. */
  angle: number;
  /** A percentage, or -1. */
  health: number;
  action: number;
  label: string;
  tree: number | null;
  active: number[];
  abort: Abort | null;
  marks: Mark[];
  detail(): Detail | null;
}

interface Snapshot {
  frame: number;
  agents: Map<number, Agent>;
  marks: Mark[];
}

/** The heights from `low` up to `high`. */
interface Floor {
  name: string;
  low: number;
  high: number;
}

interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Whose marks of an overlay are shown. */
type Scope = "off" | "chosen" | "all";

/** What the user has picked. */
interface Choices {
  agent: number | null;
  isFollowing: boolean;
  floor: Floor;
  /** The index of a navmesh, or -1. */
  mesh: number;
  scopes: Scope[];
  /** The item of the chosen agent's query that is pointed at in its table. */
  item: number | null;
}

/** A canvas context with the world's transform, and the size of a pixel in world units. */
interface Pen {
  context: CanvasRenderingContext2D;
  pixel: number;
}
