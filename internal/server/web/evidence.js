// The panel that shows where a figure came from: its page with the place highlighted, or its formula and inputs.
import { call } from "./api.js";
import { byId, fill, h, href, rendered } from "./dom.js";
import { action, dotted, finding, messageOf } from "./widgets.js";

const standings = {
  verified: "Read by code from a structured source, or calculated from such values",
  quoted: "Stands in the passage, but is not bound to a row and column",
  reported: "A web source says so",
  estimate: "Rests on an assumption, or on your own number",
};

let loading = new AbortController();

/** @param {HTMLElement} root @param {string} thread @param {string | null} owner */
export function openEvidenceOnClick(root, thread, owner) {
  root.addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a[data-evidence]");
    if (!link) return;
    event.preventDefault();
    document.querySelector(".chosen")?.classList.remove("chosen");
    link.classList.add("chosen");
    open(thread, owner, [link.getAttribute("data-evidence") ?? ""]);
  });
}

export function closeEvidence() {
  loading.abort();
  byId("evidence").hidden = true;
  const chosen = /** @type {HTMLElement | null} */ (document.querySelector(".chosen"));
  chosen?.classList.remove("chosen");
  chosen?.focus();
}

/** @param {string} thread @param {string | null} owner @param {string[]} trail the ids that led here, this one last */
async function open(thread, owner, trail) {
  loading.abort();
  const { signal } = (loading = new AbortController()), panel = byId("evidence"), id = trail[trail.length - 1];
  /** @type {Child} */
  let content;
  try {
    /** @type {Api["EvidenceView"]} */
    const evidence = await call("GET", ["threads", thread, "evidence", id], { query: { owner }, signal });
    content = describe(evidence, !owner, (input) => open(thread, owner, [...trail, input]));
  } catch (error) {
    content = h("p", "about problem", messageOf(error));
  }
  if (signal.aborted) return;
  const back = trail.length > 1 && action(`← ${trail[trail.length - 2]}`, () => open(thread, owner, trail.slice(0, -1)), "quiet");
  fill(panel, h("header", "bar", h("h1", {}, back, `Evidence ${id}`), action("Close", closeEvidence, "quiet")), content).hidden = false;
  panel.focus();
  (panel.querySelector(".source > .excerpt mark") ?? panel.querySelector(".source > .excerpt .cited"))?.scrollIntoView({ block: "center", inline: "nearest" });
}

/** @param {Api["EvidenceView"]} e @param {boolean} own @param {(id: string) => void} follow @returns {Child} */
function describe(e, own, follow) {
  const standing = /** @type {keyof typeof standings | undefined} */ (e.standing);
  return [
    h("div", "about",
      h("p", "soft", e.title),
      e.shown && h("p", "value", e.shown, standing && h("span", { className: `tag ${standing}`, title: standings[standing] }, standing)),
      h("p", "soft small", dotted([e.start, e.end].filter(Boolean).join(" to "), e.as_of && `as of ${new Date(e.as_of).toLocaleString()}`)),
      e.notes?.map((note) => h("p", "caution", note)),
      !e.html && e.text && h("p", {}, e.text),
      e.source && sourceLine(e.source, own)),
    e.formula && h("div", "source",
      h("p", "label", "Formula"), h("p", "formula", e.formula), h("p", "formula", `= ${e.working}`),
      h("p", "label", "Inputs"), e.from?.map((input) => inputOf(input, follow))),
    !e.formula && e.html && rendered("source", e.html),
  ];
}

/** @param {Api["Source"]} source @param {boolean} own */
function sourceLine({ title, file, page, place, url, document: id }, own) {
  const line = place?.match(/line (\d+)/)?.[1];
  return h("p", "small", dotted(title,
    file && (id && own ? h("a", { href: href("documents", id, { page, line }) }, file) : file), page && `page ${page}`, place,
    url && h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, new URL(url).host)));
}

/** @param {Api["EvidenceView"]} input @param {(id: string) => void} follow */
function inputOf(input, follow) {
  return h("div", "input",
    h("button", { className: "finding", onclick: () => follow(input.id) }, finding(input.id, input.title, input.shown)),
    input.html ? rendered("", input.html) : h("p", "soft small", input.working || input.source?.title));
}
