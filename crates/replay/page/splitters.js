// The borders between the panels, which the pointer or the arrow keys move.

import { find } from "#dom";

/** In pixels: the least size of a panel, and how far a key moves a border. */
const [MIN_SIZE, STEP] = [100, 24];

/**
 * @typedef {object} Splitter
 * @property {string} id
 * @property {string} panel The panel after the border. Its size is the CSS variable of this name.
 * @property {"width" | "height"} size
 * @property {"clientX" | "clientY"} along
 * @property {string[]} keys The keys that grow and shrink the panel.
 */

/** @type {Splitter[]} */
const SPLITTERS = [
  {
    id: "split-side",
    panel: "mind",
    size: "width",
    along: "clientX",
    keys: ["ArrowLeft", "ArrowRight"],
  },
  {
    id: "split-bottom",
    panel: "facts",
    size: "height",
    along: "clientY",
    keys: ["ArrowUp", "ArrowDown"],
  },
];

/** @param {Splitter} splitter */
function connect({ id, panel, size, along, keys }) {
  const handle = find(id, HTMLElement);
  /** @param {string} name */
  const measure = (name) => find(name, HTMLElement).getBoundingClientRect()[size];
  const room = () => measure(panel) + measure("stage");
  /** @param {number} wanted */
  const resize = (wanted) => {
    const pixels = Math.max(MIN_SIZE, Math.min(room() - MIN_SIZE, wanted));
    document.body.style.setProperty(`--${panel}`, `${pixels}px`);
  };
  new ResizeObserver(() => {
    handle.ariaValueNow = String(Math.round((100 * measure("stage")) / room()));
  }).observe(find(panel, HTMLElement));
  handle.onpointerdown = (press) => {
    const before = measure(panel);
    press.preventDefault();
    handle.setPointerCapture(press.pointerId);
    handle.onpointermove = (move) => resize(before + press[along] - move[along]);
  };
  handle.onlostpointercapture = () => (handle.onpointermove = null);
  handle.ondblclick = () => document.body.style.removeProperty(`--${panel}`);
  handle.onkeydown = (event) => {
    if (!keys.includes(event.key)) return;
    event.preventDefault();
    resize(measure(panel) + (event.key === keys[0] ? STEP : -STEP));
  };
}

export function connectSplitters() {
  SPLITTERS.forEach(connect);
}
