// The address's fragment holds the moment that is shown, so that it can be shared:
// `#frame=300&agent=2&view=1.5,-4,20&floor=2&overlays=Sight:all,Paths:off`.

import { ALL_FLOORS } from "#floors";

/** @typedef {import("#app").App} App */

/** Browsers limit how often the address may change, so it lags by up to this many milliseconds. */
const DELAY = 400;
const SCOPES = ["off", "chosen", "all"];

/** @param {number} centimetres */
const metres = (centimetres) => Math.round(centimetres) / 100;

export class Address {
  #app;
  /** The address names only the overlays that differ from these. */ #usualScopes;
  #isDue = false;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    this.#usualScopes = [...app.choices.scopes];
  }

  /** Shows what the address names. */
  apply() {
    const { choices, stage, recording, player } = this.#app;
    const wanted = new URLSearchParams(location.hash.slice(1));
    /** @param {string} name */
    const number = (name) => parseFloat(wanted.get(name) ?? "");
    if (wanted.has("agent")) choices.agent = number("agent") >= 0 ? number("agent") : null;
    choices.floor = stage.terrain.floors[number("floor") - 1] ?? ALL_FLOORS;
    const mesh = number("mesh");
    choices.mesh = mesh === -1 || mesh in recording.header.meshes ? mesh : 0;
    choices.isFollowing = wanted.has("follow") || number("zoom") > 0;
    const overlays = wanted.get("overlays")?.split(",") ?? [];
    recording.header.overlays.forEach(([name], index) => {
      const scope = SCOPES.find((scope) => overlays.includes(`${name}:${scope}`));
      choices.scopes[index] = /** @type {Scope} */ (scope ?? this.#usualScopes[index]);
    });
    const [x, z, width] = wanted.get("view")?.split(",").map(Number) ?? [];
    if (Number.isFinite(x + z + width) && width > 0) {
      Object.assign(stage.camera, { x: x * 100, z: z * 100 });
      stage.camera.setScale(stage.canvas.clientWidth / (width * 100));
    } else if (number("zoom") > 0) {
      stage.fit(this.#app.snapshot.agents.values());
      stage.camera.setScale(stage.camera.scale * number("zoom"));
    }
    const frame = number("frame");
    this.#app.pauseAt(frame >= 0 ? frame - recording.header.dropped : player.frame);
  }

  show() {
    if (this.#isDue) return;
    this.#isDue = true;
    const before = location.hash;
    setTimeout(() => {
      this.#isDue = false;
      // An address that the user has typed meanwhile is yet to be applied.
      if (location.hash !== before) return this.show();
      const hash = `#${this.#fragment()}`;
      if (hash !== before) history.replaceState(null, "", hash);
    }, DELAY);
  }

  #fragment() {
    const { choices, stage, recording, player } = this.#app;
    const { x, z, scale } = stage.camera;
    const overlays = recording.header.overlays
      .map(([name], index) => `${name}:${choices.scopes[index]}`)
      .filter((_, index) => choices.scopes[index] !== this.#usualScopes[index]);
    const floor = stage.terrain.floors.indexOf(choices.floor) + 1;
    const parts = [
      !player.isPlaying && `frame=${player.frame + recording.header.dropped}`,
      `agent=${choices.agent ?? "none"}`,
      `view=${[x, z, stage.canvas.clientWidth / scale].map(metres)}`,
      choices.isFollowing && "follow",
      floor && `floor=${floor}`,
      choices.mesh && `mesh=${choices.mesh}`,
      overlays.length && `overlays=${overlays}`,
    ];
    return parts.filter(Boolean).join("&");
  }
}
