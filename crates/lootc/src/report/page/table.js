// One table: its controls, and its odds in the chosen case.

import { controlsOf, objections, valuesIn } from "./controls.js";
import { card, el, prose, slot } from "./dom.js";
import { dropsCard, goalCard } from "./drops.js";
import { addressOf, caseAddress, heading, site, titleOf, variablesOf } from "./site.js";
import { sweeps } from "./sweeps.js";

/** @typedef {import("./dom.js").Child} Child */

/** @type {(table: Table) => Child} */
function sourceCard({ text, places = [] }) {
  const [declared, ...patches] = places.map(([path, line]) => el("code", {}, `${path}:${line}`));
  const patched = patches.flatMap((place, index) => [index ? " and " : ", as patched by ", place]);
  return text !== undefined && el("details", { class: "card source" }, el("summary", {}, "Its rules, from ", declared, patched), el("pre", {}, text));
}

/** @type {(table: Table, values: Values, refusal: Refusal) => HTMLElement} */
function refusalCard(table, values, { refused, nearest }) {
  const moved = variablesOf(table).flatMap(({ name, members }, axis) =>
    nearest && nearest[axis] !== values[axis] ? `${name} ${nearest[axis] || (members ? "empty" : "")}` : [],
  );
  const link = nearest && el("a", { href: caseAddress(table, nearest) }, moved.length ? `Show the odds with ${moved.join(" and ")}` : "Show the odds without it");
  return card("", el("p", { class: "notice", role: "alert" }, prose(refused)), link);
}

/**
 * The heading and the controls of a page about one table. They outlast a change of case or of rules, so that
 * nothing that is being dragged or typed in is replaced.
 * @param {string} section of the address
 * @param {(table: Table, values: Values, refusal?: HTMLElement) => Promise<void>} draw
 */
export function caseForm(section, draw) {
  const [top, form] = [el("div"), el("div")];
  /** @type {ReturnType<typeof controlsOf>} */
  let controls;
  let signature = "";
  /** @type {Table} */
  let table;
  /** @type {(values: Values, faults: string[]) => Promise<void>} */
  const apply = (values, faults) => {
    controls.show(values);
    const refused = table.usual ? [...faults, ...objections(table, values)].join(" ") : "The rules allow no inputs for this table.";
    const nearest = table.usual?.map((usual, axis) => (objections(table, table.usual?.with(axis, values[axis]) ?? []).length ? usual : values[axis]));
    return draw(table, values, refused ? refusalCard(table, values, { refused, nearest }) : undefined);
  };
  /** @type {(shown: Table, query: URLSearchParams) => Promise<void>} */
  const show = (shown, query) => {
    table = shown;
    const containers = site.items.filter((item) => item.opens === table.name);
    const chips = containers.map((item) => el("a", { class: "chip", href: addressOf("item", item) }, `inside ${titleOf(item)}`));
    top.replaceChildren(heading(table.private ? "Private table" : "Table", table, ...chips));
    const now = JSON.stringify([table.name, table.variables, variablesOf(table)]);
    if (now !== signature) {
      signature = now;
      controls = controlsOf(table, (values) => {
        history.replaceState(history.state, "", caseAddress(table, values, section));
        apply(values, []);
      });
      const caveat = site.oracle.caveat?.(table);
      form.replaceChildren(table.variables.length ? card("", controls.node, caveat && el("p", { class: "note" }, caveat)) : "");
    }
    const { values, faults } = valuesIn(table, query);
    return apply(values, faults);
  };
  return { nodes: [top, form], show };
}

/** `show` settles when the first odds are on the page. */
export function tablePage() {
  const [drops, goals, curves, source] = [slot(), slot(), slot(), el("div")];
  /** @type {Set<string> | undefined} */
  let opened;
  let latest = 0;
  const form = caseForm("table", async (table, values, refusal) => {
    const mine = ++latest;
    source.replaceChildren(sourceCard(table) || "");
    /** @type {View | undefined} */
    let view;
    /** @type {(view: View, run?: LongRun) => HTMLElement} */
    const cardOf = (view, run) => {
      opened ??= new Set(view.rows.length <= 2 ? view.rows.filter((row) => row.chance[1] < 1 || row.histograms).slice(-1).map((row) => `rows ${row.subject.name}`) : []);
      return dropsCard(table, view, run, opened);
    };
    await drops.show(async () => {
      const answer = refusal ?? (await site.oracle.odds(table, values));
      if (answer instanceof HTMLElement) return answer;
      return "refused" in answer ? refusalCard(table, values, answer) : cardOf((view = answer));
    });
    if (mine !== latest) return;
    const first = view;
    if (first && (table.remembers || (first.brief && site.oracle.details))) {
      const more = Promise.all([site.oracle.details?.(table, values) ?? first, table.remembers ? site.oracle.longRun(table, values) : undefined]);
      /** @type {(view: View | Refusal, run?: LongRun) => unknown} */
      const redraw = (view, run) => mine === latest && drops.show(async () => cardOf("refused" in view ? first : view, run));
      more.then(
        ([view, run]) => redraw(view, run),
        (error) => redraw({ ...first, brief: false }, { note: error.message }),
      );
    }
    curves.show(async () => first && sweeps(table, values));
    goals.show(async () => first && (await site.oracle.goals(table, values)).map(goalCard));
  });
  return { node: el("div", {}, form.nodes, drops.node, curves.node, goals.node, source), show: form.show };
}
