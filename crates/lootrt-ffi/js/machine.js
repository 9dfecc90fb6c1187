// Calls into the WebAssembly build of lootrt.h. Values live in JavaScript and are copied in for
// each call, so nothing needs freeing.

import { CODES, LootError } from "./error.js";
import { viewOf } from "./layout.js";

const ABI_VERSION = 1;
const PAGE = 65536;
const ERROR_BYTES = 256;

/** @typedef {Record<string, (...args: (number | bigint)[]) => number>} Exports */

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** One instance of the module, and its memory. */
export class Machine {
  /** @type {Exports} */
  #exports;
  #memory;
  /** The end of the memory that is kept. The arguments of the latest call lie after it. */
  #kept;
  #top;
  #error;
  #bytes;
  #view;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    const { exports } = new WebAssembly.Instance(module);
    this.#exports = /** @type {Exports} */ (exports);
    if (this.#exports.lootrt_abi_version?.() !== ABI_VERSION) {
      throw new LootError("INTERNAL", "this WebAssembly module is not from this version of lootrt");
    }
    this.#memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    this.#bytes = new Uint8Array(this.#memory.buffer);
    this.#view = new DataView(this.#memory.buffer);
    this.#kept = this.#top = this.#bytes.length;
    this.#error = this.keep(ERROR_BYTES);
  }

  /** The memory, until the next call. */
  get view() {
    return this.#view;
  }

  /** The address of `length` bytes that last as long as the machine. @param {number} length */
  keep(length) {
    this.#top = this.#kept;
    const address = this.#reserve(length);
    this.#kept = this.#top;
    return address;
  }

  /** The address of a lasting copy. @param {Uint8Array} bytes */
  keepCopy(bytes) {
    const address = this.keep(bytes.length);
    this.#bytes.set(bytes, address);
    return address;
  }

  /**
   * Calls `lootrt_NAME`. Text and arrays are passed by address, and the arrays in `written` are copied back.
   * @param {string} name
   * @param {(number | bigint | string | Uint8Array)[]} args
   * @param {(Uint8Array | 0)[]} [written]
   */
  call(name, args, written = []) {
    this.#top = this.#kept;
    const passed = args.map((arg) => (typeof arg === "number" || typeof arg === "bigint" ? arg : this.#lend(arg)));
    const status = this.#exports[`lootrt_${name}`](...passed, this.#error);
    if (status !== 0) {
      const code = CODES[/** @type {keyof typeof CODES} */ (status)] ?? "INTERNAL";
      throw new LootError(code, this.text(this.#error + 4) ?? "");
    }
    for (const array of written) {
      if (array === 0) continue;
      const address = Number(passed[args.indexOf(array)]);
      array.set(this.#bytes.subarray(address, address + array.length));
    }
  }

  /**
   * Calls a function whose last argument takes a result of `length` bytes.
   * @param {string} name @param {(number | bigint | string | Uint8Array)[]} args @param {number} length
   */
  fetch(name, args, length) {
    const result = new Uint8Array(length);
    this.call(name, [...args, result], [result]);
    return result;
  }

  /** Calls a function that gives an id or a count. @param {string} name @param {(number | string | Uint8Array)[]} args */
  number(name, args) {
    return viewOf(this.fetch(name, args, 4)).getUint32(0, true);
  }

  /** Calls a function that lists items. @param {string} name @param {(number | Uint8Array)[]} args */
  items(name, args) {
    const count = this.number(name, [...args, 0, 0]);
    const ids = new Uint8Array(4 * count);
    this.call(name, [...args, ids, count, new Uint8Array(4)], [ids]);
    return Array.from({ length: count }, (_, position) => viewOf(ids).getUint32(4 * position, true));
  }

  /** The text at an address, up to a NUL unless it has a length. @param {number} address @param {number} [length] */
  text(address, length = this.#bytes.indexOf(0, address) - address) {
    return address === 0 ? undefined : decoder.decode(this.#bytes.subarray(address, address + length));
  }

  /** @param {string | Uint8Array} value */
  #lend(value) {
    if (typeof value === "string" ? value.includes("\0") : !(value instanceof Uint8Array)) {
      throw new LootError("BAD_ARGUMENT", "an argument is of the wrong type, or is a name with a NUL in it");
    }
    const bytes = typeof value === "string" ? encoder.encode(`${value}\0`) : value;
    const address = this.#reserve(bytes.length);
    this.#bytes.set(bytes, address);
    return address;
  }

  /** @param {number} length */
  #reserve(length) {
    const address = this.#top;
    const top = address + Math.ceil(length / 8) * 8;
    if (top > this.#bytes.length) {
      this.#memory.grow(Math.ceil((top - this.#bytes.length) / PAGE));
      this.#bytes = new Uint8Array(this.#memory.buffer);
      this.#view = new DataView(this.#memory.buffer);
    }
    this.#top = top;
    return address;
  }
}

/** @type {{ module: WebAssembly.Module, machine: Machine } | undefined} */
let loaded;

/**
 * Call this first, with the contents of `lootrt_ffi.wasm`.
 * @param {BufferSource | WebAssembly.Module} wasm
 */
export async function init(wasm) {
  const module = wasm instanceof WebAssembly.Module ? wasm : await WebAssembly.compile(wasm);
  loaded = { module, machine: new Machine(module) };
}

/** The module, and a machine for the calls that need no rules. */
export function shared() {
  if (!loaded) throw new LootError("NOT_INITIALISED", "call `await init(wasm)` first");
  return loaded;
}
