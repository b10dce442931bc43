// The report's controller tests: a trace with its bands, heat maps, and the step that replays a run.
"use strict";

/** @param {number | null} value JSON has no infinity. */
function formatScore(value) {
  if (value === null) return "∞";
  const plain = value === 0 || (Math.abs(value) >= 1e-3 && Math.abs(value) < 1e6);
  return plain ? String(Number(value.toPrecision(4))) : value.toExponential(1);
}

/** @param {number} low @param {number} high */
function roundValues(low, high) {
  const rough = (high - low) / 6;
  const power = 10 ** Math.floor(Math.log10(rough));
  return multiples(low, high, power * ([1, 2, 5].find((factor) => factor * power >= rough) || 10));
}

/**
 * All that was asked for and done, but not so much of a loop that blew up that the rest would be one flat line.
 * @param {Fields} trace
 */
function traceExtent(trace) {
  const valuesOf = (/** @type {number[][]} */ points) => points.map((point) => point[1]).filter(Number.isFinite);
  const band = Math.max(trace.smoothness_band, trace.response_band);
  const asked = [...valuesOf(trace.desired), ...valuesOf(trace.disturbance || []), trace.target - band,
    trace.target + band];
  const reach = 20 * (Math.max(...asked) - Math.min(...asked));
  const done = trace.actual.flatMap((/** @type {Fields} */ each) => valuesOf(each.points))
    .map((/** @type {number} */ value) => Math.max(-reach, Math.min(reach, value - trace.target)) + trace.target);
  const [low, high] = [Math.min(...asked, ...done), Math.max(...asked, ...done)];
  return [low - (high - low) / 12, high + (high - low) / 12];
}

