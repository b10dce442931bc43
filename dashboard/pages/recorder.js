// The page of `record`.
"use strict";

/** @param {Fields} key @param {Fields} attributes */
const keyButton = (key, attributes) =>
  commandButton(key.name, "press", { key: key.name }, { "data-key": key.name, class: keyColour(key), ...attributes });

/**
 * Keys where they stand on the terminal. Those that are found on its screen get a usual keypad.
 * @param {Fields[]} fixed @param {string[]} onScreen
 */
function keypad(fixed, onScreen) {
  const usual = ["1", "2", "3", "4", "5", "6", "7", "8", "9", "", "0", "", "red", "yellow", "green"];
  const order = [...usual, ...onScreen.filter((name) => !usual.includes(name))];
  const top = fixed.length > 0 ? boundsOf(fixed.map((key) => key.area)) : { left: 0, top: 0, height: 0 };
  const keys = [...fixed, ...onScreen.map((name) => ({ name, area: [top.left + (order.indexOf(name) % 3) * 20,
    top.top - top.height - 11 - Math.floor(order.indexOf(name) / 3) * 11, 18, 9] }))];
  if (keys.length === 0) return null;
  const box = boundsOf(keys.map((key) => key.area));
  const percent = (/** @type {number} */ length, /** @type {number} */ whole) => `${(100 * length) / whole}%`;
  return html("div", { class: "keypad", style: `aspect-ratio: ${box.width / box.height}` }, keys.map((key) => {
    const [x, y, width, height] = key.area;
    return keyButton(key, { style: `left: ${percent(x - box.left, box.width)}; width: ${percent(width, box.width)}; ` +
      `top: ${percent(box.top - y - height, box.height)}; height: ${percent(height, box.height)}` });
  }));
}

/** @param {Fields} state */
function showKeys(state) {
  const { terminal, view } = state;
  part("keys").hidden = state.mode !== "recording" || !state.ready;
  if (part("keys").hidden) return;
  const placed = view.layout.terminals.find((/** @type {Fields} */ each) => each.name === terminal.name);
  const labels = /** @type {Fields} */ ({ "enter_pin": "Right PIN", "enter_pin: wrong": "Wrong PIN",
    "wait: 5s": "Wait 5 s",
    "power: cycle": "Power cycle", "insert_card": "Insert card", "remove_card": "Remove card", "tap_card": "Tap card",
    "swipe_card": "Swipe card" });
  redraw("keys", [terminal, placed], () => [
    html("h2", {}, terminal.name, html("span", { class: "quiet" }, terminal.model)),
    keypad(placed.keys, terminal.screen_keys),
    html("div", { class: "buttons" }, terminal.steps.map((/** @type {string} */ step) =>
      commandButton(labels[step], "step", { step }, { "data-step": step }))),
    html("label", { class: "buttons quiet" }, html("input", { id: "pin", type: "checkbox",
      change: (/** @type {any} */ event) => command("pin", { expected: event.target.checked }) }),
        "Digits are a PIN")]);
  /** @type {HTMLInputElement} */ (part("pin")).checked = state.pin_expected;
}

/** @param {Fields} state */
function showScript(state) {
  part("script-panel").hidden = state.mode === "teaching";
  part("file").textContent = `${state.file}${state.saved ? ", saved" : ""}`;
  const name = /** @type {HTMLInputElement} */ (part("name"));
  if (!name.defaultValue) name.defaultValue = state.name;
  for (const id of ["save", "restart"]) part(id).toggleAttribute("disabled", state.mode !== "recording");
  const all = /** @type {HTMLInputElement} */ (part("all-offers")).checked;
  const lastInput = state.lines.map((/** @type {Fields} */ line) => line.check).lastIndexOf(false);
  const lines = state.lines.filter((/** @type {Fields} */ line, /** @type {number} */ i) =>
    all || line.chosen || !line.check || i > lastInput);
  redraw("script", lines, () => [
    state.lines.length === 0 && html("p", { class: "quiet" },
      "Click a key. What then changes on the screen is offered here as a check; tick those that the test should make."),
    lines.map((/** @type {Fields} */ line) =>
      html("label", { class: `line ${line.check ? "offer" : "input"} ${line.chosen ? "chosen" : ""}` },
        html("input", { type: "checkbox", checked: line.chosen,
          change: () => command("choose", { id: line.id, chosen: !line.chosen }) }),
        html("code", {}, line.text),
        line.images.map((/** @type {string} */ image) => html("img", { src: `crop/${image}`, alt: "" }))))]);
}

