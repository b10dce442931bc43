// What a long run shows: the pass rate over time, response times and their drift, flaky cases, and the rig's troubles.
"use strict";

/** @param {Fields} drift */
const driftChange = (drift) => drift.late - drift.early;

/** @param {Fields} drift */
const driftAmount = (drift) => `${driftChange(drift) > 0 ? "+" : "−"}${formatDuration(Math.abs(driftChange(drift)))}`;

/** @param {Fields} step */
const largestDrift = (step) =>
  Math.max(...step.series.map((/** @type {Fields} */ each) => (each.drift ? Math.abs(driftChange(each.drift)) : 0)));

function driftSection() {
  /** @type {Fields[]} */
  const drifts = data.responses.steps.flatMap((/** @type {Fields} */ step) => step.series
    .filter((/** @type {Fields} */ each) => each.drift)
    .map((/** @type {Fields} */ each) => ({ ...each, step })));
  if (drifts.length === 0) return null;
  drifts.sort((a, b) => Math.abs(driftChange(b.drift)) - Math.abs(driftChange(a.drift)));
  const list = html("div");
  const more = growing(list, drifts.length, 4, (i) => {
    const { terminal, drift, step } = drifts[i];
    return html("p", { class: `message ${driftChange(drift) > 0 ? "error" : "skipped"}` },
      html("b", {}, `${terminal || "The device"} ${driftChange(drift) > 0 ? "slowed down" : "sped up"}`), " at ",
      html("code", {}, stepTitle(step)), `: the median response went from ${formatDuration(drift.early)} in the first `
      + `quarter to ${formatDuration(drift.late)} in the last (${driftAmount(drift)}).`);
  });
  return section("Response times drifted", null, list, more);
}

/** @param {Fields[]} slices @param {number} length The rig time of each slice. */
function passRatePlot(slices, length) {
  const rates = slices
    .map((tally, i) => [(i + 0.5) * length, (100 * tally.passed) / (tally.passed + tally.failed)])
    .filter(([, rate]) => !Number.isNaN(rate));
  const low = Math.min(90, ...rates.map(([, rate]) => rate));
  const plot = new Plot({ width: 1100, height: 150, low, high: 100, unit: "%", label: "Pass rate over time" });
  plot.draw("polyline", "passed", rates);
  return plot.element;
}

/** @param {Fields[]} slices @param {number} length The rig time of each slice. */
function troublePlot(slices, length) {
  const high = 1.25 * Math.max(4, ...slices.map((tally) => tally.failed + tally.error));
  const plot = new Plot({ width: 1100, height: 120, low: 0, high, unit: "", label: "Failures over time" });
  slices.forEach((tally, i) => {
    const x = plot.x(i * length) + 1;
    const width = plot.x((i + 1) * length) - 1 - x;
    const title = `From ${formatClock(i * length)}: ${tally.passed} passed, ${tally.failed} failed, `
      + counted(tally.error, "rig error");
    for (const [kind, base] of [["failed", 0], ["error", tally.failed]]) {
      const y = plot.y(base + tally[kind]);
      plot.element.append(
        svg("rect", { class: `span ${kind}`, x, y, width, height: plot.y(base) - y }, svg("title", {}, title)));
    }
  });
  /** @type {number[]} */
  const crashes = data.events.crash_slices;
  crashes.forEach((count, i) => {
    const x = plot.x(((i + 0.5) * data.run.seconds) / crashes.length);
    if (count > 0) plot.element.append(svg("path", { class: "span crash", d: `M${x - 4},8h8l-4,8z` }));
  });
  return plot.element;
}

function trendSection() {
  const length = data.run.seconds / data.trend.length;
  const note = `Each point covers ${formatDuration(length)}. Rig errors do not count against the rate.`;
  return data.trend.length > 0 && section("Pass rate over time", note,
    passRatePlot(data.trend, length), troublePlot(data.trend, length),
    legend([["passed", "Pass rate"], ["failed", "Failures"], ["error", "Rig errors"], ["crash", "Terminal crashes"]]));
}

