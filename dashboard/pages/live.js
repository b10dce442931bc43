// What the dashboard and the recorder both use.
"use strict";

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Map<string, string>} */
const drawnFrom = new Map();

/**
 * Builds a part of the page again only when its facts have changed, so that a click or a selection in it survives.
 * @param {string} id @param {any} facts @param {() => Content} build
 */
function redraw(id, facts, build) {
  const key = JSON.stringify(facts);
  if (drawnFrom.get(id) === key) return;
  drawnFrom.set(id, key);
  part(id).textContent = "";
  fill(part(id), {}, [build()]);
}

/** @param {string} text Empty to take it away. */
function showTrouble(text) {
  part("trouble").textContent = text;
  part("trouble").hidden = !text;
}

let lastCommand = Promise.resolve(true);

/**
 * Commands go one after another, so that quick clicks arrive in their order. Tells whether it was taken.
 * @param {string} name @param {Fields} values
 */
function command(name, values = {}) {
  const send = async () => {
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(values) };
    const response = await fetch(`api/${name}`, request).catch(() => null);
    showTrouble(!response ? "The program does not answer." : response.ok ? "" : await response.text());
    return Boolean(response && response.ok);
  };
  if (name === "stop") return send();
  lastCommand = lastCommand.then(send);
  return lastCommand;
}

/** @param {string} label @param {string} name @param {Fields} values @param {Fields} attributes */
const commandButton = (label, name, values = {}, attributes = {}) =>
  html("button", { click: () => command(name, values), ...attributes }, label);

/**
 * Calls `show` again and again, with null while there is no answer.
 * @param {string} path @param {number} milliseconds @param {(state: Fields | null) => void} show
 */
async function poll(path, milliseconds, show) {
  const state = await fetch(path).then((response) => (response.ok ? response.json() : null)).catch(() => null);
  setTimeout(() => poll(path, milliseconds, show), state ? milliseconds : 2000);
  show(state);
}

/**
 * @param {string} mood @param {string} headline @param {string} title @param {boolean} simulated
 * @param {any[]} facts
 */
function showHeadline(mood, headline, title, simulated, facts) {
  part("head").className = mood;
  document.title = `${headline}${title ? `: ${title}` : ""}${simulated ? " (simulated)" : ""}`;
  redraw("headline", [headline, title, simulated, facts], () => [
    html("h1", {}, headline), html("b", {}, title), simulated && html("span", { class: "notice" }, "Simulated"),
    html("p", { class: "quiet" }, facts.filter(Boolean).join(" · "))]);
}

/** Shows the newest picture, and changes it only when the next has arrived whole. */
class CameraPanel {
  constructor() {
    this.wanted = 0;
    this.loading = false;
  }

  /** @param {Fields} view @param {string | null} terminal Else whichever was looked at last. */
  show(view, terminal = null) {
    const pictures = view.pictures.filter((/** @type {Fields} */ each) => !terminal || each.terminal === terminal);
    const newest = pictures.sort((/** @type {Fields} */ a, /** @type {Fields} */ b) => b.serial - a.serial)[0];
    if (!newest) {
      this.wanted = 0;
      part("camera-note").textContent = "";
      const reason = view.pictures_hidden ? "Hidden while a secret is typed" : "No picture yet";
      redraw("camera", reason, () => html("p", {}, reason));
      return;
    }
    const age = Math.floor(view.now - newest.exposed);
    part("camera-note").textContent = `${newest.terminal}${age >= 2 ? `, ${age} s ago` : ""}`;
    if (this.loading || this.wanted === newest.serial) return;
    this.wanted = newest.serial;
    this.loading = true;
    const arrive = (/** @type {Event} */ event) => {
      this.loading = false;
      if (event.type === "load" && this.wanted === newest.serial) redraw("camera", newest.serial, () => image);
    };
    const image = html("img", { src: `picture/${newest.serial}`, alt: `The display of ${newest.terminal}`,
      draggable: "false", "data-serial": newest.serial, load: arrive, error: arrive });
  }
}
