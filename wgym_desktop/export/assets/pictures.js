// A frame is a list of layers, each the number of a picture and where its corner goes.

const DECODED_KEPT = 32;

class Pictures {
  /** `source` gives a picture's address, or a promise of it. */
  constructor(source) {
    this.source = source;
    this.decoded = new Map();
    this.buffer = el("canvas");
  }

  image(number) {
    const image = this.decoded.get(number) ?? Promise.resolve(this.source(number)).then(loadImage);
    image.catch(() => this.decoded.delete(number));
    this.decoded.delete(number);
    this.decoded.set(number, image);
    if (this.decoded.size > DECODED_KEPT) this.decoded.delete(this.decoded.keys().next().value);
    return image;
  }

  /** Whatever was asked of a canvas last is what it shows. */
  async paint(canvas, layers, mask) {
    const request = (canvas.request = {});
    const numbers = [...layers.map(([number]) => number), ...(mask === undefined ? [] : [mask])];
    const images = await Promise.all(numbers.map((number) => this.image(number)));
    if (canvas.request !== request) return;
    const { width, height } = images[0];
    const context = Object.assign(this.buffer, { width, height }).getContext("2d");
    layers.forEach(([, x, y], index) => context.drawImage(images[index], x, y));
    // The mask is not opaque, so it takes several coats to drain the colour from what it dims.
    for (const blend of mask === undefined ? [] : ["saturation", "saturation", "saturation", "source-over"]) {
      context.globalCompositeOperation = blend;
      context.drawImage(images.at(-1), 0, 0, width, height);
    }
    shrinkOnto(canvas, this.buffer);
  }

  async crop(canvas, layers, [left, top, right, bottom]) {
    const context = Object.assign(canvas, { width: right - left, height: bottom - top }).getContext("2d");
    for (const [number, x, y] of layers) context.drawImage(await this.image(number), x - left, y - top);
  }
}

/** To the pixels that the canvas really has on screen. Left to CSS, small text would break up. */
function shrinkOnto(canvas, picture) {
  const shown = canvas.clientWidth * devicePixelRatio * visualViewport.scale;
  canvas.width = clamp(Math.round(shown), 1, picture.width);
  canvas.height = Math.ceil((canvas.width * picture.height) / picture.width);
  const context = canvas.getContext("2d");
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, 0, 0, canvas.width, canvas.height);
}

function loadImage(address) {
  return new Promise((resolve, reject) => {
    const image = new Image();
    image.onload = () => resolve(image);
    image.onerror = () => reject(new Error("The browser could not decode it."));
    image.src = address;
  });
}
