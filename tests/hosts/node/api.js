// Tests the wrapper on ../rules.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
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

/** @param {Rules} rules */
function rollBoss(rules) {
  const inputs = new Inputs(rules);
  inputs.set(rules.input("level"), 7);
  return rules.roll(rules.table("boss"), inputs, new Rng(1), { state: new State(rules) });
}

test("drops keep their properties in JSON and in a clone", () => {
  const drops = rollBoss(before);
  const properties = { [nameId("origin")]: 10, [nameId("quality")]: "9000000000000000000" };
  assert.deepEqual(JSON.parse(JSON.stringify(drops)), [
    { item: GOLD, count: 7, properties: {} },
    { item: SWORD, count: 1, properties },
    { item: POTION, count: 2, properties: {} },
  ]);
  assert.deepEqual(structuredClone(drops), drops);
});

test("any number of rules may be live, and those that were let go cost no memory", () => {
  const [bytes, expected] = [readFileSync("before.lootb"), rollBoss(before)];
  const { machine } = before;
  const [era, size] = [machine.era, machine.view.byteLength];
  while (machine.era < era + 3) new Rules(bytes);
  assert.ok(machine.view.byteLength <= size + (17 << 20));
  assert.deepEqual(rollBoss(before), expected);

  // More than the cache holds at first: it grows until they all fit.
  const live = Array.from({ length: Math.ceil((24 << 20) / bytes.length) }, () => new Rules(bytes));
  const eraAfterAPass = () => {
    for (const rules of live) assert.equal(rules.item("sword"), SWORD);
    return machine.era;
  };
  const eras = Array.from({ length: 5 }, eraAfterAPass);
  assert.equal(eras[4], eras[3]);
  assert.deepEqual([rollBoss(live[0]), rollBoss(live[live.length - 1])], [expected, expected]);
});

test("bytes may be in any kind of buffer, from any realm, and are copied", () => {
  const bytes = readFileSync("before.lootb");
  const padded = new Uint8Array([0, ...bytes, 0]);
  const foreign = runInNewContext("new Uint8Array(bytes)", { bytes });
  for (const file of [new DataView(padded.buffer, 1, bytes.length), foreign, foreign.buffer]) {
    assert.equal(new Rules(file).fingerprint, before.fingerprint);
  }
  const rules = new Rules(bytes);
  bytes.fill(0);
  assert.deepEqual(rollBoss(rules), rollBoss(before));
});

test("init takes what fetch gives, and earlier rules go on working", async () => {
  const wasm = readFileSync("lootrt_ffi.wasm");
  const fetched = fetch(`data:application/octet-stream;base64,${wasm.toString("base64")}`);
  for (const source of [fetched, new Response(wasm), WebAssembly.compile(wasm)]) {
    await init(source);
    assert.deepEqual(rollBoss(new Rules(readFileSync("before.lootb"))), rollBoss(before));
  }
  await assert.rejects(init(new Response("<html>", { status: 404 })), { code: "BAD_ARGUMENT", message: /404/ });
  await assert.rejects(init("lootrt_ffi.wasm"), { code: "BAD_ARGUMENT" });
});
