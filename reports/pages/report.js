// The report: totals, failures and coverage, and the order of all its sections.
"use strict";

const outcomes = ["passed", "failed", "error", "skipped", "unfinished"];

/** @param {Fields} tally */
const tallyBar = (tally) => stackedBar(outcomes.map((kind) => [kind, tally[kind], `${tally[kind]} ${kind}`]));

/** @param {Content} value @param {string} label @param {Fields} attributes */
const tile = (value, label, attributes = {}) => html("a", attributes, html("b", {}, value), label);

function glance() {
  const total = data.run.total;
  /** @param {string} outcome @param {string} label */
  const count = (outcome, label) => tile(formatCount(total[outcome]), label,
    total[outcome] > 0 ? { class: outcome, href: logLink({ outcome }) } : {});
  const twin = Object.entries(data.twin).map(([name, value]) => `${name.replace(/_/g, " ")} ${formatCount(value)}`);
  const tolerated = total.failed_non_critical;
  return html("section", {}, html("div", { class: "tiles" },
    count("passed", "passed"),
    count("failed", tolerated > 0 ? `failed, ${formatCount(tolerated)} non-critical` : "failed"),
    count("error", total.error === 1 ? "rig error" : "rig errors"),
    total.skipped > 0 && count("skipped", "skipped"),
    total.unfinished > 0 && count("unfinished", "not finished"),
    total.flaky > 0 && count("flaky", "passed on a retry"),
    data.gantry && data.run.seconds > 0 && [
      tile(formatShare(data.gantry.busy_seconds, data.run.seconds), "gantry busy"),
      tile(formatCount(Math.round((3600 * (total.cases - total.skipped)) / data.run.seconds)), "cases an hour"),
    ]),
  tallyBar(total), twin.length > 0 && html("p", { class: "quiet" }, `Counted by the twin: ${twin.join(" · ")}`));
}

/** @param {Fields} row A case. */
const whereAndWhen = (row) => [row.suite, row.terminal, `at ${formatClock(row.started)}`].filter(Boolean).join(" · ");

/** @param {Fields} cause */
function causeCard(cause) {
  const [first, ...others] = cause.cases;
  const terminals = Object.entries(cause.terminals).map(([name, count]) => `${formatCount(count)} on ${name}`);
  const alike = others.length > 0 && html("details", { open: others.length <= 3 && "" },
    html("summary", {}, html("b", {}, `${counted(cause.count, "case")} with this cause`),
      terminals.length > 0 && `: ${terminals.join(", ")}`),
    others.map((/** @type {Fields} */ row) =>
      html("p", {}, caseLink(row), html("small", {}, `${whereAndWhen(row)} · ${row.message}`))),
    leftOut(cause.count - cause.cases.length, "are in the log"));
  return html("article", { class: "cause" }, html("div", {},
    html("h3", {}, badge(first.outcome), " ", caseLink(first), caseFlags(first)),
    html("p", { class: "quiet" }, whereAndWhen(first)),
    html("pre", { class: `message ${first.outcome}` }, first.message),
    cause.step.name && html("p", {}, html("code", {}, stepTitle(cause.step)),
      html("span", { class: "quiet" }, ` at ${cause.step.source}`)),
    alike), cause.step.frame && frameFigure(cause.step.frame));
}

function failureSection() {
  const causes = data.failures.causes;
  const cards = html("div");
  return causes.length > 0 && section("What went wrong", null, cards,
    growing(cards, causes.length, data.trend.length > 0 ? 4 : 12, (i) => causeCard(causes[i])),
    leftOut(data.failures.left_out, "cases with other causes are in the log"));
}

