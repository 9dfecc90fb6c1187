// Buttons, menus, dialogs and warnings.

import { byId, type Child, el } from "views/dom.js";

export const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** It stays until it is dismissed. */
export function warn(text: string): void {
  const alerts = byId("alerts");
  if ([...alerts.querySelectorAll("p")].some((shown) => shown.textContent === text)) return;
  const alert: HTMLElement = el(
    "div",
    {},
    el("p", {}, text),
    button("Dismiss", () => alert.remove()),
  );
  alerts.append(alert);
}

/** Whatever goes wrong in `act` is told. */
export function button(
  label: Child | Child[],
  act: () => unknown,
  attributes: Record<string, string | boolean> = {},
): HTMLButtonElement {
  const node = el("button", { type: "button", ...attributes }, label);
  node.addEventListener("click", () => void attempt(act));
  return node;
}

export async function attempt(act: () => unknown): Promise<void> {
  try {
    await act();
  } catch (error) {
    warn(reasonOf(error));
  }
}

/** Its entries are made each time that it opens. */
export function menu(label: string, entries: () => Child[] | Promise<Child[]>): HTMLElement {
  const [summary, list] = [el("summary", {}, label), el("div")];
  const node = el("details", { class: "menu", name: "menu" }, summary, list);
  node.addEventListener("toggle", async () => {
    list.replaceChildren(...(node.open ? await entries() : []).flatMap((entry) => entry || []));
    list.scrollTop = 0;
  });
  addEventListener("click", ({ target }) => {
    if (!(target instanceof Element) || !node.contains(target) || target.closest("button")) node.open = false;
  });
  node.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    node.open = false;
    summary.focus();
  });
  return node;
}

export function dialog(title: string, ...children: (Child | Child[])[]): HTMLDialogElement {
  const close = button("Close", () => node.close());
  const node: HTMLDialogElement = el(
    "dialog",
    { "aria-label": title },
    el("div", { class: "row" }, el("h2", {}, title), close),
    ...children,
  );
  node.addEventListener("close", () => node.remove());
  document.body.append(node);
  node.showModal();
  return node;
}

/** Runs `act` once the calls have paused. */
export function debounced(delay: number, act: () => unknown): () => void {
  let timer: ReturnType<typeof setTimeout>;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(act, delay);
  };
}

/** On a phone, one side is shown at a time. */
export function showSide(side: string): void {
  document.body.dataset.side = side;
  for (const tab of byId("sides").querySelectorAll("button")) tab.ariaCurrent = tab.value === side ? "page" : null;
}
