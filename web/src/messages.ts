// The compiler's messages, in the text and in a list below it, each with its fixes.

import { setDiagnostics } from "@codemirror/lint";
import { byId, counted, el, gradually, prose } from "views/dom.js";
import { edit, view } from "./editor";
import { lanes, type Snapshot } from "./engine";
import { editorRequest, type Range, spanOf, type TextEdit } from "./protocol";
import { button, debounced, reasonOf } from "./widgets";
import { current, on, rules } from "./workspace";

/** The messages whose fixes are looked up. */
const MOST_FIXED = 30;

interface Diagnostic {
  range: Range;
  severity: number;
  message: string;
}

interface Fix {
  title: string;
  diagnostics: Diagnostic[];
  edit: { changes: Record<string, TextEdit[]> };
}

interface Message extends Diagnostic {
  path: string;
  fixes: Fix[];
}

let latest: { rules?: Snapshot; messages: Message[] } = { messages: [] };

const isError = ({ severity }: Diagnostic): boolean => severity === 1;
const textOf = ({ message }: Diagnostic): string => message.replace(/\nquick fix: .*/g, "");

/** Errors first, and in the open file first. */
async function check(thorough: boolean, asked: Snapshot): Promise<Message[]> {
  const lane = thorough ? lanes.checks : lanes.typing;
  const byPath = await lane.ask<Record<string, Diagnostic[]>>("diagnostics", asked, { diagnostics: { thorough } });
  const rank = (message: Message) => 2 * message.severity + Number(message.path !== current().path);
  const messages = Object.entries(byPath).flatMap(([path, found]) =>
    found.map((diagnostic): Message => ({ ...diagnostic, path, fixes: [] })),
  );
  messages.sort((a, b) => rank(a) - rank(b));
  const fixable = messages.filter((message) => textOf(message) !== message.message).slice(0, MOST_FIXED);
  const lookUps = fixable.map(async (message, index) => {
    const fixes = await lane.ask<Fix[] | null>(
      `fix ${index}`,
      asked,
      editorRequest("codeAction", message.path, { range: message.range }),
    );
    message.fixes = fixes?.filter(({ diagnostics: [mended] }) => mended.message === message.message) ?? [];
  });
  await Promise.all(lookUps);
  return messages;
}

/** A fix names places in the text that it was made for. */
function apply(fix: Fix, madeFor: Snapshot | undefined): void {
  if (madeFor !== rules()) return;
  for (const [path, edits] of Object.entries(fix.edit.changes)) edit(path, edits[0].range.start, edits);
}

function mark(): void {
  const { rules: madeFor, messages } = latest;
  if (madeFor !== rules()) return;
  const marks = messages
    .filter(({ path }) => path === current().path)
    .map((message) => ({
      ...spanOf(view.state.doc, message.range),
      severity: isError(message) ? ("error" as const) : ("warning" as const),
      message: textOf(message),
      actions: message.fixes.map((fix) => ({ name: fix.title, apply: () => apply(fix, madeFor) })),
    }));
  view.dispatch(setDiagnostics(view.state, marks));
}

function show(asked: Snapshot, messages: Message[], thorough: boolean): void {
  latest = { rules: asked, messages };
  mark();
  const errors = messages.filter(isError).length;
  const counts = [
    errors && counted(errors, "error"),
    messages.length > errors && counted(messages.length - errors, "warning"),
  ].filter(Boolean);
  const line = (message: Message) => {
    const [title, ...rest] = textOf(message).split("\n");
    const { path, range, fixes } = message;
    return el(
      "div",
      { class: `message ${isError(message) ? "bad" : "wary"}` },
      button(
        [el("b", {}, prose(title)), el("code", {}, `${path}:${range.start.line + 1}`)],
        () => edit(path, range.start),
        {
          class: "place",
        },
      ),
      rest.length > 0 && el("p", {}, prose(rest.join("\n"))),
      fixes.length > 0 &&
        el(
          "p",
          { class: "chips" },
          fixes.map((fix) => button(prose(fix.title), () => apply(fix, asked), { class: "fix" })),
        ),
    );
  };
  const summary = counts.join(" and ") || (thorough ? "No mistakes, and every assertion holds" : "Proving…");
  const mood = errors ? "bad" : messages.length ? "wary" : thorough ? "good" : "";
  byId("messages").replaceChildren(
    el("p", { class: `key ${mood}`, role: "status" }, summary),
    gradually(el("div"), messages, 20, line),
  );
  byId("sides").firstElementChild?.replaceChildren(
    "Rules",
    errors ? el("span", { class: "verdict bad" }, String(errors)) : "",
  );
}

async function refresh(): Promise<void> {
  const asked = rules();
  try {
    const first = await check(false, asked);
    // A failed proof stays up until the proofs are in again, so that it does not blink.
    const showFirst = () => latest.rules !== asked && asked === rules() && show(asked, first, false);
    if (first.some(isError)) showFirst();
    else setTimeout(showFirst, 300);
    show(asked, await check(true, asked), true);
  } catch (error) {
    latest = { rules: asked, messages: [] };
    byId("messages").replaceChildren(el("pre", { class: "trouble" }, reasonOf(error)));
  }
}

on("opened", () => byId("messages").replaceChildren(el("p", { class: "key", role: "status" }, "Reading the rules…")));
on("edited", debounced(150, refresh));
on("turned", mark);
