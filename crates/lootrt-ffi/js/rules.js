import { lendBuffers, readDrops, readTotals, startTotals, totalsBytes } from "./drops.js";
import { LootError } from "./error.js";
import { asBytes, asValue, BYTES, fields, index, unsigned, valueAt, viewOf } from "./layout.js";
import { shared } from "./machine.js";
import { Tag } from "./tag.js";

/** @import { Drop, Part } from "./drops.js" */
/** @import { Bytes, Value } from "./layout.js" */
/** @import { Inputs, Rng, State, Switches } from "./values.js" */

/**
 * An input, a state variable or a property. `least` and `most` are 0 for an enum.
 * @typedef {object} Variable
 * @property {string | undefined} name
 * @property {number} id
 * @property {"number" | "bool" | "enum"} kind
 * @property {Value} least
 * @property {Value} most
 * @property {Value | undefined} default
 * @property {{ id: number, name: string | undefined }[]} variants
 */

/**
 * @typedef {object} TableInfo
 * @property {string | undefined} name
 * @property {string | undefined} label
 * @property {number} position
 * @property {number} mostDrops
 * @property {number} mostProperties
 * @property {boolean} usesState
 */

/**
 * An item's odds in one roll, each rounded to the nearest unit. Neither is ever 0.
 * @typedef {object} ItemOdds
 * @property {number} item
 * @property {number} chance Of at least one, out of `CERTAIN`, which only a certain drop reaches.
 * @property {Value} mean The average count, in units of which `ONE` make one.
 */

/** @typedef {{ state?: State, switches?: Switches }} Situation */
/** @typedef {Uint8Array & { readonly handle: "table" }} Table A public table, which other rules refuse. */
/** @typedef {Uint8Array & { readonly handle: "input" }} Input An input, which other rules refuse. */

const GROUP = { inputs: 0, state: 1, properties: 2 };

/** A `chance` of 100%. */
export const CERTAIN = 1e15;
/** A `mean` of 1. */
export const ONE = 1e9;

/** @param {Situation} [situation] @returns {(Uint8Array | 0)[]} */
const blocksOf = ({ state, switches } = {}) => [state ? state.words : 0, switches ? switches.words : 0];

/** The id of a property, and of an item or variant that is given none. @param {string} name */
export function nameId(name) {
  return shared().number("name_id", [name]);
}

/** Compiled rules. Any number may be live, and there is nothing to free. */
export class Rules {
  /** @internal */ machine = shared();
  /** @internal */ sizes;
  #bytes;
  #address = 0;
  #era = -1;

  /** Copies and validates the contents of a `.lootb` file. @param {Bytes} file */
  constructor(file) {
    this.#bytes = asBytes(file).slice();
    const info = viewOf(this.machine.fetch("rules_describe", [this.address], BYTES.info));
    const [tables, , inputs, state, properties, drops, rolled, saved, words, sets, texts, totals] = fields(info, 8, 12);
    const [tags] = fields(info, 56, 1);
    this.sizes = { tables, inputs, state, properties, drops, rolled, saved, words, sets, texts, totals, tags };
    /** Equal bytes have equal fingerprints, and share tables, inputs and state. @readonly */
    this.fingerprint = info.getBigUint64(0, true);
  }

