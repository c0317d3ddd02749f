// The buttons, the menus and the pointer.

import { find, make } from "#dom";
import { ALL_FLOORS } from "#floors";
import { hex } from "#palette";
import { SPEEDS } from "#player";

/** @typedef {import("#app").App} App */

/** @type {Scope[]} */
const SCOPES = ["off", "chosen", "all"];
/** With up to this many agents, cones and claims are shown for all of them by default. */
const FEW = 16;
/** A press that moves less than this, in pixels, is a click. */
const CLICK = 4;

/**
 * @param {string} overlay
 * @param {App} app
 * @returns {Scope}
 */
function firstScope(overlay, app) {
  const isFew = app.snapshot.agents.size <= FEW;
  if (overlay === "Avoidance" && app.recording.header.trees.length) return "off";
  if (["Weapons", "Custom"].includes(overlay)) return "all";
  return isFew && ["Sight", "Claims", "Paths"].includes(overlay) ? "all" : "chosen";
}

/** @param {App} app */
function connectOverlays(app) {
  const { scopes } = app.choices;
  const buttons = app.recording.header.overlays.map(([name, color, isUsed], index) => {
    const button = Object.assign(make("button", "", name), { hidden: !isUsed });
    /** @param {Scope} scope */
    const set = (scope) => {
      button.dataset.scope = scopes[index] = scope;
      button.title = `${name}: ${{ off: "hidden", chosen: "of the chosen agent", all: "of everyone" }[scope]} (${index + 1})`;
      app.refresh();
    };
    set(firstScope(name, app));
    button.style.setProperty("--color", hex(color));
    button.onclick = () => set(SCOPES[(SCOPES.indexOf(scopes[index]) + 1) % SCOPES.length]);
    return button;
  });
  find("overlays", HTMLElement).append(...buttons);
}

/**
 * @template Value
 * @param {App} app
 * @param {string} id
 * @param {[text: string, value: Value][]} options
 * @param {(value: Value) => void} choose
 */
function connectMenu(app, id, options, choose) {
  const menu = find(id, HTMLSelectElement);
  menu.append(...options.map(([text, value]) => new Option(text, String(value))));
  menu.hidden = options.length < 2;
  menu.oninput = () => {
    choose(options[menu.selectedIndex][1]);
    app.refresh();
  };
}

/** @param {App} app */
function connectMenus(app) {
  const { choices, player, stage, recording } = app;
  const floors = [ALL_FLOORS, ...(stage.terrain.floors.length > 1 ? stage.terrain.floors : [])];
  connectMenu(
    app,
    "floor",
    floors.map(({ name }, index) => [name, index]),
    (index) => (choices.floor = floors[index]),
  );
  /** @type {[string, number][]} */
  const meshes = recording.header.meshes.map((name, index) => [
    name ? `Navmesh: ${name}` : "Navmesh",
    index,
  ]);
  connectMenu(app, "mesh", [...meshes, ["No navmesh", -1]], (index) => (choices.mesh = index));
  connectMenu(
    app,
    "speed",
    SPEEDS.map((speed) => [`${speed}\u00d7`, speed]),
    (speed) => (player.speed = speed),
  );
}

/** @param {App} app */
function connectButtons(app) {
  const { choices, player, stage, timeline, recording } = app;
  const actions = {
    play: () => player.toggle(),
    back: () => player.step(-1),
    forward: () => player.step(1),
    follow: () => (choices.isFollowing = !choices.isFollowing),
    fit() {
      choices.isFollowing = false;
      stage.fit(app.snapshot.agents.values());
    },
    abort() {
      const time = app.snapshot.agents.get(choices.agent ?? -1)?.abort?.[0] ?? 0;
      app.pauseAt(
        recording.times.findLastIndex((other, frame) => frame <= player.frame && other <= time),
      );
    },
  };
  for (const [id, act] of Object.entries(actions)) {
    find(id, HTMLButtonElement).onclick = () => {
      act();
      app.refresh();
    };
  }
  timeline.scrubber.oninput = () => app.pauseAt(timeline.scrubber.valueAsNumber);
  const field = find("agent", HTMLInputElement);
  field.oninput = () => {
    choices.agent = field.value ? field.valueAsNumber : null;
    app.refresh();
  };
}

/** @param {App} app */
function connectPointer(app) {
  const { choices, stage } = app;
  const { canvas, camera } = stage;
  /** @type {{x: number, y: number, isDrag: boolean} | null} */
  let press = null;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    press = { x: event.offsetX, y: event.offsetY, isDrag: false };
  };
  canvas.onpointermove = ({ offsetX, offsetY }) => {
    canvas.style.cursor = stage.pick(offsetX, offsetY) ? "pointer" : "";
    if (!press || (!press.isDrag && Math.hypot(offsetX - press.x, offsetY - press.y) < CLICK))
      return;
    camera.x -= (offsetX - press.x) / camera.scale;
    camera.z -= (offsetY - press.y) / camera.scale;
    press = { x: offsetX, y: offsetY, isDrag: true };
    choices.isFollowing = false;
    app.refresh();
  };
  canvas.onpointerup = ({ offsetX, offsetY }) => {
    if (press && !press.isDrag) choices.agent = stage.pick(offsetX, offsetY)?.id ?? null;
    press = null;
    app.refresh();
  };
  canvas.onpointercancel = () => (press = null);
  canvas.onwheel = (event) => {
    event.preventDefault();
    camera.zoom(Math.exp(-event.deltaY / 500), event.offsetX, event.offsetY);
    app.refresh();
  };
  new ResizeObserver(() => app.refresh()).observe(canvas);
}

/** @param {App} app */
export function connectControls(app) {
  connectOverlays(app);
  connectMenus(app);
  connectButtons(app);
  connectPointer(app);
}
