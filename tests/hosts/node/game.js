// Plays a table, step for step as ../rust/src/lib.rs does.
import { Inputs, LootError, Rng, Rules, State, Switches } from "lootrt";

/** @import { Drop, Table } from "lootrt" */

export function play(bytes) {
  const rules = new Rules(bytes);
  const variables = rules.inputs();
  const switches = new Switches(1);
  let state = new State(rules);
  let [digest, dropTotal, propertyTotal] = [0n, 0, 0];

  /** @param {Iterable<number | bigint>} words */
  function add(words) {
    for (const word of words) {
      digest = BigInt.asUintN(64, (digest ^ BigInt(word)) * 0x9e3779b97f4a7c15n + 1n);
      digest ^= digest >> 29n;
    }
  }

  function variedInputs() {
    const inputs = new Inputs(rules);
    for (const [position, input] of variables.entries()) {
      add([position]);
      if (input.default !== undefined && digest % 4n === 0n) continue;
      const [luck, least, most] = [digest >> 33n, BigInt(input.least), BigInt(input.most)];
      const variant = input.variants[Number(luck) % input.variants.length];
      inputs.set(rules.inputAt(position), input.kind === "enum" ? variant.id : least + (luck % (most - least + 1n)));
    }
    return inputs;
  }

  /** @param {Table} table @param {Rng} first */
  function rollTwice(table, first) {
    const inputs = variedInputs();
    const drops = rules.roll(table, inputs, first, { state, switches });
    const second = Rng.restore(first.save());
    drops.push(...rules.roll(table, inputs, second, { state, switches }));
    for (const { item, count, properties } of drops) {
      dropTotal += 1;
      propertyTotal += properties.size;
      add([(BigInt(item) << 32n) | BigInt(count), ...[...properties].flat()]);
    }
    add(second.save());
    return drops;
  }

  /** @param {Table} table @param {Drop[]} drops */
  function flipASwitch(table, drops) {
    const [off] = switches.off();
    if (off !== undefined) switches.switchOn(off);
    else if (drops.length > 0) switches.switchOff(drops[0].item);
    add(rules.canDrop(table, switches));
  }

  for (const [position, table] of rules.tables().entries()) {
    add(new TextEncoder().encode(rules.describe(table).name));
    for (let round = 0; round < 40; round++) {
      try {
        const drops = rollTwice(table, new Rng(2024, [position, round]));
        if (round % 4 === 3) flipASwitch(table, drops);
      } catch (error) {
        if (!(error instanceof LootError && error.code === "FORBIDDEN")) throw error;
        add([1]);
      }
    }
    const saved = state.save();
    add(saved);
    state = new State(rules);
    state.restore(saved);
  }
  return `${digest.toString(16).padStart(16, "0")} from ${dropTotal} drops with ${propertyTotal} properties`;
}