/** @param {string} field @param {string} heading @param {Fields[]} groups */
function totalsTable(field, heading, groups) {
  return groups.length > 0 && table([heading, "#Passed", "#Failed", "#Errors", ""], groups.length, (i) => {
    const { name, tally } = groups[i];
    const counts = ["passed", "failed", "error"].map((outcome) => (tally[outcome] > 0
      ? html("a", { class: `count ${outcome}`, href: logLink({ [field]: name, outcome }) }, formatCount(tally[outcome]))
      : html("span", { class: "quiet" }, "0")));
    return [html("a", { href: logLink({ [field]: name }) }, name), ...counts, tallyBar(tally)];
  }, 8);
}

function totalsSection() {
  return data.suites.length > 0 && section("Totals", null, html("div", { class: "totals" },
    totalsTable("suite", "Suite", data.suites), totalsTable("terminal", "Terminal", data.terminals),
    totalsTable("tag", "Tag", data.tags)));
}

/** @param {Fields | null} cell */
function coverageCell(cell) {
  if (!cell) return html("span", { class: "cell absent" }, "not run");
  const tally = cell.tally;
  const worst = ["failed", "error", "unfinished", "passed"].find((outcome) => tally[outcome] > 0) || "skipped";
  const runs = tally.cases + tally.unfinished;
  const words = String(badge(worst).textContent) + (worst === "error" && tally.error > 1 ? "s" : "");
  const among = tally[worst] < runs ? ` in ${formatCount(runs)}` : "";
  const label = runs === 1 ? words : `${formatCount(tally[worst])} ${words}${among}`;
  return html("a", { class: `cell ${worst}`, href: logLink({ case: cell.id }) }, label);
}

function coverageSection() {
  /** @type {{columns: Fields[], rows: Fields[]}} */
  const { columns, rows } = data.coverage;
  const bare = columns.findIndex((column) => !column.model && !column.software);
  const headings = columns.map((column, i) =>
    (i === bare ? "No terminal" : [column.model, html("small", {}, column.software)]));
  return rows.length > 0 && section("Cases by terminal model and software", null,
    table(["Case", ...headings], rows.length, (index) => {
      const { name, suite, cells } = rows[index];
      // A case that ran without a terminal has missed no model. One skipped before it was given any has missed all.
      const needsNone = cells[bare] && cells[bare].tally.passed + cells[bare].tally.failed > 0;
      const applies = (/** @type {number} */ i) => columns.length === 1 || cells[i] || (i !== bare && !needsNone);
      return [[name, data.suites.length !== 1 && html("span", { class: "quiet" }, " · ", suite)],
        ...columns.map((_, i) => applies(i) && coverageCell(cells[i]))];
    }, 40), leftOut(data.coverage.left_out, "cases are not shown; those that never ran or did not pass come first"));
}

/** @param {Fields} entry A case, with a row of counts for each label and a column for each answer. */
function confusionTable(entry) {
  /** @type {string[]} */
  const answers = entry.answers;
  return html("div", {}, html("h3", {}, entry.name, html("span", { class: "quiet" },
    ` · ${formatShare(entry.right, entry.total)} right of ${formatCount(entry.total)}`)),
  table(["Label", ...answers.map((answer) => `#Taken for ${answer}`), "#Accuracy"], entry.rows.length, (i) => {
    const { label, counts, right, total } = entry.rows[i];
    return [label, ...answers.map((answer, column) => html("span",
      { class: counts[column] === 0 ? "quiet" : `count ${answer === label ? "passed" : "failed"}` },
      formatCount(counts[column]))), formatShare(right, total)];
  }, 20));
}

function labelSection() {
  return data.labels.cases.length > 0 && section("Label accuracy", null, data.labels.cases.map(confusionTable),
    leftOut(data.labels.left_out, "cases are only in summary.json"));
}

showPage(
  glance(),
  driftSection(),
  failureSection(),
  studySection(),
  totalsSection(),
  labelSection(),
  trendSection(),
  responseSection(),
  timelineSection(),
  html("div", { class: "pair" }, gantryUseSection(), staysSection()),
  flakySection(),
  eventSection(),
  coverageSection());
