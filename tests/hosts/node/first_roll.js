// The program that docs/embedding-javascript.md shows.
import { readFile } from "node:fs/promises";
import { Inputs, init, Rng, Rules } from "lootrt";

await init();
const rules = new Rules(await readFile("mining.lootb"));
const ore = rules.table("diamond_ore");
const fortune = rules.input("fortune");

const inputs = new Inputs(rules);
const rng = new Rng(42);

inputs.set(fortune, 3);
for (const drop of rules.roll(ore, inputs, rng)) {
  console.log(`${rules.itemName(drop.item)} x ${drop.count}`);
}
