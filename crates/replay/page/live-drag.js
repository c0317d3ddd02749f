// Drags a body about the running game, where the game allows that.

import { isDead } from "#bodies";
import { find } from "#dom";
import { SLACK } from "#floors";

/** A smaller body, in pixels of radius, is dragged only once it is chosen, so that a crowd can be panned. */
const MIN_RADIUS = 4;
/** A press that moves less than this, in pixels, is a click. */
const CLICK = 4;

/**
 * @param {import("#app").App} app
 * @param {import("#live-feed").Feed} feed
 * @param {() => void} goLive
 */
export function connectDrag(app, feed, goLive) {
  const { choices, stage, player } = app;
  const { canvas, camera } = stage;
  /** @type {{agent: Agent, x: number, y: number, isDrag: boolean} | null} */
  let held = null;
  /**
   * Listens ahead of the canvas, which would pan.
   * @param {"pointerdown" | "pointermove" | "pointerup" | "pointercancel"} type
   * @param {(event: PointerEvent) => void} listener
   */
  const on = (type, listener) => find("stage", HTMLElement).addEventListener(type, listener, true);
  on("pointerdown", (event) => {
    const mayDrag = event.target === canvas && player.isLive && feed.status?.canDrag;
    const agent = mayDrag && stage.pick(event.offsetX, event.offsetY);
    if (!agent || isDead(agent)) return;
    if (agent.id !== choices.agent && agent.radius * camera.scale < MIN_RADIUS) return;
    event.stopPropagation();
    canvas.setPointerCapture(event.pointerId);
    held = { agent, x: event.offsetX, y: event.offsetY, isDrag: false };
  });
  on("pointermove", ({ offsetX, offsetY }) => {
    if (!held || (!held.isDrag && Math.hypot(offsetX - held.x, offsetY - held.y) < CLICK)) return;
    if (!held.isDrag) goLive();
    held.isDrag = true;
    // A camera that followed the body would carry the pointer along for ever.
    if (held.agent.id === choices.agent) choices.isFollowing = false;
    const [x, z] = camera.toWorld(offsetX, offsetY);
    const { y } = app.snapshot.agents.get(held.agent.id) ?? held.agent;
    const height = Math.min(Math.max(y, choices.floor.low + SLACK), choices.floor.high);
    feed.order({ drag: [held.agent.id, [x, height, z].map((centimetres) => centimetres / 100)] });
  });
  const release = () => {
    if (held?.isDrag) feed.order("drop");
    else if (held) choices.agent = held.agent.id;
    held = null;
    app.refresh();
  };
  on("pointerup", release);
  on("pointercancel", release);
}
