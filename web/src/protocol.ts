// The few shapes of the Language Server Protocol that the editor uses.

import type { ChangeSpec, Text } from "@codemirror/state";
import { lanes } from "./engine";
import { current, rules } from "./workspace";

export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface TextEdit {
  range: Range;
  newText: string;
}

export function offsetOf(doc: Text, { line, character }: Position): number {
  if (line >= doc.lines) return doc.length;
  const { from, to } = doc.line(line + 1);
  return Math.min(to, from + character);
}

export function positionOf(doc: Text, offset: number): Position {
  const { number, from } = doc.lineAt(offset);
  return { line: number - 1, character: offset - from };
}

export const spanOf = (doc: Text, { start, end }: Range) => ({ from: offsetOf(doc, start), to: offsetOf(doc, end) });

export const changesOf = (doc: Text, edits: TextEdit[]): ChangeSpec =>
  edits.map(({ range, newText }) => ({ ...spanOf(doc, range), insert: newText }));

export const editorRequest = (method: string, uri: string, params: object = {}): object => ({
  editor: { method: `textDocument/${method}`, params: { textDocument: { uri }, ...params } },
});

/** About the file in the editor. The editor does without what cannot be had. */
export const askEditor = <T>(method: string, params?: object, lane = lanes.typing): Promise<T | null> =>
  lane.ask<T | null>(method, rules(), editorRequest(method, current().path, params)).catch(() => null);
