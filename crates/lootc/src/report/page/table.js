// One table: its controls, its odds in the chosen case, and what lies behind each figure.

import { curves, histogram } from "./charts.js";
import { addressOf, bar, card, caseAddress, el, facts, gradually, heading, nameOf, report, tierClass } from "./dom.js";
import { sweeps } from "./sweeps.js";

/** Up to this many values are buttons; more are a slider or a menu. */
const FEW_VALUES = 6;

/** @type {(row: Row, table: Table) => HTMLElement} */
function detail(row, table) {
  const [item, odds] = [report.items[row.item], report.odds[row.odds]];
  const wait = row.wait === undefined ? undefined : report.waits[row.wait];
  /** @type {[string, string][]} */
  const exact = odds.fraction?.includes("/") ? [["Exact chance", odds.fraction]] : [];
  const byRoll = wait && wait.curve.length > 1 && curves({
    title: table.remembers ? "Chance of having it by roll N, from a fresh start" : "Chance of having it by roll N",
    percent: true,
    axis: wait.curve.map(([rolls]) => rolls),
    phrase: (rolls) => `By roll ${rolls}`,
    resting: Math.max(0, wait.curve.findIndex(([, chance]) => chance[1] >= 0.5)),
    series: [{ name: "", colour: "", points: wait.curve.map(([, chance]) => chance) }],
  });
  return el(
    "div",
    { class: `detail ${tierClass(item.tier)}` },
    facts([...exact, ...(wait?.facts ?? [])]),
    el(
      "div",
      { class: "charts" },
      row.counts !== undefined && histogram("How many in one roll", report.bars[row.counts], (count) => `Count ${count}`),
      byRoll,
      row.properties?.map(([name, bars]) => histogram(`Chance of one with each ${name}`, report.bars[bars], (value) => `${name} ${value}`)),
    ),
    el("a", { href: addressOf("item", item) }, "Where it comes from"),
  );
}

/** `opened` holds the items whose rows stay open as the case changes. @type {(table: Table, view: View, opened: Set<number>) => HTMLElement} */
function drops(table, view, opened) {
  const titles = ["Item", "", "Chance", "", "Count", "Average"].map((title) => el("span", {}, title));
  const list = gradually(el("div", { class: "drops" }, el("div", { class: "line titles" }, titles)), view.rows, 100, (row) => {
    const [item, odds] = [report.items[row.item], report.odds[row.odds]];
    const summary = el(
      "summary",
      { class: "line" },
      nameOf(item),
      bar(odds.chance[1], item.tier),
      el("b", { class: "chance" }, odds.chance[0]),
      el("span", { class: "one-in" }, odds.oneIn),
      el("span", { class: "count" }, odds.range),
      el("span", { class: "mean" }, odds.mean[0]),
    );
    const details = el("details", { "data-item": item.name, open: opened.has(row.item) }, summary, opened.has(row.item) && detail(row, table));
    details.addEventListener("toggle", () => {
      opened[details.open ? "add" : "delete"](row.item);
      if (details.open && details.childElementCount === 1) details.append(detail(row, table));
    });
    return details;
  });
  const tiers = [...new Set(view.rows.flatMap((row) => report.items[row.item].tier ?? []))].sort((a, b) => a - b);
  const footer = el(
    "p",
    { class: "footer" },
    view.nothing[1] > 0 && el("span", {}, "Nothing at all: ", el("b", {}, view.nothing[0])),
    tiers.map((tier) => el("span", { class: `key ${tierClass(tier)}` }, report.tiers[tier])),
  );
  return card("", view.rows.length ? [list, footer] : el("p", { class: "empty" }, "Nothing drops."));
}

