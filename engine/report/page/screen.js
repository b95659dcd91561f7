// Draws screens. The page's scripts are joined into one module, this one first.

/**
 * @typedef {{t: string, w?: number, f: string, b: string, a?: number}} Span See span in picture.go.
 * @typedef {{cols: number, rows: Span[][], background: string, problem?: string}} Picture
 * @typedef {{text: string, width: number, fg: string, bg: string, attrs: number}} Cell
 * @typedef {{passed: number, failed: number, flaky: number, knownFailures: number, skipped: number, interrupted: number}} Counts
 * @typedef {{characters: string, png: string, cellWidth: number, cellHeight: number}} ShapeSheet
 * @typedef {{drive: string, started: string, durationMs: number, shard?: string, interrupted: boolean, counts: Counts, shapes: ShapeSheet}} Run
 * @typedef {Node | string | false | undefined} Child
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Run} */
const run = JSON.parse(byId("run").textContent ?? "");

/**
 * Makes control and bidirectional characters visible, as the console does.
 * @param {string} text
 */
const visible = (text) =>
  text.replaceAll("\r\n", "\n").replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x80 ? "\\x" + code.toString(16).padStart(2, "0") : "\\u" + code.toString(16).padStart(4, "0");
  });

/**
 * Makes an element. A string among its children is only ever text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Child | Child[])[]} children
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const child of children.flat()) {
    if (child) element.append(typeof child === "string" ? visible(child) : child);
  }
  return element;
}

/** @type {WeakMap<Element, (near: boolean) => void>} */
const watchers = new WeakMap();
const nearness = new IntersectionObserver(
  (changes) => changes.forEach((change) => watchers.get(change.target)?.(change.isIntersecting)),
  { rootMargin: "600px" },
);

/**
 * Tells when an element comes near the window and when it leaves.
 * @param {Element} element
 * @param {(near: boolean) => void} watcher
 */
function watch(element, watcher) {
  watchers.set(element, watcher);
  nearness.observe(element);
}

const { cellWidth, cellHeight } = run.shapes;
// The bits of terminal.Attr.
const BOLD = 1, DIM = 2, ITALIC = 4, UNDERLINE = 8, STRIKE = 128;
const HIGHLIGHT = "#ff2060";
// Browsers draw nothing on a canvas that is much larger.
const MAX_CANVAS_SIDE = 4096;
// A browser loses thin lines when it shows a canvas at under half its size, so none is kept wider than these.
const SMALL_WIDTH = 700, LARGE_WIDTH = 2000;
const font = getComputedStyle(document.documentElement).getPropertyValue("--mono");

const shapeColumns = new Map([...run.shapes.characters].map((character, column) => [character, column]));
const shapeSheet = new Image();
shapeSheet.src = "data:image/png;base64," + run.shapes.png;
const shapesLoaded = new Promise((resolve) => shapeSheet.addEventListener("load", resolve));

/** @param {HTMLCanvasElement} canvas */
const penOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/**
 * A box, block or braille character in a colour.
 * @param {number} column Its place in the sheet.
 * @param {string} color
 */
function tintedShape(column, color) {
  const canvas = Object.assign(make("canvas", ""), { width: cellWidth, height: cellHeight });
  const pen = penOf(canvas);
  pen.drawImage(shapeSheet, -column * cellWidth, 0);
  pen.globalCompositeOperation = "source-in";
  pen.fillStyle = color;
  pen.fillRect(0, 0, cellWidth, cellHeight);
  return canvas;
}

/**
 * The second cell of a wide character is a copy of the first with no width.
 * @param {Picture} picture
 * @returns {Cell[][]}
 */
const cellsOf = (picture) =>
  picture.rows.map((row) =>
    row.flatMap((span) => {
      const style = { fg: span.f, bg: span.b, attrs: span.a ?? 0 };
      if (!span.w) return [...span.t].map((text) => ({ text, width: 1, ...style }));
      const cell = { text: span.t, width: span.w, ...style };
      return span.w === 2 ? [cell, { ...cell, width: 0 }] : [cell];
    }),
  );

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Cell[][]} cells
 */
function drawCells(pen, cells) {
  /** @type {Map<string, HTMLCanvasElement>} */
  const shapes = new Map();
  pen.imageSmoothingEnabled = false;
  pen.textAlign = "center";
  cells.forEach((row, y) => {
    const top = y * cellHeight;
    // Backgrounds come first, since a slanted letter leans into the next cell.
    for (let x = 0, start = 0; x < row.length; x++) {
      if (row[x + 1]?.bg === row[x].bg) continue;
      pen.fillStyle = row[x].bg;
      pen.fillRect(start * cellWidth, top, (x + 1 - start) * cellWidth, cellHeight);
      start = x + 1;
    }
    row.forEach(({ text, width, fg, attrs }, x) => {
      if (width === 0 || (text === " " && attrs === 0)) return;
      const left = x * cellWidth, span = width * cellWidth, column = shapeColumns.get(text);
      pen.fillStyle = fg;
      pen.globalAlpha = attrs & DIM ? 0.55 : 1;
      if (column === undefined) {
        pen.font = `${attrs & ITALIC ? "italic " : ""}${attrs & BOLD ? "bold " : ""}${cellHeight * 0.82}px ${font}`;
        pen.fillText(text, left + span / 2, top + cellHeight * 0.76, span);
      } else {
        const shape = shapes.get(text + fg) ?? tintedShape(column, fg);
        shapes.set(text + fg, shape);
        pen.drawImage(shape, left, top);
      }
      if (attrs & UNDERLINE) pen.fillRect(left, top + cellHeight - 3, span, 1);
      if (attrs & STRIKE) pen.fillRect(left, top + cellHeight / 2, span, 1);
      pen.globalAlpha = 1;
    });
  });
}

