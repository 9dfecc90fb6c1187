// The pages that take a typed question: a goal, and the value of a formula.

import { type Child, card, el, pageHeading, prose, slot } from "views/dom.js";
import { goalCard } from "views/drops.js";
import { site } from "views/site.js";
import { caseForm } from "views/table.js";
import { lanes } from "./engine";
import { setting, shownRules } from "./oracle";
import { button } from "./widgets";
import { amend, current } from "./workspace";

/** What is typed into it is kept with the project, and goes into its links. */
function field<Field extends HTMLInputElement | HTMLSelectElement>(node: Field): Field {
  node.value = current().fields[node.name] ?? node.value;
  return node;
}

function questionForm(
  fields: (HTMLInputElement | HTMLSelectElement)[],
  children: Child[],
  ask: () => unknown,
): HTMLElement {
  const form = el("form", { class: "ask" }, children, el("button", { class: "primary" }, "Work it out"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    amend({ fields: { ...current().fields, ...Object.fromEntries(fields.map(({ name, value }) => [name, value])) } });
    ask();
  });
  return form;
}

const study = <T>(views: object): Promise<T> => lanes.study.ask<T>("question", shownRules(), { views });

/** The compiler's messages quote the question, and point into it. */
const mistake = (error: Error): HTMLElement => card("", el("pre", { class: "trouble" }, error.message));

export function goalPage() {
  const goal = field(
    el("input", { name: "goal", placeholder: "sword x 2, each #gem", autocomplete: "off", spellcheck: "false" }),
  );
  const opens = el("input", { type: "checkbox", checked: current().fields.open === "true" });
  const containers = el("label", { class: "note" }, opens, prose(" Count what containers hold, as `--open` does"));
  opens.addEventListener("change", () => {
    amend({ fields: { ...current().fields, open: String(opens.checked) } });
    void draw();
  });
  const [answer, ideas] = [slot(), slot()];
  let draw = async (): Promise<void> => {};
  const form = caseForm("goal", async (table, values, refusal) => {
    draw = () =>
      answer.show(async () => {
        const typed = current().fields.goal?.trim();
        const question = { goal: typed, open: opens.checked, ...setting(table, values) };
        return refusal ?? (typed && (await study<Goal>({ ask: "until", question }).then(goalCard, mistake)));
      });
    containers.hidden = !site.items.some((item) => item.opens !== undefined);
    void draw();
    await ideas.show(async () => {
      if (refusal) return [];
      const found = await lanes.odds.ask<string[]>("ideas", shownRules(), {
        views: { ask: "ideas", table: table.name },
      });
      const take = (text: string) => () => {
        goal.value = text;
        goal.form?.requestSubmit();
      };
      return el(
        "p",
        { class: "chips" },
        found.map((text) => button(text, take(text), { class: "chip" })),
      );
    });
  });
  const question = questionForm([goal], [el("label", {}, "How many rolls until a player has", goal)], () => draw());
  return { node: el("div", {}, form.nodes, card("", question, ideas.node, containers), answer.node), show: form.show };
}

export function solvePage() {
  const [formula, assertion] = ["formula", "assertion"].map((name) => el("select", { name, required: true }));
  const range = field(el("input", { name: "range", value: "0%..100%", required: true, autocomplete: "off" }));
  const [answer, hint] = [slot(), el("p", { class: "note" })];
  const draw = () =>
    answer.show(async () => {
      const { fields } = current();
      if (fields.formula !== formula.value || fields.assertion !== assertion.value) return [];
      const solved = study<string>({
        ask: "solve",
        question: { formula: formula.value, range: fields.range, assertion: assertion.value },
      });
      return solved.then(
        (text) =>
          card(
            "",
            el(
              "div",
              { class: "solved" },
              text.split("\n").map((line) => el(line.startsWith(" ") ? "pre" : "p", {}, line.trim())),
            ),
          ),
        mistake,
      );
    });
  const labels = [
    el("label", {}, "Which value of", formula),
    el("label", {}, "within", range),
    el("label", {}, "meets", assertion),
  ];
  const node = el(
    "div",
    {},
    pageHeading("Solve", "Finds the values of a constant formula for which a named assertion holds."),
    card("", questionForm([formula, range, assertion], labels, draw), hint),
    answer.node,
  );
  const show = async () => {
    const { formulas, assertions } = await lanes.odds.ask<{ formulas: string[]; assertions: string[] }>(
      "unknowns",
      shownRules(),
      { views: { ask: "unknowns" } },
    );
    for (const [list, names] of [
      [formula, formulas],
      [assertion, assertions],
    ] as const) {
      const chosen = list.value || current().fields[list.name];
      list.replaceChildren(...names.map((value) => el("option", { value, selected: value === chosen }, value)));
    }
    const needs =
      'The rules need both, such as `formula rate = 5%` and `assert "Quick enough" mean rolls for gem from wolf <= 10`.';
    hint.replaceChildren(formulas.length && assertions.length ? "" : el("span", {}, prose(needs)));
    void draw();
  };
  return { node, show };
}
