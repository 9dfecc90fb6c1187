// Starts the studio: its menus, and the rules that it opens on.

import "views/style.css";
import "./studio.css";
import "./editor";
import "./answers";
import "./files";
import "./messages";

import { byId, type Child, el } from "views/dom.js";
import { engineEvents, lanes } from "./engine";
import { importDialog } from "./importing";
import { isLink, linkTo, readLink } from "./link";
import { type Contents, forget, lastProject, type Project, projects } from "./store";
import { downloadReport, downloadRules, downloadTable, openFiles } from "./transfer";
import { attempt, button, dialog, menu, showSide, warn } from "./widgets";
import { amend, current, on, open, resume } from "./workspace";

/** How long a question runs before it can be stopped. */
const PATIENCE_MS = 700;
/** Chat and mail programs may cut a longer link. */
const LONG_LINK = 8000;

/** The address that the next rules open at. The old one speaks of the old rules, unless it is the page's first. */
let nextAddress = isLink(location.hash) ? "" : location.hash;
const readdress = (address: string): void =>
  history.replaceState(null, "", address || location.pathname + location.search);
on("opened", () => {
  readdress(nextAddress);
  nextAddress = "";
});

const openExample = ({ name, files }: (typeof EXAMPLES)[number]) =>
  open({ name, files: new Map(Object.entries(files)) }, true);

function chooser(attributes: Record<string, string | boolean>): HTMLInputElement {
  const input = el("input", { type: "file", hidden: true, ...attributes });
  input.addEventListener("change", async () => {
    if (input.files?.length) await attempt(() => openFiles([...(input.files ?? [])]));
    input.value = "";
  });
  return document.body.appendChild(input);
}
const filesChooser = chooser({ id: "open-files", multiple: true, accept: ".loot,.toml,.zip" });
const folderChooser = chooser({ id: "open-folder", webkitdirectory: true });

function projectEntry(project: Project): HTMLElement {
  const when = new Date(project.savedAt).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
  const isOpen = project.id === current().id;
  const remove = () => confirm(`Delete “${project.name}” from this browser? This cannot be undone.`) && forget(project);
  return el(
    "div",
    { class: "row" },
    button([project.name || "untitled", el("small", {}, isOpen ? "open now" : when)], () => isOpen || resume(project)),
    !isOpen && button("×", remove, { "aria-label": `Delete ${project.name}` }),
  );
}

async function openEntries(): Promise<Child[]> {
  const kept = (await projects().catch(() => [])).filter(({ isExample }) => !isExample);
  const blank: Contents = { name: "untitled", files: new Map([["rules.loot", ""]]) };
  return [
    button("Files or a zip…", () => filesChooser.click()),
    button("A folder…", () => folderChooser.click()),
    button("Import a sheet…", () => importDialog()),
    button("Empty rules", () => open(blank, true)),
    kept.length > 0 && el("h2", {}, "In this browser"),
    ...kept.map(projectEntry),
  ];
}

async function share(): Promise<void> {
  const link = await linkTo(current(), location.hash);
  const text = el("textarea", { id: "link", rows: 5, readonly: true, "aria-label": "The link" }, link);
  const copy = button(
    "Copy",
    async () => {
      text.select();
      await navigator.clipboard.writeText(link);
      copy.textContent = "Copied";
    },
    { class: "primary", autofocus: true },
  );
  const caution = `It has ${link.length.toLocaleString("en")} characters, and some programs cut long links. A zip from Download is safer.`;
  dialog(
    "Share",
    el("p", { class: "doc" }, "The link itself holds the rules and the case. Nothing is stored on a server."),
    text,
    link.length > LONG_LINK && el("p", { class: "notice" }, caution),
    el("p", { class: "chips" }, copy),
  );
}

async function openLink(): Promise<void> {
  const { address, ...contents } = await readLink(location.hash).finally(() => readdress("#/tables"));
  nextAddress = address;
  await open(contents);
  showSide("odds");
}

byId("actions").append(
  menu("Examples", () =>
    EXAMPLES.flatMap((example, index) => [
      example.group !== EXAMPLES[index - 1]?.group && el("h2", {}, example.group),
      button(example.name, () => openExample(example)),
    ]),
  ),
  menu("Open", openEntries),
  menu("Download", () => [
    button(["The rules", el("small", {}, ".zip")], downloadRules),
    button(["The compiled table", el("small", {}, ".lootb")], downloadTable),
    button(["The report", el("small", {}, ".html")], () => downloadReport(false)),
    button(["The report for players", el("small", {}, "no source")], () => downloadReport(true)),
  ]),
  button("Share", share, { class: "primary", id: "share" }),
);

const name = byId("name") as HTMLInputElement;
name.addEventListener("input", () => amend({ name: name.value }));
on("turned", () => {
  name.value = current().name;
});

for (const tab of byId("sides").querySelectorAll("button")) tab.addEventListener("click", () => showSide(tab.value));
showSide("rules");

addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
addEventListener(
  "drop",
  (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (!files.length) return;
    event.preventDefault();
    event.stopPropagation();
    void attempt(() => (/\.(csv|tsv|xlsx)$/i.test(files[0].name) ? importDialog(files[0]) : openFiles(files)));
  },
  true,
);

function showWork(): void {
  byId("working").hidden = !Object.values(lanes).some(
    ({ busySince }) => busySince !== undefined && performance.now() - busySince >= PATIENCE_MS,
  );
}
engineEvents.addEventListener("busy", () => {
  showWork();
  setTimeout(showWork, PATIENCE_MS + 20);
});
byId("stop").addEventListener("click", () => {
  for (const lane of Object.values(lanes)) lane.stop();
});
engineEvents.addEventListener("crash", (event) => {
  warn(
    `The compiler stopped: ${(event as CustomEvent<string>).detail}. Your text is safe, and the compiler starts again with your next edit.`,
  );
});

addEventListener("hashchange", () => isLink(location.hash) && attempt(openLink));
if (isLink(location.hash)) await attempt(openLink);
if (!current().files.size) {
  const last = await lastProject().catch(() => undefined);
  if (last) resume(last);
  else await openExample(EXAMPLES[0]);
}
