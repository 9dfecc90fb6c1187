// The pages of an item, of the checks and of the changes.

import { card, counted, el, facts, gradually, pageHeading, slot } from "./dom.js";
import { figureCells, figureTitles } from "./drops.js";
import { addressOf, caseAddress, heading, nameOf, site, tierClass, titleOf } from "./site.js";

/** @typedef {import("./dom.js").Child} Child */

/** @type {(item: Item, source: Source) => HTMLElement} */
function sourceLine(item, { table, odds, values, when, through = [], unsure }) {
  const containers = site.items.filter((container) => container.opens === table.name).map(titleOf);
  const remarks = [
    !odds && "only with inputs that this page does not hold",
    when && `with ${when}`,
    through.length > 0 && `after opening ${through.map(titleOf).join(", then ")}`,
    containers.length > 0 && `inside ${containers.join(" or ")}`,
    unsure && "other inputs may do better",
  ].filter(Boolean);
  return el(
    "a",
    { class: "line", href: values ? caseAddress(table, values) : addressOf("table", table) },
    nameOf(table),
    odds && figureCells(odds, item.tier, table.remembers ? "in that roll" : odds.oneIn),
    remarks.length > 0 && el("span", { class: "when" }, remarks.join(" · ")),
  );
}

/** @type {(item: Item) => Child[]} */
export function itemPage(item) {
  const sources = slot();
  sources.show(async () => {
    const found = await site.oracle.sources(item);
    if (!found.length) return el("p", { class: "empty" }, item.active ? "No table drops it." : "It is inactive, so it never drops.");
    return gradually(el("div", { class: "drops" }, figureTitles("Table", "Best chance")), found, 100, (source) => sourceLine(item, source));
  });
  const tier = item.tier !== undefined && el("span", { class: `chip key ${tierClass(item.tier)}` }, site.tiers[item.tier]);
  const contents = item.opens !== undefined && el("a", { class: "chip", href: addressOf("table", { name: item.opens }) }, "See what is inside");
  return [heading("Item", item, tier, contents), card("Where it comes from", sources.node), card("", facts(item.properties))];
}

/** @type {(checks: Checks) => Child[]} */
export function checksPage({ assertions, warnings }) {
  const failuresFirst = assertions.toSorted((a, b) => Math.sign(b.failures.length) - Math.sign(a.failures.length));
  const claims = gradually(el("div"), failuresFirst, 200, ({ name, text, place, failures }) =>
    el(
      "div",
      { class: "check" },
      el("span", { class: `verdict ${failures.length ? "bad" : "good"}` }, failures.length ? "Fails" : "Holds"),
      el("div", {}, name && el("b", {}, name), el("code", {}, text), el("small", {}, place), failures.map((failure) => el("pre", {}, failure))),
    ),
  );
  const cautions = gradually(el("div"), warnings, 100, ({ title, text }) =>
    el("div", { class: "check" }, el("span", { class: "verdict wary" }, "Warning"), el("details", {}, el("summary", {}, title), el("pre", {}, text))),
  );
  return [
    pageHeading("Checks", "An assertion is proved for every allowed input, or it fails the build."),
    card(counted(assertions.length, "assertion"), assertions.length ? claims : el("p", { class: "empty" }, "The rules assert nothing.")),
    card(counted(warnings.length, "warning"), warnings.length ? cautions : el("p", { class: "empty" }, "The compiler found nothing to warn of.")),
  ];
}

/** @type {(measure: string, text: string, factor?: string) => HTMLElement} */
const moved = (measure, text, factor) =>
  el(
    "span",
    { class: text.includes("→") ? "moved" : "still" },
    el("small", {}, measure),
    text,
    factor && el("span", { class: `verdict ${/^(×|gained)/.test(factor) ? "good" : "bad"}` }, factor),
  );

/** @type {(changes: Changes) => Child[]} */
export function changesPage({ against, headline, notes, tables }) {
  /** @type {Map<string, Named>[]} */
  const [tableNamed, itemNamed] = [site.tables, site.items].map((all) => new Map(all.map((named) => [named.name, named])));
  /** @type {(kind: "table" | "item", name: string) => HTMLElement} */
  const link = (kind, name) => {
    const named = (kind === "table" ? tableNamed : itemNamed).get(name);
    return named ? el("a", { href: addressOf(kind, named) }, nameOf(named)) : nameOf({ name });
  };
  /** @type {(change: Change) => HTMLElement} */
  const line = ({ subject, isItem, inputs, cells: [chance, chanceFactor, mean, meanFactor, count, note] }) =>
    el(
      "div",
      { class: "change" },
      el("span", {}, isItem ? link("item", subject) : subject, el("small", {}, inputs)),
      note ? el("span", { class: "wide" }, note) : [moved("Chance", chance, chanceFactor), moved("Average", mean, meanFactor), moved("Count", count)],
    );
  const cards = gradually(el("div"), tables, 50, ({ name, remark, changes }) =>
    card("", el("h2", {}, link("table", name), remark && el("span", { class: "chip" }, remark)), gradually(el("div"), changes, 25, line)),
  );
  return [pageHeading(`Changes since ${against}`, [headline, ...notes].join("\n")), cards];
}
