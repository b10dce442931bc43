// The page of `serve` and `--watch`.
"use strict";

const outcomes = ["passed", "failed", "error", "skipped"];
let onlyTroubles = false;

/** @param {Fields} state */
const underWay = (state) => !["idle", "ended", "stopped"].includes(state.state);

/** @param {Fields} state @param {boolean} answers */
function showRunHeadline(state, answers) {
  const { run, view } = state;
  const totals = run ? run.totals : {};
  const verdict = totals.failed ? "failed" : totals.error || totals.skipped ? "error" : "passed";
  const names = /** @type {Fields} */ ({ idle: "Idle", starting: "Starting", running: "Running", pausing: "Pausing",
    paused: "Paused", stopping: "Stopping", stopped: "Stopped", ended: "Finished" });
  const notes = /** @type {Fields} */ ({ pausing: "the cases under way finish first", paused: "no case starts",
    stopping: "the tool is lifted and the cards are taken out" });
  const lost = !answers && underWay(state);
  const rig = run ? run.rig : view.layout && view.layout.name;
  showHeadline(lost ? "gone" : state.state === "ended" ? verdict : state.state,
    lost ? "No answer" : names[state.state], run ? run.title : "",
    run ? run.simulated : Boolean(view.layout && view.layout.simulated),
    [rig && `Rig ${rig}`, run && view.now > 0 && `${formatClock(view.now)} of rig time`, run && state.folder,
      answers ? notes[state.state] : "the program has ended or cannot be reached; this is the last that it said"]);
}

/** @param {Fields} state @param {boolean} answers */
function showControls(state, answers) {
  const paused = state.state.startsWith("paus");
  const speed = state.view.speed;
  const steerable = answers && underWay(state) && state.state !== "stopping";
  redraw("controls", [steerable, paused, speed], () => steerable && [
    speed && html("select", { "aria-label": "The twin's speed",
      change: (/** @type {any} */ event) => command("speed", { speed: Number(event.target.value) }) },
    [...new Set([0.5, 1, 2, 5, 20, 1000, speed])].sort((a, b) => a - b).map((value) =>
      html("option", { value, selected: value === speed }, `Speed ${value}×`))),
    commandButton(paused ? "Resume" : "Pause", paused ? "resume" : "pause", {}, { id: paused ? "resume" : "pause" }),
    commandButton("Stop", "stop", {}, { id: "stop", class: "danger" })]);
}

/** @param {Fields} state */
function showSuites(state) {
  part("suites").hidden = underWay(state) || (state.suites.length === 0 && Boolean(state.run));
  redraw("suites", [state.suites, state.problem], () => {
    if (state.suites.length === 0) {
      return html("p", { class: "quiet" }, "To start runs from here, name suites: ",
        html("code", {}, "orchestrator serve scenarios/"),
          ". To follow a run, give it ", html("code", {}, "--watch"), ".");
    }
    const ticks = state.suites.map(() => html("input", { type: "checkbox", checked: state.suites.length === 1 }));
    const rounds = html("input", { type: "number", min: 1, value: 1 });
    const start = () => command("start",
      { suites: [...ticks.keys()].filter((i) => ticks[i].checked), rounds: Number(rounds.value) });
    return [html("h2", {}, "Suites"),
      state.suites.map((/** @type {Fields} */ suite, /** @type {number} */ i) =>
        html("label", { class: "line" }, ticks[i], html("span", {}, suite.name),
          html("span", { class: "quiet" }, `${counted(suite.cases, "case")} · ${suite.file}`))),
      html("div", { class: "buttons" }, html("button", { id: "start", class: "main", click: start }, "Run"),
        html("label", {}, rounds, " rounds")),
      state.problem && html("pre", { class: "message failed" }, state.problem)];
  });
}

/** @param {Fields} totals @param {number} left */
const totalsBar = (totals, left = 0) => html("div", { class: "bar" }, [...outcomes, "left"].map((outcome) => {
  const count = outcome === "left" ? left : totals[outcome];
  return count > 0 && html("span", { class: outcome, style: `flex: ${count}` });
}));

/** @param {Fields} run */
function showTotals(run) {
  const running = run.terminals.filter((/** @type {Fields} */ row) => row.case).length;
  const tile = (/** @type {number} */ count, /** @type {string} */ label, kind = "") =>
    html("span", { class: count > 0 && kind }, html("b", {}, count === null ? "∞" : formatCount(count)), label);
  redraw("totals", [run.totals, run.queued, running], () => [
    html("div", { class: "tiles" }, tile(run.totals.passed, "passed", "passed"),
      tile(run.totals.failed, "failed", "failed"),
      tile(run.totals.error, "rig errors", "error"), tile(run.totals.skipped, "skipped", "skipped"),
      tile(running, "under way", "running"), tile(run.queued, "queued"),
      run.earlier > 0 && tile(run.earlier, "before the resume")),
    totalsBar(run.totals, run.queued + running)]);
}

/** @param {Fields[]} rows @param {number} now */
function showTerminals(rows, now) {
  const shown = rows.filter((row) => row.terminal || row.case);
  const waited = shown.map((row) => (row.step ? Math.max(0, Math.floor(now - row.step_began)) : 0));
  redraw("terminals", [shown, waited], () => [html("h2", {}, "Terminals"), shown.map((row, i) =>
    html("div", { class: `lane-card ${row.withdrawn ? "withdrawn" : row.case ? "running" : "idle"}` },
      html("p", {}, html("b", {}, row.terminal || "No terminal"), html("span", { class: "quiet" }, row.model),
        waited[i] > 1 && html("small", {}, `${waited[i]} s`)),
      html("p", { title: row.case }, row.case || (row.withdrawn ? "Withdrawn" : "Idle")),
      html("code", { title: row.step }, row.step)))]);
}

