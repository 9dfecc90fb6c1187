// The side with the odds: the address says which page is shown, and each edit draws it afresh.

import { byId, type Child, card, el, pageHeading, slot } from "views/dom.js";
import { finder } from "views/finder.js";
import { changesPage, checksPage, itemPage } from "views/pages.js";
import { addressOf, parseAddress, showRules, site } from "views/site.js";
import { tablePage } from "views/table.js";
import { goalPage, solvePage } from "./asking";
import { cursorLine, editorEvents, goTo } from "./editor";
import { lanes, type Snapshot } from "./engine";
import { isLink } from "./link";
import { liveOracle, shownRules } from "./oracle";
import { rollPage } from "./rolling";
import { button, reasonOf } from "./widgets";
import { current, on, rules } from "./workspace";

type Address = ReturnType<typeof parseAddress>;

interface Page {
  node: HTMLElement;
  show(address: Address): unknown;
}

/** The pages about one table, which share its inputs. */
const ABOUT_A_TABLE = { table: tablePage, roll: rollPage, goal: goalPage };
const TABS = {
  table: "Odds",
  roll: "Roll",
  goal: "Goal",
  solve: "Solve",
  tables: "Tables",
  items: "Items",
  checks: "Checks",
  changes: "Changes",
};

const [main, tabs, stale] = [byId("main"), byId("tabs"), byId("stale")];
let page: (Page & { key: string }) | undefined;
/** The table and the inputs that were last shown. */
let subject = { name: "", query: new URLSearchParams() };
let hasCatalogue = false;
/** The rules as they were opened, until their catalogue is in. The address speaks of those; after an edit the cursor leads. */
let fresh: Snapshot | undefined;

const isAboutATable = (section: string): section is keyof typeof ABOUT_A_TABLE => Object.hasOwn(ABOUT_A_TABLE, section);
const tableNamed = (name: string): Table | undefined => site.tables.find((table) => table.name === name);
const missing = (kind: string, name: string): HTMLElement =>
  card("", el("p", { class: "notice" }, `These rules have no ${kind} named ${name}.`));

const tableAtCursor = (line = cursorLine()): Table | undefined =>
  site.tables.find(({ places }) =>
    places?.some(([path, first, last]) => path === current().path && first <= line && line <= last),
  );

function subjectAddress(section: string, name = subject.name): string {
  const known = [...subject.query].filter(([name]) => site.variables.some((variable) => variable.name === name));
  return addressOf(section, { name }) + (known.length ? `?${new URLSearchParams(known)}` : "");
}

function slotPage(fill: (address: Address) => Promise<Child | Child[]>): Page {
  const { node, show } = slot();
  return { node, show: (address) => show(() => fill(address)) };
}

function listPage(shelf: "table" | "item", typed: string): Page {
  const search = el("input", {
    type: "search",
    value: history.state?.search ?? typed,
    placeholder: "Search tables and items",
    "aria-label": "Search",
  });
  const list = el("nav", { class: "finder" });
  const { draw } = finder(search, list);
  search.addEventListener("input", () => draw(shelf));
  list.addEventListener("click", () => history.replaceState({ search: search.value, top: main.scrollTop }, ""));
  return { node: card("", search, list), show: () => draw(shelf) };
}

function pageFor({ section, name }: Address): Page {
  if (isAboutATable(section)) {
    const table = tableNamed(name);
    if (!table)
      return slotPage(async () =>
        name
          ? missing("table", name)
          : pageHeading("No tables yet", "Write one, such as:\n\nitem pelt\ntable wolf { 40%: pelt }"),
      );
    const { node, show } = ABOUT_A_TABLE[section]();
    return { node, show: ({ query }) => show(tableNamed(name) ?? table, query) };
  }
  switch (section) {
    case "solve":
      return solvePage();
    case "item":
      return slotPage(async () => {
        const item = site.items.find((item) => item.name === name);
        return item ? itemPage(item) : missing("item", name);
      });
    case "checks":
      return slotPage(async () =>
        checksPage(await lanes.study.ask<Checks>("question", shownRules(), { views: { ask: "checks" } })),
      );
    case "changes":
      return slotPage(async () => {
        const changes = { files: Object.fromEntries(current().opened), name: "they were opened" };
        return changesPage(await lanes.study.ask<Changes>("question", shownRules(), { changes }));
      });
    default:
      return listPage(section === "items" ? "item" : "table", name);
  }
}

