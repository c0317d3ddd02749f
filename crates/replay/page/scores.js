// A query's scores: as a table, as text for one item, and as numbers in the world.

import { drawText } from "#bodies";
import { find, make } from "#dom";
import { reaches } from "#floors";
import { around, overlap } from "#labels";
import { circle, stroke } from "#paths";

/** Numbers are drawn from this many pixels to a metre on. */
const MIN_NUMBERED = 20;
const MAX_NUMBERS = 100;
/** In pixels: the room round a point, and the room that a number takes. */
const [POINT, HALF_WIDTH, HALF_HEIGHT] = [5, 15, 7];
/** Where a number may go, in pixels from its point. */
const SIDES = [
  [-21, 0],
  [21, 0],
  [0, -13],
  [0, 13],
];

/** @param {number} value */
const hundredths = (value) => (value / 100).toFixed(2);

/** @param {ScoredItem} item */
const nameOf = ([name, position]) => name || position.map((at) => (at / 100).toFixed(1)).join(", ");

/**
 * @param {Scoring} scoring
 * @param {number} index
 */
function verdict([, tests, items, taken], index) {
  const [, , score, rejectedBy] = items[index];
  if (score !== null) return hundredths(score) + (index === taken ? ", taken" : "");
  return rejectedBy === null ? "gone" : `rejected by ${tests[rejectedBy][0]}`;
}

/**
 * For each test, what it measured of an item and what that added to the score.
 * @param {Scoring} scoring
 * @param {number} index
 */
function readings([, tests, items], index) {
  const [, , , , values, parts] = items[index];
  return tests.map(([, isBoolean, scores], test) => {
    const value = values[test];
    if (value === null) return ["", ""];
    const part = scores && test in parts ? `+${hundredths(parts[test])}` : "";
    return [isBoolean ? (value ? "match" : "no match") : hundredths(value), part];
  });
}

/**
 * @param {Scoring} scoring
 * @param {number} index
 */
export function describeItem(scoring, index) {
  const [name, tests, items] = scoring;
  const lines = readings(scoring, index).flatMap(([value, part], test) =>
    value ? [`${tests[test][0]}: ${value}${part && ` \u2192 ${part}`}`] : [],
  );
  return [`${name}, ${nameOf(items[index])}: ${verdict(scoring, index)}`, ...lines].join("\n");
}

/**
 * The indices of the items: the one that was taken, and then from the best down.
 * @param {Scoring} scoring
 */
function ranked([, , items, taken]) {
  /** @param {number} index */
  const rank = (index) => (index === taken ? Infinity : (items[index][2] ?? -1));
  return [...items.keys()].sort((one, other) => rank(other) - rank(one) || 0);
}

/**
 * Writes the scores beside the best items that there is room for, and rings the chosen item.
 * @param {Pen} pen
 * @param {Scoring} scoring
 * @param {Choices} choices
 * @param {Box[]} taken The room that is not free.
 */
export function drawScores(pen, scoring, { floor, item }, taken) {
  const [{ pixel }, items] = [pen, scoring[2]];
  const numbered = 100 / pixel < MIN_NUMBERED ? [] : ranked(scoring).slice(0, MAX_NUMBERS);
  // A number between two points could be that of either.
  const points = numbered.map((index) => items[index][1]);
  const boxes = [...taken, ...points.map(([x, , z]) => around(x, z, POINT * pixel, POINT * pixel))];
  for (const index of numbered) {
    const [, [x, y, z], score] = items[index];
    if (score === null || !reaches(floor, y)) continue;
    const box = SIDES.map(([across, down]) =>
      around(x + across * pixel, z + down * pixel, HALF_WIDTH * pixel, HALF_HEIGHT * pixel),
    ).find((box) => !boxes.some((other) => overlap(box, other)));
    if (!box) continue;
    boxes.push(box);
    const center = { x: (box.left + box.right) / 2, z: (box.top + box.bottom) / 2 };
    drawText(pen, hundredths(score), { ...center, color: "#dde4f0", size: 11 });
  }
  const [x, , z] = items[item ?? -1]?.[1] ?? [];
  if (x === undefined || z === undefined) return;
  circle(pen, x, z, 11 * pixel);
  stroke(pen, "#7dd3fc", 2.5);
}

/** Every item of the chosen agent's latest query, with a column for each test. */
export class ScoreTable {
  #element = find("scores", HTMLElement);
  /** @type {Scoring | null | undefined} */ #shown;

  /** @param {(item: number | null) => void} onPoint */
  constructor(onPoint) {
    this.#element.onpointerover = ({ target }) => {
      const item = target instanceof Element ? target.closest("tr")?.dataset.item : undefined;
      onPoint(item === undefined ? null : Number(item));
    };
    this.#element.onpointerleave = () => onPoint(null);
  }

  /** @param {Scoring | null} scoring */
  show(scoring) {
    if (scoring === this.#shown || this.#element.hidden) return;
    this.#shown = scoring;
    if (!scoring) return this.#element.replaceChildren(make("p", "", "It has run no query."));
    const [name, tests, items] = scoring;
    const headings = [name, "Score", ...tests.map(([test]) => test)];
    const rows = ranked(scoring).map((index) => {
      const cells = readings(scoring, index).map(([value, part], test) =>
        make("td", test === items[index][3] ? "rejects" : "", value, " ", make("b", "", part)),
      );
      const labels = [nameOf(items[index]), verdict(scoring, index)];
      const row = make("tr", "", ...labels.map((text) => make("td", "", text)), ...cells);
      row.dataset.item = String(index);
      return row;
    });
    const head = make("thead", "", make("tr", "", ...headings.map((text) => make("th", "", text))));
    const body = make("tbody", "");
    for (const row of rows) body.append(row);
    this.#element.replaceChildren(make("table", "", head, body));
  }
}
