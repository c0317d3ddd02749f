// Places the bodies' labels so that they cover neither bodies nor each other.

import { drawText, drawnRadius, isDead } from "#bodies";
import { font } from "#palette";

/** In pixels: the text's size, and the room for a health bar. */
const [SIZE, BAR] = [11, 9];

/**
 * @param {number} x
 * @param {number} z
 * @param {number} halfWidth
 * @param {number} halfHeight
 * @returns {Box}
 */
function around(x, z, halfWidth, halfHeight) {
  return { left: x - halfWidth, right: x + halfWidth, top: z - halfHeight, bottom: z + halfHeight };
}

/**
 * @param {Box} one
 * @param {Box} other
 */
function overlap(one, other) {
  const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
  const down = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
  return across > 0 && down > 0;
}

/**
 * Each label goes to the first side that is free. Only the chosen agent's is drawn if none is.
 * @param {Pen} pen
 * @param {Agent[]} agents
 * @param {Agent | undefined} chosen
 */
export function drawLabels(pen, agents, chosen) {
  const { context, pixel } = pen;
  const living = agents.filter((agent) => !isDead(agent));
  const taken = living.map((agent) => {
    const radius = drawnRadius(pen, agent);
    return { ...around(agent.x, agent.z, radius, radius), top: agent.z - radius - BAR * pixel };
  });
  context.font = font(SIZE);
  for (const agent of new Set(chosen ? [chosen, ...living] : living)) {
    const [halfWidth, halfHeight] = [context.measureText(agent.label).width / 2, SIZE / 2].map(
      (size) => (size + 1) * pixel,
    );
    const gap = drawnRadius(pen, agent) + 5 * pixel;
    const spots = [
      [agent.x, agent.z + gap + halfHeight],
      [agent.x + gap + halfWidth, agent.z],
      [agent.x - gap - halfWidth, agent.z],
      [agent.x, agent.z - gap - BAR * pixel - halfHeight],
    ];
    const free = spots.find(
      ([x, z]) => !taken.some((box) => overlap(box, around(x, z, halfWidth, halfHeight))),
    );
    if (!free && agent !== chosen) continue;
    const [x, z] = free ?? spots[0];
    taken.push(around(x, z, halfWidth, halfHeight));
    drawText(pen, agent.label, {
      x,
      z,
      color: agent === chosen ? "#ffffff" : "#aab6cc",
      size: SIZE,
    });
  }
}
