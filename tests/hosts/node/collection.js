// Tests sets, parts, texts, containers and many rolls, on ../rules/collection.loot.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Inputs, init, Rng, Rules, State } from "lootrt";

const [ACE, KING, QUEEN, DUST, RING, RUBY, CHEST] = [1, 2, 3, 4, 5, 6, 7];

await init();
const rules = new Rules(readFileSync("collection.lootb"));
const [inputs, pack, vein] = [new Inputs(rules), rules.table("pack"), rules.table("vein")];

test("items have texts, and containers have tables", () => {
  const icon = rules.textProperty("icon");
  assert.deepEqual(rules.textProperties(), [{ id: icon, name: "icon" }]);
  assert.deepEqual([rules.itemText(ACE, icon), rules.itemText(KING, icon)], ["cards/ás.png", undefined]);
  assert.deepEqual([rules.describe(rules.opens(CHEST)).name, rules.opens(RING)], ["vein", undefined]);
});

test("a set is changed by the game and by rolls", () => {
  const [state, rng] = [new State(rules), new Rng(1)];
  assert.deepEqual(rules.stateSets(), [{ name: "owned", items: [ACE, KING, QUEEN] }]);
  assert.deepEqual(
    [ACE, ACE, QUEEN].map((item) => state.insert("owned", item)),
    [true, false, true],
  );
  assert.deepEqual(
    [1, 2].map(() => rules.roll(pack, inputs, rng, { state })[0].item),
    [KING, DUST],
  );
  assert.deepEqual([state.remove("owned", QUEEN), state.contains("owned", QUEEN)], [true, false]);
  assert.deepEqual(state.members("owned"), [ACE, KING]);
  assert.throws(() => state.insert("owned", DUST), { code: "OUT_OF_RANGE" });
  assert.throws(() => state.members("lent"), { code: "NOT_FOUND" });

  const later = new State(new Rules(readFileSync("collection_later.lootb")));
  assert.deepEqual(later.restore(state.save()), [
    { kind: "memberRenamed", name: "owned", member: "ace", now: "one" },
    { kind: "memberRemoved", name: "owned", member: "king" },
  ]);
  assert.deepEqual(later.members("owned"), [ACE]);
  later.clearSet("owned");
  assert.deepEqual(later.members("owned"), []);
});

test("a drop has its parts, in JSON too", () => {
  const power = rules.property("power");
  const parts = [
    { item: RUBY, count: 3, properties: { [power]: 4 } },
    { item: DUST, count: 1, properties: {} },
  ];
  assert.deepEqual(JSON.parse(JSON.stringify(rules.roll(rules.table("forge"), inputs, new Rng(1)))), [
    { item: CHEST, count: 1, properties: {} },
    { item: RING, count: 2, properties: { [power]: 9 }, parts },
  ]);
});

test("many rolls give what single ones do", () => {
  const [single, many] = [new Rng(1), new Rng(1)];
  let rubies = 0;
  for (let roll = 0; roll < 1000; roll++) rubies += rules.roll(vein, inputs, single)[1]?.count ?? 0;
  assert.deepEqual(rules.rollMany(vein, inputs, many, 1000), new Map().set(DUST, 4e12).set(RUBY, rubies));
  assert.deepEqual(many.save(), single.save());
  assert.equal(rules.rollMany(vein, inputs, many, 3_000_000).get(DUST), 12_000_000_000_000_000n);

  const totals = rules.rollMany(pack, inputs, many, 5, { state: new State(rules) });
  assert.equal(JSON.stringify(totals), '{"1":1,"2":1,"3":1,"4":10}');
  assert.throws(() => rules.rollMany(pack, inputs, many, 5), { code: "NEEDS_STATE" });
  assert.throws(() => rules.rollMany(vein, inputs, many, -1), { code: "OUT_OF_RANGE" });
});
