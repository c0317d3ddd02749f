// Hits, blocks and deaths, which linger long enough to be seen.

import { drawText, drawnRadius } from "#bodies";
import { ALARM, GUARD, LIT } from "#palette";
import { circle, fill, stroke, trace } from "#paths";

/** How long an effect lasts, in milliseconds. */
export const LINGER = 700;
export const SHOWN_KINDS = ["hit", "hurt", "blocked", "died"];
/** Bodies with a smaller radius, in pixels, get no damage numbers. */
const MIN_NUMBERED = 7;

/**
 * @param {Pen} pen
 * @param {Note} note
 * @param {number} age From 0 to 1.
 * @param {Map<number, Agent>} agents
 */
export function drawEffect(pen, note, age, agents) {
  const victim = agents.get(note.target ?? note.actor);
  if (!victim) return;
  const { context, pixel } = pen;
  const { x, z } = victim;
  const radius = drawnRadius(pen, victim);
  const color = note.kind === "blocked" ? GUARD : note.kind === "died" ? ALARM : LIT;
  context.globalAlpha = Math.max(0, 1 - age * 2.5);
  if (note.kind === "died") {
    context.globalAlpha = 1 - age;
    circle(pen, x, z, radius + age * 150);
    stroke(pen, color, 2.5);
  } else {
    circle(pen, x, z, radius);
    if (note.kind !== "blocked") fill(pen, "#ffffffc0");
    const attacker = agents.get(note.actor) ?? victim;
    drawSparks(pen, victim, Math.atan2(attacker.z - z, attacker.x - x), age, color);
  }
  context.globalAlpha = Math.min(1, 3 * (1 - age));
  const text =
    note.kind === "blocked"
      ? "blocked"
      : note.damage === null
        ? ""
        : `\u2212${Math.round(note.damage) || note.damage}`;
  if (text && radius >= MIN_NUMBERED * pixel) {
    drawText(pen, text, {
      x,
      z: z - radius - (20 + 22 * age) * pixel,
      color,
      size: note.damage === null ? 12 : 16,
    });
  }
  context.globalAlpha = 1;
}

/**
 * @param {Pen} pen
 * @param {Agent} victim
 * @param {number} side The direction that the blow came from.
 * @param {number} age
 * @param {string} color
 */
function drawSparks(pen, victim, side, age, color) {
  const [x, z] = [
    victim.x + Math.cos(side) * victim.radius,
    victim.z + Math.sin(side) * victim.radius,
  ];
  pen.context.beginPath();
  for (let spark = 0; spark < 8; spark++) {
    const angle = side + (spark * Math.PI) / 4 + 0.3;
    const [near, far] = [12 + 110 * age, (spark % 2 ? 34 : 52) + 110 * age];
    trace(
      pen.context,
      [near, far].flatMap((way) => [x + Math.cos(angle) * way, 0, z + Math.sin(angle) * way]),
    );
  }
  stroke(pen, color, Math.max(1, Math.min(2.5, 6 / pen.pixel)));
}
