// Builds the page. Strings only ever become text nodes, so no label can be read as markup.

/** @typedef {Node | string | false | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {LootReport} */
export const report = JSON.parse(byId("data").textContent);

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function el(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @type {(tag: string, attributes?: Attributes, ...children: (Child | Child[])[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(named: Named) => string} */
export const titleOf = (named) => named.label || named.name;

const collator = new Intl.Collator("en", { numeric: true });

/** @type {<T extends Named>(all: T[]) => T[]} */
export const inOrder = (all) => [...all].sort((a, b) => collator.compare(titleOf(a), titleOf(b)));

/** Lets a long name wrap between its words. @type {(text: string) => Child[]} */
const breakable = (text) => (text.length < 24 ? [text] : text.split(/(?<=[_/])/).flatMap((word) => [word, el("wbr")]));

/** The label, with the name beside it if that says more. @type {(named: Named) => HTMLElement} */
export const nameOf = (named) =>
  el("span", { class: "name" }, el("bdi", {}, breakable(titleOf(named))), named.label && el("code", {}, breakable(named.name)));

/** @type {(kind: "table" | "item", named: { name: string }) => string} */
export const addressOf = (kind, named) => `#/${kind}/${encodeURIComponent(named.name)}`;

/** @type {(table: Table, shown: Case) => string} */
export function caseAddress(table, shown) {
  const values = new URLSearchParams(table.controls.map((control, at) => [control.name, control.values[shown.at[at]]]));
  return addressOf("table", table) + (table.controls.length ? `?${values}` : "");
}

/** How many colours the style sheet has for tiers, and for curves. */
export const COLOURS = 8;

/** @type {(tier: number | undefined) => string} */
export const tierClass = (tier) =>
  tier === undefined ? "" : `tier${Math.floor(tier * Math.min(1, COLOURS / report.tiers.length))}`;

/** A bar as long as a chance. One that is not zero always shows. @type {(chance: number, tier?: number) => HTMLElement} */
export const bar = (chance, tier) =>
  el("span", { class: `bar ${tierClass(tier)}` }, chance > 0 && el("i", { style: `width:${chance * 100}%` }));

/** @type {(pairs: [string, string][]) => HTMLElement} */
export const facts = (pairs) =>
  el("dl", { class: "facts" }, pairs.map(([name, value]) => el("div", {}, el("dt", {}, name), el("dd", {}, value))));

/** @type {(title: string, ...children: (Child | Child[])[]) => HTMLElement} */
export const card = (title, ...children) => el("section", { class: "card" }, title && el("h2", {}, title), ...children);

/** @type {(kind: string, named: Named, ...more: Child[]) => HTMLElement} */
export const heading = (kind, named, ...more) =>
  el(
    "div",
    { class: "heading" },
    el("p", { class: "kind" }, kind),
    el("h1", {}, nameOf(named)),
    named.doc && el("p", { class: "doc" }, named.doc),
    el("p", { class: "chips" }, more, named.tags.map((tag) => el("a", { class: "chip", href: `#/search/${encodeURIComponent(tag)}` }, tag))),
  );

/**
 * A long list in instalments, so that the page stays quick.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} entries
 * @param {number} instalment
 * @param {(entry: T) => HTMLElement} build
 */
export function gradually(parent, entries, instalment, build) {
  parent.append(...entries.slice(0, instalment).map(build));
  if (entries.length > instalment) {
    const more = el("button", { class: "more" }, `Show more (${(entries.length - instalment).toLocaleString("en")} left)`);
    more.addEventListener("click", () => {
      const before = more.previousElementSibling;
      more.remove();
      gradually(parent, entries.slice(instalment), instalment * 2, build);
      const next = before?.nextElementSibling;
      /** @type {HTMLElement | null | undefined} */ (next?.querySelector("a, summary") ?? next)?.focus();
    });
    parent.append(more);
  }
  return parent;
}
