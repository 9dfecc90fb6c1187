// Tests values, tags, odds, receipts and reloading, on ../rules/crypt. It prints what ../c/showing.c does.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { CERTAIN, Inputs, init, nameId, ONE, Rng, Rules, State, Switches } from "lootrt";

const [GREY_KEY, GOLD_KEY, DUST, RING, GREY, GOLD] = [1, 2, 3, 4, 7, 3];

await init();
const load = (name) => new Rules(readFileSync(`${name}.lootb`));
const [rules, stripped] = ["crypt", "stripped"].map(load);
const [lich, hoard, forge] = ["lich", "hoard", "forge"].map((name) => rules.table(name));
const [colour, worth] = ["colour", "worth"].map((name) => rules.property(name));
const [inputs, state, switches] = [new Inputs(rules), new State(rules), new Switches()];

function values() {
  assert.deepEqual([rules.itemValue(GREY_KEY, worth), rules.itemValue(GOLD_KEY, worth)], [-1, undefined]);
  assert.throws(() => stripped.itemValue(GOLD_KEY, colour), { code: "NOT_FOUND", message: /no catalogue/ });
  const drops = rules.roll(forge, inputs, new Rng(1));
  const colours = [...drops, ...drops[0].parts].map((drop) => rules.value(drop, colour));
  assert.deepEqual(colours, [GREY, GREY, GOLD, GOLD, GOLD, GREY]);
  assert.equal(rules.value(drops[0], worth), 0);
}

function tags() {
  const [key, boss] = [rules.tag("#key"), rules.tag("boss")];
  const names = (tags) => tags.map((tag) => tag.name);
  assert.deepEqual([key.id, key.items(), key.tables()], [nameId("key"), [GREY_KEY, GOLD_KEY], []]);
  assert.equal(rules.describe(boss.tables()[0]).name, "lich");
  assert.deepEqual([key.hasItem(GOLD_KEY), key.hasItem(DUST)], [true, false]);
  assert.deepEqual([boss.hasTable(lich), boss.hasTable(forge)], [true, false]);
  assert.deepEqual(names(rules.itemTags(GOLD_KEY)), ["key", "shiny"]);
  assert.deepEqual([names(rules.tags()).sort(), stripped.tags()], [["boss", "key", "shiny"], []]);
  assert.throws(() => boss.hasTable(stripped.table("lich")), { code: "OTHER_RULES" });
}

function odds() {
  assert.throws(() => rules.odds(lich, inputs, { state }), { code: "INPUT_NOT_SET", message: /`level`/ });
  inputs.set(rules.input("level"), 39);
  assert.throws(() => rules.odds(forge, inputs), { code: "NOT_FOUND", message: /loot.toml/ });
  assert.throws(() => rules.receipt(lich, inputs, new Rng(1)), { code: "NEEDS_STATE" });
  assert.deepEqual([rules.hasOdds(lich), rules.hasOdds(forge)], [true, false]);
  assert.deepEqual(rules.odds(lich, inputs, { state }), [
    { item: GREY_KEY, chance: 333_333_333_333_333, mean: 333_333_333 },
    { item: DUST, chance: CERTAIN, mean: 2.5 * ONE },
  ]);
  assert.deepEqual(rules.canDropGiven(lich, inputs, { state }), [GREY_KEY, DUST]);
  assert.deepEqual(rules.odds(hoard, inputs), [
    { item: DUST, chance: CERTAIN, mean: 4n * 10n ** 18n },
    { item: RING, chance: 1, mean: 1 },
  ]);
}

function reloading() {
  const [moved, after] = [new State(load("before")), load("after")];
  moved.set("kills", 50);
  assert.deepEqual(moved.migrate(after)[1], { kind: "clamped", name: "kills", saved: 50, now: 10 });
  after.roll(after.table("lucky"), new Inputs(after), new Rng(1), { state: moved });
  assert.equal(moved.get("kills"), 10);
}

for (const check of [values, tags, odds, reloading]) check();
inputs.set(rules.input("level"), 45);
state.set("dry", 3);
switches.switchOff(GREY_KEY);
const rng = new Rng(4);

// What docs/embedding-javascript.md shows.
for (const { item, chance } of rules.odds(lich, inputs, { state, switches })) {
  console.log(`item ${item}: ${(100 * chance) / CERTAIN}%`);
}
const receipt = rules.receipt(lich, inputs, rng, { state, switches });
for (const drop of rules.roll(lich, inputs, rng, { state, switches })) {
  console.log(`item ${drop.item} x ${drop.count}, colour ${rules.value(drop, rules.property("colour"))}`);
}
console.log(receipt);