/** @param {Fields} step */
function responseCard(step) {
  /** @type {Fields[]} */
  const series = step.series;
  const high = Math.max(...series.flatMap((each) => each.curve.map((/** @type {Fields} */ point) => point.high)));
  const plot = new Plot({ width: 540, height: 190, low: 0, high, unit: " s", label: `Response to ${stepTitle(step)}` });
  /** @param {Fields} each @param {string} field */
  const curve = (each, field) => each.curve.map((/** @type {Fields} */ point) => [point.time, point[field]]);
  for (const each of series) {
    plot.draw("polygon", terminalColour(each.terminal), [...curve(each, "low"), ...curve(each, "high").reverse()]);
  }
  for (const each of series) plot.draw("polyline", terminalColour(each.terminal), curve(each, "median"));
  return html("div", {}, html("h3", {}, html("code", {}, stepTitle(step)), html("small", {}, step.source)),
    plot.element,
    table(["Terminal", "#Count", "#Median", "#95%", "#99%", "#Longest", "#Drift"], series.length, (i) => {
      const each = series[i];
      return [legend([[terminalColour(each.terminal), each.terminal || "none"]]), formatCount(each.count),
        ...[each.p50, each.p95, each.p99, each.longest].map(formatDuration),
        each.drift ? html("span", { class: "badge error" }, driftAmount(each.drift)) : "–"];
    }));
}

function responseSection() {
  const steps = [...data.responses.steps].sort((a, b) => largestDrift(b) - largestDrift(a));
  if (steps.length === 0) return null;
  const cards = html("div", { class: "pair" });
  return section("Response times",
    "From the last input until a passing step first saw its screen. Lines are medians; bands hold the middle 90%.",
    cards, growing(cards, steps.length, 4, (i) => responseCard(steps[i])),
    leftOut(data.responses.left_out, "responses belong to steps beyond the report's limit"));
}

function flakySection() {
  const cases = data.flaky.cases;
  return cases.length > 0 && section("Flaky cases",
    "These passed on a retry, or both passed and failed on one terminal.",
    table(["Case", "Terminal", "#Passed", "#On a retry", "#Failed", "#First-try rate"], cases.length, (i) => {
      const { terminal, passes, retried, failures } = cases[i];
      return [caseLink(cases[i]), terminal, ...[passes, retried, failures].map(formatCount),
        formatShare(passes, passes + retried + failures)];
    }, 6), leftOut(data.flaky.left_out, "are flaky"));
}

function eventSection() {
  const events = new ChunkedList(data.events.list);
  const devices = data.events.devices;
  /** @type {Fields} */
  const colours = { fault: "error", crash: "failed", withdrawn: "failed", recovered: "passed", note: "skipped" };
  const headings = ["Device", "#Faults", "#Crashes", "#Recoveries", "#Down in all", "#Longest", "At the end"];
  return events.size > 0 && section("Crashes, faults and recoveries", null,
    devices.length > 0 && table(headings, devices.length, (i) => {
      const { device, counts, recovered } = devices[i];
      const outages = [devices[i].down_seconds, devices[i].longest_down]
        .map((seconds) => (seconds ? formatDuration(seconds) : "–"));
      const totals = [counts.fault, counts.crash, counts.recovered].map((count) => formatCount(count || 0));
      const end = recovered ? "Recovered" : html("b", {}, counts.withdrawn ? "Withdrawn" : "No recovery recorded");
      return [device || "(run)", ...totals, ...outages, end];
    }),
    table(["Time", "Event", "Device", "What happened"], events.size, async (i) => {
      const event = await events.row(i);
      const kind = html("span", { class: `badge ${colours[event.kind]}` }, event.kind);
      return [formatClock(event.time), kind, event.device, event.message];
    }, 8));
}
