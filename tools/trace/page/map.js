// A small picture of the whole of a large buffer: what was written, the marks, and the window that
// is shown as cells. A click moves the window.
"use strict";

const MAP_SIDE = 100; // pixels

class BufferMap {
  constructor(owner) {
    const {buffer, shape} = owner, isFlat = !buffer.rowLength;
    Object.assign(this, {owner, buffer, isFlat, canvas: make("canvas.map")});
    const width = shape.across * (shape.size + 1);
    this.columns = isFlat ? buffer.count : shape.columns;
    this.rows = isFlat ? 1 : shape.rows;
    const scale = MAP_SIDE / Math.max(this.columns, this.rows);
    this.canvas.width = isFlat ? width : Math.max(24, Math.round(this.columns * scale));
    this.canvas.height = isFlat ? 9 : Math.max(12, Math.round(this.rows * scale));
    this.canvas.title = "The whole buffer. Click to look at another part.";
    this.canvas.addEventListener("click", (event) => {
      const at = (offset, pixels, count) =>
          clamp(Math.floor(offset / pixels * count), 0, count - 1);
      const element = at(event.offsetY, this.canvas.height, this.rows) * this.columns +
                      at(event.offsetX, this.canvas.width, this.columns);
      owner.bringIn(element);
      paint();
    });
  }

  forget() {
    this.background = null;
  }

  // In elements; nothing is drawn too small to see.
  box(x, y, across, down, least = 1) {
    const {width, height} = this.canvas;
    const w = Math.max(least, across * width / this.columns),
          h = Math.max(least, down * height / this.rows);
    return [
      Math.min(x * width / this.columns, width - w), Math.min(y * height / this.rows, height - h),
      w, h
    ];
  }

  fillSpans(context, spans, colour, least) {
    context.fillStyle = colour;
    const place = (element) => [element % this.columns, Math.floor(element / this.columns)];
    for (const [first, last] of spans) {
      const [x0, y0] = place(first), [x1, y1] = place(last);
      context.fillRect(...this.box(x0, y0, (y0 === y1 ? x1 + 1 : this.columns) - x0, 1, least));
      if (y1 > y0 + 1) context.fillRect(...this.box(0, y0 + 1, this.columns, y1 - y0 - 1, least));
      if (y1 > y0) context.fillRect(...this.box(0, y1, x1 + 1, 1, least));
    }
  }

  paint(marks) {
    const {owner, canvas, buffer} = this, context = canvas.getContext("2d");
    const style = getComputedStyle(document.documentElement);
    const colour = (name) => style.getPropertyValue(`--${name}`);
    const look = `${colour("ink")} ${Boolean(view.step)}`;
    if (this.background?.look !== look) {
      const {spans, sureBelow} = owner.writes;
      context.clearRect(0, 0, canvas.width, canvas.height);
      if (!view.step) this.fillSpans(context, spans, colour("written"), 1);
      if (spans.length) this.fillSpans(context, gapsIn(spans, sureBelow), colour("hatch"), 2);
      this.background = {look, image: context.getImageData(0, 0, canvas.width, canvas.height)};
    }
    context.putImageData(this.background.image, 0, 0);
    for (const [touch, name] of [[READ, "read"], [WRITE, "write"]]) {
      const elements =
          [...marks].filter(([element, how]) => how & touch && isInside(buffer, element));
      this.fillSpans(context, spansOf(elements.map(([element]) => element)), colour(name), 2);
    }
    const {top, left, shape: {columns, across, down}} = owner, first = top * columns;
    const last = Math.min(first + down * columns, buffer.count) - 1;
    context.strokeStyle = colour("ink");
    context.strokeRect(...(this.isFlat ? this.box(first, 0, last - first + 1, 1, 3)
                                       : this.box(left, top, across, down, 3)));
  }
}
