// Rolls the loot tables that lootc compiles.

export { LootError } from "./error.js";
export { init } from "./machine.js";
export { CERTAIN, nameId, ONE, Rules } from "./rules.js";
export { Inputs, Rng, State, Switches } from "./values.js";

/** @typedef {import("./drops.js").Drop} Drop */
/** @typedef {import("./drops.js").Part} Part */
/** @typedef {import("./error.js").Code} Code */
/** @typedef {import("./layout.js").Value} Value */
/** @typedef {import("./rules.js").Input} Input */
/** @typedef {import("./rules.js").ItemOdds} ItemOdds */
/** @typedef {import("./rules.js").Table} Table */
/** @typedef {import("./rules.js").TableInfo} TableInfo */
/** @typedef {import("./rules.js").Variable} Variable */
/** @typedef {import("./tag.js").Tag} Tag */
/** @typedef {import("./values.js").StateChange} StateChange */
