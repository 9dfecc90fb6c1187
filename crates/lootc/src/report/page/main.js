// The report's frame: its tabs, its index, and the address that says which page is shown.

import { byId, el } from "./dom.js";
import { finder } from "./finder.js";
import { heldOracle } from "./held.js";
import { overviewPage } from "./overview.js";
import { changesPage, checksPage, itemPage } from "./pages.js";
import { parseAddress, showRules, site } from "./site.js";
import { tablePage } from "./table.js";

/** What Back must find again. @typedef {{ search: string, shelf: "table" | "item", listing: boolean, top: number, indexTop: number }} Visit */

/** @type {LootReport} */
const report = JSON.parse(byId("data").textContent);
const oracle = heldOracle(report);
showRules(report, oracle);

const search = /** @type {HTMLInputElement} */ (byId("search"));
const [index, main, tabs] = [byId("index"), byId("main"), byId("tabs")];
const lists = finder(search, index);
/** What the index lists while nothing is searched for. @type {"table" | "item"} */
let shelf = "table";
let drawn = "";

function drawIndex() {
  if (drawn !== `${shelf} ${search.value}`) lists.draw(shelf);
  drawn = `${shelf} ${search.value}`;
  lists.markCurrent();
}

/** @type {(address: ReturnType<typeof parseAddress>) => import("./dom.js").Child[]} */
function pageFor({ section, name, query }) {
  const table = section === "table" && report.tables.find((table) => table.name === name);
  const item = section === "item" && site.items.find((item) => item.name === name);
  if (table) {
    const page = tablePage();
    page.show(table, query);
    return [page.node];
  }
  if (item) return itemPage(item);
  if (section === "checks" && report.checks) return checksPage(report.checks);
  if (section === "changes" && report.changes) return changesPage(report.changes);
  const missing = (section === "table" || section === "item") && el("p", { class: "notice" }, `This report has no ${section} named ${name}.`);
  return [missing, ...overviewPage(report, oracle.glance)];
}

function remember() {
  const listing = document.body.classList.contains("listing");
  history.replaceState({ search: search.value, shelf, listing, top: scrollY, indexTop: index.scrollTop }, "");
}

/** Unfolds a list as far as it had been. @type {(scroller: Element, list: Element, top: number) => void} */
function scrollBack(scroller, list, top) {
  const more = () => /** @type {HTMLElement | null} */ (list.querySelector(".more"));
  while (top > 0 && scroller.scrollHeight - scroller.clientHeight < top && more()) more()?.click();
  scroller.scrollTop = top;
}

function route() {
  const address = parseAddress(location.hash);
  const { section, name } = address;
  /** @type {Visit | null} */
  const visit = history.state;
  const isList = ["tables", "items", "search"].includes(section);
  if (/^(table|item)s?$/.test(section)) shelf = section.startsWith("table") ? "table" : "item";
  if (isList) search.value = name;
  if (visit) [search.value, shelf] = [visit.search, visit.shelf];
  drawIndex();
  const listing = document.body.classList.toggle("listing", visit?.listing ?? isList);
  if (!isList || !main.querySelector("h1")) main.replaceChildren(el("div", {}, pageFor(address)));
  for (const tab of tabs.querySelectorAll("a")) tab.ariaCurrent = section && tab.hash.startsWith(`#/${section}`) ? "page" : null;
  document.title = section === "table" || section === "item" ? `${name} · ${report.title}` : `${report.title} · loot report`;
  if (!visit) {
    scrollTo(0, 0);
    index.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
    return;
  }
  // The page's slots are filled by then.
  requestAnimationFrame(() => {
    scrollBack(index, index, visit.indexTop);
    scrollBack(document.documentElement, listing && !main.offsetParent ? index : main, visit.top);
  });
}

const failures = report.checks?.assertions.filter((assertion) => assertion.failures.length).length ?? 0;
const troubles = failures + (report.checks?.warnings.length ?? 0);
byId("home").textContent = report.title;
tabs.append(el("a", { href: "#/tables" }, "Tables"), el("a", { href: "#/items" }, "Items"));
if (report.checks) tabs.append(el("a", { href: "#/checks" }, "Checks", troubles > 0 && el("span", { class: `verdict ${failures ? "bad" : "wary"}` }, String(troubles))));
if (report.changes) tabs.append(el("a", { href: "#/changes" }, "Changes"));

search.addEventListener("input", () => {
  document.body.classList.toggle("listing", search.value !== "" || /^#\/(tables|items|search)/.test(location.hash));
  drawIndex();
});
addEventListener("click", ({ target }) => {
  const link = target instanceof Element && target.closest("a");
  if (!link) return;
  remember();
  // The page that is already shown can be chosen again, which changes no address.
  if (link.hash === location.hash && index.contains(link)) document.body.classList.remove("listing");
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.select();
});
addEventListener("hashchange", () => {
  route();
  (document.body.classList.contains("listing") ? index.querySelector("a") : main)?.focus({ preventScroll: true });
});
history.scrollRestoration = "manual";
route();
