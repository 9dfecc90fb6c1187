// What the game keeps from roll to roll.

import { LootError } from "./error.js";
import { asBytes, BYTES, fields, index, signed, unsigned, valueAt, viewOf, wordsFor } from "./layout.js";
import { shared } from "./machine.js";

/** @import { Bytes, Value } from "./layout.js" */
/** @import { Input, Rules } from "./rules.js" */

/**
 * How a save differed from the rules that it was loaded under.
 * @typedef {{ kind: "added" | "removed" | "reset", name: string }
 *   | { kind: "clamped", name: string, saved: Value, now: Value }
 *   | { kind: "memberRemoved", name: string, member: string }
 *   | { kind: "memberRenamed", name: string, member: string, now: string }} StateChange
 */

const CHANGES = /** @type {const} */ (["added", "removed", "clamped", "reset", "memberRemoved", "memberRenamed"]);

/** What the engine tells a roll. */
export class Inputs {
  /** @internal */ words;
  #rules;

  /** Starts at the defaults. @param {Rules} rules */
  constructor(rules) {
    this.#rules = rules;
    this.words = wordsFor(rules.sizes.inputs);
    this.reset();
  }

  /** Goes back to the defaults. */
  reset() {
    this.#rules.machine.call("inputs_init", [this.words, this.words.length / 8, this.#rules.address], [this.words]);
  }

  /** Sets a number, a bool or a variant's id. @param {Input} input @param {Value | boolean} value */
  set(input, value) {
    this.#rules.machine.call("inputs_set", [this.words, input, signed(value)], [this.words]);
  }

  /** An input's value, unless it has no default and is not set. @param {Input} input */
  get(input) {
    try {
      return valueAt(viewOf(this.#rules.machine.fetch("inputs_get", [this.words, input], 8)), 0);
    } catch (error) {
      if (error instanceof LootError && error.code === "INPUT_NOT_SET") return undefined;
      throw error;
    }
  }
}

/** What the rules remember between rolls: for one player, say. */
export class State {
  /** @internal */ words;
  #rules;

  /** Starts at the initial values. @param {Rules} rules */
  constructor(rules) {
    this.#rules = rules;
    this.words = wordsFor(rules.sizes.words);
    rules.machine.call("state_init", [this.words, this.words.length / 8, rules.address], [this.words]);
  }

  /** @param {string} name */
  get(name) {
    const { machine, address } = this.#rules;
    return valueAt(viewOf(machine.fetch("state_get", [this.words, address, String(name)], 8)), 0);
  }

  /** @param {string} name @param {Value | boolean} value */
  set(name, value) {
    const { machine, address } = this.#rules;
    machine.call("state_set", [this.words, address, String(name), signed(value)], [this.words]);
  }

  /** Adds an item to a set, and tells whether it was new there. @param {string} set @param {number} item */
  insert(set, item) {
    return this.#ask("set_insert", set, item);
  }

  /** Takes an item out of a set, and tells whether it was there. @param {string} set @param {number} item */
  remove(set, item) {
    return this.#ask("set_remove", set, item);
  }

  /** @param {string} set @param {number} item */
  contains(set, item) {
    return this.#ask("set_contains", set, item);
  }

  /** The ids of the items in a set, ascending. @param {string} set */
  members(set) {
    const { machine, address } = this.#rules;
    return machine.items("set_list", [this.words, address, String(set)]);
  }

  /** @param {string} set */
  clearSet(set) {
    const { machine, address } = this.#rules;
    machine.call("set_clear", [this.words, address, String(set)], [this.words]);
  }

  /** @param {string} call @param {string} set @param {number} item */
  #ask(call, set, item) {
    const { machine, address } = this.#rules;
    const answer = new Uint8Array(1);
    machine.call(call, [this.words, address, String(set), index(item), answer], [this.words, answer]);
    return answer[0] !== 0;
  }

  /** Every variable under its name, so that it still loads after the rules change. */
  save() {
    const { machine, address, sizes } = this.#rules;
    const saved = new Uint8Array(sizes.saved);
    const length = new Uint8Array(4);
    machine.call("state_save", [this.words, address, saved, saved.length, length], [saved, length]);
    return saved.slice(0, viewOf(length).getUint32(0, true));
  }

  /**
   * Loads a save made under these rules or any others, and gives the differences.
   * @param {Bytes} save @returns {StateChange[]}
   */
  restore(save) {
    const { machine, address } = this.#rules;
    const saved = asBytes(save);
    const args = [this.words, address, saved, saved.length];
    const length = machine.number("state_restore", [...args, 0, 0]);
    const changes = new Uint8Array(length * BYTES.change);
    machine.call("state_restore_with", [...args, changes, length, 0], [this.words, changes]);
    return Array.from({ length }, (_, position) => {
      const change = viewOf(changes.subarray(position * BYTES.change));
      const [code, nameLength, nameAddress, , memberLength, nowLength, memberAddress, nowAddress] = fields(
        change,
        16,
        8,
      );
      const text = (/** @type {number} */ address, /** @type {number} */ length) => machine.text(address, length) ?? "";
      const [kind, name, member] = [CHANGES[code], text(nameAddress, nameLength), text(memberAddress, memberLength)];
      if (kind === "memberRemoved") return { kind, name, member };
      if (kind === "memberRenamed") return { kind, name, member, now: text(nowAddress, nowLength) };
      return kind === "clamped" ? { kind, name, saved: valueAt(change, 0), now: valueAt(change, 8) } : { kind, name };
    });
  }

  /** Moves it to reloaded rules, and gives the differences, as a save would. @param {Rules} reloaded */
  migrate(reloaded) {
    const next = new State(reloaded);
    const changes = next.restore(this.save());
    [this.words, this.#rules] = [next.words, reloaded];
    return changes;
  }
}

/** Items that are switched off. It holds ids, so it outlasts a reload of the rules. */
export class Switches {
  /** @internal */ words;

  /** With every item on, and room to switch off that many. */
  constructor(room = 64) {
    this.words = wordsFor(room);
    shared().call("switches_init", [this.words, this.words.length / 8], [this.words]);
  }

  /** From now on the item is rolled as before, then vanishes: no other item's odds move. @param {number} item */
  switchOff(item) {
    shared().call("switch_off", [this.words, index(item)], [this.words]);
  }

  /** Undoes `switchOff`. An item that the rules make inactive stays so. @param {number} item */
  switchOn(item) {
    shared().call("switch_on", [this.words, index(item)], [this.words]);
  }

  /** The ids that are off, ascending. */
  off() {
    return shared().items("switches_list", [this.words]);
  }
}

/** A generator. It is not cryptographic: keep seeds and saved generators from players. */
export class Rng {
  /** @internal */ saved = new Uint8Array(BYTES.rng);

  /**
   * With keys, such as a kill and a player, it is unrelated to the generator of any other keys.
   * @param {number | bigint} seed @param {readonly (number | bigint)[]} [keys]
   */
  constructor(seed, keys = []) {
    const packed = new Uint8Array(8 * keys.length);
    for (const [at, key] of keys.entries()) viewOf(packed).setBigUint64(8 * at, unsigned(key), true);
    shared().call("rng_seed", [this.saved, unsigned(seed), packed, keys.length], [this.saved]);
  }

  /** Goes on from where `save` was called. @param {Bytes} save */
  static restore(save) {
    const [rng, saved] = [new Rng(0), asBytes(save)];
    shared().call("rng_restore", [rng.saved, saved, saved.length], [rng.saved]);
    return rng;
  }

  /** The generator's exact position, which every platform and later version restores. */
  save() {
    return this.saved.slice();
  }
}
