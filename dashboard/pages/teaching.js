// The recorder's panel for teaching. Each button types one key of `orchestrator teach`.
"use strict";

/** @param {string} label @param {string} key */
const teachButton = (label, key) => commandButton(label, "teach", { key }, { "data-teach": key, title: `Key ${key}` });

function jogPanel() {
  const text = html("input", { id: "answer", placeholder: "A key's name, or a text", "aria-label": "Name or text" });
  const withText = (/** @type {string} */ label, /** @type {string} */ key) => html("button",
    { "data-teach": key, title: `Key ${key}`, click: () => command("teach", { key, text: text.value }) }, label);
  const steps = ["0.1", "1", "10", "50"].map((millimetres, i) => html("button", {
    "data-teach": i + 1, "aria-pressed": String(millimetres === "10"),
    click: async () => {
      if (!await command("teach", { key: String(i + 1) })) return;
      steps.forEach((button, other) => button.setAttribute("aria-pressed", String(other === i)));
    },
  }, millimetres));
  const gap = () => html("span");
  return [html("h2", {}, "Jog", html("span", { class: "quiet" }, "or click the top view")),
    html("div", { class: "buttons" }, steps, "mm"),
    html("div", { class: "jog" }, gap(), teachButton("Y +", "k"), teachButton("Rise", "t"), teachButton("Z +", "u"),
      teachButton("X −", "h"), teachButton("Y −", "j"), teachButton("X +", "l"), teachButton("Z −", "d")),
    html("div", { class: "buttons" }, text),
    html("div", { class: "buttons" }, withText("Mark here", "m"), withText("Go over it", "g"), withText("Forget", "x"),
      withText("Place terminal by it", "p"), withText("Touch point here", "c"), withText("Idle text", "i")),
    html("div", { class: "buttons" }, teachButton("Fill in keypad", "f"), teachButton("View from here", "v"),
      teachButton("List keys", "s"), teachButton("Write model", "w")),
    html("small", {}, "What is not written is lost when you leave. A button's tooltip gives its key.")];
}

/** @param {Fields | null} lesson */
function showLesson(lesson) {
  part("jog").hidden = part("lesson").hidden = !lesson;
  redraw("jog", Boolean(lesson), () => lesson && jogPanel());
  if (!lesson) return;
  part("model").textContent = lesson.file;
  redraw("sayings", lesson.sayings, () => {
    setTimeout(() => (part("sayings").scrollTop = part("sayings").scrollHeight));
    // The keyboard's help is indented, and here the buttons stand for it.
    return lesson.sayings.filter((/** @type {string} */ text) => !text.includes("\n  ")).join("\n");
  });
}

part("table").addEventListener("click", (event) => {
  const drawing = part("table").querySelector("svg");
  const toScreen = drawing && drawing.getScreenCTM();
  if (part("jog").hidden || !toScreen) return;
  const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(toScreen.inverse());
  command("teach", { key: "g", text: `${point.x.toFixed(1)} ${(-point.y).toFixed(1)}` });
});
