// The log's tree of steps. All cases' steps form one list, in which each step is followed by those inside it.
"use strict";

const allSteps = new ChunkedList(data.steps);
const STEPS_PER_PAGE = 200;

/**
 * A row that builds its body when it is first opened.
 * @param {string} kind @param {Content} summary @param {() => Content} body @param {boolean} open
 */
function disclosure(kind, summary, body, open) {
  const details = html("details", { class: kind, open: open && "" }, html("summary", {}, summary));
  const build = () => details.append(html("div", { class: "body" }, body()));
  if (open) build();
  else details.addEventListener("toggle", build, { once: true });
  return details;
}

/** @param {Fields} step @param {number} index @param {number[]} trail The steps to open. */
function stepRow(step, index, trail) {
  const frames = step.frames || [];
  const last = frames[frames.length - 1];
  const wrong = step.outcome === "failed" || step.outcome === "error";
  const summary = [
    html("span", { class: `dot ${step.outcome}`, title: step.outcome }),
    html("span", { class: "title" },
      step.role && step.role !== step.name && html("span", { class: "flag" }, step.role),
      html("b", {}, step.name), " ", html("code", {}, step.arguments),
      !wrong && step.message !== step.arguments && html("span", { class: "quiet" }, " ", step.message)),
    last && html("span", { class: "read" }, last.text.trim().replace(/\n/g, " | ")),
    last && last.file && html("img", { class: "thumbnail", src: last.file, loading: "lazy", alt: "" }),
    html("time", {}, formatClock(step.started, true)),
    html("span", { class: "length" }, step.outcome === "skipped" ? "not run" : formatDuration(step.seconds)),
  ];
  const response = step.response !== undefined && `on screen within ${formatDuration(step.response)} of the last input`;
  const body = () => [
    html("p", { class: "quiet" }, [step.source, response].filter(Boolean).join(" · ")),
    step.message && !(wrong && step.nested) && html("pre", { class: `message ${step.outcome}` }, step.message),
    html("div", { class: "frames" }, frames.map(frameFigure)),
    step.nested > 0 && stepList(index + 1, index + 1 + step.nested, trail),
  ];
  return disclosure("step", summary, body, wrong || trail.includes(index));
}

/**
 * A page of steps from `first`, and a button for the next.
 * @param {number} first @param {number} end @param {number[]} trail
 */
function stepPage(first, end, trail) {
  const page = html("div");
  (async () => {
    let index = first;
    for (let shown = 0; index < end && shown < STEPS_PER_PAGE; ++shown) {
      const step = await allSteps.row(index);
      page.append(stepRow(step, index, trail));
      index += 1 + step.nested;
    }
    if (index < end) page.append(moreSteps(index, end, trail));
  })();
  return page;
}

/** @param {number} first @param {number} end @param {number[]} trail */
function moreSteps(first, end, trail) {
  const button = html("button", { click: () => button.replaceWith(stepPage(first, end, trail)) },
    `Show more (${formatCount(end - first)} steps)`);
  return button;
}

/**
 * Sibling steps. A long list skips ahead to the one on the trail.
 * @param {number} first @param {number} end @param {number[]} trail
 */
function stepList(first, end, trail) {
  const focus = trail.find((index) => index >= first && index < end);
  if (focus === undefined || focus - first < STEPS_PER_PAGE) return stepPage(first, end, trail);
  return html("div", {}, moreSteps(first, focus, trail), stepPage(focus, end, trail));
}

/**
 * A case's steps, and a button that opens them all if they fit on a page.
 * @param {Fields} row @param {number[]} trail
 */
function caseSteps(row, trail) {
  const count = row.end_step - row.first_step;
  const steps = html("div", {}, stepList(row.first_step, row.end_step, trail));
  const every = () => Array.from({ length: count }, (_, i) => row.first_step + i);
  const click = () => steps.replaceChildren(stepList(row.first_step, row.end_step, every()));
  return { steps, opener: count > 1 && count <= STEPS_PER_PAGE && html("button", { click }, "Open all steps") };
}

/**
 * The trail to the first step that holds `words`, which are in lower case.
 * @param {Fields} row A case.
 * @param {string} words
 */
async function findStep(row, words) {
  /** @type {{index: number, last: number}[]} */
  let around = [];
  for (let index = row.first_step; index < row.end_step; ++index) {
    const step = await allSteps.row(index);
    around = [...around.filter((outer) => outer.last >= index), { index, last: index + step.nested }];
    const read = (step.frames || []).map((/** @type {Fields} */ frame) => frame.text);
    if ([step.name, step.arguments, step.source, step.message, ...read].join("\n").toLowerCase().includes(words)) {
      return around.map((outer) => outer.index);
    }
  }
  return undefined;
}
