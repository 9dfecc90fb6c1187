// The files of the open project: their tabs, and which of them are patches.

import { byId, el } from "views/dom.js";
import { format } from "./editor";
import { lanes } from "./engine";
import { isPath } from "./link";
import { button, debounced, menu } from "./widgets";
import { applyPatch, current, on, rules, turnTo, write } from "./workspace";

/** More files than this are a menu. */
const MOST_TABS = 16;

function askForPath(question: string, suggestion: string): string | undefined {
  const typed = prompt(question, suggestion)?.trim();
  if (!typed) return undefined;
  const path = /\.(loot|toml)$/i.test(typed) ? typed : `${typed}.loot`;
  if (!isPath(path))
    throw new Error(`“${typed}” is not a name for rules: try one such as mobs.loot, or loot.toml for the settings.`);
  if (current().files.has(path)) throw new Error(`There is a file named ${path} already.`);
  return path;
}

function add(): void {
  const path = askForPath("The new file's name", "");
  if (!path) return;
  write([[path, ""]]);
  turnTo(path);
}

function rename(): void {
  const { path: old, files } = current();
  const path = askForPath(`A new name for ${old}`, old);
  if (!path) return;
  write([
    [old, undefined],
    [path, files.get(old)],
  ]);
  turnTo(path);
}

function remove(): void {
  const { path } = current();
  if (confirm(`Delete ${path}? This cannot be undone.`)) write([[path, undefined]]);
}

function drawTabs(): void {
  const { files, path: shown } = current();
  const paths = [...files.keys()].sort();
  if (paths.length > MOST_TABS) {
    const list = el(
      "select",
      { "aria-label": "File" },
      paths.map((path) => el("option", { value: path, selected: path === shown }, path)),
    );
    list.addEventListener("change", () => turnTo(list.value));
    byId("files").replaceChildren(list);
    return;
  }
  byId("files").replaceChildren(
    ...paths.map((path) => button(path, () => turnTo(path), { "aria-current": path === shown && "page" })),
  );
  byId("files").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
}

let leftOut: string[] = [];

function drawLayer(): void {
  const { path, patches } = current();
  const box = el("input", { type: "checkbox", checked: patches.includes(path) });
  box.addEventListener("change", () => applyPatch(path, box.checked));
  const isOptional = box.checked || leftOut.includes(path);
  byId("layer").replaceChildren(
    isOptional ? el("label", {}, box, " Apply this file as a patch. loot.toml leaves it out of the rules.") : "",
  );
}

byId("file-actions").append(
  button("Format", format, { title: "Shift+Alt+F" }),
  menu("File", () => [
    button("New…", add),
    button("Rename…", rename),
    current().files.size > 1 && button("Delete…", remove),
  ]),
);
on("turned", drawTabs);
on("turned", drawLayer);
on(
  "edited",
  debounced(150, async () => {
    leftOut = await lanes.typing.ask<string[]>("leftOut", rules(), { leftOut: {} }).catch(() => []);
    drawLayer();
  }),
);