/** @param {Fields} trace */
function tracePlot(trace) {
  const [left, right, top, bottom] = [52, 748, 8, 276];
  const [low, high] = traceExtent(trace);
  const x = (/** @type {number} */ time) => left + ((right - left) * time) / trace.seconds;
  const y = (/** @type {number} */ value) =>
    bottom - (bottom - top) * Math.max(0, Math.min(1, (value - low) / (high - low)));
  /** @param {string} kind @param {number[][]} points */
  const line = (kind, points) => svg("polyline", { class: kind, points: points.filter((point) => point[1] !== null)
    .map(([time, value]) => `${x(time).toFixed(1)},${y(value).toFixed(1)}`).join(" ") });
  /** @param {string} kind @param {number} from @param {number} below @param {number} above */
  const box = (kind, from, below, above) => svg("rect",
    { class: `band ${kind}`, x: x(from), width: right - x(from), y: y(above), height: y(below) - y(above) });
  const band = (/** @type {string} */ kind, /** @type {number} */ width) =>
    box(kind, trace.transient, trace.target - width, trace.target + width);
  /** @type {number[]} */
  const physical = trace.physical;
  const bounds = physical.filter((each) => each !== null && each > low && each < high);
  /** @type {[string, Content][]} */
  const keys = [...trace.actual.map((/** @type {Fields} */ each, /** @type {number} */ i) => [`series${i}`, each.name]),
    ["skipped", "desired"], trace.disturbance && ["series3", "disturbance"],
    ["wait", `smoothness band ±${trace.smoothness_band}`], ["look", `response band ±${trace.response_band}`],
    ["idle", "settled window"], bounds.length > 0 && ["failed", "physical range"]].filter(Boolean);
  return html("div", {}, svg("svg", { viewBox: "0 0 760 298", role: "img", "aria-label": "The trace with its bands" },
    box("idle", trace.settled, low, high),
    roundValues(low, high).map((value) => [
      svg("line", { class: "grid", x1: left, x2: right, y1: y(value), y2: y(value) }),
      svg("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, Number(value.toPrecision(8)))]),
    roundValues(0, trace.seconds).map((time) =>
      svg("text", { x: x(time), y: bottom + 16, "text-anchor": "middle" }, `${formatScore(time)} s`)),
    band("wait", trace.smoothness_band), band("look", trace.response_band),
    bounds.map((bound) => line("failed dashed", [[0, bound], [trace.seconds, bound]])),
    trace.disturbance && line("series3 dashed", trace.disturbance), line("skipped dashed", trace.desired),
    trace.actual.map((/** @type {Fields} */ each, /** @type {number} */ i) => line(`series${i}`, each.points))),
  legend(keys));
}

/** @param {Fields[]} scores */
function scoreTable(scores) {
  return scores.length > 0 && table(["This run", "#Value", "#Limit"], scores.length, (i) => {
    const { name, value, flag, limit, past } = scores[i];
    const shown = (/** @type {number} */ number) => (flag ? String(number !== 0) : formatScore(number));
    const isRange = limit && limit[0] !== null && limit[0] !== limit[1];
    return [name, html("span", { class: past && "count failed" }, shown(value)),
      limit && (isRange ? limit.map(shown).join(" to ") : shown(limit[1]))];
  }, 20);
}

/**
 * Blue within the limit and red past it, the stronger the worse.
 * @param {Fields} study @param {Fields} map @param {(point: number[]) => void} choose
 */
function heatMap(study, map, choose) {
  const [left, top, size] = [44, 6, 170];
  const [width, height] = [size / study.side, study.axes.length > 1 ? size / study.side : size];
  /** @type {{index: number, runs: number, worst: number, mean: number, breached: number, point: number[]}[]} */
  const regions = map.regions.map((/** @type {any[]} */ [index, runs, worst, mean, breached, point]) =>
    ({ index, runs, worst: worst === null ? Infinity : worst, mean, breached, point }));
  const finite = regions.map((region) => region.worst).filter(Number.isFinite);
  const [least, most] = [Math.min(...finite), Math.max(...finite)];
  const shown = (/** @type {number} */ value) => formatScore(value === Infinity ? null : value);
  const cells = regions.map(({ index, runs, worst, mean, breached, point }) => {
    const past = worst === Infinity || worst > map.limit;
    const strength = worst === Infinity ? 1 : (worst - least) / (most - least || 1);
    const row = Math.floor(index / study.side);
    const place = { x: left + (index % study.side) * width, y: top + size - (row + 1) * height };
    return [svg("rect", { ...place, width, height, class: `region ${past ? "failed" : "series0"}`,
      "fill-opacity": past ? 0.4 + 0.6 * strength : 0.1 + 0.8 * strength, click: () => choose(point) },
    svg("title", {}, `worst ${shown(worst)}, mean ${formatScore(mean)}, ${counted(runs, "run")}` +
      (breached ? "; left the physical range" : ""))),
    breached > 0 && svg("path", { class: "breach", d: `M${place.x},${place.y}h5l-5,5z` })];
  });
  /** @param {number} x @param {number} y */
  const spot = (x, y) => [left + x * size, top + size * (study.axes.length > 1 ? 1 - y : 0.5)];
  const dots = map === study.maps[0] && svg("path", { class: "runs",
    d: study.dots.map((/** @type {number[]} */ dot) => `M${spot(dot[0] / 1000, dot[1] / 1000)}h0`).join("") });
  const [cx, cy] = spot(map.worst_spot[0], map.worst_spot[1]);
  /** @param {number} x @param {number} y @param {string} anchor @param {string} text @param {Fields} more */
  const label = (x, y, anchor, text, more = {}) => svg("text", { x, y, "text-anchor": anchor, ...more }, text);
  const nameOf = (/** @type {Fields} */ axis) => axis.name + (axis.logarithmic ? " (log)" : "");
  const [across, up] = study.axes;
  return html("figure", {}, html("figcaption", {}, html("b", {}, map.name),
    html("small", {}, `${shown(least)} to ${shown(Math.max(...regions.map((region) => region.worst)))}`,
      map.limit !== undefined && ` · limit ${formatScore(map.limit)}`)),
  svg("svg", { viewBox: "0 0 222 196", role: "img", "aria-label": `Heat map of ${map.name}` },
    svg("rect", { class: "grid", fill: "none", x: left, y: top, width: size, height: size }), cells, dots,
    svg("circle", { class: "worst", cx, cy, r: 4.5 }),
    label(left, 190, "start", formatScore(across.range[0])), label(left + size / 2, 190, "middle", nameOf(across)),
    label(left + size, 190, "end", formatScore(across.range[1])),
    up && [label(left - 6, top + size, "end", formatScore(up.range[0])),
      label(left - 6, top + 9, "end", formatScore(up.range[1])),
      label(-top - size / 2, left - 8, "middle", nameOf(up), { transform: "rotate(-90)" })]));
}

/** @param {Fields} card */
function studyCard(card) {
  const { study, step } = card;
  const outcome = study.failed ? "failed" : "passed";
  const replay = html("pre", { class: "message skipped" });
  const choose = (/** @type {number[]} */ point) => {
    const values = point.map((value, i) => `${study.replayed_axes[i]}: ${value}`);
    replay.textContent = `- ${study.replay[0]}${values.join(", ")}${study.replay[1]}`;
  };
  choose(study.shown.point);
  const searched = study.maps.length > 0;
  const facts = [`${step.name} of the ${study.model} model`, study.method, searched && counted(study.runs, "run"),
    step.source];
  return html("article", { class: "study" },
    html("h3", {}, badge(outcome), " ", caseLink(card.case)),
    html("p", { class: "quiet" }, facts.filter(Boolean).join(" · "),
      Object.entries(card.files).map(([name, href]) => [" · ", html("a", { href, download: name }, name)])),
    (searched || study.failed) &&
      html("pre", { class: `message ${outcome}` }, step.message.replace(/\. To replay: .*/, "")),
    html("div", { class: "trace" }, tracePlot(study.trace), scoreTable(study.shown.scores)),
    searched && [
      html("div", { class: "maps" }, study.maps.map((/** @type {Fields} */ map) => heatMap(study, map, choose))),
      html("p", { class: "quiet" }, "Each region shows its worst run: the stronger the worse, and red past the " +
        "limit. The ring is the worst of all, dots are runs, and a dark corner left the physical range. " +
        "This step replays the trace, or the region that you click:")],
    replay);
}

function studySection() {
  const cards = html("div");
  return data.studies.cards.length > 0 && section("Controllers", null, cards,
    growing(cards, data.studies.cards.length, 4, (i) => studyCard(data.studies.cards[i])),
    leftOut(data.studies.left_out, "steps have their files in evidence/"));
}
