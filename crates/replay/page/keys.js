import { find, make } from "#dom";
import { SPEEDS } from "#player";

/** @typedef {[shown: string, meaning: string, keys: string[], act: (which: number, isShifted: boolean) => void]} Shortcut */

/** How far a key pans, in pixels. */
const PAN = 60;

/** @param {string} id */
const press = (id) => () => find(id, HTMLElement).click();
/** -1 for the first key of a pair, and 1 for the second. @param {number} which */
const sign = (which) => 2 * which - 1;

/**
 * @param {import("#app").App} app
 * @returns {Shortcut[]}
 */
function timeShortcuts(app) {
  const { player, events } = app;
  return [
    ["Space", "Play or pause", [" "], press("play")],
    [
      "Left, Right",
      "Step a frame; with Shift, a second",
      ["ArrowLeft", "ArrowRight"],
      (which, isShifted) =>
        isShifted ? player.skip(1000 * sign(which)) : player.step(sign(which)),
    ],
    [
      "Home, End",
      "Go to the start or the end",
      ["Home", "End"],
      (which) => app.pauseAt(which * player.last),
    ],
    [
      "-, +",
      "Slower or faster",
      ["-", "+", "="],
      (which) =>
        (player.speed = SPEEDS[SPEEDS.indexOf(player.speed) + (which ? 1 : -1)] ?? player.speed),
    ],
    [
      "P, N",
      "Previous or next event of the list",
      ["p", "n"],
      (which) => {
        const note = which
          ? events.notes.find(({ frame }) => frame > player.frame)
          : events.notes.findLast(({ frame }) => frame < player.frame);
        if (note) app.pauseAt(note.frame);
      },
    ],
  ];
}

/**
 * @param {import("#app").App} app
 * @returns {Shortcut[]}
 */
function viewShortcuts(app) {
  const { choices, stage } = app;
  return [
    [
      "[, ]",
      "Previous or next agent",
      ["[", "]"],
      (which) => {
        const ids = [...app.snapshot.agents.keys()].sort((one, other) => one - other);
        choices.agent =
          ids.at((ids.indexOf(choices.agent ?? -1) + sign(which)) % ids.length) ?? null;
        stage.revealChosen();
      },
    ],
    ["Escape", "Choose nobody", ["Escape"], () => (choices.agent = null)],
    ["F", "Follow the chosen agent", ["f"], press("follow")],
    [
      "W, A, S, D",
      "Pan",
      [..."wsad"],
      (which) => {
        choices.isFollowing = false;
        stage.camera[which < 2 ? "z" : "x"] += (sign(which % 2) * PAN) / stage.camera.scale;
      },
    ],
    [
      "X, Z",
      "Zoom out or in",
      ["x", "z"],
      (which) => stage.camera.setScale(stage.camera.scale * 1.25 ** sign(which)),
    ],
    ["0", "Show everything", ["0"], press("fit")],
    [
      "1 to 9",
      "An overlay: of the chosen agent, of everyone, hidden",
      [..."123456789"],
      (which) => {
        const buttons = [...find("overlays", HTMLElement).querySelectorAll("button")];
        buttons.filter(({ hidden }) => !hidden)[which]?.click();
      },
    ],
    ["?", "This list", ["?"], press("help")],
  ];
}

/**
 * Whether the focused control has a use of its own for a key.
 * @param {KeyboardEvent} event
 */
function isTaken({ target, key, defaultPrevented }) {
  if (defaultPrevented || target instanceof HTMLSelectElement) return true;
  if (target instanceof HTMLInputElement) return target.type !== "range";
  if (target instanceof HTMLButtonElement && key === " ") return true;
  return key === "Escape" && find("keys", HTMLElement).matches(":popover-open");
}

/** @param {import("#app").App} app */
export function connectKeys(app) {
  const all = [...timeShortcuts(app), ...viewShortcuts(app)];
  find("keys", HTMLElement).append(
    ...all.flatMap(([shown, meaning]) => [make("dt", "", shown), make("dd", "", meaning)]),
  );
  document.onkeydown = (event) => {
    if (isTaken(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    for (const [, , keys, act] of all.filter((shortcut) => shortcut[2].includes(key))) {
      event.preventDefault();
      act(keys.indexOf(key), event.shiftKey);
      app.refresh();
    }
  };
}