function noteSubject(): Address {
  const address = parseAddress(location.hash);
  if (isAboutATable(address.section)) subject = address;
  return address;
}

function route(): void {
  if (!hasCatalogue || isLink(location.hash)) return;
  const address = noteSubject();
  const { section, name } = address;
  const key = JSON.stringify([section, name, Boolean(tableNamed(name))]);
  const isNew = page?.key !== key;
  if (!page || isNew) page = { ...pageFor(address), key };
  Promise.resolve(page.show(address)).catch(() => {});
  if (isNew) {
    main.replaceChildren(page.node);
    main.scrollTop = history.state?.top ?? 0;
  }
  const tab = { item: "items", search: "items" }[section] ?? section;
  for (const node of tabs.querySelectorAll("button")) node.ariaCurrent = node.value === tab ? "page" : null;
  document.title = `${current().name} · Loot studio`;
}

/** Shows another table on the page that is open, if that is about a table. */
function follow(table: Table | undefined, isEdit: boolean): void {
  const { section, name } = noteSubject();
  if (!isAboutATable(section)) {
    if (table) subject = { ...subject, name: table.name };
  } else if (isEdit || (table && table.name !== name)) {
    history.replaceState(null, "", subjectAddress(section, table?.name ?? name));
  }
}

function reveal(table: Table | undefined): void {
  const [path, line] = table?.places?.[0] ?? [];
  if (path && line && tableAtCursor() !== table) goTo(path, { line: line - 1, character: 0 });
}

async function refresh(): Promise<void> {
  const asked = rules();
  try {
    showRules(await lanes.odds.ask<Catalogue>("catalogue", asked, { views: { ask: "catalogue" } }), liveOracle(asked));
  } catch (error) {
    const shows = hasCatalogue ? " The odds below are from before." : "";
    stale.replaceChildren(reasonOf(error).split("\n")[0], shows, " ", button("Try again", refresh, { class: "chip" }));
    if (!hasCatalogue) main.replaceChildren();
    return;
  }
  hasCatalogue = true;
  stale.replaceChildren();
  const { section } = noteSubject();
  const first = site.tables
    .filter((table) => !table.private && table.places?.[0][0] === current().path)
    .sort((a, b) => (a.places?.[0][1] ?? 0) - (b.places?.[0][1] ?? 0))[0];
  if (asked === fresh) {
    if (!isAboutATable(section))
      subject = { name: (first ?? site.tables[0])?.name ?? "", query: new URLSearchParams() };
    if (!section) history.replaceState(null, "", subjectAddress("table"));
    reveal(tableNamed(subject.name));
  } else {
    if (!section) history.replaceState(null, "", "#/table");
    follow(tableAtCursor() ?? tableNamed(subject.name) ?? first ?? site.tables[0], true);
  }
  fresh = undefined;
  route();
}

tabs.append(
  ...Object.entries(TABS).map(([section, label]) =>
    button(
      label,
      () => {
        noteSubject();
        location.hash = hasCatalogue && isAboutATable(section) ? subjectAddress(section) : `#/${section}`;
      },
      { value: section },
    ),
  ),
);
addEventListener("hashchange", () => {
  route();
  if (hasCatalogue && isAboutATable(parseAddress(location.hash).section)) reveal(tableNamed(subject.name));
});
editorEvents.addEventListener("moved", () => {
  const before = location.hash;
  if (hasCatalogue && shownRules() === rules()) follow(tableAtCursor(), false);
  if (location.hash !== before) route();
});
on("opened", () => {
  [hasCatalogue, fresh, page] = [false, rules(), undefined];
  stale.replaceChildren();
  main.replaceChildren(el("p", { class: "empty" }, "Reading the rules…"));
});
on("edited", refresh);
