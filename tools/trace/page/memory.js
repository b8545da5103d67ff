// Buffers as cells. A large one shows a window of its elements, which follows the marks; map.js
// draws the whole beside it.
"use strict";

const MOST_STRAYS_DRAWN = 48;

let bufferViews = [];

// Columns and rows of the whole and of the window, and a cell's size in pixels.
function shapeOf({count, rowLength}) {
  const columns = rowLength || (count <= 64 ? Math.min(count, 16) : count <= 128 ? 32 : 64) || 1;
  const rows = Math.ceil(count / columns);
  const hasValues = columns <= 16 && rows <= 16 && count <= (rowLength ? 160 : 64);
  const fits = rowLength ? columns <= 64 && rows <= 34 && count <= 1200 : rows <= 8;
  const [across, down] = fits        ? [columns, rows]
                         : rowLength ? [Math.min(columns, 16), Math.min(rows, 10)]
                                     : [columns, 4];
  const room = byId("memory").clientWidth - 64, half = room / 2 - 32;
  const size = hasValues
                   ? clamp(Math.floor((rowLength ? half : room + 32) / columns) - 1, 30, 46)
                   : clamp(Math.floor(Math.min((rowLength ? half : room) / across, 170 / down)) - 1,
                           7, fits ? 16 : 10);
  return {columns, rows, across, down, hasValues, size};
}

