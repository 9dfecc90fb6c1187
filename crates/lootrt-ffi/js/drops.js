// The buffer that a roll fills, and the objects made from it.

import { BYTES, fields, valueAt } from "./layout.js";

/** @import { Value } from "./layout.js" */
/** @import { Machine } from "./machine.js" */

/**
 * In JSON, `properties` is an object by id, and a bigint is a string of digits.
 * @typedef {{ item: number, count: number, properties: Map<number, Value> }} Drop
 */

const HEADER_BYTES = 24;

/**
 * The address of a `lootrt_drops` for the next call.
 * @param {Machine} machine @param {{ drops: number, rolled: number }} room
 */
export function lendBuffer(machine, { drops, rolled }) {
  const address = machine.scratch(HEADER_BYTES + drops * BYTES.drop + rolled * BYTES.property);
  const first = address + HEADER_BYTES;
  const header = [first, drops, 0, first + drops * BYTES.drop, rolled, 0];
  for (const [at, field] of header.entries()) machine.view.setUint32(address + 4 * at, field, true);
  return address;
}

/** @param {DataView} view @param {number} buffer @returns {Drop[]} */
export function readDrops(view, buffer) {
  const [firstDrop, , length, firstProperty, , count] = fields(view, buffer, 6);
  const drops = Array.from({ length }, (_, position) => {
    const [item, count] = fields(view, firstDrop + position * BYTES.drop, 2);
    return { item, count, properties: new Map() };
  });
  for (let position = 0; position < count; position++) {
    const address = firstProperty + position * BYTES.property;
    const [drop, id] = fields(view, address, 2);
    const { properties } = drops[drop];
    // `JSON.stringify` writes a plain Map as `{}`, and a subclass would no longer equal a Map.
    if (properties.size === 0) Object.defineProperty(properties, "toJSON", { value: propertiesToJson });
    properties.set(id, valueAt(view, address + 8));
  }
  return drops;
}

/** @this {Map<number, Value>} */
function propertiesToJson() {
  return Object.fromEntries(Array.from(this, ([id, value]) => [id, typeof value === "bigint" ? `${value}` : value]));
}
