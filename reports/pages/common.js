// What both pages use. Every text reaches the document through `html` and `svg`, which never parse it.
"use strict";

/** @typedef {Node | string | number | false | null | undefined | any[]} Content */
/** @typedef {Record<string, any>} Fields */

/** @type {Fields} */
const data = JSON.parse(String(/** @type {Element} */ (document.getElementById("data")).textContent));

/**
 * @template {Element} E
 * @param {E} element @param {Fields} attributes Functions are event listeners.
 * @param {Content[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(9)) {
    if (child || child === 0) element.append(child);
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {Fields} attributes @param {Content[]} children
 */
function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Fields} attributes @param {Content[]} children */
function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {number} count */
const formatCount = (count) => count.toLocaleString("en");

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} value */
const twoDigits = (value) => String(Math.floor(value)).padStart(2, "0");

/** @param {number} seconds */
function formatDuration(seconds) {
  if (seconds < 0.9995) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 59.95) return `${seconds.toFixed(seconds < 9.995 ? 2 : 1)} s`;
  const whole = Math.round(seconds);
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${twoDigits(whole % 60)} s`;
  return `${Math.floor(whole / 3600)} h ${twoDigits((whole / 60) % 60)} min`;
}

/**
 * A moment of rig time.
 * @param {number} seconds
 */
function formatClock(seconds, tenths = false) {
  const clock = `${Math.floor(seconds / 3600)}:${twoDigits((seconds / 60) % 60)}:${twoDigits(seconds % 60)}`;
  return tenths ? `${clock}.${Math.floor((seconds * 10) % 10)}` : clock;
}

/**
 * Rounds down, so that 100% means all.
 * @param {number} part @param {number} whole
 */
const formatShare = (part, whole) => (whole > 0 ? `${Math.floor((1000 * part) / whole + 1e-9) / 10}%` : "–");

/** @param {string} outcome */
function badge(outcome) {
  const words = /** @type {Fields} */ ({ error: "rig error", unfinished: "not finished" });
  return html("span", { class: `badge ${outcome}` }, words[outcome] || outcome);
}

/** @param {Fields} row A case. */
function caseFlags(row) {
  const flaky = row.attempt > 1 && row.outcome === "passed";
  return [
    !row.critical && "non-critical",
    flaky && "flaky",
    (row.retried || row.attempt > 1) && `attempt ${row.attempt}${row.retried ? ", retried" : ""}`,
  ].map((flag) => flag && html("span", { class: "flag" }, flag));
}

/** @param {Fields} filter */
const logLink = (filter) => `log.html#${new URLSearchParams(filter)}`;

/** @param {Fields} row A case. */
const caseLink = (row) => html("a", { href: logLink({ case: row.id }) }, row.name);

/** @param {Fields} step */
const stepTitle = (step) => (step.arguments ? `${step.name}: ${step.arguments}` : step.name);

/**
 * A picture with what was read in it.
 * @param {Fields} frame
 */
function frameFigure(frame) {
  const absences = /** @type {Fields} */ ({
    none: "No picture was stored.",
    not_sampled: "Picture not kept: a long run keeps only a sample of its passes.",
    over_limit: "Picture not kept: the evidence reached its disk limit.",
  });
  const picture = frame.file
    ? html("a", { href: frame.file }, html("img", { src: frame.file, loading: "lazy", alt: "The display" }))
    : html("p", { class: "absent" }, absences[frame.image]);
  const caption = html("figcaption", {}, html("small", {}, `Read at ${formatClock(frame.exposed, true)}`),
    frame.text ? html("pre", {}, frame.text) : html("p", { class: "quiet" }, "No text."));
  return html("figure", { class: "frame" }, picture, caption);
}

/** @type {Map<string, (rows: Fields[]) => void>} */
const awaitedChunks = new Map();

/**
 * Each chunk's script calls this.
 * @param {string} name @param {Fields[]} rows
 */
function receiveChunk(name, rows) {
  const resolve = awaitedChunks.get(name);
  awaitedChunks.delete(name);
  if (resolve) resolve(rows);
}

/** A list whose later rows are loaded on demand, by script elements because file:// allows no fetch. */
class ChunkedList {
  /** @param {Fields} description */
  constructor(description) {
    this.description = description;
    /** @type {number} */
    this.size = description.size;
    /** @type {{low: number, high: number, notable: boolean}[]} */
    this.extents = description.extents;
    /** @type {Map<number, Promise<Fields[]>>} The least recently used first. */
    this.cache = new Map();
  }

  /** @param {number} index @returns {Promise<Fields[]>} */
  chunk(index) {
    if (index === 0) return Promise.resolve(this.description.first_rows);
    const rows = this.cache.get(index) || this.load(`${this.description.name}-${index}`);
    this.cache.delete(index);
    this.cache.set(index, rows);
    if (this.cache.size > 16) this.cache.delete(this.cache.keys().next().value);
    return rows;
  }

  /** @param {string} name @returns {Promise<Fields[]>} */
  load(name) {
    return new Promise((resolve, reject) => {
      const src = `${this.description.folder}/${name}.js`;
      const error = () => reject(new Error(`${src} is missing. "orchestrator report" on this folder writes it again.`));
      awaitedChunks.set(name, resolve);
      const script = html("script", { src, error, load: () => script.remove() });
      document.head.append(script);
    });
  }

  /** @param {number} index */
  async row(index) {
    const perChunk = this.description.rows_per_chunk;
    return (await this.chunk(Math.floor(index / perChunk)))[index % perChunk];
  }

  /**
   * The rows of every chunk that reaches into a range.
   * @param {number} low @param {number} high
   */
  async near(low, high) {
    const wanted = [...this.extents.keys()].filter((i) => this.extents[i].low <= high && this.extents[i].high >= low);
    return (await Promise.all(wanted.map((index) => this.chunk(index)))).flat();
  }
}

/** @param {Content[]} content */
function showPage(...content) {
  const run = data.run;
  const facts = [
    run.rig && `Rig ${run.rig}`,
    run.started_unix_s && `started ${new Date(run.started_unix_s * 1000).toLocaleString()}`,
    run.seed && `seed ${run.seed}`,
    `${formatDuration(run.seconds)} of rig time`,
  ];
  fill(/** @type {Element} */ (document.getElementById("facts")), {}, [facts.filter(Boolean).join(" · ")]);
  fill(/** @type {Element} */ (document.querySelector("main")), {}, content);
}

window.addEventListener("unhandledrejection", (event) => {
  document.body.append(html("p", { class: "trouble", role: "alert" }, event.reason.message));
});
