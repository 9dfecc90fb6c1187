// Numbers as lootrt.h lays them out on wasm32.

import { LootError } from "./error.js";

/**
 * A number, 0 or 1 for a bool, or a variant's id. It is a bigint only if a number would round it.
 * @typedef {number | bigint} Value
 */

export const BYTES = {
  rules: 192,
  table: 128,
  tag: 32,
  input: 64,
  info: 64,
  change: 48,
  rng: 32,
  drop: 8,
  part: 12,
  property: 16,
  total: 16,
  odds: 24,
};
const HEADER_WORDS = 2;

/** @param {Uint8Array} bytes */
export function viewOf(bytes) {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** That many 32-bit fields in a row. @param {DataView} view @param {number} offset @param {number} count */
export function fields(view, offset, count) {
  const found = [];
  for (let position = 0; position < count; position++) found.push(view.getUint32(offset + 4 * position, true));
  return found;
}

/** @param {DataView} view @param {number} offset @param {number[]} values */
export function writeFields(view, offset, values) {
  for (let at = 0; at < values.length; at++) view.setUint32(offset + 4 * at, values[at], true);
}

/** @param {bigint} value @returns {Value} */
export const asValue = (value) => (Number.isSafeInteger(Number(value)) ? Number(value) : value);
/** @param {DataView} view @param {number} offset */
export const valueAt = (view, offset) => asValue(view.getBigInt64(offset, true));

/**
 * WebAssembly would wrap or round a number that does not fit, so it is refused here.
 * @param {number | bigint | boolean} value @param {bigint} least @param {bigint} most
 */
function whole(value, least, most) {
  const isExact = typeof value === "bigint" || typeof value === "boolean" || Number.isSafeInteger(value);
  if (!isExact || BigInt(value) < least || BigInt(value) > most) {
    throw new LootError("OUT_OF_RANGE", `${value} is not an exact whole number in ${least}..${most}`);
  }
  return BigInt(value);
}

/** @param {number | bigint | boolean} value */
export const signed = (value) => whole(value, -(2n ** 63n), 2n ** 63n - 1n);
/** @param {number | bigint} value */
export const unsigned = (value) => whole(value, 0n, 2n ** 64n - 1n);
/** @param {number} value */
export const index = (value) => Number(whole(value, 0n, 2n ** 32n - 1n));

/** @typedef {ArrayBufferLike | ArrayBufferView} Bytes */

/** Not by `instanceof`, which fails for what another frame or a test runner's sandbox made. @param {Bytes} bytes */
export function asBytes(bytes) {
  if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (Object.prototype.toString.call(bytes).endsWith("ArrayBuffer]")) return new Uint8Array(bytes);
  throw new LootError("BAD_ARGUMENT", "expected the bytes themselves, as a Uint8Array or an ArrayBuffer");
}

/** @param {number} room */
export const wordsFor = (room) => new Uint8Array(8 * (HEADER_WORDS + index(room)));
