// The report's first page: its totals, and a tile for each table.

import { el, gradually, pageHeading } from "./dom.js";
import { addressOf, bar, inOrder, nameOf, site, titleOf, variablesOf } from "./site.js";

/** How many drops a table's tile shows. */
const TILE_ROWS = 4;

/** @type {(table: Table, view: View | undefined) => HTMLElement} */
function tile(table, view) {
  const rows = view?.rows ?? [];
  const lines = rows.slice(0, TILE_ROWS).map(({ subject, chance }) =>
    el("span", { class: "brief" }, el("bdi", {}, titleOf(subject)), bar(chance[1], subject.tier), el("span", {}, chance[0])),
  );
  const notes = [
    rows.length > TILE_ROWS && `${rows.length - TILE_ROWS} more`,
    !view && "odds left out",
    view && rows.length === 0 && (table.variables.length ? "nothing in the usual case" : "drops nothing"),
    table.remembers && "first roll only",
    table.variables.length > 0 && `depends on ${variablesOf(table).map(({ name }) => name).join(", ")}`,
  ];
  return el("a", { class: "card tile", href: addressOf("table", table) }, el("h2", {}, nameOf(table)), lines, el("small", {}, notes.filter(Boolean).join(" · ")));
}

/** @type {(report: LootReport, glance: (table: Table) => View | undefined) => import("./dom.js").Child[]} */
export function overviewPage({ title, tables, held, checks, changes }, glance) {
  /** @type {(address: string, count: number, one: string, many: string, mood?: string) => HTMLElement} */
  const total = (address, count, one, many, mood = "") =>
    el("a", { class: `card total ${count ? mood : ""}`, href: address }, el("b", {}, count.toLocaleString("en")), count === 1 ? one : many);
  const failed = checks?.assertions.filter(({ failures }) => failures.length).length;
  const absent = held.filter(({ cases }, position) => !cases.length && tables[position].usual).length;
  return [
    pageHeading(title, "What each table drops, and how often. The odds are worked out from the rules, not sampled."),
    absent > 0 && el("p", { class: "notice" }, `To stay small, this page leaves out the odds of ${absent.toLocaleString("en")} of its tables.`),
    el(
      "div",
      { class: "totals" },
      total("#/tables", tables.length, "table", "tables"),
      total("#/items", site.items.length, "item", "items"),
      checks && [
        failed
          ? total("#/checks", failed, "assertion fails", "assertions fail", "bad")
          : total("#/checks", checks.assertions.length, "assertion holds", "assertions hold", "good"),
        total("#/checks", checks.warnings.length, "warning", "warnings", "wary"),
      ],
      changes && total("#/changes", changes.tables.length, "table changed", "tables changed"),
    ),
    gradually(el("div", { class: "tiles" }), inOrder(tables), 60, (table) => tile(table, glance(table))),
  ];
}
