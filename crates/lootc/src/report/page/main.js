// The index, the search, and the address that says which page is shown.

import { addressOf, byId, counted, el, gradually, inOrder, nameOf, report, tierClass } from "./dom.js";
import { changesPage, checksPage, failedAssertions, itemPage, overviewPage } from "./pages.js";
import { tablePage } from "./table.js";

const search = /** @type {HTMLInputElement} */ (byId("search"));
const [index, main, tabs] = [byId("index"), byId("main"), byId("tabs")];
const shelves = { table: inOrder(report.tables), item: inOrder(report.items) };
/** What the index lists while nothing is searched for. @type {"table" | "item"} */
let shelf = "table";

/** Without case, accents or the marks that join words. @type {(text: string) => string} */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replace(/[_/]/g, " ");
const haystacks = new Map([...report.tables, ...report.items].map((named) => [named, plain([named.name, named.label, ...named.tags].join(" "))]));

/** @type {(kind: "table" | "item") => (Table | Item)[]} */
function matches(kind) {
  const typed = plain(search.value).trim();
  const words = typed.split(/\s+/);
  const found = shelves[kind].filter((named) => words.every((word) => haystacks.get(named)?.includes(word)));
  /** @type {(named: Named) => number} */
  const exactness = (named) => Number([named.name, named.label ?? ""].some((text) => plain(text) === typed));
  return typed ? found.sort((a, b) => exactness(b) - exactness(a)) : found;
}

function markCurrent() {
  const here = location.hash.split("?")[0];
  for (const link of index.querySelectorAll("a")) link.ariaCurrent = link.getAttribute("href") === here ? "page" : null;
}

function drawIndex() {
  /** @type {("table" | "item")[]} */
  const kinds = search.value.trim() ? ["table", "item"] : [shelf];
  const sections = kinds.flatMap((kind) => {
    const found = matches(kind);
    const list = gradually(el("div"), found, kinds.length > 1 ? 50 : 1500, (named) =>
      el("a", { href: addressOf(kind, named), class: "tier" in named && `key ${tierClass(named.tier)}` }, nameOf(named)),
    );
    return [el("h2", {}, counted(found.length, kind)), list];
  });
  index.replaceChildren(...sections);
  markCurrent();
}

/** @type {(text: string) => string} */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** @type {(section: string, name: string, query: string) => import("./dom.js").Child[]} */
function pageFor(section, name, query) {
  const table = section === "table" && report.tables.find((table) => table.name === name);
  const item = section === "item" && report.items.find((item) => item.name === name);
  if (table) return tablePage(table, new URLSearchParams(query));
  if (item) return itemPage(item);
  if (section === "checks") return checksPage();
  if (section === "changes" && report.changes) return changesPage(report.changes);
  const missing = (section === "table" || section === "item") && el("p", { class: "notice" }, `This report has no ${section} named ${name}.`);
  return [missing, ...overviewPage()];
}

function route() {
  const [path, query = ""] = location.hash.split("?");
  const [, section = "", ...rest] = path.split("/");
  const name = decoded(rest.join("/"));
  const [before, isList] = [`${shelf} ${search.value}`, ["tables", "items", "search"].includes(section)];
  if (/^(table|item)s?$/.test(section)) shelf = section.startsWith("table") ? "table" : "item";
  if (isList) search.value = name;
  if (before !== `${shelf} ${search.value}` || !index.childElementCount) drawIndex();
  markCurrent();
  document.body.classList.toggle("listing", isList);
  if (!isList || !main.querySelector("h1")) {
    main.replaceChildren(el("div", {}, pageFor(section, name, query)));
    scrollTo(0, 0);
  }
  for (const tab of tabs.querySelectorAll("a")) tab.ariaCurrent = section && tab.hash.startsWith(`#/${section}`) ? "page" : null;
  document.title = section === "table" || section === "item" ? `${name} · ${report.title}` : `${report.title} · loot report`;
  index.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
}

/** `/` goes to the search, and the arrows move from there through the index. @type {(event: KeyboardEvent) => void} */
function onKey(event) {
  const inSearch = event.target === search;
  if (event.key === "/" && !inSearch && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    search.select();
  }
  if (!inSearch && !index.contains(/** @type {Node} */ (event.target))) return;
  const stops = [search, ...index.querySelectorAll("a")];
  if (event.key === "Enter" && inSearch) stops[1]?.click();
  if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    event.preventDefault();
    stops[stops.findIndex((stop) => stop === event.target) + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
  }
}

const troubles = failedAssertions.length + report.warnings.length;
byId("home").textContent = report.title;
tabs.append(
  el("a", { href: "#/tables" }, "Tables"),
  el("a", { href: "#/items" }, "Items"),
  el("a", { href: "#/checks" }, "Checks", troubles > 0 && el("span", { class: `verdict ${failedAssertions.length ? "bad" : "wary"}` }, String(troubles))),
  ...(report.changes ? [el("a", { href: "#/changes" }, "Changes")] : []),
);
search.addEventListener("input", () => {
  document.body.classList.toggle("listing", search.value !== "" || /^#\/(tables|items|search)/.test(location.hash));
  drawIndex();
});
// The page that is already shown can be chosen again, which changes no address.
index.addEventListener("click", (event) => {
  if (/** @type {Element} */ (event.target).closest("a")) document.body.classList.remove("listing");
});
addEventListener("keydown", onKey);
addEventListener("hashchange", () => {
  route();
  (document.body.classList.contains("listing") ? index.querySelector("a") : main)?.focus({ preventScroll: true });
});
route();
