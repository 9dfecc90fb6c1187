// The studio's worker in Node: the compiler on wasm32, with no page around it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { Worker } from "node:worker_threads";
import { NESTED } from "./nested.js";

const folder = mkdtempSync(join(tmpdir(), "loot-wasm-"));
const compiler = await WebAssembly.compile(readFileSync(new URL("../dist/lootc.wasm", import.meta.url)));
const worker = new Worker(
  `const { parentPort, workerData } = require("node:worker_threads");
  globalThis.addEventListener = (_, listener) => parentPort.on("message", (data) => listener({ data }));
  globalThis.postMessage = (reply) => parentPort.postMessage(reply);
  import(workerData);`,
  // Calls are kept on the host's own stack, which a module cannot enlarge.
  { eval: true, workerData: new URL("../dist/worker.js", import.meta.url).href, resourceLimits: { stackSizeMb: 32 } },
);
after(async () => {
  await worker.terminate();
  rmSync(folder, { recursive: true });
});

/** A new compiler that has these rules. @param {string} text */
function open(text) {
  worker.postMessage(compiler);
  const update = { files: { "rules.loot": text }, patches: [] };
  return async (/** @type {object} */ request) => {
    worker.postMessage({ update, request });
    const [reply] = await once(worker, "message");
    return reply.value ?? assert.fail(reply.error ?? reply.crash);
  };
}

/** @type {(text: string) => Buffer} */
function builtByCommand(text) {
  writeFileSync(join(folder, "rules.loot"), text);
  return execFileSync("lootc", ["build", folder, "-o", "-"], { stdio: "pipe" });
}

/** @type {(...values: string[]) => object} */
const oddsOfT = (...values) => ({ views: { ask: "odds", table: "t", values, depth: "everything" } });

test("odds are exact past 64 bits, and the table is the command's", async () => {
  const text = "item a\ninput n: 1..50 = 1\ntable t { repeat n { 1/3: a } }";
  const ask = open(text);
  const [[, , , mean, , range, fraction]] = (await ask(oddsOfT("n=3"))).odds;
  assert.deepEqual([fraction, mean, range], ["19/27", "1", "0..3"]);
  // (2/3)^50 is 1.568e-9.
  assert.equal((await ask(oddsOfT("n=50"))).views[0].nothing[1], Math.fround(1.568e-9));
  assert.deepEqual(Buffer.from(await ask({ build: {} })), builtByCommand(text));
});

test("a table that fails its proof has no odds, and leaves the others theirs", async () => {
  const ask = open("item a\ninput n: 0..3 = 1\ntable t { 20%: a }\ntable u { n * 50%: a }");
  assert.equal((await ask(oddsOfT())).odds[0][0], "20%");
  const { refused } = await ask({ views: { ask: "odds", table: "u", values: [], depth: "totals" } });
  assert.match(refused, /mistake at rules\.loot:4/);
  await assert.rejects(ask({ build: {} }), /rules\.loot:4/);
});

for (const { name, limit, mean, text } of NESTED) {
  const [atLimit, pastLimit] = [text(limit), text(limit + 1)];
  test(`${name}, at the limit and past it`, async () => {
    const ask = open(atLimit);
    assert.equal((await ask(oddsOfT())).odds[0][3], mean(limit));
    assert.deepEqual(Buffer.from(await ask({ build: {} })), builtByCommand(atLimit));
    await assert.rejects(open(pastLimit)({ build: {} }), /error\[(text|expansion)-limit\]/);
  });
}
