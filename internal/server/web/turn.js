// One question of a thread: its checklist, its answer and charts, and what people decided.
import { h, href, rendered } from "./dom.js";
import { counted, dotted, finding, when } from "./widgets.js";

/**
 * @param {Api["Turn"]} turn
 * @param {number} index
 * @param {Set<string>} unfolded the items that the reader has opened
 * @param {string | null} owner whose thread it is, if it was shared
 * @returns {import("./dom.js").Part[]}
 */
export function turnParts(turn, index, unfolded, owner) {
  return [
    [`question ${index}`, turn.asked, () => h("h2", turn.question.length > 200 ? "question long" : "question", turn.question)],
    [`byline ${index}`, [turn.model, turn.tally], () => byline(turn)],
    [`plan ${index}`, [turn.todos, turn.status], () => h("ol", { className: `plan ${turn.status}`, ariaLabel: "Plan" },
      turn.todos.map((item) => planItem(item, `${index} ${item.content}`, unfolded, owner)))],
    [`notes ${index}`, [turn.notices, turn.decided, turn.status, turn.reason], () => notes(turn)],
    [`answer ${index}`, turn.html, () => answer(turn)],
  ];
}

/** @param {Api["Turn"]} turn */
function byline({ asked, model, tally: { steps, calls, usage } }) {
  const tokens = usage.input_tokens + usage.output_tokens;
  return h("p", "byline", dotted(when(asked), model, steps && counted(steps, "step"), calls && counted(calls, "call"),
    tokens && counted(tokens, "token"), usage.cost_usd && `about $${usage.cost_usd.toFixed(4)}`));
}

/** @param {Api["PlanItem"]} item @param {string} key @param {Set<string>} unfolded @param {string | null} owner */
function planItem({ content, status = "outside", calls }, key, unfolded, owner) {
  const found = calls.reduce((sum, call) => sum + (call.evidence?.length ?? 0), 0);
  const line = [
    h("span", { className: "tick", role: "img", ariaLabel: status.replace("_", " ") }), h("span", "content", content),
    h("span", "soft", dotted(calls.length && counted(calls.length, "call"), found && counted(found, "finding"))),
  ];
  if (!calls.length) return h("li", status, h("div", "line", line));
  const details = h("details", { open: unfolded.has(key), ontoggle: () => (details.open ? unfolded.add(key) : unfolded.delete(key)) },
    h("summary", "line", line), calls.map((call) => callOf(call, owner)));
  return h("li", status, details);
}

/** @param {Api["CallView"]} call @param {string | null} owner */
function callOf(call, owner) {
  return h("div", `call ${call.state}`,
    h("p", {}, h("b", {}, call.tool), call.state !== "done" && h("span", "tag", call.state), " ", h("code", {}, call.arguments)),
    call.subagent && h("p", {}, h("a", { href: href("threads", call.subagent.thread, { owner }) }, "The subagent's thread"),
      call.subagent.todos_total > 0 && ` · ${call.subagent.todos_done}/${call.subagent.todos_total}`),
    call.result && h("p", "result", call.result),
    call.evidence?.map(({ id, title, value }) => {
      const link = h("a", { href: `#${id}`, className: "finding" }, finding(id, title, value));
      link.dataset.evidence = id;
      return link;
    }));
}

/** @param {Api["Turn"]} turn */
function notes({ notices = [], decided = [], status, reason }) {
  return h("div", "notes",
    decided.map(({ tool, kind, decision }) => decision && !decision.superseded && h("p", "decision",
      h("code", {}, tool), ` ${verdict(kind, decision)} by ${decision.by}, `, when(decision.at), decision.reason && `: ${decision.reason}`)),
    notices.map((notice) => h("p", "soft", notice)),
    (status === "failed" || status === "incomplete") && h("p", `caution ${status}`,
      h("b", {}, status === "failed" ? "Failed" : "Incomplete"), `: ${reason ?? "the run was cut off"}`));
}

/** @param {string} kind @param {Api["Decision"]} decision */
function verdict(kind, { approved, edit }) {
  if (kind === "outcome") return approved ? "took effect, as confirmed" : "did not take effect, as confirmed";
  return edit ? "edited and approved" : approved ? "approved" : "rejected";
}

/** Charts go above the answer's notes and sources, and a wide table scrolls by itself. @param {Api["Turn"]} turn */
function answer({ html, charts = [] }) {
  const element = rendered("answer", html);
  for (const table of element.querySelectorAll("table")) {
    const frame = h("div", "scroll");
    table.replaceWith(frame);
    frame.append(table);
  }
  const rule = [...element.querySelectorAll(":scope > hr")].at(-1) ?? null;
  if (charts.length) element.insertBefore(h("div", "charts", charts.map((svg) => rendered("frame", svg))), rule);
  return element;
}
