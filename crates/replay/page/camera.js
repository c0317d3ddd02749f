/** Pixels per centimetre. */
const [MIN_SCALE, MAX_SCALE] = [0.0005, 8];
/** In pixels: the margin round a fitted picture, and extra room at the top for the menus. */
const [MARGIN, MENUS] = [16, 30];

/** Looks straight down, with +X to the right and -Z up. */
export class Camera {
  x = 0;
  z = 0;
  scale = 0.3;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
  }

  /** @param {Box} box */
  fit({ left, top, right, bottom }) {
    const { clientWidth, clientHeight } = this.element;
    [this.x, this.z] = [(left + right) / 2, (top + bottom) / 2];
    this.setScale(
      Math.min(
        (clientWidth - 2 * MARGIN) / (right - left),
        (clientHeight - 2 * MARGIN - MENUS) / (bottom - top),
      ),
    );
    this.z -= MENUS / 2 / this.scale;
  }

  /** @param {number} scale */
  setScale(scale) {
    this.scale = Math.max(MIN_SCALE, Math.min(MAX_SCALE, scale));
  }

  /**
   * Zooms about a pixel, which stays fixed on the screen.
   * @param {number} factor
   * @param {number} pixelX
   * @param {number} pixelY
   */
  zoom(factor, pixelX, pixelY) {
    const [x, z] = this.toWorld(pixelX, pixelY);
    this.setScale(this.scale * factor);
    const [movedX, movedZ] = this.toWorld(pixelX, pixelY);
    this.x += x - movedX;
    this.z += z - movedZ;
  }

  /**
   * @param {number} pixelX
   * @param {number} pixelY
   */
  toWorld(pixelX, pixelY) {
    const { clientWidth, clientHeight } = this.element;
    return [
      this.x + (pixelX - clientWidth / 2) / this.scale,
      this.z + (pixelY - clientHeight / 2) / this.scale,
    ];
  }

  /** @returns {Box} */
  visible() {
    const [left, top] = this.toWorld(0, 0);
    return { left, top, right: 2 * this.x - left, bottom: 2 * this.z - top };
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @returns {Pen}
   */
  apply(context) {
    const { left, top } = this.visible();
    context.scale(this.scale, this.scale);
    context.translate(-left, -top);
    return { context, pixel: 1 / this.scale };
  }
}