/** @param {Fields} run */
function showLists(run) {
  const results = [...(onlyTroubles ? run.troubles : run.results)].reverse();
  const choose = () => (onlyTroubles = !onlyTroubles);
  redraw("results", [results, onlyTroubles], () => [
    html("h2", {}, "Latest results",
      html("label", {}, html("input", { type: "checkbox", checked: onlyTroubles, change: choose }),
        " Only failures and errors")),
    results.length === 0 && html("p", { class: "quiet" }, "None yet."),
    html("table", {}, results.map((row) => html("tr", {}, html("td", {}, badge(row.outcome)),
      html("td", {}, row.name, caseFlags({ ...row, critical: true }), html("small", {}, row.message)),
      html("td", { class: "quiet" }, row.terminal), html("td", { class: "number" }, formatDuration(row.seconds)))))]);
  const more = run.queued - run.queue.length;
  redraw("queue", [run.queue, run.queued], () => [html("h2", {}, "Queue"),
    run.queue.map((/** @type {Fields} */ row) => html("p", { class: "line" }, html("span", {}, row.name),
      html("small", {}, [row.round > 1 && `round ${row.round}`, row.terminal].filter(Boolean).join(" · ")))),
    html("p", { class: "quiet" }, run.queue.length === 0 ? "Empty." : more > 0 && `and ${formatCount(more)} more`)]);
  const here = { name: run.rig || "local", address: "this computer", state: "local", up: true, terminals: [] };
  redraw("nodes", [run.nodes, run.rig], () => [html("h2", {}, "Nodes"),
    (run.nodes.length > 0 ? run.nodes : [here]).map((/** @type {Fields} */ node) =>
      html("p", { class: "line", title: node.terminals.join(", ") }, html("span", {}, node.name),
        html("small", {}, node.address), html("b", { class: `badge ${node.up ? "passed" : "failed"}` }, node.state)))]);
  part("events").hidden = run.events.length === 0;
  redraw("events", run.events, () => [html("h2", {}, "Rig events"), [...run.events].reverse().map((event) =>
    html("p", { class: "line" }, html("b", { class: `badge ${event.kind}` }, event.kind),
      html("span", { class: "prose" }, [event.device, event.message].filter(Boolean).join(": ")),
      html("small", {}, formatClock(event.time))))]);
}

/** @param {Fields} run */
function reportLink(run) {
  const href = `runs/${encodeURIComponent(run.name)}/report.html`;
  const writeFirst = async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (await command("report", { run: run.name })) location.assign(new URL(href, document.baseURI));
  };
  return html("a", { href, click: !run.has_report && writeFirst }, run.title);
}

/** @param {Fields | null} listing */
function showPastRuns(listing) {
  if (!listing) return;
  const cells = (/** @type {Fields} */ run) => (run.problem
    ? [html("td", {}, badge(run.state)), html("td", { colspan: 4 }, run.name, html("small", {}, run.problem))]
    : [html("td", {}, badge(run.state === "finished" ? run.verdict : run.state)),
      html("td", {}, reportLink(run), run.simulated && html("span", { class: "flag" }, "simulated"),
        html("small", {}, run.name)),
      html("td", {}, totalsBar(run.totals), html("small", {}, outcomes.filter((outcome) => run.totals[outcome] > 0)
        .map((outcome) => `${formatCount(run.totals[outcome])} ${outcome}`).join(", "))),
      html("td", { class: "number" }, formatDuration(run.rig_seconds)),
      html("td", { class: "number quiet" }, new Date(run.unix_s * 1000).toLocaleString())]);
  redraw("runs", listing, () => [html("h2", {}, "Runs", html("span", { class: "quiet" }, listing.folder)),
    html("div", { class: "table" }, html("table", {}, listing.runs.map((/** @type {Fields} */ run) =>
      html("tr", {}, cells(run))))),
    listing.count === 0 && html("p", { class: "quiet" }, "None yet."),
    listing.count > listing.runs.length && html("p", { class: "quiet" },
      `The newest of ${formatCount(listing.count)}.`)]);
}

function followRuns() {
  const camera = new CameraPanel();
  const table = new TopView();
  /** @type {Fields | null} */
  let last = null;
  poll("api/state", 200, (news) => {
    const state = (last = news || last);
    if (!state) return;
    const { run, view } = state;
    showRunHeadline(state, Boolean(news));
    showControls(state, Boolean(news));
    showSuites(state);
    for (const id of ["totals", "rig", "lists"]) part(id).hidden = !run;
    if (!run || !news) return;
    const local = Boolean(view.layout) && run.nodes.length === 0;
    part("camera-panel").hidden = part("table-panel").hidden = !local;
    part("rig").className = local ? "columns" : "";
    showTotals(run);
    showTerminals(run.terminals, view.now);
    showLists(run);
    camera.show(view);
    table.show(view, run.terminals.flatMap((/** @type {Fields} */ row) => (row.case ? [row.terminal] : [])));
  });
  poll("api/runs", 3000, showPastRuns);
}

followRuns();
