// The inbox, and the card on which one request is approved, edited or rejected.
import { call } from "./api.js";
import { fill, h, href, sync } from "./dom.js";
import { ownerOf, refresh, store, subscribe } from "./store.js";
import { action, dotted, empty, heading, messageOf, problemLine, showProblem, toast, when } from "./widgets.js";

/** @type {View} */
export async function approvalsView(root, _route, signal) {
  const cards = h("div", "column");
  fill(root, heading("Approvals"), h("div", "page", cards));
  subscribe(() => sync(cards, store.approvals.length ? approvalParts(store.approvals, true)
    : [["none", 0, () => empty("Nothing waits", "A run pauses here before it saves a report, or calls a tool that has a gate.")]]), signal);
}

/** @param {Api["Waiting"][]} requests @param {boolean} inInbox @returns {import("./dom.js").Part[]} */
export const approvalParts = (requests, inInbox) => requests.map((request) => [`approval ${request.id}`, request, () => card(request, inInbox)]);

/** Spells out characters that would hide or reorder what is approved. @param {string} text */
const plain = (text) => text.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (odd) => `\\u{${odd.codePointAt(0)?.toString(16)}}`);

/** @param {unknown} value */
const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));

/** @param {Api["Waiting"]} request @param {boolean} inInbox */
function card(request, inInbox) {
  const outcome = request.kind === "outcome", values = Object.entries(request.arguments ?? {});
  const fields = h("dl", "fields", values.map(([name, value]) => [h("dt", {}, plain(name)), h("dd", { tabIndex: 0 }, plain(asText(value)))]));
  const reason = h("input", { placeholder: "Reason (optional)", ariaLabel: "Reason" }), problem = problemLine();
  /** @type {(() => object | undefined) | undefined} */
  let edited;

  /** @param {boolean} approved */
  const decide = (approved) => async () => {
    try {
      /** @type {Api["Verdict"]} */
      const body = { approved, reason: reason.value, edit: approved ? edited?.() : undefined };
      await call("POST", ["approvals", request.id], { body });
      if (inInbox) toast(`${request.tool}: ${outcome ? "recorded" : approved ? "approved" : "rejected"}.`);
    } catch (error) {
      showProblem(problem, error);
    }
    await refresh();
  };
  const approve = action(outcome ? "It took effect" : "Approve", decide(true), "primary approve");
  const edit = action("Edit", () => {
    edited = editFields(fields, values);
    approve.textContent = "Approve as edited";
    edit.remove();
  }, "edit");

  const thread = store.threads.find((row) => row.id === request.run && row.owner === request.owner), owner = ownerOf(request);
  const name = request.title || thread?.title || `thread ${request.run}`;
  return h("section", "approval",
    h("h3", {}, outcome ? "Did this call take effect? " : "Approval needed ", h("code", {}, plain(request.tool))),
    h("p", "soft small", dotted(owner && `${owner}'s run`, when(request.asked),
      inInbox && (thread || !owner ? h("a", { href: href("threads", request.run, { owner }) }, name) : name))),
    h("p", {}, h("span", "soft", "Why: "), plain(request.reason)), fields, problem,
    !request.can_approve && h("p", "soft", "This is your own run, so it waits for an approver."),
    request.can_reject && h("div", "buttons", reason,
      action(outcome ? "It did not" : request.can_approve ? "Reject" : "Withdraw", decide(false), "reject"),
      request.can_approve && [Boolean(request.schema) && edit, approve]));
}

/**
 * Puts a box in place of each value: text for a string, JSON for anything else.
 * @param {HTMLElement} fields
 * @param {[string, unknown][]} values
 * @returns {() => object | undefined} the arguments as they stand, if any was changed
 */
function editFields(fields, values) {
  const boxes = values.map(([name, value]) => h("textarea", { name, ariaLabel: name, value: asText(value), rows: Math.min(asText(value).split("\n").length, 14) }));
  const first = boxes.map((box) => box.value);
  fill(fields, values.map(([name], i) => [h("dt", {}, plain(name)), h("dd", "editing", boxes[i])]));
  boxes[0]?.focus();
  return () => boxes.every((box, i) => box.value === first[i]) ? undefined : Object.fromEntries(values.map(([name, value], i) => {
    const text = boxes[i].value;
    try {
      return [name, text === first[i] ? value : typeof value === "string" ? text : JSON.parse(text)];
    } catch (error) {
      throw new Error(`${name} must be JSON: ${messageOf(error)}`);
    }
  }));
}
