// Places the bodies' labels so that they cover neither bodies nor each other.

import { drawText, drawnRadius, isDead } from "#bodies";
import { LIT, font, teamColor } from "#palette";

/** In pixels: the text's size, the height of a line, and the room for a health bar. */
const [SIZE, LINE, BAR] = [11, 13, 9];

/**
 * @param {number} x
 * @param {number} z
 * @param {number} halfWidth
 * @param {number} halfHeight
 * @returns {Box}
 */
export function around(x, z, halfWidth, halfHeight) {
  return { left: x - halfWidth, right: x + halfWidth, top: z - halfHeight, bottom: z + halfHeight };
}

/**
 * @param {Box} one
 * @param {Box} other
 */
export function overlap(one, other) {
  const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
  const down = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
  return across > 0 && down > 0;
}

/**
 * Where these lines could go: under a body, to its right, to its left and over it.
 * @param {Pen} pen
 * @param {Agent} agent
 * @param {string[]} lines
 */
function spots(pen, agent, lines) {
  const { context, pixel } = pen;
  const width = Math.max(...lines.map((text) => context.measureText(text).width));
  const [halfWidth, halfHeight] = [(width / 2 + 1) * pixel, ((lines.length * LINE) / 2) * pixel];
  const gap = drawnRadius(pen, agent) + 5 * pixel;
  const centers = [
    [agent.x, agent.z + gap + halfHeight],
    [agent.x + gap + halfWidth, agent.z],
    [agent.x - gap - halfWidth, agent.z],
    [agent.x, agent.z - gap - BAR * pixel - halfHeight],
  ];
  return centers.map(([x, z]) => around(x, z, halfWidth, halfHeight));
}

/**
 * A body's name and label go to the first side that is free, or else its name alone. Only the chosen
 * agent's are drawn if no side is. Returns the room that bodies and labels take.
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
    const name = `${agent.name} ${agent.id}`;
    const choices = [[name, agent.label].filter(Boolean), [name]].flatMap((lines) =>
      spots(pen, agent, lines).map((box) => ({ box, lines })),
    );
    const free = choices.find(({ box }) => !taken.some((other) => overlap(other, box)));
    if (!free && agent !== chosen) continue;
    const { box, lines } = free ?? choices[0];
    taken.push(box);
    lines.forEach((text, line) =>
      drawText(pen, text, {
        x: (box.left + box.right) / 2,
        z: box.top + (line + 0.5) * LINE * pixel,
        color: line
          ? agent === chosen
            ? LIT
            : "#aab6cc"
          : agent === chosen
            ? "#ffffff"
            : teamColor(agent.team),
        size: SIZE,
      }),
    );
  }
  return taken;
}
