// The editor. Each file keeps its own cursor and history.

import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { byId } from "views/dom.js";
import { loot, reannotate } from "./language";
import { askEditor, changesOf, offsetOf, type Position, positionOf, type Range, type TextEdit } from "./protocol";
import { showSide } from "./widgets";
import { current, on, turnTo, write } from "./workspace";

/** Tells when the cursor has been `moved` by hand. */
export const editorEvents = new EventTarget();

const states = new Map<string, EditorState>();
let shown = "";

export const view = new EditorView({ parent: byId("editor") });

/** The line that the cursor is on, from 1. */
export const cursorLine = (): number => view.state.doc.lineAt(view.state.selection.main.head).number;

export function goTo(path: string, position: Position): void {
  if (!current().files.has(path)) return;
  if (path !== shown) turnTo(path);
  const anchor = offsetOf(view.state.doc, position);
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "start", yMargin: 80 }) });
}

/** The same, for someone who means to edit there. */
export function edit(path: string, position: Position, edits: TextEdit[] = []): void {
  showSide("rules");
  goTo(path, position);
  view.dispatch({ changes: changesOf(view.state.doc, edits), userEvent: "select" });
  view.focus();
}

export async function format(): Promise<void> {
  const { doc } = view.state;
  const edits = await askEditor<TextEdit[]>("formatting");
  if (!edits?.length || view.state.doc !== doc) return;
  const position = positionOf(doc, view.state.selection.main.head);
  const changes = view.state.changes(changesOf(doc, edits));
  view.dispatch({ changes, selection: { anchor: offsetOf(changes.apply(doc), position) }, scrollIntoView: true });
}

async function goToDefinition(): Promise<void> {
  const position = positionOf(view.state.doc, view.state.selection.main.head);
  const [place] = [await askEditor<{ uri: string; range: Range }>("definition", { position })].flat();
  if (place) edit(place.uri, place.range.start);
}

const command = (act: () => unknown) => () => {
  act();
  return true;
};

const common = [
  lineNumbers(),
  lintGutter(),
  highlightSpecialChars(),
  highlightActiveLine(),
  drawSelection(),
  EditorView.lineWrapping,
  history(),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  EditorView.contentAttributes.of({ "aria-label": "Rules. Escape and then Tab leaves the editor." }),
  keymap.of([
    { key: "Shift-Alt-f", run: command(format) },
    { key: "Mod-s", run: command(format) },
    { key: "F12", run: command(goToDefinition) },
    { key: "Tab", run: acceptCompletion },
    indentWithTab,
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...searchKeymap,
    ...historyKeymap,
    ...lintKeymap,
  ]),
  EditorView.updateListener.of(({ docChanged, state, transactions }) => {
    if (docChanged) write([[shown, state.doc.toString()]]);
    if (transactions.some((transaction) => transaction.isUserEvent("select")))
      editorEvents.dispatchEvent(new Event("moved"));
  }),
];

on("opened", () => {
  states.clear();
  shown = "";
});

on("turned", () => {
  const { path, files } = current();
  if (shown) states.set(shown, view.state);
  for (const known of states.keys()) if (!files.has(known)) states.delete(known);
  if (path === shown) return;
  shown = path;
  view.setState(
    states.get(path) ??
      EditorState.create({ doc: files.get(path), extensions: [common, path === "loot.toml" ? [] : loot] }),
  );
  view.dispatch({ effects: EditorView.scrollIntoView(view.state.selection.main.head, { y: "center" }) });
});

// This runs inside the editor's own update.
on("edited", () => queueMicrotask(() => view.dispatch({ effects: reannotate.of(null) })));
