// One thread, live. The server's view is the truth; events say when to read it again, and carry the draft.
import { call, download, events, preview, Refusal, request } from "./api.js";
import { approvalParts } from "./approvals.js";
import { composer } from "./ask.js";
import { fill, h, href, rendered, sync } from "./dom.js";
import { openEvidenceOnClick } from "./evidence.js";
import { coalesced } from "./pacing.js";
import { shareButton } from "./share.js";
import { ownerOf, refresh, store, subscribe } from "./store.js";
import { turnParts } from "./turn.js";
import { action, dotted, empty, heading, removal, status } from "./widgets.js";

/** How many turns are shown at first, and added on request. */
const pageSize = 10;

/** @type {View} */
export async function threadView(root, { id, query }, signal) {
  const owner = query.get("owner");
  const head = h("div"), turns = h("div"), draft = draftOf(signal), page = h("div", "page", h("div", "column", turns, draft.element));
  const followUp = composer(id, () => watch().catch(() => {}));
  /** @type {Api["ThreadView"] | undefined} */
  let thread;
  /** @type {Set<string>} */
  const unfolded = new Set();

  /** The turns read so far, by their place in the thread. Only the last can still change. @type {Api["Turn"][]} */
  const known = [];
  let first = Infinity;

  /** @param {Query} part @returns {Promise<Api["ThreadView"]>} */
  const fetchTurns = (part) => call("GET", ["threads", id], { query: { owner, ...part }, signal });

  const read = coalesced(async () => {
    const before = thread, length = known.length;
    const now = await fetchTurns(length ? { from: length - 1 } : { last: pageSize });
    if (before && before.created !== now.created) return location.reload(); // another thread has taken its name
    thread = now;
    first = Math.min(first, now.earlier);
    known.length = now.earlier;
    known.push(...now.turns);
    if (now.status !== "running") draft.clear();
    sync(head, [["head", [now.status, now.todos_done, now.todos_total, store.me.colleagues], () => headOf(now)]]);
    drawTurns();
    followUp.element.hidden = !isOwn(now);
    followUp.text.placeholder = now.pending.length ? "Ask a follow-up; this closes what waits as not approved" : "Ask a follow-up";
    if (known.length > Math.max(length, 1)) [...turns.querySelectorAll(".question")].at(-1)?.scrollIntoView();
    if (now.pending.length > (before?.pending.length ?? 0)) turns.lastElementChild?.scrollIntoView({ block: "nearest" });
    if (now.status !== before?.status || now.todos_done !== before.todos_done) refresh();
  }, 120);

  function drawTurns() {
    const parts = known.slice(first).flatMap((turn, i) => turnParts(turn, first + i, unfolded, owner));
    if (first > 0) parts.unshift(["earlier", first, () => action(`Show earlier questions (${first})`, showEarlier, "quiet more")]);
    sync(turns, [...parts, ...approvalParts(thread?.pending ?? [], false)]);
  }

  /** What was at the top stays where it is on the screen. */
  async function showEarlier() {
    const older = await fetchTurns({ before: first, last: pageSize });
    const top = /** @type {Element} */ (turns.querySelector(".question")), was = top.getBoundingClientRect().top;
    first = older.earlier;
    older.turns.forEach((turn, i) => (known[first + i] = turn));
    drawTurns();
    page.scrollBy(0, top.getBoundingClientRect().top - was);
  }

  // One stream at a time. It ends with the run, and the thread's row says when there is another.
  const watch = coalesced(async () => {
    draft.clear();
    for await (const event of events(id, { owner, after: thread?.seq }, signal)) {
      draft.take(event);
      if (event.seq) read().catch(() => {}); // the read below reports a failure
    }
    await read();
  }, 250);

  fill(root, head, page, followUp.element);
  followUp.element.hidden = true;
  openEvidenceOnClick(page, id, owner);
  await read().catch(async (error) => {
    if (!(error instanceof Refusal && error.status === 404)) throw error;
    // A question that waits for a worker has no log yet. If there is none, the stream says so.
    sync(turns, [["queued", 0, () => empty("Waiting for a worker", "The question is stored, and starts when one is free.")]]);
    await watch();
  });
  subscribe(() => {
    const row = store.threads.find((each) => each.id === id && each.owner === thread?.owner);
    const decided = thread?.pending.some((shown) => !store.approvals.some((open) => open.id === shown.id));
    const changed = async () => {
      const now = row ?? (store.listing.q ? await fetchTurns({ from: known.length }) : thread); // the filter may hide its row
      return thread?.status === "running" || decided || now?.updated !== thread?.updated;
    };
    changed().then((yes) => (yes ? watch() : undefined)).catch(() => {}); // tried again at the next refresh
  }, signal);

  /** @param {Api["ThreadView"]} now */
  function headOf(now) {
    const own = isOwn(now), parent = now.labels?.parent, running = now.status === "running", path = ["threads", id];
    /** @param {string} verb */
    const tell = (verb) => () => request("POST", [...path, verb]).then(read).then(refresh);
    const exports = Object.entries({ xlsx: "Workbook", html: "HTML", md: "Markdown" }).map(([format, label]) =>
      Object.assign(action(label, () => download([...path, "export"], { format, owner }, `${id}.${format}`), "quiet"), { name: format, title: `Download as .${format}` }));
    return heading([status(now.status), h("span", "soft", dotted(id, ownerOf(now) && `shared by ${now.owner}`,
      parent && ["a task of ", h("a", { href: href("threads", parent, { owner }) }, parent)]))],
      own && running && action("Stop", tell("stop")),
      own && (now.status === "incomplete" || now.status === "failed") && action("Resume", tell("resume"), "primary"),
      known.some((turn) => turn.answer) && h("span", "exports", h("span", "soft", "Export"), exports),
      shareButton("thread", id, now),
      own && !running && removal("Delete", "Delete this thread for good? Reports that it saved stay.", async () => {
        await request("DELETE", path);
        await refresh();
        location.hash = "#/";
      }));
  }
}

/** Whether the reader can act on a thread: not if it is another's, or a subagent's. @param {Api["ThreadView"]} thread */
const isOwn = (thread) => !ownerOf(thread) && !thread.labels?.parent;

/** The text that the model is writing, shown as unchecked. @param {AbortSignal} signal */
function draftOf(signal) {
  const element = h("div", { className: "draft", hidden: true });
  let text = "", version = 0;
  const show = coalesced(async () => {
    const of = version, html = text && (await preview(text, signal));
    if (of !== version || !html) return;
    fill(element, h("p", "label", "Draft · figures not checked yet"), rendered("answer", html)).hidden = false;
  }, 150);
  const clear = () => ([text, version, element.hidden] = ["", version + 1, true]);
  /** @param {Api["Event"]} event */
  const take = (event) => {
    if (event.type === "draft_withdrawn" || event.type === "feedback" || event.first_call) clear();
    if (event.type !== "text_delta") return;
    text += event.text;
    show().catch(() => {}); // the answer does not depend on its draft
  };
  return { element, take, clear };
}
