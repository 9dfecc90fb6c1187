/** The values of `lootrt_status`. */
export const CODES = /** @type {const} */ ({
  1: "NULL_POINTER",
  2: "MISALIGNED",
  3: "NOT_INITIALISED",
  4: "BAD_ARGUMENT",
  5: "INTERNAL",
  10: "NOT_A_TABLE",
  11: "NEWER_FORMAT",
  12: "DAMAGED",
  13: "NOT_A_STATE",
  14: "NOT_A_GENERATOR",
  20: "NOT_FOUND",
  21: "OTHER_RULES",
  22: "NO_ROOM",
  23: "OUT_OF_RANGE",
  24: "INPUT_NOT_SET",
  25: "FORBIDDEN",
  26: "NEEDS_STATE",
  27: "FAULT",
});

/** @typedef {(typeof CODES)[keyof typeof CODES]} Code */

/** A refused call. Nothing was changed. */
export class LootError extends Error {
  /** @param {Code} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.name = "LootError";
    /** @readonly */
    this.code = code;
  }
}
