// Text only ever enters the page as text nodes, so no name from a user's file can become markup.

/**
 * @template {HTMLElement} Type
 * @param {string} id
 * @param {new () => Type} type
 * @returns {Type}
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} id
 * @param {string} text
 */
export function write(id, text) {
  const element = find(id, HTMLElement);
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Clears a canvas and sizes it to its box, in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function blank(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) =>
    Math.round(size * devicePixelRatio),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  context.lineJoin = context.lineCap = "round";
  return context;
}

/** @param {number} milliseconds */
export function seconds(milliseconds) {
  return (milliseconds / 1000).toFixed(2);
}
