// Every page but a table's own.

import { addressOf, bar, card, caseAddress, counted, el, facts, gradually, heading, inOrder, nameOf, report, tierClass, titleOf } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */

/** How many drops a table's tile shows. */
const TILE_ROWS = 4;

export const failedAssertions = report.assertions.filter((assertion) => assertion.failures.length > 0);

/** @type {(title: string, text: string) => HTMLElement} */
const pageHeading = (title, text) => el("div", { class: "heading" }, el("h1", {}, title), el("p", { class: "doc" }, text));

/** @type {(table: Table) => HTMLElement} */
function tile(table) {
  const rows = table.cases.length ? table.views[table.cases[0].view].rows : [];
  const lines = rows.slice(0, TILE_ROWS).map((row) => {
    const [item, { chance }] = [report.items[row.item], report.odds[row.odds]];
    return el("span", { class: "brief" }, el("bdi", {}, titleOf(item)), bar(chance[1], item.tier), el("span", {}, chance[0]));
  });
  const notes = [
    rows.length > TILE_ROWS && `${rows.length - TILE_ROWS} more`,
    rows.length === 0 && (table.controls.length ? "nothing in the usual case" : "drops nothing"),
    table.controls.length > 0 && `depends on ${table.controls.map(({ name }) => name).join(", ")}`,
  ];
  return el("a", { class: "card tile", href: addressOf("table", table) }, el("h2", {}, nameOf(table)), lines, el("small", {}, notes.filter(Boolean).join(" · ")));
}

/** @type {() => Child[]} */
export function overviewPage() {
  const { tables, items, assertions, warnings, changes } = report;
  /** @type {(address: string, count: number, text: string, mood?: string) => HTMLElement} */
  const total = (address, count, text, mood = "") => el("a", { class: `card total ${mood}`, href: address }, el("b", {}, count.toLocaleString("en")), text);
  /** @type {(count: number, one: string, many: string) => string} */
  const word = (count, one, many) => (count === 1 ? one : many);
  const failed = failedAssertions.length;
  return [
    pageHeading(report.title, "What each table drops, and how often. The odds are worked out from the rules, not sampled."),
    el(
      "div",
      { class: "totals" },
      total("#/tables", tables.length, word(tables.length, "table", "tables")),
      total("#/items", items.length, word(items.length, "item", "items")),
      failed > 0
        ? total("#/checks", failed, word(failed, "assertion fails", "assertions fail"), "bad")
        : total("#/checks", assertions.length, word(assertions.length, "assertion holds", "assertions hold"), assertions.length ? "good" : ""),
      total("#/checks", warnings.length, word(warnings.length, "warning", "warnings"), warnings.length ? "wary" : ""),
      changes && total("#/changes", changes.tables.length, word(changes.tables.length, "table changed", "tables changed")),
    ),
    gradually(el("div", { class: "tiles" }), inOrder(tables), 60, tile),
  ];
}

/** @type {(item: Item) => Child[]} */
export function itemPage(item) {
  const titles = ["Table", "", "Best chance", "", "Count", "Average"].map((title) => el("span", {}, title));
  const list = gradually(el("div", { class: "drops" }, el("div", { class: "line titles" }, titles)), item.sources, 100, (source) => {
    const table = report.tables[source.table];
    if (!source.best) return el("a", { class: "line", href: addressOf("table", table) }, nameOf(table), el("span", { class: "when" }, "only with inputs that this page does not hold"));
    const [best, odds] = [table.cases[source.best[0]], report.odds[source.best[1]]];
    const matters = (/** @type {number} */ axis) => best.at[axis] !== table.cases[0].at[axis] || table.controls.length <= 2;
    const when = table.controls.flatMap(({ name, values }, axis) => (matters(axis) ? `${name} ${values[best.at[axis]]}` : []));
    return el(
      "a",
      { class: "line", href: caseAddress(table, best) },
      nameOf(table),
      bar(odds.chance[1], item.tier),
      el("b", { class: "chance" }, odds.chance[0]),
      el("span", { class: "one-in" }, odds.oneIn),
      el("span", { class: "count" }, odds.range),
      el("span", { class: "mean" }, odds.mean[0]),
      when.length > 0 && el("span", { class: "when" }, `with ${when.join(", ")}`),
    );
  });
  const none = item.active ? "No table drops it." : "It is inactive, so it never drops.";
  return [
    heading("Item", item, item.tier !== undefined && el("span", { class: `chip key ${tierClass(item.tier)}` }, report.tiers[item.tier])),
    card("Where it comes from", item.sources.length ? list : el("p", { class: "empty" }, none)),
    card("", facts(item.properties)),
  ];
}

/** @type {() => Child[]} */
export function checksPage() {
  const { assertions, warnings } = report;
  const failuresFirst = [...failedAssertions, ...assertions.filter((assertion) => !assertion.failures.length)];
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
  const [tableNamed, itemNamed] = [report.tables, report.items].map((all) => new Map(all.map((named) => [named.name, named])));
  /** @type {(kind: "table" | "item", name: string) => HTMLElement} */
  const link = (kind, name) => {
    const named = (kind === "table" ? tableNamed : itemNamed).get(name);
    return named ? el("a", { href: addressOf(kind, named) }, nameOf(named)) : nameOf({ name, tags: [] });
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