/** @param {Fields} state */
function activity(state) {
  if (state.mode === "teaching") return state.lesson ? "" : "Getting ready to teach…";
  if (state.mode === "finished") return "";
  if (!state.ready) return "Homing the gantry…";
  if (state.busy) return `${state.doing || "looking"}…${state.waiting > 0 ? ` and ${state.waiting} more` : ""}`;
  if (state.pin_digits > 0) return `PIN ${"•".repeat(state.pin_digits)}: typed as a secret once you confirm.`;
  if (state.clock_held) return "The twin's clock stands still until you go on.";
  return state.terminal.touch ? "Click or drag on the picture, or use the keys." : "Click the keys.";
}

/** @param {Fields} state @param {boolean} answers */
function showRecorderHead(state, answers) {
  const layout = state.view.layout;
  const headlines = /** @type {Fields} */ ({ recording: "Recording", teaching: "Teaching", finished: "Finished" });
  const live = answers && state.mode !== "finished";
  showHeadline(live ? state.mode : "gone", live || state.mode === "finished" ? headlines[state.mode] : "No answer",
    state.terminal ? state.terminal.name : "", Boolean(layout && layout.simulated), [layout && `Rig ${layout.name}`]);
  const teaching = state.mode === "teaching";
  redraw("controls", [live, teaching], () => live && [
    commandButton(teaching ? "Record" : "Teach keys", "mode", { teach: !teaching }, { id: "mode" }),
    commandButton(teaching ? "Stop" : "Stop and save", "stop", {}, { id: "stop", class: "danger" })]);
}

/** Sends a click or a drag on the picture, in fractions of it. */
function listenToPicture() {
  /** @type {{picture: number, place: (event: PointerEvent) => number[], from: number[]} | null} */
  let stroke = null;
  part("camera").addEventListener("pointerdown", (event) => {
    const image = part("camera").querySelector("img");
    if (!image || event.button !== 0 || !part("camera").classList.contains("touchable")) return;
    const box = image.getBoundingClientRect();
    const scale = Math.min(box.width / image.naturalWidth, box.height / image.naturalHeight);
    const place = (/** @type {PointerEvent} */ at) => [
      0.5 + (at.clientX - box.left - box.width / 2) / (image.naturalWidth * scale),
      0.5 + (at.clientY - box.top - box.height / 2) / (image.naturalHeight * scale)];
    stroke = { picture: Number(image.dataset.serial), place, from: place(event) };
    part("camera").setPointerCapture(event.pointerId);
  });
  part("camera").addEventListener("pointerup", (event) => {
    if (stroke) command("touch", { picture: stroke.picture, from: stroke.from, to: stroke.place(event) });
    stroke = null;
  });
}

function record() {
  const camera = new CameraPanel();
  const table = new TopView();
  /** @type {Fields | null} */
  let last = null;
  listenToPicture();
  part("save").onclick = () => command("save", { name: /** @type {HTMLInputElement} */ (part("name")).value });
  part("restart").onclick = () =>
    confirm("Forget the steps, and bring the terminal back to idle?") && command("restart");
  poll("api/state", 200, (news) => {
    const state = (last = news || last);
    if (!state) return;
    showRecorderHead(state, Boolean(news));
    part("problem").textContent = state.problem;
    part("problem").hidden = !state.problem;
    part("doing").textContent = activity(state);
    part("camera").classList.toggle("touchable", state.ready && state.terminal.touch);
    showKeys(state);
    showScript(state);
    showLesson(state.lesson);
    if (!news) return;
    camera.show(state.view);
    table.show(state.view, state.terminal ? [state.terminal.name] : []);
  });
}

record();
