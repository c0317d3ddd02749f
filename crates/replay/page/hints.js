// What explains the picture: the text under the pointer, and the legend of the scores.

import { find, make } from "#dom";
import { distanceTo, heightAt } from "#paths";
import { describeItem } from "#scores";

/** @typedef {[Mark, import("#marks").Owner]} OwnedMark */

/** In pixels: how near the pointer must be to a line or a point, and how far off the text is. */
export const NEAR = 7;
const OFFSET = 14;
const MAX_HINTS = 5;

/**
 * How far a point is from a mark's outline. Anywhere inside counts as just within `near`, so that
 * a small mark comes before a large one that holds it.
 * @param {OwnedMark} owned
 * @param {number[]} point
 * @param {number} near
 */
function gap([[, shape, , isAttached, numbers], owner], [pointX, pointZ], near) {
  if (shape === "route") return distanceTo([owner.x, 0, owner.z, ...numbers], pointX, pointZ);
  const [x, z] = isAttached ? [pointX - owner.x, pointZ - owner.z] : [pointX, pointZ];
  if (shape === "circle") {
    const outside = Math.hypot(numbers[0] - x, numbers[2] - z) - numbers[3];
    return outside > 0 ? outside : Math.min(-outside, near);
  }
  if (!["lines", "polygon", "blade"].includes(shape)) return Infinity;
  const isClosed = shape === "polygon" || String(numbers.slice(0, 3)) === String(numbers.slice(-3));
  const isInside = isClosed && heightAt([0, ...numbers], x, z) !== null;
  return Math.min(distanceTo(numbers, x, z), isInside ? near : Infinity);
}

/**
 * The labels of the marks that are near, the nearest first.
 * @param {OwnedMark[]} marks
 * @param {number[]} point
 * @param {number} near
 */
export function markHints(marks, point, near) {
  const labeled = marks.filter(([mark]) => mark[5]);
  const hints = labeled.flatMap((owned) => {
    const [[mark, { name, id }], distance] = [owned, gap(owned, point, near)];
    const text = name ? `${name} ${id} \u00b7 ${mark[5]}` : mark[5];
    return distance <= near ? [{ distance, text }] : [];
  });
  hints.sort((one, other) => one.distance - other.distance);
  return [...new Set(hints.map(({ text }) => text))].slice(0, MAX_HINTS);
}

/**
 * The scores of the nearest item of a query, if one is near.
 * @param {Scoring} scoring
 * @param {number[]} point
 * @param {number} near
 */
export function itemHint(scoring, [x, z], near) {
  const gaps = scoring[2].map(([, [itemX, , itemZ]]) => Math.hypot(itemX - x, itemZ - z));
  const least = gaps.reduce((one, other) => Math.min(one, other), Infinity);
  return least <= near ? describeItem(scoring, gaps.indexOf(least)) : "";
}

/**
 * @param {string} text
 * @param {number[]} pixel
 */
export function showHint(text, [x, y]) {
  const element = find("hint", HTMLElement);
  if (element.textContent !== text) element.textContent = text;
  if (!text) return;
  const { clientWidth, clientHeight } = find("stage", HTMLElement);
  const left = Math.min(x + OFFSET, clientWidth - element.offsetWidth);
  const fits = y + OFFSET + element.offsetHeight <= clientHeight;
  const top = fits ? y + OFFSET : y - OFFSET - element.offsetHeight;
  element.style.translate = `${Math.max(0, left)}px ${Math.max(0, top)}px`;
}

/** Says what the colours of the scored points stand for. */
export class ScoreLegend {
  #element = find("score-legend", HTMLElement);
  #shown = "";

  /** @param {string[]} colors That of a rejected point, and then from the worst to the best. */
  constructor([rejected, ...scale]) {
    this.#element.style.setProperty("--rejected", rejected);
    this.#element.style.setProperty("--scale", scale.join());
  }

  /**
   * @param {OwnedMark[]} marks
   * @param {boolean} hasQuery
   */
  show(marks, hasQuery) {
    const scores = marks.filter(([[, shape, , , , label]]) => shape === "scores" && label);
    const titles = [...new Set(scores.map(([mark]) => mark[5]))];
    if (`${hasQuery} ${titles}` === this.#shown) return;
    this.#shown = `${hasQuery} ${titles}`;
    const scale = make("div", "", "0", make("span", "scale"), "1");
    if (hasQuery)
      scale.append(make("span", "rejected"), "rejected", make("span", "taken"), "taken");
    const lines = titles.map((title) => make("div", "", title));
    this.#element.replaceChildren(...(lines.length ? [...lines, scale] : []));
  }
}
