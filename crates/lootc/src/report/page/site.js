// The rules that the views show: their names, their addresses, and who knows their odds.

import { el } from "./dom.js";

export const site = /** @type {Site} */ ({});

/** Whoever hosts the views calls this first. @type {(catalogue: Catalogue, oracle: Oracle) => void} */
export function showRules({ tiers, tags, items, variables, tables }, oracle) {
  Object.assign(site, { tiers, tags, variables, tables, oracle, items: items.filter(Boolean), numbered: items });
}

/** @type {(named: Named) => string} */
export const titleOf = (named) => named.label || named.name;

const collator = new Intl.Collator("en", { numeric: true });

/** @type {<T extends Named>(all: T[]) => T[]} */
export const inOrder = (all) => all.toSorted((a, b) => collator.compare(titleOf(a), titleOf(b)));

/** Lets a long name wrap between its words. @type {(text: string) => import("./dom.js").Child[]} */
const breakable = (text) => (text.length < 24 ? [text] : text.split(/(?<=[_/])/).flatMap((word) => [word, el("wbr")]));

/** The label, with the name beside it if that says more. @type {(named: Named) => HTMLElement} */
export const nameOf = (named) =>
  el("span", { class: "name" }, el("bdi", {}, breakable(titleOf(named))), named.label && el("code", {}, breakable(named.name)));

/** @type {(table: Table) => Variable[]} */
export const variablesOf = (table) => table.variables.map((variable) => site.variables[variable]);

/** @type {(kind: string, named: { name: string }) => string} */
export const addressOf = (kind, named) => `#/${kind}/${encodeURIComponent(named.name)}`;

/** @type {(table: Table, values: Values, kind?: string) => string} */
export function caseAddress(table, values, kind = "table") {
  const query = new URLSearchParams(variablesOf(table).map(({ name }, axis) => [name, values[axis]]));
  return addressOf(kind, table) + (query.size ? `?${query}` : "");
}

/** @type {(address: string) => { section: string, name: string, query: URLSearchParams }} */
export function parseAddress(address) {
  const [path, ...query] = address.split("?");
  const [, section = "", ...rest] = path.split("/");
  const found = { section, name: rest.join("/"), query: new URLSearchParams(query.join("?")) };
  try {
    return { ...found, name: decodeURIComponent(found.name) };
  } catch {
    return found;
  }
}

/** How many colours the style sheet has for tiers, and for curves. */
export const COLOURS = 8;

/** @type {(tier: number | undefined) => string} */
export const tierClass = (tier) => (tier === undefined ? "" : `tier${Math.floor(tier * Math.min(1, COLOURS / site.tiers.length))}`);

/** A bar as long as a chance. One that is not zero always shows. @type {(chance: number, tier?: number) => HTMLElement} */
export const bar = (chance, tier) => el("span", { class: `bar ${tierClass(tier)}` }, chance > 0 && el("i", { style: `width:${chance * 100}%` }));

/** @type {(kind: string, named: Named, ...more: import("./dom.js").Child[]) => HTMLElement} */
export const heading = (kind, named, ...more) =>
  el(
    "div",
    { class: "heading" },
    el("p", { class: "kind" }, kind),
    el("h1", {}, nameOf(named)),
    named.doc && el("p", { class: "doc" }, named.doc),
    el("p", { class: "chips" }, more, named.tags?.map((name) => el("a", { class: "chip", href: addressOf("search", { name }) }, name))),
  );

/** @type {(odds: Pools["odds"][number]) => Odds} */
export const unpackOdds = ([chanceText, chance, oneIn, meanText, mean, range, fraction]) => ({
  chance: [chanceText, chance],
  oneIn,
  mean: [meanText, mean],
  range,
  fraction,
});

/** @type {(pools: Pools, position: number) => View} */
export function unpack(pools, position) {
  const { rows, parts = [], totals = [], nothing, brief } = pools.views[position];
  /** @type {(packed: PackedRow[], subjects: Named[]) => Row[]} */
  const unpacked = (packed, subjects) =>
    packed.map(([subject, odds, wait, histograms]) => ({
      subject: subjects[subject],
      ...unpackOdds(pools.odds[odds]),
      wait: pools.waits[wait ?? -1],
      histograms: pools.histograms[histograms ?? -1],
    }));
  return { rows: unpacked(rows, site.numbered), parts: unpacked(parts, site.numbered), totals: unpacked(totals, site.tags), nothing, brief };
}

/** The least and the most that a case allows of a variable. @type {(variable: Variable, within: Within[number]) => [bigint, bigint]} */
export function endsOf({ numbers, choices }, within) {
  const ends = within ?? numbers ?? [0, (choices?.length ?? 1) - 1];
  return Array.isArray(ends) ? [BigInt(ends[0]), BigInt(ends[1])] : [BigInt(ends), BigInt(ends)];
}

/** @type {(variable: Variable, value: bigint) => string} */
export const textOf = ({ numbers, choices }, value) => (numbers ? String(value) : (choices?.[Number(value)] ?? ""));

/** @type {(value: bigint, ends: [bigint, bigint]) => bigint} */
export const clamp = (value, [least, most]) => (value < least ? least : value > most ? most : value);

/** What a case asks of the variables that matter to it: `level 40 to 49, source raid`. @type {(table: Table, within: Within) => string} */
export function inWords(table, within) {
  const said = variablesOf(table).flatMap((variable, axis) => {
    if (within[axis] === null || variable.members) return [];
    const [least, most] = endsOf(variable, within[axis]);
    if (variable.choices) return `${variable.name} ${variable.choices.slice(Number(least), Number(most) + 1).join(" or ")}`;
    return `${variable.name} ${least}${least === most ? "" : ` to ${most}`}`;
  });
  return said.join(", ");
}
