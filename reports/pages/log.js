// The log's list of cases, with the filter that the address holds: #outcome=failed&terminal=left, or #case=12.
"use strict";

const allCases = new ChunkedList(data.cases);
const CASES_PER_PAGE = 100;
const FAILURES_OPENED = 10;

/** @type {Record<string, (row: Fields) => boolean>} */
const outcomeTests = {
  "not passed": (row) => row.outcome !== "passed",
  failed: (row) => row.outcome === "failed" && !row.retried,
  error: (row) => row.outcome === "error" && !row.retried,
  flaky: (row) => row.outcome === "passed" && row.attempt > 1,
  retried: (row) => row.retried || row.attempt > 1,
  skipped: (row) => row.outcome === "skipped",
  unfinished: (row) => row.outcome === "unfinished",
  passed: (row) => row.outcome === "passed",
};

/**
 * @param {Fields} row @param {number[] | undefined} found The trail to a step that the search found.
 * @param {boolean} open
 */
function caseRow(row, found, open) {
  const summary = [
    badge(row.outcome),
    html("span", { class: "title" }, html("b", {}, row.name), caseFlags(row),
      data.suites.length > 1 && html("span", { class: "quiet" }, " ", row.suite)),
    html("span", { class: "terminal" }, row.terminal),
    html("time", {}, formatClock(row.started, true)),
    html("span", { class: "length" }, row.outcome !== "unfinished" && formatDuration(row.seconds)),
  ];
  return disclosure("case", summary, () => caseBody(row, found || row.trail || []), open);
}

/** @param {Fields} row @param {number[]} trail */
function caseBody(row, trail) {
  const facts = [row.source, [row.model, row.software].filter(Boolean).join(" "), row.node];
  const measurements = Object.entries(row.measurements || {}).map(([name, value]) => `${name} = ${value}`);
  const { steps, opener } = caseSteps(row, trail);
  return [
    row.description && html("p", {}, row.description),
    html("p", { class: "quiet" },
      html("a", { href: `#case=${row.id}` }, `Case ${row.id}`),
      facts.map((fact) => fact && ` · ${fact}`),
      (row.tags || []).map((/** @type {string} */ tag) => html("span", { class: "flag" }, tag)),
      opener),
    row.message && html("pre", { class: `message ${row.outcome}` }, row.message),
    measurements.length > 0 && html("pre", { class: "message skipped" }, measurements.join("\n")),
    steps,
  ];
}

/** @param {Fields} row @param {Fields} filter */
function passesFilter(row, filter) {
  return (!filter.case || row.id === Number(filter.case))
    && (!(filter.outcome in outcomeTests) || outcomeTests[filter.outcome](row))
    && (!filter.suite || row.suite === filter.suite)
    && (!filter.terminal || row.terminal === filter.terminal)
    && (!filter.tag || (row.tags || []).includes(filter.tag));
}

/**
 * Loads only the chunks that can hold a match, and stops once `stale()`.
 * @param {Fields} filter @param {() => boolean} stale
 */
async function* matchingCases(filter, stale) {
  const words = (filter.search || "").trim().toLowerCase();
  for (const [index, extent] of allCases.extents.entries()) {
    if (filter.case && (Number(filter.case) < extent.low || Number(filter.case) > extent.high)) continue;
    if (filter.outcome && filter.outcome !== "passed" && !extent.notable) continue;
    for (const row of await allCases.chunk(index)) {
      if (stale()) return;
      if (!passesFilter(row, filter)) continue;
      const texts = [row.name, row.suite, row.message, row.description, row.tags];
      const own = texts.join("\n").toLowerCase().includes(words);
      const found = own ? undefined : await findStep(row, words);
      if (own || found) yield { row, found };
    }
  }
}

/** @param {Fields} filter */
function caseList(filter) {
  const rows = html("div");
  const footer = html("p", { class: "quiet footer" });
  const list = html("section", { class: "cases" }, rows, footer);
  const matches = matchingCases(filter, () => !list.isConnected);
  let opened = 0;
  const showMore = async () => {
    footer.replaceChildren("Searching…");
    for (let shown = 0; shown < CASES_PER_PAGE; ++shown) {
      const { value } = await matches.next();
      if (!value) return footer.replaceChildren(`${counted(rows.childElementCount, "result")}.`);
      const { row, found } = value;
      const open = Boolean(filter.case) || (Boolean(found || row.trail) && opened++ < FAILURES_OPENED);
      rows.append(caseRow(row, found, open));
    }
    return footer.replaceChildren(html("button", { click: showMore }, "Show more cases"));
  };
  showMore();
  return list;
}

function showLog() {
  /** @type {(name: string, all: string, values: string[]) => HTMLElement} */
  const choice = (name, all, values) => html("select", { name, "aria-label": name },
    html("option", { value: "" }, all), values.map((value) => html("option", { value }, value)));
  const form = html("form", { class: "filter", submit: (/** @type {Event} */ event) => event.preventDefault() },
    html("input", { name: "search", type: "search", placeholder: "Search names, messages, steps and text read" }),
    choice("outcome", "Any outcome", Object.keys(outcomeTests)), choice("suite", "Any suite", data.suites),
    choice("terminal", "Any terminal", data.terminals), choice("tag", "Any tag", data.tags),
    html("a", { href: "#" }, "Show all"));
  const fields = /** @type {HTMLInputElement[]} */ ([...form.elements]);
  const results = html("div");
  const showAddress = () => {
    const filter = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
    for (const field of fields) field.value = filter[field.name] || "";
    results.replaceChildren(caseList(filter));
  };
  let typing = 0;
  form.addEventListener("input", () => {
    const chosen = fields.filter((field) => field.value).map((field) => [field.name, field.value]);
    clearTimeout(typing);
    typing = setTimeout(() => location.replace(`#${new URLSearchParams(chosen)}`), 200);
  });
  window.addEventListener("hashchange", showAddress);
  showPage(form, results);
  showAddress();
}

showLog();
