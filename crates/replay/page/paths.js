// Helpers for lists of x, y and z, seen from above.

/**
 * @param {CanvasPath} path
 * @param {number[]} numbers
 * @param {number} [first] The index of the first x.
 */
export function trace(path, numbers, first = 0) {
  path.moveTo(numbers[first], numbers[first + 2]);
  for (let at = first + 3; at + 2 < numbers.length; at += 3)
    path.lineTo(numbers[at], numbers[at + 2]);
}

/**
 * Closes with a line, since `closePath` takes time in proportion to the whole path.
 * @param {CanvasPath} path
 * @param {number[]} item A tag and then corners.
 */
export function traceClosed(path, item) {
  trace(path, item, 1);
  path.lineTo(item[1], item[3]);
}

/**
 * The lowest and the highest corner.
 * @param {number[]} item A tag and then corners.
 */
export function heights(item) {
  let [low, high] = [Infinity, -Infinity];
  for (let at = 2; at < item.length; at += 3)
    [low, high] = [Math.min(low, item[at]), Math.max(high, item[at])];
  return [low, high];
}

/**
 * Positive if the corners go anticlockwise seen from above.
 * @param {number[]} item A tag and then corners.
 */
export function area(item) {
  let twice = 0;
  for (let at = 1; at < item.length; at += 3) {
    const next = at + 3 < item.length ? at + 3 : 1;
    twice += item[at + 2] * item[next] - item[at] * item[next + 2];
  }
  return twice / 2;
}

/**
 * @param {Pen} pen
 * @param {number} x
 * @param {number} z
 * @param {number} radius
 */
export function circle({ context }, x, z, radius) {
  context.beginPath();
  context.arc(x, z, Math.abs(radius), 0, 2 * Math.PI);
}

/**
 * @param {Pen} pen
 * @param {string} color
 * @param {number} pixels
 * @param {number[]} [dash]
 */
export function stroke({ context, pixel }, color, pixels, dash) {
  context.strokeStyle = color;
  context.lineWidth = pixels * pixel;
  if (dash) context.setLineDash(dash.map((length) => length * pixel));
  context.stroke();
  if (dash) context.setLineDash([]);
}

/**
 * @param {Pen} pen
 * @param {string} color
 */
export function fill({ context }, color) {
  context.fillStyle = color;
  context.fill();
}

/**
 * Adds the head of an arrow to the current path.
 * @param {Pen} pen
 * @param {number} x
 * @param {number} z
 * @param {number} angle
 */
export function arrowhead({ context, pixel }, x, z, angle) {
  for (const side of [angle - 0.5, angle + 0.5]) {
    context.moveTo(x, z);
    context.lineTo(x - Math.cos(side) * 7 * pixel, z - Math.sin(side) * 7 * pixel);
  }
}

/**
 * The height of a convex polygon over a point, or null if the point is outside it.
 * @param {number[]} item A tag and then corners.
 * @param {number} x
 * @param {number} z
 */
export function heightAt(item, x, z) {
  const [, ax, ay, az] = item;
  for (let at = 4; at + 5 < item.length; at += 3) {
    const [bx, by, bz, cx, cy, cz] = item.slice(at, at + 6);
    const twice = (bx - ax) * (cz - az) - (cx - ax) * (bz - az);
    const toB = ((x - ax) * (cz - az) - (cx - ax) * (z - az)) / twice;
    const toC = ((bx - ax) * (z - az) - (x - ax) * (bz - az)) / twice;
    if (toB >= 0 && toC >= 0 && toB + toC <= 1) return ay + toB * (by - ay) + toC * (cy - ay);
  }
  return null;
}

/**
 * How far a point is from a polyline.
 * @param {number[]} numbers
 * @param {number} x
 * @param {number} z
 */
export function distanceTo(numbers, x, z) {
  let least = Infinity;
  for (let at = 0; at + 5 < numbers.length; at += 3) {
    const [ax, , az, bx, , bz] = numbers.slice(at, at + 6);
    const along = ((x - ax) * (bx - ax) + (z - az) * (bz - az)) / Math.hypot(bx - ax, bz - az) ** 2;
    const fraction = Math.max(0, Math.min(1, along || 0));
    least = Math.min(
      least,
      Math.hypot(ax + (bx - ax) * fraction - x, az + (bz - az) * fraction - z),
    );
  }
  return least;
}
