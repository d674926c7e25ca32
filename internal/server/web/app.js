// Signs in, and shows the view that the address names.
import { Refusal, token } from "./api.js";
import { approvalsView } from "./approvals.js";
import { askView } from "./ask.js";
import { documentView } from "./document.js";
import { byId, fill, h } from "./dom.js";
import { closeEvidence } from "./evidence.js";
import { listenForKeys } from "./keys.js";
import { libraryView } from "./library.js";
import { portfolioView } from "./portfolio.js";
import { reportsView } from "./reports.js";
import { startSidebar } from "./sidebar.js";
import { keepFresh, load } from "./store.js";
import { applyTheme } from "./theme.js";
import { threadView } from "./thread.js";
import { empty, messageOf } from "./widgets.js";

/** @type {Record<string, View>} */
const views = { threads: threadView, approvals: approvalsView, library: libraryView, documents: documentView, portfolio: portfolioView, reports: reportsView };

let leaving = new AbortController();

async function navigate() {
  if (takeToken()) return location.reload();
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const [path, query] = location.hash.split("?"), [, place = "", id = ""] = path.split("/");
  const root = h("div", "view");
  closeEvidence();
  fill(byId("main"), root);
  try {
    await (Object.hasOwn(views, place) ? views[place] : askView)(root, { place, id: decodeURIComponent(id), query: new URLSearchParams(query) }, signal);
  } catch (error) {
    if (!signal.aborted) fill(root, empty("This cannot be shown", messageOf(error)));
  }
}

/** Moves a link's token out of the address bar, and reports whether there was one. */
function takeToken() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given) {
    token.set(given);
    history.replaceState(null, "", "#/");
  }
  return Boolean(given);
}

/** @param {unknown} error */
function offerSignIn(error) {
  const form = /** @type {HTMLFormElement} */ (byId("signin"));
  Object.assign(byId("refusal"), { textContent: messageOf(error), hidden: error instanceof Refusal && !token.get() });
  form.hidden = false;
  form.token.focus();
  form.onsubmit = (event) => {
    event.preventDefault();
    token.set(form.token.value.trim());
    location.reload();
  };
  onhashchange = () => takeToken() && location.reload();
}

applyTheme();
takeToken();
load().then(() => {
  byId("shell").hidden = false;
  addEventListener("hashchange", navigate);
  startSidebar();
  listenForKeys();
  navigate();
  keepFresh();
}, offerSignIn);
