// The places, the list of threads, and the controls below it.
import { token } from "./api.js";
import { byId, h, href, sync } from "./dom.js";
import { showKeys } from "./keys.js";
import { ownerOf, refresh, store, subscribe } from "./store.js";
import { switchTheme } from "./theme.js";
import { action, dotted, status, when } from "./widgets.js";

const pageSize = store.listing.limit;

export function startSidebar() {
  const filter = /** @type {HTMLInputElement} */ (byId("filter"));
  filter.oninput = () => {
    store.listing = { q: filter.value, limit: pageSize };
    refresh();
  };
  byId("keys").onclick = showKeys;
  byId("theme").onclick = switchTheme;
  byId("menu").onclick = () => showMenu(byId("menu").ariaExpanded !== "true");
  byId("leave").onclick = () => {
    token.forget();
    location.reload();
  };
  byId("sidebar").onclick = (event) => /** @type {Element} */ (event.target).closest("a") && showMenu(false);
  addEventListener("hashchange", draw);
  subscribe(draw);
}

/** On a phone the sidebar is a menu. @param {boolean} open */
export function showMenu(open) {
  byId("menu").ariaExpanded = String(open);
}

function showOlder() {
  store.listing.limit += pageSize;
  return refresh();
}

function draw() {
  const count = store.approvals.length, { threads, listing } = store;
  /** @type {import("./dom.js").Part[]} */
  const parts = threads.map((row) => [`${row.owner}/${row.id}`, row, () => threadLink(row)]);
  const note = listing.q ? "No thread matches." : "No threads yet.";
  if (!threads.length) parts.push(["note", note, () => h("p", "soft", note)]);
  if (threads.length >= listing.limit) parts.push(["older", 0, () => action("Show older threads", showOlder, "quiet more")]);
  sync(byId("threads"), parts);

  for (const link of byId("sidebar").querySelectorAll("nav a")) {
    const to = link.getAttribute("href") ?? "", here = (location.hash || "#/").replace("#/documents", "#/library");
    const within = link.parentElement?.id === "places" && to !== "#/" && here.startsWith(to);
    link.ariaCurrent = here === to || within ? "page" : null;
  }
  Object.assign(byId("count"), { textContent: count, hidden: !count });
  byId("waiting").textContent = count ? `${count} waiting` : "";
  byId("sample").hidden = !store.me.sample;
  byId("who").textContent = store.me.colleagues.length ? store.me.name : "";
  document.title = count ? `(${count}) Tickmark` : "Tickmark";
}

/** @param {Api["ThreadRow"]} row */
function threadLink(row) {
  const owner = ownerOf(row), unfinished = row.todos_total > 0 && row.status !== "done";
  return h("a", { href: href("threads", row.id, { owner }), title: row.title },
    h("span", "title", row.title || row.id),
    h("span", "facts", h("span", {}, dotted(status(row.status), unfinished && `${row.todos_done}/${row.todos_total}`, owner)), when(row.updated)),
    unfinished && row.status === "running" && h("progress", { max: row.todos_total, value: row.todos_done }));
}
