import { BYTES, fields, index, viewOf } from "./layout.js";

/** @import { Rules, Table } from "./rules.js" */

/** A `#tag` of some rules. */
export class Tag {
  #rules;
  #handle;

  /** @internal @param {Rules} rules @param {Uint8Array} handle */
  constructor(rules, handle) {
    this.#rules = rules;
    this.#handle = handle;
    const [name, id] = fields(viewOf(rules.machine.fetch("tag_describe", this.#which, BYTES.info)), 0, 2);
    /** The `nameId` of its name. @readonly */
    this.id = id;
    /** With no `#`, unless names are stripped. @readonly */
    this.name = rules.machine.text(name);
  }

  get #which() {
    return [this.#rules.address, this.#handle];
  }

  /** The ids of its items, ascending. */
  items() {
    return this.#rules.machine.items("tag_items", this.#which);
  }

  /** Its public tables. */
  tables() {
    return this.#rules.machine.items("tag_tables", this.#which).map((position) => this.#rules.tableAt(position));
  }

  /** @param {number} item */
  hasItem(item) {
    return this.#rules.machine.fetch("tag_has_item", [...this.#which, index(item)], 1)[0] !== 0;
  }

  /** @param {Table} table */
  hasTable(table) {
    return this.#rules.machine.fetch("tag_has_table", [...this.#which, table], 1)[0] !== 0;
  }
}
