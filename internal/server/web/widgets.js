// The controls that several views share.
import { byId, h } from "./dom.js";

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** A line that stays hidden until it is given to `showProblem`. */
export const problemLine = () => h("p", { className: "problem", role: "alert", hidden: true });

/** @param {HTMLElement} line @param {unknown} error */
export const showProblem = (line, error) => Object.assign(line, { textContent: messageOf(error), hidden: false });

/** The parts of a row for one piece of evidence. @param {string} id @param {Child} title @param {Child} value */
export const finding = (id, title, value) => [h("span", "id", id), h("span", {}, title), h("span", "value", value)];

/** Shows a note for a moment, or a problem for longer. @param {string} text */
export function toast(text, problem = false) {
  const note = h("button", { className: problem ? "toast problem" : "toast", title: "Dismiss", onclick: () => note.remove() }, text);
  byId("toasts").append(note);
  setTimeout(() => note.remove(), problem ? 15000 : 4000);
}

/**
 * A button that is disabled while it works, and says why it failed.
 * @param {string} label
 * @param {() => unknown} act
 */
export function action(label, act, className = "") {
  const button = h("button", { type: "button", className, onclick: async () => {
    button.disabled = true;
    try {
      await act();
    } catch (error) {
      toast(messageOf(error), true);
    }
    button.disabled = false;
  } }, label);
  return button;
}

/**
 * Opens a modal dialog. With `accept`, it stays open until that has succeeded.
 * @param {string} title
 * @param {Child} content
 * @param {{label: string, act: () => unknown}} [accept]
 */
export function dialog(title, content, accept) {
  const problem = problemLine();
  const submit = async () => {
    try {
      await accept?.act();
      box.close();
    } catch (error) {
      showProblem(problem, error);
    }
  };
  /** @type {HTMLDialogElement} */
  const box = h("dialog", { ariaLabel: title, onclose: () => box.remove() }, h("h2", {}, title), content, problem,
    h("div", "buttons", action(accept ? "Cancel" : "Close", () => box.close()), accept && action(accept.label, submit, "primary")));
  document.body.append(box);
  box.showModal();
}

/** A button that asks before it deletes. @param {string} label @param {string} question @param {() => unknown} act */
export const removal = (label, question, act) => action(label, () => dialog(label, h("p", {}, question), { label, act }), "quiet");

/** @param {string} label @param {(files: File[]) => unknown} take */
export function filePicker(label, take) {
  const input = h("input", { type: "file", multiple: true, hidden: true, onchange: () => {
    take([...(input.files ?? [])]);
    input.value = "";
  } });
  return h("span", {}, input, action(label, () => input.click(), "primary"));
}

/** @param {HTMLElement} zone @param {(files: File[]) => unknown} take */
export function acceptDrops(zone, take) {
  zone.ondragover = (event) => event.preventDefault();
  zone.ondrop = (event) => {
    event.preventDefault();
    take([...(event.dataTransfer?.files ?? [])]);
  };
}

/** @param {Child} title @param {...Child} tools */
export const heading = (title, ...tools) => h("header", "bar", h("h1", {}, title), h("div", "tools", tools));

/** @param {string} title @param {string} advice */
export const empty = (title, advice) => h("div", "empty", h("h2", {}, title), h("p", {}, advice));

/** A heading that starts with ">" is of a column of numbers. @param {string[]} headings @param {Child[][]} rows */
export function table(headings, rows) {
  const align = headings.map((text) => (text.startsWith(">") ? "number" : ""));
  return h("div", "scroll", h("table", "rows",
    h("thead", {}, h("tr", {}, headings.map((text, i) => h("th", align[i], text.replace(">", ""))))),
    h("tbody", {}, rows.map((cells) => h("tr", {}, cells.map((cell, i) => h("td", align[i], cell)))))));
}

const stateNames = { running: "Running", done: "Done", failed: "Failed", awaiting_approval: "Needs approval", incomplete: "Incomplete" };

/** @param {Api["ThreadRow"]["status"]} state */
export const status = (state) => h("span", `status ${state}`, stateNames[state]);

/** A time of today, or else the day. @param {string} instant */
export function when(instant) {
  const date = new Date(instant), now = new Date();
  const text = date.toDateString() === now.toDateString()
    ? date.toLocaleTimeString([], { hour: "numeric", minute: "2-digit" })
    : date.toLocaleDateString([], { day: "numeric", month: "short", year: date.getFullYear() === now.getFullYear() ? undefined : "numeric" });
  return h("time", { dateTime: instant, title: date.toLocaleString() }, text);
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Joins the parts that are set with middle dots. @param {...Child} parts @returns {Child[]} */
export const dotted = (...parts) => parts.filter(Boolean).map((part, i) => [i > 0 && " · ", part]);
