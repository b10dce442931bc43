// Who held the gantry, where its time went, and which steps kept it waiting.
"use strict";

/** @type {Record<string, string>} */
const activities = { travel: "Travelling", press: "Pressing", look: "Looking", home: "Homing", wait: "Waiting" };
const TIMELINE = { width: 1100, left: 84, right: 1076, lane: 46, longestWindow: 1800, shortestWindow: 15 };

/** @param {string} terminal */
const laneName = (terminal) => terminal || "(rig)";

/** @param {string} text @param {number} most */
const shortened = (text, most) => (text.length <= most ? text : `${text.slice(0, most - 1)}…`);

/** @param {Fields} bar @param {number} left @param {number} width @param {number} y */
function caseBar(bar, left, width, y) {
  const fits = Math.floor((width - 8) / 6.2);
  const label = fits > 4 && shortened(bar.name, fits);
  return svg("a", { href: logLink({ case: bar.id }), class: `case-bar ${bar.outcome}` },
    svg("title", {}, `${bar.name}: ${bar.outcome}, ${formatDuration(bar.seconds)}`),
    svg("rect", { x: left + 0.5, y, width: Math.max(1, width - 1), height: 18, rx: 3 }),
    svg("text", { x: left + 5, y: y + 13 }, label));
}

/**
 * A lane for each terminal: its cases, and under them the gantry's time there.
 * @param {Fields[]} bars @param {number} from @param {number} to
 */
function drawLanes(bars, from, to) {
  const { width, left, right, lane } = TIMELINE;
  const named = data.terminals.map((/** @type {Fields} */ each) => each.name);
  const lanes = [...new Set([...named, ...Object.keys(data.gantry.use)])];
  /** @param {number} time */
  const x = (time) => left + ((right - left) * (Math.min(to, Math.max(from, time)) - from)) / (to - from);
  const shapes = bars.filter((bar) => bar.started < to && bar.started + bar.seconds > from).map((bar) => {
    const [start, y] = [x(bar.started), lanes.indexOf(bar.terminal) * lane + 4];
    const length = x(bar.started + bar.seconds) - start;
    if (!bar.activity) return caseBar(bar, start, length, y);
    const title = `${activities[bar.activity]} for ${formatDuration(bar.seconds)} at ${formatClock(bar.started)}`;
    return svg("rect", { class: `span ${bar.activity}`, x: start, y: y + 20, width: length, height: 16 },
      svg("title", {}, title));
  });
  const height = lanes.length * lane;
  const labels = lanes.map((name, i) =>
    svg("text", { class: "lane", x: left - 10, y: i * lane + 26, "text-anchor": "end" },
      svg("title", {}, name), shortened(laneName(name), 10)));
  return svg("svg", { viewBox: `0 0 ${width} ${height + 22}` }, timeAxis(from, to, x, height), labels, shapes);
}

/**
 * How busy the gantry was over the whole run, with the window marked.
 * @param {number} from @param {number} to @param {(time: number) => void} moveTo
 */
function drawNavigator(from, to, moveTo) {
  const { width, left, right } = TIMELINE;
  /** @type {number[]} */
  const slices = data.gantry.busy_slices;
  const [height, pitch, scale] = [22, (right - left) / slices.length, (right - left) / data.run.seconds];
  const columns = slices.map((busy, i) => {
    const tall = height * Math.min(1, (busy * slices.length) / data.run.seconds);
    const click = () => moveTo(((i + 0.5) * data.run.seconds) / slices.length);
    return svg("g", { click }, svg("rect", { x: left + i * pitch, y: 1, width: pitch, height, fill: "transparent" }),
      svg("rect", { class: "span idle", x: left + i * pitch, y: 1 + height - tall, width: pitch, height: tall }));
  });
  return svg("svg", { class: "navigator", viewBox: `0 0 ${width} ${height + 8}` },
    svg("text", { x: left - 10, y: 16, "text-anchor": "end" }, "Whole run"), columns,
    svg("rect", { class: "window", x: left + from * scale, y: 1, width: Math.max(2, (to - from) * scale), height }));
}

function timelineSection() {
  if (!data.gantry || !(data.run.seconds > 0)) return null;
  const lists = [new ChunkedList(data.gantry.cases), new ChunkedList(data.gantry.spans)];
  const widest = Math.min(data.run.seconds, TIMELINE.longestWindow);
  const drawing = html("div");
  let view = { from: 0, length: 0 };
  /** @param {number} middle @param {number} wanted */
  const show = async (middle, wanted) => {
    const length = Math.min(widest, Math.max(TIMELINE.shortestWindow, wanted));
    const from = Math.max(0, Math.min(data.run.seconds - length, middle - length / 2));
    const asked = (view = { from, length });
    const bars = (await Promise.all(lists.map((list) => list.near(from, from + length)))).flat();
    if (asked !== view) return;
    const partial = length < data.run.seconds;
    drawing.replaceChildren(partial ? drawNavigator(from, from + length, (time) => show(time, length)) : "",
      drawLanes(bars, from, from + length));
  };
  /** @param {string} label @param {number} shift @param {number} zoom */
  const control = (label, shift, zoom) =>
    html("button", { click: () => show(view.from + view.length * (0.5 + shift), view.length * zoom) }, label);
  const note = "Each terminal's cases, and under them the gantry's work there, by time since the run began.";
  show(0, data.run.seconds > widest ? 600 : widest);
  return section("Who held the gantry", note, drawing, html("div", { class: "controls" },
    legend(Object.entries(activities)),
    control("Earlier", -0.8, 1), control("Later", 0.8, 1), control("Zoom in", 0, 1 / 3), control("Zoom out", 0, 3)));
}

function gantryUseSection() {
  if (!data.gantry) return null;
  /** @type {[string, Record<string, number>][]} */
  const users = Object.entries(data.gantry.use);
  /** @type {[string, number, string][]} */
  const parts = Object.entries(activities).map(([kind, label]) =>
    [kind, users.reduce((sum, user) => sum + (user[1][kind] || 0), 0), label]);
  const held = parts.reduce((sum, part) => sum + part[1], 0);
  const used = parts.filter((part) => part[1] > 0);
  const whole = Math.max(held, data.run.seconds * data.gantry.gantries);
  /** @type {[string, number, string][]} */
  const all = [...used, ["idle", whole - held, "Idle"]];
  return section("Where the gantry's time went", "Waiting is time held by a terminal without moving or exposing.",
    stackedBar(all), legend(all.map(([kind, seconds, label]) => [kind, `${label} ${formatShare(seconds, whole)}`])),
    table(["For", ...used.map((part) => `#${part[2]}`)], users.length, (i) =>
      [laneName(users[i][0]), ...used.map(([kind]) => (users[i][1][kind] ? formatDuration(users[i][1][kind]) : "–"))]));
}

function staysSection() {
  if (data.stays.length === 0) return null;
  const note = ["These steps kept the gantry watching. Where the screen remains until the next input, ",
    html("code", {}, "stays: true"), " frees it for up to this long."];
  return section("Steps that would gain from stays", note,
    table(["Step", "#Times", "#Watched", "#Of the run"], data.stays.length, (i) => {
      const line = data.stays[i];
      return [[html("code", {}, line.step), line.varies && " and others",
        html("small", {}, line.source)], formatCount(line.count),
        formatDuration(line.seconds), formatShare(line.seconds, data.run.seconds)];
    }, 4));
}
