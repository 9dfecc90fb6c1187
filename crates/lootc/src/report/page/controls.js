// A control for each input and state variable. None ever moves another.

import { el } from "./dom.js";
import { endsOf, site, variablesOf } from "./site.js";

/** Up to this many values are buttons; more are a slider or a menu. */
const FEW_VALUES = 6;
/** A slider over more values than this takes round steps. */
const MOST_STOPS = 1000n;

/** @typedef {{ node: HTMLElement, show: (text: string) => void }} Control */
/** @typedef {(text: string) => void} Choose */

/** Why a variable cannot have a value, if it cannot. @type {(variable: Variable, text: string) => string | undefined} */
function objection({ name, numbers, choices, members }, text) {
  if (numbers) {
    const fits = /^-?\d+$/.test(text) && BigInt(text) >= BigInt(numbers[0]) && BigInt(text) <= BigInt(numbers[1]);
    return fits ? undefined : `${name} cannot be “${text}”: it is a whole number from ${numbers[0]} to ${numbers[1]}.`;
  }
  if (choices) return choices.includes(text) ? undefined : `${name} cannot be “${text}”: it is one of ${choices.join(", ")}.`;
  const stranger = text.split(",").find((member) => member && !members?.includes(member));
  return stranger && `${name} cannot hold “${stranger}”.`;
}

/** @type {(table: Table, values: Values) => string[]} */
export const objections = (table, values) => variablesOf(table).flatMap((variable, axis) => objection(variable, values[axis]) ?? []);

/**
 * The values that an address asks for, and what is wrong with its names.
 * @type {(table: Table, query: URLSearchParams) => { values: Values, faults: string[] }}
 */
export function valuesIn(table, query) {
  const names = variablesOf(table).map(({ name }) => name);
  const faults = [...new Set(query.keys())].flatMap((name) => {
    if (new Set(query.getAll(name)).size > 1) return `The link gives ${name} twice.`;
    // One that the rules have, and that this table does not read, changes nothing.
    return site.variables.some((variable) => variable.name === name) ? [] : `There is no input or state named “${name}”.`;
  });
  return { values: names.map((name, axis) => query.get(name)?.trim() ?? table.usual?.[axis] ?? ""), faults };
}

/** @type {(name: string, choices: string[], choose: Choose) => Control} */
function segments(name, choices, choose) {
  const radios = choices.map((value) => el("input", { type: "radio", name, value }));
  for (const radio of radios) radio.addEventListener("change", () => choose(radio.value));
  const node = el("div", { class: "segments" }, radios.map((radio) => el("label", {}, radio, el("span", {}, radio.value))));
  return { node, show: (text) => radios.forEach((radio) => (radio.checked = radio.value === text)) };
}

/** @type {(name: string, choices: string[], choose: Choose) => Control} */
function menu(name, choices, choose) {
  const node = el("select", { "aria-label": name }, choices.map((value) => el("option", { value }, value)));
  node.addEventListener("input", () => choose(node.value));
  return { node, show: (text) => (node.value = text) };
}

/** @type {(members: string[], choose: Choose) => Control} */
function checklist(members, choose) {
  const boxes = members.map((value) => el("input", { type: "checkbox", value }));
  const summary = el("summary");
  const node = el("details", { class: "members" }, summary, el("div", {}, boxes.map((box) => el("label", {}, box, box.value))));
  node.addEventListener("change", () => choose(boxes.flatMap((box) => (box.checked ? box.value : [])).join(",")));
  /** @type {(text: string) => void} */
  const show = (text) => {
    const held = new Set(text.split(","));
    for (const box of boxes) box.checked = held.has(box.value);
    summary.textContent = `${boxes.filter((box) => box.checked).length} of ${members.length}`;
  };
  return { node, show };
}

/** Every value between two ends, or round ones if those are too many. @type {(least: bigint, most: bigint) => bigint[]} */
function roundValues(least, most) {
  let step = 1n;
  while ((most - least) / step > MOST_STOPS) step *= 10n;
  const values = [least, most];
  for (let value = (least / step) * step; value < most; value += step) if (value > least) values.push(value);
  return values;
}

/** @type {(name: string, stopsNow: () => bigint[], choose: Choose) => Control} */
function slider(name, stopsNow, choose) {
  const range = el("input", { type: "range", "aria-label": name });
  const field = el("input", { type: "text", inputmode: "numeric", "aria-label": `${name}, typed`, autocomplete: "off" });
  /** @type {bigint[]} */
  let stops = [];
  range.addEventListener("input", () => choose(String(stops[range.valueAsNumber])));
  field.addEventListener("input", () => /\d/.test(field.value) && choose(field.value.trim()));
  field.addEventListener("change", () => choose(field.value.trim()));
  /** @type {(text: string) => void} */
  const show = (text) => {
    stops = stopsNow();
    range.max = String(stops.length - 1);
    range.value = String(Math.max(0, stops.findLastIndex((stop) => /^-?\d+$/.test(text) && stop <= BigInt(text))));
    range.ariaValueText = text;
    if (field.value.trim() !== text) field.value = text;
    field.size = Math.max(2, String(stops.at(-1)).length, String(stops[0]).length);
  };
  return { node: el("div", { class: "slider" }, range, field), show };
}

/**
 * @param {Table} table
 * @param {(values: Values) => void} changed
 * @returns {{ node: HTMLElement, show: (values: Values) => void }}
 */
export function controlsOf(table, changed) {
  /** @type {Values} */
  let current = [];
  /** @type {(variable: Variable, axis: number) => Control} */
  const controlOf = (variable, axis) => {
    const { name, choices, members } = variable;
    /** @type {Choose} */
    const choose = (text) => text !== current[axis] && changed(current.with(axis, text));
    if (members) return checklist(members, choose);
    if (choices) return (choices.length <= FEW_VALUES && choices.join("").length < 32 ? segments : menu)(name, choices, choose);
    const [least, most] = endsOf(variable, null);
    const all = [...new Set([...roundValues(least, most), ...(site.oracle.edges?.(table, axis) ?? [])])].sort((a, b) => (a < b ? -1 : 1));
    if (most - least < 4n) return segments(name, all.map(String), choose);
    const stopsNow = () => {
      const known = objections(table, current).length ? [] : all.filter((stop) => site.oracle.knows?.(table, current.with(axis, String(stop))) ?? true);
      return known.length > 1 ? known : all;
    };
    return slider(name, stopsNow, choose);
  };
  const variables = variablesOf(table);
  const controls = variables.map(controlOf);
  const fields = variables.map(({ name, doc, state }, axis) =>
    el("fieldset", { "data-input": name }, el("legend", {}, name, state && el("small", {}, "remembered")), controls[axis].node, doc && el("small", {}, doc)),
  );
  /** @type {(values: Values) => void} */
  const show = (values) => {
    current = values;
    controls.forEach((control, axis) => control.show(values[axis]));
  };
  return { node: el("div", { class: "controls" }, fields), show };
}
