// Calls into the WebAssembly build of lootrt.h. Values live in JavaScript and are copied in for
// each call, so nothing needs freeing.

import { CODES, LootError } from "./error.js";
import { asBytes, viewOf } from "./layout.js";

const ABI_VERSION = 1;
const PAGE = 65536;
const ERROR_BYTES = 256;
const LEAST_CACHE_BYTES = 16 << 20;

/** @typedef {Record<string, (...args: (number | bigint)[]) => number>} Exports */

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/**
 * The one instance of the module: engines allow few. Its memory is only a cache of the rules in use, and is emptied
 * when it is full, so rules that the game has let go of cost nothing for long, whenever finalisers may run.
 */
export class Machine {
  /** @type {Exports} */
  #exports;
  #memory;
  /** Goes up each time that the cache is emptied. */
  era = 0;
  #cacheStart;
  #cacheLimit = LEAST_CACHE_BYTES;
  /** How much of the cache holds rules that came back after it was emptied. */
  #returned = 0;
  /** The end of the cache. The arguments of the latest call lie after it. */
  #kept;
  #scratch = 0;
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
    this.#top = this.#bytes.length;
    this.#error = this.#reserve(ERROR_BYTES);
    this.#cacheStart = this.#kept = this.#top;
  }

  /** The memory, until the next call. */
  get view() {
    return this.#view;
  }

  /**
   * The address of a copy that lasts for this era, with `spare` bytes before it. The cache grows to twice what is in use.
   * @param {Uint8Array} bytes @param {number} spare @param {boolean} isReturning
   */
  cache(bytes, spare, isReturning) {
    const length = spare + bytes.length;
    if (this.#kept - this.#cacheStart + length > this.#cacheLimit) {
      this.#cacheLimit = Math.max(this.#cacheLimit, 2 * (this.#returned + length));
      [this.era, this.#kept, this.#returned] = [this.era + 1, this.#cacheStart, 0];
    }
    this.#top = this.#kept;
    const address = this.#reserve(length);
    this.#bytes.set(bytes, address + spare);
    this.#kept = this.#top;
    if (isReturning) this.#returned += length;
    return address;
  }

  /** Sets memory aside for the next call, to be read in place after it. @param {number} length */
  scratch(length) {
    this.#top = this.#kept;
    this.#scratch = length;
    return this.#reserve(length);
  }

  /**
   * Calls `lootrt_NAME`. Text and arrays are passed by address, and the arrays in `written` are copied back.
   * @param {string} name
   * @param {(number | bigint | string | Uint8Array)[]} args
   * @param {(Uint8Array | 0)[]} [written]
   */
  call(name, args, written = []) {
    this.#top = this.#kept;
    this.#reserve(this.#scratch);
    this.#scratch = 0;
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

  /** Calls a function that lists items. @param {string} name @param {(number | string | Uint8Array)[]} args */
  items(name, args) {
    return this.list(name, args, 4).map((element) => element.getUint32(0, true));
  }

  /**
   * Calls a function that lists elements of that many bytes.
   * @param {string} name @param {(number | string | Uint8Array)[]} args @param {number} bytes
   */
  list(name, args, bytes) {
    const length = this.number(name, [...args, 0, 0]);
    const all = new Uint8Array(bytes * length);
    this.call(name, [...args, all, length, new Uint8Array(4)], [all]);
    return Array.from({ length }, (_, position) => new DataView(all.buffer, bytes * position, bytes));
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

/** @type {Machine | undefined} */
let machine;

/** @typedef {BufferSource | WebAssembly.Module | Response} Wasm */

/**
 * Call this first. It loads the `lootrt_ffi.wasm` of this package, unless you give it that file's bytes, its module or a
 * `fetch` of it, or a promise of one of them.
 * @param {Wasm | PromiseLike<Wasm>} [wasm]
 */
export async function init(wasm = packaged()) {
  const source = await wasm;
  machine = new Machine(source instanceof WebAssembly.Module ? source : await compile(source));
}

/** @returns {Promise<Wasm>} */
function packaged() {
  // Bundlers know this form, and copy the file.
  const url = new URL("./lootrt_ffi.wasm", import.meta.url);
  // Node cannot fetch a file, and an import of its modules would trouble bundlers.
  const files = url.protocol === "file:" && Reflect.get(globalThis, "process")?.getBuiltinModule?.("node:fs/promises");
  return files ? files.readFile(url) : fetch(url);
}

/** @param {BufferSource | Response} source */
async function compile(source) {
  const isResponse = typeof source === "object" && source !== null && "arrayBuffer" in source;
  if (isResponse && source.ok === false) {
    throw new LootError("BAD_ARGUMENT", `could not fetch ${source.url || "the module"}: status ${source.status}`);
  }
  // Not `compileStreaming`, which refuses what a server does not label as `application/wasm`.
  return WebAssembly.compile(asBytes(isResponse ? await source.arrayBuffer() : source).slice());
}

export function shared() {
  if (!machine) throw new LootError("NOT_INITIALISED", "call `await init()` first");
  return machine;
}
