// The table from above, in millimetres, with Y pointing up the page.
"use strict";

/** @param {number[]} area @param {string} kind @param {string} title */
function areaShape([x, y, width, height], kind, title) {
  return svg("rect", { x, y: -y - height, width, height, rx: 1.5, class: kind }, svg("title", {}, title));
}

/** @param {Fields} key */
const keyColour = (key) => (["red", "yellow", "green"].includes(key.name) ? key.name : "");

/** @param {number[][]} areas */
function boundsOf(areas) {
  const [left, bottom] = [0, 1].map((axis) => Math.min(...areas.map((area) => area[axis])));
  const [right, top] = [0, 1].map((axis) => Math.max(...areas.map((area) => area[axis] + area[axis + 2])));
  return { left, top, width: right - left, height: top - bottom };
}

/** @param {Fields} terminal @returns {number[][]} */
const areasOf = (terminal) => [...terminal.solids, ...terminal.keys].map((shape) => shape.area);

class TopView {
  constructor() {
    /** @type {Fields | null} */
    this.view = null;
    this.received = 0;
    this.route = svg("polyline");
    this.bridge = svg("line", { class: "bridge" });
    this.finger = svg("circle", { class: "finger" });
    this.carriage = svg("g", {},
      svg("rect", { class: "carriage", x: -10, y: -10, width: 20, height: 20, rx: 4 }), this.finger);
    this.gantry = svg("g", { id: "gantry" }, this.route, this.bridge, this.carriage);
    setInterval(() => this.view && this.view.gantry.state === "moving" && this.place(), 33);
  }

  /** @param {Fields} view @param {string[]} busy Terminals with a case under way. */
  show(view, busy = []) {
    const unmoved = this.view && JSON.stringify(this.view.gantry) === JSON.stringify(view.gantry);
    this.view = view;
    this.received = performance.now();
    if (!view.layout) return;
    redraw("table", [view.layout, busy], () => this.draw(view.layout, busy));
    if (unmoved && part("table-note").textContent) return;
    part("table").className = view.gantry.state === "hidden" ? "secret" : "";
    const points = view.gantry.path.map((/** @type {number[]} */ [x, y]) => `${x},${-y}`);
    this.route.setAttribute("points", points.join(" "));
    this.place();
  }

  /** @param {Fields} layout @param {string[]} busy */
  draw(layout, busy) {
    const { left, top, width, height } = boundsOf([layout.travel, ...layout.terminals.flatMap(areasOf)]);
    fill(this.bridge, { x1: left - 6, x2: left + width + 6 }, []);
    const terminalShape = (/** @type {Fields} */ terminal) => {
      const box = boundsOf([[...terminal.at, 0, 0], ...areasOf(terminal)]);
      return svg("g", { class: busy.includes(terminal.name) ? "busy" : "" },
        terminal.solids.map((/** @type {Fields} */ solid) => areaShape(solid.area, "solid", solid.name)),
        terminal.keys.map((/** @type {Fields} */ key) =>
          areaShape(key.area, `key ${keyColour(key)}`, key.name)),
        svg("text", { x: box.left + box.width / 2, y: box.height - box.top + 14 }, terminal.name));
    };
    return svg("svg", { viewBox: `${left - 10} ${-top - 10} ${width + 20} ${height + 20}`, role: "img",
      "aria-label": "The gantry and the terminals from above" }, areaShape(layout.travel, "bed", "The gantry's travel"),
    layout.obstacles.map((/** @type {Fields} */ solid) => areaShape(solid.area, "solid", solid.name)),
    layout.terminals.map(terminalShape), this.gantry);
  }

  /** Between two answers the tool goes on along its path, but not for long without news. */
  place() {
    if (!this.view || !this.view.layout) return;
    const { gantry, now, speed, layout } = this.view;
    this.gantry.setAttribute("visibility", gantry.path.length > 0 ? "visible" : "hidden");
    if (gantry.path.length === 0) {
      part("table-note").textContent = gantry.state === "hidden" ? "hidden for a secret" : "position not known";
      return;
    }
    const time = now + Math.min(0.3, (performance.now() - this.received) / 1000) * (speed || 1);
    const next = gantry.path.findIndex((/** @type {number[]} */ point) => point[3] > time);
    const to = gantry.path[next < 0 ? gantry.path.length - 1 : next];
    const from = next > 0 ? gantry.path[next - 1] : to;
    const share = from === to ? 0 : (time - from[3]) / (to[3] - from[3]);
    const [x, y, z] = [0, 1, 2].map((axis) => from[axis] + (to[axis] - from[axis]) * share);
    fill(this.bridge, { y1: -y, y2: -y }, []);
    this.carriage.setAttribute("transform", `translate(${x} ${-y})`);
    this.finger.setAttribute("r", String(2.5 + 2.5 * Math.min(1, Math.max(0, z / layout.safe_height))));
    part("table-note").textContent = `X ${x.toFixed(1)}  Y ${y.toFixed(1)}  Z ${z.toFixed(1)}`;
  }
}
