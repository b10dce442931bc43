// What a long run shows: the pass rate over time, response times and their drift, flaky cases, and the rig's troubles.
"use strict";
/* global data, html, svg, formatCount, counted, formatClock, formatDuration, formatShare, caseLink, stepTitle,
   ChunkedList, section, table, growing, leftOut, legend, Plot, terminalColour */
/* exported driftSection, trendSection, responseSection, flakySection, eventSection */

/** @param {Fields} drift */
const driftChange = (drift) => drift.late - drift.early;

/** @param {Fields} drift */
const driftAmount = (drift) => `${driftChange(drift) > 0 ? "+" : "−"}${formatDuration(Math.abs(driftChange(drift)))}`;

/** @param {Fields} step */
const largestDrift = (step) =>
  Math.max(...step.series.map((/** @type {Fields} */ each) => (each.drift ? Math.abs(driftChange(each.drift)) : 0)));

function driftSection() {
  /** @type {Fields[]} */
  const drifts = data.responses.steps.flatMap((/** @type {Fields} */ step) =>
    step.series.filter((/** @type {Fields} */ each) => each.drift).map((/** @type {Fields} */ each) => ({ ...each, step })));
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

function trendSection() {
  /** @type {Fields[]} */
  const slices = data.trend;
  if (slices.length === 0) return null;
  const width = data.run.seconds / slices.length;
  const judged = slices.map((tally, i) => ({ tally, time: (i + 0.5) * width })).filter(({ tally }) => tally.passed + tally.failed);
  const rates = judged.map(({ tally, time }) => [time, (100 * tally.passed) / (tally.passed + tally.failed)]);
  const low = Math.min(90, ...rates.map((rate) => rate[1]));
  const rate = new Plot({ width: 1100, height: 150, low, high: 100, unit: "%", label: "Pass rate over time" });
  rate.draw("polyline", "passed", rates);

  const most = Math.max(4, ...slices.map((tally) => tally.failed + tally.error));
  const upsets = new Plot({ width: 1100, height: 110, low: 0, high: most * 1.25, unit: "", label: "Failures over time" });
  slices.forEach((tally, i) => {
    const [left, right] = [upsets.x(i * width) + 1, upsets.x((i + 1) * width) - 1];
    const title = `From ${formatClock(i * width)}: ${tally.passed} passed, ${tally.failed} failed, ${counted(tally.error, "rig error")}`;
    for (const [kind, base] of [["failed", 0], ["error", tally.failed]]) {
      const top = upsets.y(base + tally[kind]);
      upsets.element.append(svg("rect", { class: `span ${kind}`, x: left, y: top, width: right - left, height: upsets.y(base) - top },
        svg("title", {}, title)));
    }
  });
  data.events.crash_slices.forEach((/** @type {number} */ count, /** @type {number} */ i, /** @type {number[]} */ all) => {
    const x = upsets.x(((i + 0.5) * data.run.seconds) / all.length);
    if (count > 0) upsets.element.append(svg("path", { class: "span crash", d: `M${x - 4},0h8l-4,8z` }));
  });
  return section("Pass rate over time", `Each point covers ${formatDuration(width)}. Rig errors do not count against it.`,
    rate.element, upsets.element,
    legend([["passed", "Pass rate"], ["failed", "Failed cases"], ["error", "Rig errors"], ["crash", "Terminal crashes"]]));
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
  return html("div", {}, html("h3", {}, html("code", {}, stepTitle(step)), html("small", {}, step.source)), plot.element,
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
    "From the last input until the screen was first seen, in passing steps. Lines are medians; bands hold the middle 90%.",
    cards, growing(cards, steps.length, 4, (i) => responseCard(steps[i])),
    leftOut(data.responses.left_out, "responses belong to steps beyond the report's limit"));
}

function flakySection() {
  const cases = data.flaky.cases;
  return cases.length > 0 && section("Flaky cases", "These passed on a retry, or both passed and failed on one terminal.",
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
      const outages = [devices[i].down_seconds, devices[i].longest_down].map((seconds) => (seconds ? formatDuration(seconds) : "–"));
      return [device || "(run)", ...[counts.fault, counts.crash, counts.recovered].map((count) => formatCount(count || 0)),
        ...outages, recovered ? "Recovered" : html("b", {}, counts.withdrawn ? "Withdrawn" : "No recovery recorded")];
    }),
    table(["Time", "Event", "Device", "What happened"], events.size, async (i) => {
      const event = await events.row(i);
      return [formatClock(event.time), html("span", { class: `badge ${colours[event.kind]}` }, event.kind), event.device, event.message];
    }, 8));
}