/** @type {(control: Control, choose: (value: number) => void) => { node: HTMLElement, show: (value: number) => void }} */
function controlOf({ name, doc, values, places, state }, choose) {
  const legend = el("legend", { title: doc }, name, state && el("small", {}, "remembered"));
  const node = el("fieldset", { "data-input": name }, legend);
  if (values.length <= FEW_VALUES && values.join("").length < 32) {
    const radios = values.map((_, index) => el("input", { type: "radio", name, value: index }));
    radios.forEach((radio, index) => radio.addEventListener("change", () => choose(index)));
    node.append(el("div", { class: "segments" }, radios.map((radio, index) => el("label", {}, radio, el("span", {}, values[index])))));
    return { node, show: (value) => (radios[value].checked = true) };
  }
  const output = el("output");
  const field = places
    ? el("input", { type: "range", max: values.length - 1, "aria-label": name })
    : el("select", { "aria-label": name }, values.map((text, value) => el("option", { value }, text)));
  field.addEventListener("input", () => choose(Number(field.value)));
  node.append(el("div", { class: "slider" }, field, places && output));
  /** @type {(value: number) => void} */
  const show = (value) => {
    field.value = String(value);
    field.setAttribute("aria-valuetext", (output.value = values[value]));
  };
  return { node, show };
}

/** The case that is closest to `wanted`, and matches it at `fixed` if any does. @type {(table: Table, wanted: number[], fixed?: number) => Case} */
function closest(table, wanted, fixed) {
  /** @type {(candidate: Case) => number} */
  const distance = ({ at }) =>
    at.reduce((sum, value, axis) => sum + (value === wanted[axis] ? 0 : (axis === fixed ? 1e6 : 1) * (1000 + Math.abs(value - wanted[axis]))), 0);
  return table.cases.reduce((best, candidate) => (distance(candidate) < distance(best) ? candidate : best));
}

/** @type {(table: Table, query: URLSearchParams) => import("./dom.js").Child[]} */
export function tablePage(table, query) {
  const source = el("details", { class: "card source" }, el("summary", {}, "As written in ", el("code", {}, table.place)), el("pre", {}, table.text));
  if (!table.cases.length) return [heading("Table", table), card("", el("p", { class: "empty" }, "No allowed inputs were found for this table.")), source];
  const asked = table.controls.map(({ name, values }) => values.indexOf(query.get(name) ?? ""));
  let shown = closest(table, asked.map((value, axis) => (value < 0 ? table.cases[0].at[axis] : value)));
  const rows = table.views[shown.view].rows;
  const opened = new Set(rows.length <= 2 ? rows.filter((row) => row.wait !== undefined || row.counts !== undefined || row.properties).slice(-1).map((row) => row.item) : []);
  const [body, notice] = [el("div"), el("p", { class: "notice", role: "status" })];
  const controls = table.controls.map((control, axis) =>
    controlOf(control, (value) => {
      const wanted = shown.at.map((old, other) => (other === axis ? value : old));
      shown = closest(table, wanted, axis);
      const moved = table.controls.flatMap(({ name, values }, other) => (shown.at[other] === wanted[other] ? [] : `${name} is now ${values[shown.at[other]]}`));
      const reason = table.complete ? "The rules forbid that combination" : "This page does not hold that combination";
      notice.textContent = moved.length ? `${reason}, so ${moved.join(" and ")}.` : "";
      draw();
      history.replaceState(null, "", caseAddress(table, shown));
    }),
  );
  function draw() {
    controls.forEach((control, axis) => control.show(shown.at[axis]));
    body.replaceChildren(el("div", {}, drops(table, table.views[shown.view], opened), sweeps(table, shown)));
  }
  draw();
  const partial = table.controls.filter((control) => control.partial).map((control) => control.name);
  const note = partial.length > 0 && el("p", { class: "note" }, `Only some values of ${partial.join(", ")} are in this page. `, el("code", {}, "lootc odds"), " answers for any.");
  const form = controls.length > 0 && card("", el("div", { class: "controls" }, controls.map(({ node }) => node)), notice, note);
  return [heading("Table", table), form, body, source];
}