/**
 * Fades the cells that are as expected, and tints and frames the others.
 * @param {CanvasRenderingContext2D} pen
 * @param {Picture} actual
 * @param {Picture} expected
 */
function markDifferences(pen, actual, expected) {
  const now = cellsOf(actual), was = cellsOf(expected);
  /** @type {(cell?: Cell) => string | undefined} */
  const look = (cell) => cell && (cell.text === " " && !(cell.attrs & (UNDERLINE | STRIKE)) ? cell.bg : Object.values(cell).join());
  /** @type {(x: number, y: number) => boolean} */
  const changed = (x, y) => look(now[y]?.[x]) !== look(was[y]?.[x]);
  for (let y = 0; y < Math.max(now.length, was.length); y++) {
    for (let x = 0; x < Math.max(actual.cols, expected.cols); x++) {
      const left = x * cellWidth, top = y * cellHeight;
      pen.fillStyle = changed(x, y) ? HIGHLIGHT + "48" : actual.background + "b0";
      pen.fillRect(left, top, cellWidth, cellHeight);
      if (!changed(x, y)) continue;
      pen.fillStyle = HIGHLIGHT;
      if (!changed(x, y - 1)) pen.fillRect(left, top, cellWidth, 2);
      if (!changed(x, y + 1)) pen.fillRect(left, top + cellHeight - 2, cellWidth, 2);
      if (!changed(x - 1, y)) pen.fillRect(left, top, 2, cellHeight);
      if (!changed(x + 1, y)) pen.fillRect(left + cellWidth - 2, top, 2, cellHeight);
    }
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number} maxWidth
 */
function shrunk(canvas, maxWidth) {
  if (canvas.width <= maxWidth) return canvas;
  const smaller = Object.assign(make("canvas", ""), { width: maxWidth, height: Math.ceil((canvas.height * maxWidth) / canvas.width) });
  const pen = penOf(smaller);
  pen.imageSmoothingQuality = "high";
  pen.drawImage(canvas, 0, 0, smaller.width, smaller.height);
  return smaller;
}

/**
 * Invisible text over the drawing, to select, find and read aloud.
 * @param {Picture} picture
 */
function textLayer(picture) {
  const rows = cellsOf(picture).map((row) => {
    const line = make("div", "");
    const end = row.findLastIndex((cell) => cell.text !== " ") + 1;
    for (const { text, width } of row.slice(0, end)) {
      if (/^[ -~]$/.test(text)) {
        line.append(text);
      } else if (width > 0) {
        line.appendChild(make("span", "", text)).style.setProperty("--cells", String(width));
      }
    }
    line.normalize();
    if (end === 0) line.append(make("br", ""));
    return line;
  });
  return make("div", "text", rows);
}

/**
 * An empty box with a screen's shape, which holds its place in the layout.
 * @param {number} cols
 * @param {number} rows
 */
function screenFrame(cols, rows) {
  const frame = make("div", "screen");
  frame.style.aspectRatio = `${cols * cellWidth} / ${rows * cellHeight}`;
  frame.style.maxWidth = `${cols * cellWidth}px`;
  frame.style.setProperty("--cols", String(cols));
  return frame;
}

/**
 * @param {Picture} picture
 * @param {{against?: Picture, small?: boolean}} options
 *   With against, it shows how picture differs from that. A small one has no text to select.
 */
function screenView(picture, { against, small } = {}) {
  const problem = picture.problem ?? against?.problem;
  if (problem) return make("p", "notice", `This screen cannot be shown: ${problem}.`);
  const cols = Math.max(picture.cols, against?.cols ?? 0), rows = Math.max(picture.rows.length, against?.rows.length ?? 0);
  const width = cols * cellWidth, height = rows * cellHeight;
  // At a whole scale cells meet exactly, and the drawing then shrinks as one.
  const room = MAX_CANVAS_SIDE / Math.max(width, height);
  const scale = Math.min(small && devicePixelRatio < 1.5 ? 1 : 2, Math.floor(room) || room);
  const canvas = Object.assign(make("canvas", ""), { width: width * scale, height: height * scale });
  const pen = penOf(canvas);
  pen.scale(scale, scale);
  pen.fillStyle = picture.background;
  pen.fillRect(0, 0, width, height);
  drawCells(pen, cellsOf(picture));
  if (against) markDifferences(pen, picture, against);
  const frame = screenFrame(cols, rows);
  frame.append(shrunk(canvas, (small ? SMALL_WIDTH : LARGE_WIDTH) * devicePixelRatio));
  if (!small) frame.append(textLayer(picture));
  return frame;
}