  /** Where its `lootrt_rules` lies, until other rules are used. @internal */
  get address() {
    const { machine } = this;
    if (this.#era !== machine.era) {
      const address = machine.cache(this.#bytes, BYTES.rules, this.#era >= 0);
      machine.call("rules_load", [address, address + BYTES.rules, this.#bytes.length]);
      [this.#address, this.#era] = [address, machine.era];
    }
    return this.#address;
  }

  /**
   * Rolls a table. The drops come in the order of their lines.
   * @param {Table} table @param {Inputs} inputs @param {Rng} rng
   * @param {Situation} [options]
   * @returns {Drop[]}
   */
  roll(table, inputs, rng, options) {
    const { machine, address } = this;
    const [remembered, off] = blocksOf(options);
    const buffers = lendBuffers(machine, this.sizes);
    const args = [address, table, inputs.words, rng.saved, buffers.drops, buffers.parts, remembered, off, 0];
    machine.call("roll_parts", args, [rng.saved, remembered]);
    return readDrops(machine.view, buffers);
  }

  /**
   * How many of each item drop in that many rolls, by id, without parts or properties. The totals, the state and the
   * generator come out as from single rolls.
   * @param {Table} table @param {Inputs} inputs @param {Rng} rng @param {number | bigint} times
   * @param {Situation} [options]
   */
  rollMany(table, inputs, rng, times, options) {
    const { machine, address, sizes } = this;
    const [remembered, off] = blocksOf(options);
    const start = [address, table, inputs.words, rng.saved, unsigned(times)];
    const { drops, spare: totals } = lendBuffers(machine, sizes, totalsBytes(sizes.totals));
    startTotals(machine.view, totals, sizes.totals);
    machine.call("roll_many", [...start, drops, totals, remembered, off], [rng.saved, remembered]);
    return readTotals(machine.view, totals);
  }

  /** The public table of that name. Look it up once and keep it. @param {string} name */
  table(name) {
    return /** @type {Table} */ (this.machine.fetch("table_find", [this.address, String(name)], BYTES.table));
  }

  /** Every public table. */
  tables() {
    return Array.from({ length: this.sizes.tables }, (_, position) => this.tableAt(position));
  }

  /** The table at a position in `tables()`. @param {number} position */
  tableAt(position) {
    return /** @type {Table} */ (this.machine.fetch("table_at", [this.address, index(position)], BYTES.table));
  }

  /** @param {Table} table @returns {TableInfo} */
  describe(table) {
    const info = viewOf(this.machine.fetch("table_describe", [this.address, table], BYTES.info));
    const [name, label] = fields(info, 0, 2).map((address) => this.machine.text(address));
    const [position, mostDrops, mostProperties] = fields(info, 8, 3);
    return { name, label, position, mostDrops, mostProperties, usesState: info.getUint8(20) !== 0 };
  }

  /**
   * The items that a table can drop, ascending, less those that are inactive or switched off.
   * @param {Table} table @param {Switches} [switches]
   */
  canDrop(table, switches) {
    return this.machine.items("table_can_drop", [this.address, table, switches ? switches.words : 0]);
  }

  /** Whether `odds` in loot.toml named the table, so that `odds` can answer for it. @param {Table} table */
  hasOdds(table) {
    return this.machine.fetch("table_describe", [this.address, table], BYTES.info)[21] !== 0;
  }

  /**
   * The odds of each item that a table can drop for these inputs and this state, ascending by id. It refuses what the
   * roll would.
   * @param {Table} table @param {Inputs} inputs @param {Situation} [options]
   * @returns {ItemOdds[]}
   */
  odds(table, inputs, options) {
    const args = [this.address, table, inputs.words, ...blocksOf(options)];
    return this.machine.list("table_odds", args, BYTES.odds).map((odds) => ({
      item: odds.getUint32(16, true),
      chance: Number(odds.getBigUint64(0, true)),
      mean: asValue(odds.getBigUint64(8, true)),
    }));
  }

  /**
   * `canDrop` for just these inputs and this state: the items of `odds`.
   * @param {Table} table @param {Inputs} inputs @param {Situation} [options]
   */
  canDropGiven(table, inputs, options) {
    return this.odds(table, inputs, options).map(({ item }) => item);
  }

  /**
   * The receipt of the roll that is about to be made, for the log and `lootc explain`. It holds the generator, from
   * which later rolls can be foretold: keep it from players.
   * @param {Table} table @param {Inputs} inputs @param {Rng} rng @param {Situation} [options]
   */
  receipt(table, inputs, rng, options) {
    const { machine, address } = this;
    const args = [address, table, inputs.words, rng.saved, ...blocksOf(options)];
    const room = machine.number("receipt", [...args, 0, 0]) + 1;
    const text = machine.scratch(room);
    machine.number("receipt", [...args, text, room]);
    return machine.text(text) ?? "";
  }

  /** The input of that name. Look it up once and keep it. @param {string} name */
  input(name) {
    return /** @type {Input} */ (this.machine.fetch("input_find", [this.address, String(name)], BYTES.input));
  }

  /** The input at a position in `inputs()`. @param {number} position */
  inputAt(position) {
    return /** @type {Input} */ (this.machine.fetch("input_at", [this.address, index(position)], BYTES.input));
  }

  /** The id of the item of that name, unless names are stripped. @param {string} name */
  item(name) {
    return this.machine.number("item_find", [this.address, String(name)]);
  }

  /** The id of every item, ascending. */
  items() {
    return this.machine.items("item_list", [this.address]);
  }

  /** An item's name, unless names are stripped. @param {number} item */
  itemName(item) {
    return this.#itemInfo(item, 0);
  }

  /** An item's label, if it has one here. @param {number} item */
  itemLabel(item) {
    return this.#itemInfo(item, 4);
  }

  /**
   * What an item declares for a property, or else the property's default, if there is one. Rules that have no catalogue
   * refuse, so that a default never passes for an item's value.
   * @param {number} item @param {number} property
   */
  itemValue(item, property) {
    const [value, has] = [new Uint8Array(8), new Uint8Array(1)];
    this.machine.call("item_value", [this.address, index(item), index(property), value, has], [value, has]);
    return has[0] ? valueAt(viewOf(value), 0) : undefined;
  }

  /** A drop's or a part's value: as rolled, or else as `itemValue` gives it. @param {Part} drop @param {number} property */
  value(drop, property) {
    return drop.properties.get(property) ?? this.itemValue(drop.item, property);
  }

  /** The tag of that name, which is written with or without its `#`. @param {string} name */
  tag(name) {
    return new Tag(this, this.machine.fetch("tag_find", [this.address, String(name)], BYTES.tag));
  }

  /** Every tag, unless the catalogue is stripped. */
  tags() {
    return Array.from({ length: this.sizes.tags }, (_, position) => this.#tagAt(position));
  }

  /** An item's tags. @param {number} item */
  itemTags(item) {
    return this.machine.items("item_tags", [this.address, index(item)]).map((position) => this.#tagAt(position));
  }

  /** The table to roll when an item is opened, if it is a container. @param {number} item */
  opens(item) {
    try {
      return /** @type {Table} */ (this.machine.fetch("item_opens", [this.address, index(item)], BYTES.table));
    } catch (error) {
      if (error instanceof LootError && error.code === "NOT_FOUND") return undefined;
      throw error;
    }
  }

  /** An item's text for a property, if it has one. @param {number} item @param {number} property */
  itemText(item, property) {
    return this.machine.text(this.machine.number("item_text", [this.address, index(item), index(property)]));
  }

  /** The id of a property that is `text`. @param {string} name */
  textProperty(name) {
    return this.machine.number("text_property_find", [this.address, String(name)]);
  }

  /** Every property that is `text`. */
  textProperties() {
    return Array.from({ length: this.sizes.texts }, (_, position) => {
      const info = viewOf(this.machine.fetch("text_property_describe", [this.address, position], BYTES.info));
      const [name, id] = fields(info, 0, 2);
      return { id, name: this.machine.text(name) };
    });
  }

  /** Every set in the state, with the items that it can hold. */
  stateSets() {
    return Array.from({ length: this.sizes.sets }, (_, position) => {
      const info = viewOf(this.machine.fetch("set_describe", [this.address, position], BYTES.info));
      const name = this.machine.text(info.getUint32(0, true)) ?? "";
      return { name, items: this.machine.items("set_can_hold", [this.address, name]) };
    });
  }

  /** The id by which drops carry a property. @param {string} name */
  property(name) {
    return this.machine.number("property_find", [this.address, String(name)]);
  }

  /** The number that stands for a variant in inputs, state and properties. @param {string} ofEnum @param {string} name */
  variant(ofEnum, name) {
    return this.machine.number("variant_find", [this.address, String(ofEnum), String(name)]);
  }

  /** Every input. */
  inputs() {
    return this.#variables("inputs");
  }

  /** Every state variable but the sets. */
  stateVariables() {
    return this.#variables("state");
  }

  /** Every property that the rules declare. */
  properties() {
    return this.#variables("properties");
  }

  /** @param {number} position */
  #tagAt(position) {
    return new Tag(this, this.machine.fetch("tag_at", [this.address, position], BYTES.tag));
  }

  /** @param {number} item @param {number} offset */
  #itemInfo(item, offset) {
    const info = viewOf(this.machine.fetch("item_describe", [this.address, index(item)], BYTES.info));
    return this.machine.text(info.getUint32(offset, true));
  }

  /** @param {keyof typeof GROUP} group @returns {Variable[]} */
  #variables(group) {
    return Array.from({ length: this.sizes[group] }, (_, position) => {
      const which = [this.address, GROUP[group], position];
      const info = viewOf(this.machine.fetch("variable_describe", which, BYTES.info));
      const [id, kind, length, , name] = fields(info, 24, 5);
      const variants = Array.from({ length }, (_, variant) => {
        const [name, id] = fields(
          viewOf(this.machine.fetch("variant_describe", [...which, variant], BYTES.info)),
          0,
          2,
        );
        return { id, name: this.machine.text(name) };
      });
      return {
        name: this.machine.text(name),
        id,
        kind: /** @type {const} */ (["number", "bool", "enum"])[kind],
        least: valueAt(info, 0),
        most: valueAt(info, 8),
        default: info.getUint8(36) ? valueAt(info, 16) : undefined,
        variants,
      };
    });
  }
}
