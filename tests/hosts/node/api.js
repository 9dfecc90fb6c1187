// Tests the wrapper on ../rules.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Inputs, init, nameId, Rng, Rules, State, Switches } from "lootrt";

const [GOLD, POTION, SWORD, RAID] = [1, 2, 3, 20];

assert.throws(() => new Rng(1), { code: "NOT_INITIALISED" });
await init(readFileSync("lootrt_ffi.wasm"));
const before = new Rules(readFileSync("before.lootb"));
const after = new Rules(new Uint8Array(readFileSync("after.lootb")).buffer);
const boss = before.table("boss");

test("the rules describe themselves", () => {
  const table = { name: "boss", label: "O chefe", position: 0, mostDrops: 3, mostProperties: 2, usesState: true };
  assert.deepEqual(before.describe(boss), table);
  assert.deepEqual([before.items(), before.item("poção")], [[GOLD, POTION, SWORD], POTION]);
  assert.deepEqual(
    [before.itemName(POTION), before.itemLabel(POTION), before.itemLabel(GOLD)],
    ["poção", undefined, "Ouro"],
  );
  const level = {
    name: "level",
    id: nameId("level"),
    kind: "number",
    least: 1,
    most: 60,
    default: undefined,
    variants: [],
  };
  assert.deepEqual(before.inputs()[0], level);
  assert.deepEqual(before.stateVariables()[1].variants[1], { id: RAID, name: "raid" });
  assert.equal(before.properties()[1].most, 9000000000000000000n);
});

test("a roll takes inputs, state and switches, and gives properties", () => {
  const [inputs, state, switches] = [new Inputs(before), new State(before), new Switches()];
  assert.equal(inputs.get(before.input("level")), undefined);
  inputs.set(before.input("level"), 7);
  inputs.set(before.input("source"), before.variant("Source", "raid"));
  switches.switchOff(POTION);
  const properties = new Map();
  properties.set(before.property("origin"), RAID).set(before.property("quality"), 9000000000000000000n);
  assert.deepEqual(before.roll(boss, inputs, new Rng(1), { state, switches }), [
    { item: GOLD, count: 7, properties: new Map() },
    { item: SWORD, count: 1, properties },
  ]);
  assert.deepEqual([state.get("kills"), inputs.get(before.input("level"))], [1, 7]);
});

test("mistakes are refused with a code and a message", () => {
  const [inputs, rng, state, level] = [new Inputs(before), new Rng(1), new State(before), before.input("level")];
  assert.throws(() => new Rules(new Uint8Array(1 << 22)), { code: "NOT_A_TABLE" });
  assert.throws(() => before.table("bos"), { name: "LootError", code: "NOT_FOUND", message: /`bos`/ });
  assert.throws(() => before.table("boss\0y"), { code: "BAD_ARGUMENT" });
  assert.throws(() => before.roll(boss, inputs, rng, { state }), { code: "INPUT_NOT_SET", message: /`level`/ });
  assert.throws(() => before.roll(boss, inputs, rng), { code: "NEEDS_STATE" });
  assert.throws(() => after.roll(boss, inputs, rng), { code: "OTHER_RULES" });
  assert.throws(() => before.roll("boss", inputs, rng), { code: "NOT_INITIALISED" });
  assert.throws(() => before.roll(boss, { level: 1 }, rng), { code: "BAD_ARGUMENT" });
  assert.throws(() => before.roll(boss, inputs, rng, { state: {} }), { code: "BAD_ARGUMENT" });
  assert.throws(() => new Rules("before.lootb"), { code: "BAD_ARGUMENT" });
  assert.deepEqual(rng.save(), new Rng(1).save());
  for (const value of [61, 1.5, Number.NaN, 2n ** 64n + 1n, "7"]) {
    assert.throws(() => inputs.set(level, value), { code: "OUT_OF_RANGE" });
  }
  for (const seed of [-1, 2 ** 53, 2n ** 64n]) assert.throws(() => new Rng(seed), { code: "OUT_OF_RANGE" });
});

test("a save loads under later rules, and says what differed", () => {
  const [old, state] = [new State(before), new State(after)];
  old.set("kills", 50);
  old.set("met", true);
  assert.deepEqual(state.restore(old.save()), [
    { kind: "added", name: "fresh" },
    { kind: "clamped", name: "kills", saved: 50, now: 10 },
    { kind: "reset", name: "last" },
    { kind: "removed", name: "old" },
  ]);
  assert.deepEqual(
    ["fresh", "kills", "met"].map((name) => state.get(name)),
    [7, 10, 1],
  );
});

test("rolls do not grow the memory, and an argument that does grow it is harmless", () => {
  const [lucky, inputs, rng] = [before.table("lucky"), new Inputs(before), new Rng(2n ** 64n - 1n)];
  const first = before.roll(lucky, inputs, Rng.restore(rng.save()));
  assert.throws(() => before.table("x".repeat(1 << 22)), { code: "NOT_FOUND" });
  const size = before.machine.view.byteLength;
  assert.deepEqual(before.roll(lucky, inputs, rng), first);
  for (let roll = 0; roll < 20_000; roll++) before.roll(lucky, inputs, rng);
  assert.equal(before.machine.view.byteLength, size);
});
