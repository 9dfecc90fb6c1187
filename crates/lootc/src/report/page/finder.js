// Lists of tables and items, and the search through them.

import { counted, el, gradually } from "./dom.js";
import { addressOf, inOrder, nameOf, site, tierClass, variablesOf } from "./site.js";

/** Without case, accents or the marks that join words. @type {(text: string) => string} */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replace(/[_/]/g, " ");

/** @type {WeakMap<Named, [names: string, everything: string]>} */
const haystacks = new WeakMap();

/** @type {(named: Table | Item) => [names: string, everything: string]} */
function haystack(named) {
  let found = haystacks.get(named);
  if (!found) {
    const names = [named.name, named.label, ...(named.tags ?? [])].join(" ");
    const more = "variables" in named ? variablesOf(named).flatMap(({ name, doc }) => [name, doc]) : named.properties.flat();
    found = [plain(names), plain([names, named.doc, ...more].join(" "))];
    haystacks.set(named, found);
  }
  return found;
}

/** An exact name comes first, then those whose names match, then the rest. @type {(all: (Table | Item)[], query: string) => (Table | Item)[]} */
function matches(all, query) {
  const typed = plain(query).trim();
  const words = typed.split(/\s+/);
  /** @type {(text: string) => boolean} */
  const hasAll = (text) => words.every((word) => text.includes(word));
  const found = inOrder(all.filter((named) => hasAll(haystack(named)[1])));
  const rank = new Map(found.map((named) => [named, Number(hasAll(haystack(named)[0])) + Number([named.name, named.label ?? ""].some((text) => plain(text) === typed))]));
  return typed ? found.sort((a, b) => (rank.get(b) ?? 0) - (rank.get(a) ?? 0)) : found;
}

/**
 * Lists what a search finds or, while it is empty, one shelf. The list is one stop for Tab, and the arrows move through it.
 * @param {HTMLInputElement} search
 * @param {HTMLElement} list
 */
export function finder(search, list) {
  /** @type {(link: HTMLElement | null) => void} */
  const makeStop = (link) => {
    for (const other of list.querySelectorAll("[tabindex='0']")) other.setAttribute("tabindex", "-1");
    link?.setAttribute("tabindex", "0");
  };
  const markCurrent = () => {
    const here = location.hash.split("?")[0];
    for (const link of list.querySelectorAll("a")) link.ariaCurrent = link.getAttribute("href") === here ? "page" : null;
    makeStop(list.querySelector("[aria-current]") ?? list.querySelector("a"));
  };
  /** @type {(shelf: "table" | "item") => void} */
  const draw = (shelf) => {
    /** @type {("table" | "item")[]} */
    const kinds = search.value.trim() ? ["table", "item"] : [shelf];
    const sections = kinds.flatMap((kind) => {
      const found = matches(kind === "table" ? site.tables : site.items, search.value);
      const links = gradually(el("div"), found, kinds.length > 1 ? 50 : 1500, (named) =>
        el("a", { href: addressOf(kind, named), tabindex: -1, class: "tier" in named && `key ${tierClass(named.tier)}` }, nameOf(named)),
      );
      return [el("h2", {}, counted(found.length, kind)), links];
    });
    list.replaceChildren(...sections);
    markCurrent();
  };
  /** @type {(event: KeyboardEvent) => void} */
  const onKey = (event) => {
    const stops = [search, ...list.querySelectorAll("a")];
    if (event.key === "Enter" && event.target === search) stops[1]?.click();
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
    event.preventDefault();
    stops[stops.findIndex((stop) => stop === event.target) + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
  };
  search.addEventListener("keydown", onKey);
  list.addEventListener("keydown", onKey);
  list.addEventListener("focusin", ({ target }) => target instanceof HTMLAnchorElement && makeStop(target));
  return { draw, markCurrent };
}