// A long value must not pass for a shorter one. Of "88 'X'", the letter says more.
function shortValue(value, most) {
  const text = `${value ?? ""}`.replace(/^\d+ (?=')/, "");
  if (text.length <= most) return text;
  const rounded = /^-?\d+\.\d+$/.test(text) && text.indexOf(".") < most - 1;
  return rounded ? `${text.slice(0, most - 1)}…` : "…";
}

class BufferView {
  constructor(launch, buffer) {
    Object.assign(this, {launch, buffer, top: 0, left: 0, block: undefined, cells: new Map()});
    this.heading = make("h3");
    this.body = make("div.elements");
    this.node = make("div.buffer", this.heading, this.body);
    this.node.dataset.buffer = buffer.name;
    this.reshape();
  }

  reshape() {
    this.shape = shapeOf(this.buffer);
    this.top = this.left = 0;
    this.map = this.shape.across * this.shape.down < this.buffer.count ? new BufferMap(this) : null;
    this.isStale = true;
  }

  rowLengthField() {
    const field = Object.assign(make("input"), {type: "number", min: 1, value: this.shape.columns});
    field.addEventListener("change", () => {
      this.buffer.rowLength = clamp(Math.floor(field.valueAsNumber) || 0, 0, this.buffer.count);
      this.reshape();
      paint();
    });
    return make("label", " in rows of ", field);
  }

  buildHeading() {
    const {buffer, launch} = this, {blockIndex} = threadInView();
    const isUsed = buffer.read.length || buffer.written.length || buffer.accesses.length;
    const notes = [
      buffer.isShared ? `shared by block ${indexText(blockIndex, launch.grid)}`
                      : buffer.space === "constant" && "constant",
      ...buffer.aliases,
      !isUsed && launch.sawEverything && "no thread touched it",
    ];
    const size =
        buffer.type ? `${grouped(buffer.count)} × ${buffer.type}` : counted(buffer.count, "byte");
    const hasRows = buffer.count > 16 || buffer.rowLength > 0;
    fill(this.heading, make("code", buffer.name),
         make("small", ` ${size}`, hasRows && this.rowLengthField(),
              notes.filter(Boolean).map((note) => ` · ${note}`)));
  }

  cellFor(element, hasLabel) {
    const cell = make("i");
    cell.target = {buffer: this.buffer, element};
    cell.dataset.element = element - this.buffer.origin;
    cell.accesses = [];
    this.cells.set(element, cell);
    return hasLabel ? make("div.labelled", make("span.index", cell.dataset.element), cell) : cell;
  }

  windowNode() {
    const {buffer, top, left} = this, {columns, across, down, hasValues, size} = this.shape;
    const isLabelled = hasValues && !buffer.rowLength, every = size >= 16 ? 1 : 4;
    const grid = make("div.cells");
    grid.style.gridTemplateColumns = `${isLabelled ? "" : "auto"} repeat(${across}, var(--cell))`;
    if (!isLabelled)
      grid.append(
          make("span"),
          ...sequence(across).map(
              (x) => make("span.index", (hasValues || (left + x) % (left < 1000 ? 4 : 8) === 0) &&
                                            `${buffer.rowLength ? "" : "+"}${left + x}`)));
    for (let y = top; y < top + down; y++) {
      if (!isLabelled)
        grid.append(make("span.index.row",
                         (y - top) % (buffer.rowLength ? every : Math.min(every, 2)) === 0 &&
                             `${buffer.rowLength ? y : y * columns - buffer.origin}`));
      for (let x = left; x < left + across && y * columns + x < buffer.count; x++)
        grid.append(this.cellFor(y * columns + x, isLabelled));
    }
    return grid;
  }

  straysNode(elements, caption) {
    const more = elements.length - MOST_STRAYS_DRAWN;
    return elements.length > 0 &&
           make("div.strays.valued", make("span.alarm", caption),
                elements.slice(0, MOST_STRAYS_DRAWN).map((element) => this.cellFor(element, true)),
                more > 0 && make("span.alarm", "and more"));
  }

  buildCells() {
    const {buffer} = this, accesses = accessesTo(buffer, this.block);
    const strays = new Set(buffer.strays.map(({element}) => element));
    for (const access of accesses)
      if (access.lowest < 0 || access.highest >= buffer.count)
        access.forEach((element) => isInside(buffer, element) || strays.add(element));
    const sorted = [...strays].sort((a, b) => a - b);
    this.cells.clear();
    const before = sorted.filter((element) => element < 0), after = sorted.slice(before.length);
    const inside = make(this.shape.hasValues ? "div.valued" : "div", this.windowNode());
    inside.style.setProperty("--cell", `${this.shape.size}px`);
    fill(this.body, this.straysNode(before, "before the start"),
         make(buffer.rowLength ? "div.beside" : "div", this.map?.canvas, inside),
         this.straysNode(after, "past the end"));
    const first = this.top * this.shape.columns,
          last = first + this.shape.down * this.shape.columns;
    for (const access of accesses) {
      const isStray = access.lowest < 0 || access.highest >= buffer.count;
      if (!isStray && (access.highest < first || access.lowest >= last)) continue;
      access.forEach((element) => {
        const cell = this.cells.get(element);
        if (!cell) return;
        if (cell.accesses[cell.accesses.length - 1] !== access) cell.accesses.push(access);
        if (access.kind.touch & WRITE) cell.firstWrite ??= access.step.number;
      });
    }
  }

  // Moves the window, if need be, so that it holds the element, or the nearest one in bounds.
  bringIn(wanted) {
    if (!this.map) return;
    const element = clamp(wanted, 0, this.buffer.count - 1);
    const {columns, rows, across, down} = this.shape;
    const x = element % columns, y = Math.floor(element / columns);
    if (x >= this.left && x < this.left + across && y >= this.top && y < this.top + down) return;
    this.left = clamp(x - x % 8, 0, columns - across);
    this.top = clamp(y - y % 4, 0, rows - down);
    this.isStale = true;
  }

  valueAt(cell, element, now) {
    if (now === Infinity && !this.block?.isWhole) return this.buffer.final[element];
    const access = cell.accesses[lastUpTo(cell.accesses, now)];
    const isNeverWritten = cell.firstWrite === undefined && element < this.writes.sureBelow &&
                           !spanHolding(this.writes.spans, element);
    let value =
        this.buffer.initial[element] ?? (isNeverWritten ? this.buffer.final[element] : null);
    access?.forEach((visited, lane, part) =>
                        visited === element && (value = access.valueOf(lane, part)));
    return value;
  }

  stateOf(cell, element, now) {
    const {spans, sureBelow} = this.writes;
    if (!isInside(this.buffer, element)) return "stray";
    if (cell.firstWrite !== undefined) return cell.firstWrite <= now ? "written" : "";
    if (spanHolding(spans, element)) return now === Infinity ? "written" : "";
    if (!spans.length || element < this.buffer.origin) return "";
    return element < sureBelow ? "unwritten" : "unknown";
  }

  paint(marks, own, shown) {
    const {buffer} = this, block = buffer.isShared ? threadInView().block : null;
    const about = subject(), now = view.step?.number ?? Infinity;
    const owner = buffer.isShared ? threadInView().blockIndex.join() : "";
    if (owner !== this.owner) {
      Object.assign(this,
                    {owner, block, isStale: true, writes: writesTo(this.launch, buffer, block)});
      this.map?.forget();
    }
    const lead = about.buffer === buffer ? about.element : [...own][0] ?? marks.keys().next().value;
    const leadKey = `${about.thread?.key} ${about.step?.number} ${lead}`;
    if (lead !== undefined && leadKey !== this.leadKey && !view.pointed?.buffer) {
      this.bringIn(lead);
      this.leadKey = leadKey;
    }
    if (this.isStale) {
      this.buildHeading();
      this.buildCells();
      this.isStale = false;
    }
    for (const [element, cell] of this.cells) {
      const state = this.stateOf(cell, element, now);
      const isChosen = about.buffer === buffer ? about.element === element : own.has(element);
      shown.add(state);
      setClass(cell,
               `cell points ${state}${touchClass(marks.get(element))}${isChosen ? " chosen" : ""}`);
      if (this.shape.hasValues && state !== "stray")
        setText(cell,
                shortValue(this.valueAt(cell, element, now), Math.floor(this.shape.size / 7)));
    }
    this.map?.paint(marks);
    return this.cells.get(lead);
  }
}

function buildMemory(launch) {
  bufferViews = launch.buffers.map((buffer) => new BufferView(launch, buffer));
  fill(byId("memory"), bufferViews.map(({node}) => node),
       !bufferViews.length && make("p.quiet", "This kernel uses no buffer."),
       launch.hasMoreBuffers && make("p.quiet", "It uses more buffers than the page can show."));
}

function paintMemory() {
  const about = subject(), shown = new Set();
  const marks = new Map(bufferViews.map(({buffer}) => [buffer, {all: new Map(), own: new Set()}]));
  forEachMarkedAccess((access, lanes) => {
    const {all, own} = marks.get(access.buffer);
    access.forEach((element, lane) => {
      all.set(element, all.get(element) | access.kind.touch);
      if (about.step && lane === view.thread.lane) own.add(element);
    }, lanes);
  });
  const leads = bufferViews.map(
      (one) => one.paint(marks.get(one.buffer).all, marks.get(one.buffer).own, shown));
  const lead = leads.find(Boolean);
  if (lead && !view.pointed && !about.thread) reveal(byId("memory"), lead);
  const who = about.step ? "in this step" : about.blockIndex ? "by this block" : "by this thread";
  const meanings = {
    written: view.step ? "written so far" : "written by some thread",
    unwritten: "written by nobody",
    unknown: "no recorded thread wrote it",
    stray: "out of bounds"
  };
  fill(byId("memory-legend"),
       bufferViews.length > 0 && legendOf([
         ...(about.buffer ? [] : [["cell.read", `read ${who}`], ["cell.write", `written ${who}`]]),
         ...Object.entries(meanings)
             .filter(([state]) => shown.has(state))
             .map(([state, meaning]) => [`cell.${state}`, meaning]),
       ]),
       bufferViews.some(({map}) => map) &&
           make("span", "Large buffers have a map; its frame is the part shown."));
}

followMouse(byId("memory"), chooseElement);
