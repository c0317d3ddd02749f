// The buttons, the menus and the pointer.

import { find, make } from "#dom";
import { ALL_FLOORS } from "#floors";
import { hex } from "#palette";
import { SPEEDS } from "#player";

/** @typedef {import("#app").App} App */

/** @type {Scope[]} */
const SCOPES = ["off", "chosen", "all"];
const SCOPE_NAMES = { off: "hidden", chosen: "of the chosen agent", all: "of everyone" };
/** With up to this many agents, paths and claims are shown for all of them by default. */
const FEW = 16;
/** The same for sight cones, more of which would wash out the picture. */
const FEW_CONES = 6;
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
  if (["Weapons", "Custom", "Platforms", "Doors"].includes(overlay)) return "all";
  if (overlay === "Sight" && app.snapshot.agents.size <= FEW_CONES) return "all";
  return isFew && ["Claims", "Paths"].includes(overlay) ? "all" : "chosen";
}

/** @param {App} app */
function connectOverlays(app) {
  const {
    choices: { scopes },
    recording,
  } = app;
  const buttons = recording.header.overlays.map(([name, color], index) => {
    const button = make("button", "", name);
    scopes[index] = firstScope(name, app);
    button.style.setProperty("--color", hex(color));
    button.onclick = () => {
      scopes[index] = SCOPES[(SCOPES.indexOf(scopes[index]) + 1) % SCOPES.length];
      app.refresh();
    };
    return button;
  });
  find("overlays", HTMLElement).append(...buttons);
  const show = () => {
    let key = 0;
    recording.header.overlays.forEach(([name, , isUsed], index) => {
      const [button, scope] = [buttons[index], scopes[index]];
      key += Number(isUsed);
      const title = `${name}: ${SCOPE_NAMES[scope]}${key > 9 ? "" : ` (${key})`}`;
      if (button.title === title) return;
      Object.assign(button, { title, hidden: !isUsed });
      button.dataset.scope = scope;
    });
  };
  show();
  app.views.push({ show });
}

/**
 * @template Value
 * @param {App} app
 * @param {string} id
 * @param {() => [text: string, value: Value][]} list It can change in a live recording.
 * @param {{get: () => Value, set: (value: Value) => void}} choice
 */
function connectMenu(app, id, list, { get, set }) {
  const menu = find(id, HTMLSelectElement);
  menu.oninput = () => {
    set(list()[menu.selectedIndex][1]);
    app.refresh();
  };
  const show = () => {
    const options = list();
    if (String(options.map(([text]) => text)) !== String([...menu.options].map((it) => it.label))) {
      menu.replaceChildren(...options.map(([text], index) => new Option(text, String(index))));
      menu.hidden = options.length < 2;
    }
    const index = options.findIndex(([, value]) => value === get());
    if (index < 0) {
      set(options[0][1]);
      app.refresh();
    } else if (index !== menu.selectedIndex) menu.selectedIndex = index;
  };
  show();
  app.views.push({ show });
}

/** @param {App} app */
function connectMenus(app) {
  const { choices, player, stage, recording } = app;
  const floors = () => [
    ALL_FLOORS,
    ...(stage.terrain.floors.length > 1 ? stage.terrain.floors : []),
  ];
  connectMenu(app, "floor", () => floors().map((floor) => [floor.name, floor]), {
    get: () => choices.floor,
    // Following would go back to the chosen agent's floor.
    set: (floor) => Object.assign(choices, { floor, isFollowing: false }),
  });
  /** @returns {[string, number][]} */
  const meshes = () =>
    recording.header.meshes.map((name, index) => [name ? `Navmesh: ${name}` : "Navmesh", index]);
  connectMenu(app, "mesh", () => [...meshes(), ["No navmesh", -1]], {
    get: () => choices.mesh,
    set: (index) => (choices.mesh = index),
  });
  connectMenu(app, "speed", () => SPEEDS.map((speed) => [`${speed}\u00d7`, speed]), {
    get: () => player.speed,
    set: (speed) => (player.speed = speed),
  });
}

/** @param {string} chosen */
function showSheet(chosen) {
  for (const id of ["tables", "scores"]) {
    find(id, HTMLElement).hidden = id !== chosen;
    find(`show-${id}`, HTMLElement).ariaPressed = String(id === chosen);
  }
}

/** @param {App} app */
function connectButtons(app) {
  const { choices, player, stage, timeline, recording } = app;
  const actions = {
    play: () => player.toggle(),
    back: () => player.step(-1),
    forward: () => player.step(1),
    follow: () => (choices.isFollowing = !choices.isFollowing),
    "show-tables": () => showSheet("tables"),
    "show-scores": () => showSheet("scores"),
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
  const follow = find("follow", HTMLElement);
  app.views.push({ show: () => (follow.ariaPressed = String(choices.isFollowing)) });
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
    stage.point(press ? null : [offsetX, offsetY]);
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
  canvas.onpointerleave = () => stage.point(null);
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
