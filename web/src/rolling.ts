// Rolls a table as the game would, and tells how each drop came about.

import { card, el, prose, slot } from "views/dom.js";
import { site, tierClass, titleOf } from "views/site.js";
import { caseForm } from "views/table.js";
import { edit } from "./editor";
import { lanes } from "./engine";
import { setting, shownRules } from "./oracle";
import { button } from "./widgets";

interface Drop {
  item: string;
  count: number;
  properties: Record<string, unknown>;
  parts?: Drop[];
}

interface Roll {
  drops: Drop[];
  state?: Record<string, unknown>;
  story: { file: string; line: number; depth: number; text: string }[];
}

/** How many of the latest rolls are listed. */
const LISTED = 20;

const pairs = (values: Record<string, unknown>): string =>
  Object.entries(values)
    .map(([name, value]) => `${name} ${value}`)
    .join(", ");

function dropChip({ item: name, count, properties, parts = [] }: Drop): HTMLElement {
  const item = site.items.find((item) => item.name === name);
  const label = el("b", {}, item ? titleOf(item) : name, count !== 1 && ` × ${count}`);
  return el(
    "span",
    { class: `drop key ${tierClass(item?.tier)}` },
    label,
    el("small", {}, pairs(properties)),
    parts.map(dropChip),
  );
}

function rollLine({ drops, state, story }: Roll, number: number, isLatest: boolean): HTMLElement {
  const steps = story.map(({ file, line, depth, text }) =>
    button(
      [el("span", { style: `padding-left:${depth}em` }, prose(text)), el("code", {}, `${file}:${line}`)],
      () => edit(file, { line: line - 1, character: 0 }),
      { class: "place" },
    ),
  );
  return el(
    "details",
    { class: "roll", open: isLatest },
    el(
      "summary",
      {},
      el("small", {}, `Roll ${number}`),
      drops.length ? drops.map(dropChip) : el("span", { class: "empty" }, "nothing"),
    ),
    el("div", { class: "story" }, steps, state && el("p", { class: "note" }, `State afterwards: ${pairs(state)}`)),
  );
}

export function rollPage() {
  const seed = el("input", {
    type: "number",
    min: 0,
    max: Number.MAX_SAFE_INTEGER,
    required: true,
    value: Math.floor(Math.random() * 100_000),
  });
  const rolls = slot();
  let made = 0;
  let draw = async (): Promise<void> => {};
  const form = caseForm("roll", (table, values, refusal) => {
    draw = () =>
      rolls.show(async () => {
        if (refusal || !made) return refusal;
        if (!seed.validity.valid) throw new Error("A seed is a whole number, from 0 up.");
        const skip = Math.max(0, made - LISTED);
        const views = { ask: "roll", ...setting(table, values), seed: seed.valueAsNumber, skip, count: made - skip };
        const found = await lanes.study.ask<Roll[]>("roll", shownRules(), { views });
        return card(
          "",
          found.map((roll, index) => rollLine(roll, skip + index + 1, index === found.length - 1)).reverse(),
        );
      });
    return draw();
  });
  const roll = (total: () => number) => () => {
    made = total();
    return draw();
  };
  seed.addEventListener("input", () => draw());
  const buttons = [
    button(
      "Roll",
      roll(() => made + 1),
      { class: "primary", id: "roll" },
    ),
    button(
      "Roll 10",
      roll(() => made + 10),
    ),
    button(
      "Start again",
      roll(() => 0),
    ),
  ];
  return {
    node: el(
      "div",
      {},
      form.nodes,
      card("", el("div", { class: "row" }, el("p", { class: "chips" }, buttons), el("label", {}, "Seed ", seed))),
      rolls.node,
    ),
    show: form.show,
  };
}
