// The buffer that a roll fills, and the objects made from it.

import { asValue, BYTES, fields, valueAt, writeFields } from "./layout.js";

/** @import { Value } from "./layout.js" */
/** @import { Machine } from "./machine.js" */

/**
 * In JSON, `properties` is an object by id, and a bigint is a string of digits.
 * @typedef {{ item: number, count: number, properties: Map<number, Value> }} Part
 */

/**
 * `parts` is there only if it has some.
 * @typedef {Part & { parts?: Part[] }} Drop
 */

const HEADER_BYTES = 24;

/**
 * The addresses of a `lootrt_drops` and a `lootrt_parts`, and of `spare` more bytes, for the next call.
 * @param {Machine} machine @param {{ drops: number, rolled: number }} room
 */
export function lendBuffers(machine, { drops, rolled }, spare = 0) {
  const propertyBytes = rolled * BYTES.property;
  const partsAt = HEADER_BYTES + drops * BYTES.drop + propertyBytes;
  const spareAt = partsAt + HEADER_BYTES + 2 * propertyBytes;
  const address = machine.scratch(spareAt + spare);
  writeHeader(machine.view, address, drops, drops * BYTES.drop, rolled);
  writeHeader(machine.view, address + partsAt, rolled, propertyBytes, rolled);
  return { drops: address, parts: address + partsAt, spare: address + spareAt };
}

/**
 * Its first array follows it and takes `bytes`. The properties follow that.
 * @param {DataView} view @param {number} address @param {number} room @param {number} bytes @param {number} rolled
 */
function writeHeader(view, address, room, bytes, rolled) {
  const first = address + HEADER_BYTES;
  writeFields(view, address, [first, room, 0, first + bytes, rolled, 0]);
}

/** @param {DataView} view @param {{ drops: number, parts: number }} buffers */
export function readDrops(view, buffers) {
  const [firstDrop, , length] = fields(view, buffers.drops, 3);
  /** @type {Drop[]} */
  const drops = Array.from({ length }, (_, position) => {
    const [item, count] = fields(view, firstDrop + position * BYTES.drop, 2);
    return { item, count, properties: new Map() };
  });
  readProperties(view, buffers.drops, drops);

  const [firstPart, , partCount] = fields(view, buffers.parts, 3);
  const parts = [];
  for (let position = 0; position < partCount; position++) {
    const [drop, item, count] = fields(view, firstPart + position * BYTES.part, 3);
    parts.push({ item, count, properties: new Map() });
    drops[drop].parts ??= [];
    drops[drop].parts.push(parts[position]);
  }
  readProperties(view, buffers.parts, parts);
  return drops;
}

/** @param {DataView} view @param {number} buffer @param {Part[]} owners */
function readProperties(view, buffer, owners) {
  const [first, , count] = fields(view, buffer + 12, 3);
  for (let position = 0; position < count; position++) {
    const address = first + position * BYTES.property;
    const [owner, id] = fields(view, address, 2);
    const { properties } = owners[owner];
    if (properties.size === 0) keepInJson(properties);
    properties.set(id, valueAt(view, address + 8));
  }
}

/** The bytes of a `lootrt_totals` and its array. @param {number} room */
export const totalsBytes = (room) => 16 + room * BYTES.total;

/** @param {DataView} view @param {number} address @param {number} room */
export function startTotals(view, address, room) {
  writeFields(view, address, [address + 16, room, 0]);
}

/** @param {DataView} view @param {number} address */
export function readTotals(view, address) {
  const [first, , count] = fields(view, address, 3);
  const totals = keepInJson(new Map());
  for (let at = first; at < first + count * BYTES.total; at += BYTES.total) {
    totals.set(view.getUint32(at, true), asValue(view.getBigUint64(at + 8, true)));
  }
  return totals;
}

/**
 * `JSON.stringify` writes a plain Map as `{}`, and a subclass would no longer equal a Map.
 * @param {Map<number, Value>} map
 */
function keepInJson(map) {
  return Object.defineProperty(map, "toJSON", { value: toJson });
}

/** @this {Map<number, Value>} */
function toJson() {
  return Object.fromEntries(Array.from(this, ([id, value]) => [id, typeof value === "bigint" ? `${value}` : value]));
}
