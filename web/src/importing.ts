// Rows from a spreadsheet, and the importer's questions about them.

import { type Child, counted, el, prose, slot } from "views/dom.js";
import { lanes } from "./engine";
import { button, debounced, dialog } from "./widgets";
import { current, open, rules, turnTo, write } from "./workspace";

/** What `--option value` does on the command line. */
type Flag = [option: string, value: string];

interface Answer {
  label: string;
  settings: Flag[];
}

interface Problem {
  place: string;
  message: string;
  help?: string;
  answers: Answer[];
}

interface Imported {
  files: { path: string; text: string }[];
  notes: { kind: string; text: string }[];
  tables: number;
  items: number;
}

const SAMPLE = "Mob\tItem\tChance\tMin\tMax\nWolf\tPelt\t40%\t1\t2\nWolf\tFang\t5%\t1\t1";

/** Under a name that no file has yet. */
function addToRules(files: Imported["files"]): void {
  const added = files.map(({ path, text }) => {
    let free = path;
    for (let copy = 2; current().files.has(free); copy++) free = path.replace(/\.loot$/, `_${copy}.loot`);
    return [free, text] as const;
  });
  write(added);
  turnTo(added[added.length - 1][0]);
}

export function importDialog(file?: File): void {
  const rows = el("textarea", {
    id: "rows",
    rows: 7,
    placeholder: SAMPLE,
    wrap: "off",
    spellcheck: "false",
    autofocus: true,
    "aria-label": "Rows",
  });
  const chooser = el("input", { type: "file", accept: ".csv,.tsv,.txt,.xlsx", "aria-label": "A spreadsheet" });
  const flag = el("input", {
    type: "text",
    placeholder: "--column 'chance=Rate'",
    "aria-label": "A flag of lootc import sheet",
  });
  const [given, outcome] = [el("p", { class: "chips" }), slot()];
  let answers: Answer[] = [];
  let chosen = file;

  const setAnswers = (now: Answer[]) => {
    answers = now;
    const chip = (answer: Answer) =>
      button(`${answer.label} ×`, () => setAnswers(answers.filter((other) => other !== answer)), {
        class: "chip",
        title: "Take this answer back",
      });
    given.replaceChildren(...answers.map(chip));
    run();
  };
  const question = ({ place, message, help, answers: offered }: Problem) =>
    el(
      "div",
      { class: "question" },
      el("p", {}, place && el("small", {}, `${place}: `), prose(message)),
      offered.length
        ? el(
            "p",
            { class: "chips" },
            offered.map((answer) => button(answer.label, () => setAnswers([...answers, answer]))),
          )
        : el("small", {}, prose(help ?? "")),
    );
  const result = ({ files, notes, tables, items }: Imported): Child[] => {
    const finish = (act: () => unknown) => async () => {
      await act();
      node.close();
    };
    const name = chosen?.name.replace(/\.\w+$/, "") ?? "pasted rows";
    return [
      el("p", {}, el("b", {}, `${counted(tables, "table")} and ${counted(items, "item")}`)),
      ...notes
        .slice(0, 100)
        .map(({ kind, text }) => el("p", { class: kind === "remark" ? "note" : "notice" }, prose(text))),
      notes.length > 100 && el("p", { class: "note" }, `… and ${counted(notes.length - 100, "more note")}`),
      el("pre", {}, files.map(({ text }) => text.slice(0, 20_000)).join("\n")),
      el(
        "p",
        { class: "chips" },
        button(
          "Open as new rules",
          finish(() => open({ name, files: new Map(files.map(({ path, text }) => [path, text])) })),
          { class: "primary" },
        ),
        button(
          "Add to these rules",
          finish(() => addToRules(files)),
        ),
      ),
    ];
  };
  const run = () =>
    outcome.show(async () => {
      if (!chosen && !rows.value.trim()) return [];
      const bytes = [...new Uint8Array(await (chosen ?? new Blob([rows.value])).arrayBuffer())];
      const request = {
        import: { name: chosen?.name ?? "rows", bytes, settings: answers.flatMap(({ settings }) => settings) },
      };
      const reply = await lanes.errands.ask<Imported | { problems: Problem[] }>("import", rules(), request);
      return "problems" in reply ? reply.problems.slice(0, 100).map(question) : result(reply);
    });

  const runSoon = debounced(200, run);
  rows.addEventListener("input", () => {
    [chosen, chooser.value] = [undefined, ""];
    runSoon();
  });
  chooser.addEventListener("change", () => {
    [chosen, rows.value] = [chooser.files?.[0], ""];
    setAnswers([]);
  });
  flag.addEventListener("change", () => {
    const [, option, , value] = flag.value.trim().match(/^-*([\w-]+)[ =]*(['"]?)(.*)\2$/) ?? [];
    if (option) setAnswers([...answers, { label: flag.value.trim(), settings: [[option, value]] }]);
    flag.value = "";
  });
  const node = dialog(
    "Import a sheet",
    el("p", { class: "doc" }, "Copy the rows from your spreadsheet, with their headers, and paste them here."),
    rows,
    el("div", { class: "row" }, el("label", {}, "Or choose a file ", chooser), el("label", {}, "Add a flag ", flag)),
    given,
    outcome.node,
  );
  run();
}
