// What the editor knows of `.loot`. All but the plainest colours come from the compiler.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { type Extension, type Range as Placed, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, hoverTooltip, ViewPlugin, WidgetType } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";
import { el } from "views/dom.js";
import { lanes, type Snapshot } from "./engine";
import { askEditor, offsetOf, type Position, positionOf, type Range, spanOf, type TextEdit } from "./protocol";
import { debounced } from "./widgets";
import { current, rules } from "./workspace";

/** Lines around the visible ones that get their colours and shares too. */
const MARGIN = 60;

const plainly = StreamLanguage.define<{ depth: number }>({
  startState: () => ({ depth: 0 }),
  token(stream, state) {
    if (stream.match(/^\/\/.*/)) return "comment";
    if (stream.match(/^"([^"\\]|\\.)*"?/)) return "string";
    if (stream.match(/^\d[\d_]*(\.\d+)?%?/)) return "number";
    if (stream.match(/^(`[^`]*`?|[\p{L}_][\p{L}\p{N}_]*)/u)) return null;
    const mark = stream.next();
    state.depth = Math.max(0, state.depth + Number(mark === "{") - Number(mark === "}"));
    return null;
  },
  indent: ({ depth }, after, { unit }) => Math.max(0, depth - Number(after.startsWith("}"))) * unit,
  languageData: {
    commentTokens: { line: "//" },
    indentOnInput: /^\s*\}$/,
    closeBrackets: { brackets: ["(", "[", "{", '"', "`"] },
  },
});

const plainColours = tagHighlighter([
  { tag: tags.comment, class: "t-comment" },
  { tag: tags.string, class: "t-string" },
  { tag: tags.number, class: "t-number" },
]);

class Share extends WidgetType {
  constructor(
    readonly label: string,
    readonly tooltip: string,
  ) {
    super();
  }

  eq = (other: Share): boolean => other.label === this.label && other.tooltip === this.tooltip;
  toDOM = (): HTMLElement => el("span", { class: "share", title: this.tooltip }, this.label);
}

/** Decorations that move with the text until the compiler has new ones. */
function layer(): [StateField<DecorationSet>, (view: EditorView, ranges: Placed<Decoration>[]) => void] {
  const replace = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (marks, { effects, changes }) => effects.find((effect) => effect.is(replace))?.value ?? marks.map(changes),
    provide: (field) => EditorView.decorations.from(field),
  });
  return [field, (view, ranges) => view.dispatch({ effects: replace.of(Decoration.set(ranges, true)) })];
}

const [colours, setColours] = layer();
const [shares, setShares] = layer();
let tokenTypes: string[] = [];
let tokens: { rules: Snapshot; path: string; data: number[] } | undefined;

async function annotate(view: EditorView): Promise<void> {
  const [{ doc }, { path }, asked] = [view.state, current(), rules()];
  const [first, last] = [
    positionOf(doc, view.viewport.from).line - MARGIN,
    positionOf(doc, view.viewport.to).line + MARGIN,
  ];
  if (tokens?.rules !== asked || tokens.path !== path) {
    if (!tokenTypes.length)
      tokenTypes = await lanes.typing.ask<string[]>("tokenTypes", asked, { tokenTypes: {} }).catch(() => []);
    if (view.state.doc !== doc) return;
    tokens = { rules: asked, path, data: (await askEditor<{ data: number[] }>("semanticTokens/full"))?.data ?? [] };
  }
  if (view.state.doc !== doc) return;
  const [{ data }, marks] = [tokens, [] as Placed<Decoration>[]];
  for (let [at, line, character] = [0, 0, 0]; at < data.length && line <= last; at += 5) {
    [line, character] = [line + data[at], (data[at] ? 0 : character) + data[at + 1]];
    if (line < first) continue;
    const { from, to } = spanOf(doc, {
      start: { line, character },
      end: { line, character: character + data[at + 2] },
    });
    if (from < to) marks.push(Decoration.mark({ class: `t-${tokenTypes[data[at + 3]]}` }).range(from, to));
  }
  setColours(view, marks);

  const range = { start: { line: Math.max(0, first), character: 0 }, end: { line: last, character: 0 } };
  const hints = await askEditor<{ position: Position; label: string; tooltip: string }[]>("inlayHint", { range });
  if (view.state.doc !== doc) return;
  const widgets = (hints ?? []).map(({ position, label, tooltip }) =>
    Decoration.widget({ widget: new Share(label, tooltip), side: 1 }).range(offsetOf(doc, position)),
  );
  setShares(view, widgets);
}

/** Has the compiler's colours and shares drawn afresh, though the text is the same. */
export const reannotate = StateEffect.define<null>();

const annotations = ViewPlugin.define((view) => {
  const soon = debounced(120, () => annotate(view));
  soon();
  return {
    update({ docChanged, viewportMoved, transactions }) {
      if (
        docChanged ||
        viewportMoved ||
        transactions.some(({ effects }) => effects.some((effect) => effect.is(reannotate)))
      )
        soon();
    },
  };
});

interface Offer {
  label: string;
  detail?: string;
  documentation?: string;
  sortText: string;
  textEdit: TextEdit;
}

async function complete({ state, pos, explicit }: CompletionContext): Promise<CompletionResult | null> {
  if (!explicit && !/[\p{L}_#./`]$|[\p{L}_]\d+$/u.test(state.sliceDoc(Math.max(0, pos - 20), pos))) return null;
  const list = await askEditor<{ items: Offer[] }>("completion", { position: positionOf(state.doc, pos) });
  if (!list?.items.length) return null;
  const options = list.items.map(({ label, detail, documentation, sortText }) => ({
    label,
    detail,
    info: documentation,
    boost: -Number(sortText[0]),
  }));
  return { ...spanOf(state.doc, list.items[0].textEdit.range), options };
}

const hovers = hoverTooltip(async ({ state: { doc } }, pos) => {
  const hover = await askEditor<{ contents: { value: string }; range: Range }>(
    "hover",
    { position: positionOf(doc, pos) },
    lanes.study,
  );
  if (!hover) return null;
  const { from, to } = spanOf(doc, hover.range);
  const blocks = [...hover.contents.value.matchAll(/^(`{3,})\w*\n([\s\S]*?)\n\1$/gm)].map(([, , text]) =>
    el("pre", {}, text),
  );
  return { pos: from, end: to, create: () => ({ dom: el("div", { class: "hover" }, blocks) }) };
});

export const loot: Extension = [
  plainly,
  syntaxHighlighting(plainColours),
  colours,
  shares,
  annotations,
  autocompletion({ override: [complete], icons: false }),
  hovers,
];
