// The report's building blocks: sections, tables, bars and axes.
"use strict";

/** @param {string} title @param {Content} note @param {Content[]} content */
function section(title, note, ...content) {
  return html("section", {}, html("h2", {}, title), note && html("p", { class: "quiet note" }, note), content);
}

/**
 * Shows the first `step` of `count` items in `parent`, and returns a button that adds more.
 * @param {Element} parent @param {number} count @param {number} step
 * @param {(index: number) => Node | Promise<Node>} make
 */
function growing(parent, count, step, make) {
  let shown = 0;
  const grow = async (/** @type {number} */ more) => {
    const first = shown;
    shown = Math.min(count, shown + more);
    button.hidden = shown === count;
    button.textContent = `Show more (${formatCount(count - shown)})`;
    parent.append(...await Promise.all(Array.from({ length: shown - first }, (_, i) => make(first + i))));
  };
  const button = html("button", { click: () => grow(5 * step) });
  grow(step);
  return button;
}

/**
 * A heading that begins with # makes a column of numbers.
 * @param {Content[]} headings @param {number} count @param {(index: number) => Content[] | Promise<Content[]>} cells
 */
function table(headings, count, cells, rowsAtFirst = 12) {
  const kinds = headings.map((heading) => typeof heading === "string" && heading.startsWith("#") && "number");
  const head = headings.map((heading, i) =>
    html("th", { class: kinds[i] }, kinds[i] ? String(heading).slice(1) : heading));
  const body = html("tbody");
  const more = growing(body, count, rowsAtFirst, async (index) =>
    html("tr", {}, (await cells(index)).map((cell, i) => html("td", { class: kinds[i] }, cell))));
  return html("div", { class: "table" }, html("table", {}, html("thead", {}, html("tr", {}, head)), body), more);
}

/** @param {number} count @param {string} what */
const leftOut = (count, what) => count > 0 && html("p", { class: "quiet" }, `${formatCount(count)} more ${what}.`);

/** @param {[kind: string, amount: number, label: string][]} parts */
function stackedBar(parts) {
  const whole = parts.reduce((sum, part) => sum + part[1], 0);
  return html("div", { class: "bar" }, parts.map(([kind, amount, title]) =>
    amount > 0 && html("span", { class: kind, style: `flex-grow: ${(100 * amount) / whole}`, title })));
}

/** @param {[kind: string, label: Content][]} entries */
function legend(entries) {
  return html("p", { class: "legend" },
    entries.map(([kind, label]) => html("span", {}, html("i", { class: kind }), label)));
}

/**
 * The class that colours a terminal alike in every plot.
 * @param {string} name
 */
function terminalColour(name) {
  return `series${Math.max(0, data.terminals.findIndex((/** @type {Fields} */ each) => each.name === name)) % 6}`;
}

/** @param {number} low @param {number} high @param {number} step */
function multiples(low, high, step) {
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, i) => (first + i) * step);
}

/**
 * Grid lines down to `bottom`, with rig times under them.
 * @param {number} from @param {number} to @param {(time: number) => number} x @param {number} bottom
 */
function timeAxis(from, to, x, bottom) {
  const least = ((to - from) * 80) / (x(to) - x(from));
  const steps = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 14400, 21600, 43200];
  const step = steps.find((each) => each >= least) || Math.ceil(least / 86400) * 86400;
  return multiples(from, to, step).map((time) => [
    svg("line", { class: "grid", x1: x(time), x2: x(time), y1: 0, y2: bottom }),
    svg("text", { x: x(time), y: bottom + 15, "text-anchor": "middle" },
      step >= 3600 ? `${time / 3600} h` : formatClock(time)),
  ]);
}

/** Values against the whole run's rig time. */
class Plot {
  /** @param {{width: number, height: number, low: number, high: number, unit: string, label: string}} frame */
  constructor({ width, height, low, high, unit, label }) {
    const [left, right, top, bottom] = [46, width - 24, 8, height - 22];
    const rough = Math.max(high - low, 0.01) / 5;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) || 10);
    const [floor, ceiling] = [Math.floor(low / step) * step, Math.max(step, Math.ceil(high / step) * step)];
    this.x = (/** @type {number} */ time) => left + ((right - left) * time) / Math.max(1, data.run.seconds);
    this.y = (/** @type {number} */ value) => bottom - ((bottom - top) * (value - floor)) / (ceiling - floor);
    this.element = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
      timeAxis(0, Math.max(1, data.run.seconds), this.x, bottom),
      multiples(floor, ceiling, step).map((value) => [
        svg("line", { class: "grid", x1: left, x2: right, y1: this.y(value), y2: this.y(value) }),
        svg("text", { x: left - 6, y: this.y(value) + 4, "text-anchor": "end" },
          `${Number(value.toPrecision(6))}${unit}`),
      ]));
  }

  /** @param {"polyline" | "polygon"} shape @param {string} kind @param {number[][]} points Times and values. */
  draw(shape, kind, points) {
    const places = points.map(([time, value]) => `${this.x(time).toFixed(1)},${this.y(value).toFixed(1)}`);
    this.element.append(svg(shape, { class: kind, points: places.join(" ") }));
  }
}
