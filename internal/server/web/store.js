// What the whole page knows: who is signed in, the threads, and what waits. It is read again every few seconds.
import { call, Refusal } from "./api.js";
import { byId } from "./dom.js";
import { coalesced, pause } from "./pacing.js";
import { messageOf } from "./widgets.js";

export const store = {
  /** @type {Api["Profile"]} */
  me: { name: "", approver: false, colleagues: [], model: "", sample: false },
  /** The latest threads that match the filter, up to a limit that the reader can raise. @type {Api["ThreadRow"][]} */
  threads: [],
  listing: { q: "", limit: 100 },
  /** @type {Api["Waiting"][]} */
  approvals: [],
};

const changes = new EventTarget();

/** Calls `show` now and after each refresh. @param {() => void} show @param {AbortSignal} [signal] */
export function subscribe(show, signal) {
  changes.addEventListener("change", show, { signal });
  show();
}

export async function load() {
  /** @type {[Promise<Api["Profile"]>, Promise<Api["ThreadRow"][]>, Promise<Api["Waiting"][]>]} */
  const replies = [call("GET", ["me"]), call("GET", ["threads"], { query: store.listing }), call("GET", ["approvals"])];
  [store.me, store.threads, store.approvals] = await Promise.all(replies);
  changes.dispatchEvent(new Event("change"));
}

/** Loads, and shows a failure as a banner until a later load succeeds. */
export const refresh = coalesced(async () => {
  const banner = byId("offline");
  try {
    await load();
    banner.hidden = true;
  } catch (error) {
    if (error instanceof Refusal && error.status === 401) location.reload();
    Object.assign(banner, { textContent: `${messageOf(error)} Trying again…`, hidden: false });
  }
}, 300);

export async function keepFresh() {
  document.addEventListener("visibilitychange", refresh);
  for (;;) {
    await pause(document.hidden ? 20000 : 1500);
    await refresh();
  }
}

/** The owner to name in a link or request: nobody for one's own. @param {{owner: string}} thing */
export const ownerOf = ({ owner }) => (owner === store.me.name ? undefined : owner);
