// Builds the page. Strings only ever become text nodes, so no label can be read as markup.

/** @typedef {Node | string | false | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function el(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @type {(tag: string, attributes?: Attributes, ...children: (Child | Child[])[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** The compiler's prose, which has its code between backticks. @type {(text: string) => Child[]} */
export const prose = (text) => text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? el("code", {}, part) : part));

/** @type {(pairs: [string, string][]) => HTMLElement} */
export const facts = (pairs) =>
  el("dl", { class: "facts" }, pairs.map(([name, value]) => el("div", {}, el("dt", {}, name), el("dd", {}, value))));

/** @type {(title: string, ...children: (Child | Child[])[]) => HTMLElement} */
export const card = (title, ...children) => el("section", { class: "card" }, title && el("h2", {}, title), ...children);

/** @type {(title: string, text: string) => HTMLElement} */
export const pageHeading = (title, text) => el("div", { class: "heading" }, el("h1", {}, title), el("p", { class: "doc" }, text));

/**
 * A place for an answer that takes a while. It keeps the last one, dimmed, until the next is there.
 * @returns {{ node: HTMLElement, show: (work: () => Promise<Child | Child[]>) => Promise<void> }}
 */
export function slot() {
  const node = el("div", { class: "slot" });
  let latest = 0;
  /** @type {(work: () => Promise<Child | Child[]>) => Promise<void>} */
  const show = async (work) => {
    const mine = ++latest;
    node.ariaBusy = "true";
    const children = await work().catch((error) => el("p", { class: "notice" }, error.message));
    if (mine !== latest) return;
    node.replaceChildren(...[children].flat().flatMap((child) => child || []));
    node.ariaBusy = null;
  };
  return { node, show };
}

/**
 * A long list in instalments, so that the page stays quick.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} entries
 * @param {number} instalment
 * @param {(entry: T) => HTMLElement} build
 */
export function gradually(parent, entries, instalment, build) {
  parent.append(...entries.slice(0, instalment).map(build));
  if (entries.length > instalment) {
    const more = el("button", { class: "more" }, `Show more (${(entries.length - instalment).toLocaleString("en")} left)`);
    more.addEventListener("click", () => {
      const before = more.previousElementSibling;
      more.remove();
      gradually(parent, entries.slice(instalment), instalment * 2, build);
      const next = before?.nextElementSibling;
      /** @type {HTMLElement | null | undefined} */ (next?.querySelector("a, summary") ?? next)?.focus();
    });
    parent.append(more);
  }
  return parent;
}
