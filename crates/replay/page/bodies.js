import { ALARM, GUARD, INK, LIT, font, teamColor } from "#palette";
import { circle, fill, stroke, trace } from "#paths";

const [STRIKE, BLOCK, STUCK, DEAD, WIND_UP] = [1, 2, 3, 4, 100];
/** Under these radii, in pixels, a body loses its rim, its health bar and then its facing. */
const [TRIMMED, BARRED, PLAIN] = [6, 5, 3];
/** Half the angle of the wind-up wedge, in radians. */
const SWING = 0.75;

/** @param {Agent} agent */
export function isDead(agent) {
  return agent.action === DEAD;
}

/**
 * @param {Pen} pen
 * @param {Agent} agent
 */
export function drawnRadius({ pixel }, agent) {
  return Math.max(agent.radius, 1.5 * pixel);
}

/**
 * A wedge that fills during an attack's wind-up. It is drawn under all bodies.
 * @param {Pen} pen
 * @param {Agent} agent
 */
export function drawWindUp(pen, { x, z, angle, radius, action }) {
  if (action < WIND_UP && action !== STRIKE) return;
  const progress = action === STRIKE ? 1 : (action - WIND_UP) / 100;
  /** @param {number} fraction */
  const wedge = (fraction) => {
    pen.context.beginPath();
    pen.context.moveTo(x, z);
    pen.context.arc(x, z, Math.abs(radius) + 110 * fraction, angle - SWING, angle + SWING);
    pen.context.closePath();
  };
  wedge(1);
  stroke(pen, `${LIT}90`, 1);
  wedge(progress);
  fill(pen, action === STRIKE ? "#ffe9b880" : `${LIT}58`);
}

/**
 * @param {Pen} pen
 * @param {Agent} agent
 */
export function drawBody(pen, agent) {
  const { context, pixel } = pen;
  const { x, z, angle, action } = agent;
  const [radius, color] = [drawnRadius(pen, agent), teamColor(agent.team)];
  circle(pen, x, z, radius);
  if (isDead(agent)) {
    fill(pen, `${color}20`);
    const arm = radius * 0.4;
    trace(context, [x - arm, 0, z - arm, x + arm, 0, z + arm]);
    trace(context, [x + arm, 0, z - arm, x - arm, 0, z + arm]);
    stroke(pen, `${color}70`, 1.25);
    return;
  }
  fill(pen, color);
  if (radius < PLAIN * pixel) return;
  if (radius >= TRIMMED * pixel || action === STUCK)
    stroke(pen, action === STUCK ? ALARM : INK, 1.5);
  const [forwardX, forwardZ] = [Math.cos(angle) * radius, Math.sin(angle) * radius];
  context.beginPath();
  for (const [ahead, aside] of [
    [0.82, 0],
    [-0.2, 0.5],
    [0.08, 0],
    [-0.2, -0.5],
  ]) {
    context.lineTo(
      x + forwardX * ahead - forwardZ * aside,
      z + forwardZ * ahead + forwardX * aside,
    );
  }
  fill(pen, `${INK}c8`);
  if (action === BLOCK) {
    context.beginPath();
    context.arc(x, z, radius + 4 * pixel, angle - 1.1, angle + 1.1);
    stroke(pen, GUARD, 3.5);
  }
}

/**
 * @param {Pen} pen
 * @param {Agent} agent
 */
export function drawHealth(pen, agent) {
  const { context, pixel } = pen;
  const radius = drawnRadius(pen, agent);
  if (agent.health < 0 || isDead(agent) || radius < BARRED * pixel) return;
  const [width, height] = [Math.max(1.7 * radius, 14 * pixel), 3 * pixel];
  const [left, top] = [agent.x - width / 2, agent.z - radius - 2.6 * height];
  context.fillStyle = `${INK}d0`;
  context.fillRect(left - pixel, top - pixel, width + 2 * pixel, height + 2 * pixel);
  context.fillStyle = agent.health > 50 ? "#7be08b" : agent.health > 25 ? LIT : ALARM;
  context.fillRect(left, top, (width * agent.health) / 100, height);
}

/**
 * @param {Pen} pen
 * @param {Agent} agent
 */
export function drawSelection(pen, agent) {
  circle(pen, agent.x, agent.z, drawnRadius(pen, agent) + 3 * pen.pixel);
  stroke(pen, "#ffffff", 2);
}

/**
 * Text of a fixed size on the screen, centred on a point in the world.
 * @param {Pen} pen
 * @param {string} text
 * @param {{x: number, z: number, color: string, size: number}} style
 */
export function drawText({ context, pixel }, text, { x, z, color, size }) {
  context.save();
  context.translate(x, z);
  context.scale(pixel, pixel);
  Object.assign(context, { font: font(size), textAlign: "center", textBaseline: "middle" });
  Object.assign(context, { lineWidth: 3.5, strokeStyle: `${INK}e0`, fillStyle: color });
  context.strokeText(text, 0, 0);
  context.fillText(text, 0, 0);
  context.restore();
}
