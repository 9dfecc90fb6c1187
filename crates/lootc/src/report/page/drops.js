// The rows of a table's odds, and what lies behind each figure.

import { curves, histogram } from "./charts.js";
import { card, el, facts, gradually, prose } from "./dom.js";
import { addressOf, bar, nameOf, site, tierClass, titleOf } from "./site.js";

/** @typedef {import("./dom.js").Child} Child */

/** @type {Odds} */
const NEVER = { chance: ["0%", 0], oneIn: "", mean: ["0", 0], range: "0" };

/** @type {(subject: string, chance: string) => HTMLElement} */
export const figureTitles = (subject, chance) =>
  el("div", { class: "line titles" }, [subject, "", chance, "", "Count", "Average"].map((title) => el("span", {}, title)));

/** @type {(odds: Odds, tier: number | undefined, aside: string) => HTMLElement[]} */
export const figureCells = (odds, tier, aside) => [
  bar(odds.chance[1], tier),
  el("b", { class: "chance" }, odds.chance[0]),
  el("span", { class: "one-in" }, aside),
  el("span", { class: "count" }, odds.range),
  el("span", { class: "mean" }, odds.mean[0]),
];

/** @type {(title: string, wait: Wait) => Child} */
export const waitCurve = (title, { curve }) =>
  curve.length > 1 &&
  curves({
    title,
    percent: true,
    axis: curve.map(([rolls]) => rolls),
    phrase: (rolls) => `By roll ${rolls}`,
    resting: Math.max(0, curve.findIndex(([, chance]) => chance[1] >= 0.5)),
    series: [{ name: "", colour: "", points: curve.map(([, chance]) => chance) }],
  });

/** @type {(goal: Goal) => HTMLElement} */
export const goalCard = ({ names, goal, inputs, wait, terms, obstacles, notes }) =>
  card(
    names.join(" · ") || "Goal",
    el(
      "div",
      { class: "goal" },
      el("p", {}, "Until a player has ", el("code", {}, goal), inputs && el("small", {}, ", with ", el("code", {}, inputs))),
      obstacles.map((text) => el("p", { class: "notice" }, prose(text))),
      facts(wait.facts),
      waitCurve("Chance of being done by roll N", wait),
      terms.length > 0 && el("div", {}, el("h3", {}, "Mean rolls for each term by itself"), facts(terms.map(([term, mean, remark]) => [term, remark ? `${mean} (${remark})` : mean]))),
      notes.map((text) => el("p", { class: "note" }, prose(text))),
    ),
  );

/** @type {(row: Row, view: View, lasting: Row | undefined, run: LongRun | undefined) => HTMLElement} */
function detail({ subject, fraction, wait: ownWait, histograms }, view, lasting, run) {
  const wait = lasting?.wait ?? ownWait;
  const from = !lasting ? "" : run?.fresh ? ", from a fresh start" : ", from the state that is set";
  /** @type {[string, string][]} */
  const exact = fraction?.includes("/") ? [["Exact chance", fraction]] : [];
  const charts = histograms?.map(({ property, bars }) =>
    property ? histogram(`Chance of one with each ${property}`, bars, (value) => `${property} ${value}`) : histogram("How many in one roll", bars, (count) => `Count ${count}`),
  );
  const isItem = "active" in subject;
  return el(
    "div",
    { class: `detail ${tierClass(subject.tier)}` },
    subject.doc && el("p", { class: "doc" }, subject.doc),
    facts([...exact, ...(wait?.facts ?? [])]),
    el("div", { class: "charts" }, charts, wait && waitCurve(`Chance of having it by roll N${from}`, wait)),
    view.brief && el("p", { class: "note" }, site.oracle.details ? "Working out the histograms…" : "To stay small, this page leaves out the histograms and waits of this table."),
    el(
      "p",
      { class: "links" },
      el("a", { href: addressOf(isItem ? "item" : "search", subject) }, isItem ? "Where it comes from" : "Its items"),
      subject.opens !== undefined && el("a", { href: addressOf("table", { name: subject.opens }) }, "What is inside"),
    ),
  );
}

/**
 * @param {Table} table
 * @param {View} view
 * @param {LongRun | undefined} run
 * @param {Set<string>} opened the rows that stay open as the case changes
 */
export function dropsCard(table, view, run, opened) {
  /** @type {(title: string, list: "rows" | "parts" | "totals") => Child} */
  const section = (title, list) => {
    const lasting = new Map(run?.view?.[list].map((row) => [row.subject, row]));
    const now = new Set(view[list].map((row) => row.subject));
    const later = [...lasting.keys()].filter((subject) => !now.has(subject)).map((subject) => ({ subject, ...NEVER }));
    const rows = [...view[list], ...later];
    /** @type {(row: Row) => HTMLElement} */
    const line = (row) => {
      const { subject } = row;
      const [key, rate] = [`${list} ${subject.name}`, lasting.get(subject)];
      const name = nameOf(list === "totals" ? { name: `any ${titleOf(subject)}` } : subject);
      const aside = table.remembers ? (rate?.chance[0] ?? "") : row.oneIn;
      const summary = el("summary", { class: "line" }, name, figureCells(row, subject.tier, aside));
      const attribute = { rows: "data-item", parts: "data-part", totals: "data-tag" }[list];
      const details = el("details", { [attribute]: subject.name, open: opened.has(key) }, summary, opened.has(key) && detail(row, view, rate, run));
      details.addEventListener("toggle", () => {
        opened[details.open ? "add" : "delete"](key);
        if (details.open && details.childElementCount === 1) details.append(detail(row, view, rate, run));
      });
      return details;
    };
    const titles = figureTitles(title, table.remembers ? "This roll" : "Chance");
    if (table.remembers) titles.children[3].textContent = "Long run";
    return rows.length > 0 && gradually(el("div", { class: table.remembers ? "drops remembers" : "drops" }, titles), rows, 100, line);
  };
  const [totals, items, parts] = [section("Total", "totals"), section("Item", "rows"), section("Part", "parts")];
  const tiers = [...new Set(view.rows.flatMap((row) => row.subject.tier ?? []))].sort((a, b) => a - b);
  const footer = el(
    "p",
    { class: "footer" },
    view.nothing && view.nothing[1] > 0 && el("span", {}, "Nothing at all: ", el("b", {}, view.nothing[0])),
    tiers.map((tier) => el("span", { class: `key ${tierClass(tier)}` }, site.tiers[tier])),
  );
  const lacksTotals = !view.nothing && el("p", { class: "note" }, prose("To stay small, this page leaves out the totals of this table. `lootc odds --tags` and the studio give them."));
  // Below a long list, totals would not be found.
  const lists = view.rows.length > 12 ? [totals, items, parts] : [items, parts, totals];
  return card("", items ? [...lists, footer] : el("p", { class: "empty" }, "Nothing drops."), lacksTotals, run?.note && el("p", { class: "note" }, run.note));
}
