// Times the built studio in Chromium: `node bench.js FOLDER TABLE` opens the rules, and types into that table.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { zipSync } from "fflate";
import { sees, start } from "./test/browser.js";

const KEYSTROKES = 21;
const [folder, table] = process.argv.slice(2);
const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => /\.(loot|toml)$/.test(path));
const site = await start("chrome", process.env.CHROMIUM ?? "/usr/bin/chromium");
const zip = join(site.folder, "rules.zip");
writeFileSync(zip, zipSync(Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path))]))));

const page = await (await site.visitor()).tab();
const session = await page.browser().target().createCDPSession();
/** Of all the browser's processes, in milliseconds. */
const cpuTime = async () =>
  (await session.send("SystemInfo.getProcessInfo")).processInfo.reduce((sum, { cpuTime }) => sum + 1000 * cpuTime, 0);

/** Waits until the browser is at rest, and gives its CPU time. */
async function settled() {
  for (let before = await cpuTime(); ; ) {
    await pause(500);
    const now = await cpuTime();
    if (now - before < 25 && (await page.$("#working[hidden]"))) return now;
    before = now;
  }
}

/** From `act` until the odds have been drawn again: the wait and the CPU time. @param {() => Promise<unknown>} act */
async function timed(act) {
  const cpu = await settled();
  // The page keeps the time, since driving it takes some too.
  const watch = await page.evaluateHandle(() => {
    const old = document.querySelector(".drops");
    let since = 0;
    const begin = (/** @type {Event} */ { timeStamp }) => {
      since ||= timeStamp;
    };
    for (const type of ["keydown", "change"]) addEventListener(type, begin, { capture: true, once: true });
    const wait = new Promise((resolve) => {
      new MutationObserver((_, observer) => {
        if (!since || (document.querySelector(".drops") ?? old) === old) return;
        observer.disconnect();
        resolve(performance.now() - since);
      }).observe(document.body, { childList: true, subtree: true });
    });
    return { wait };
  });
  await act();
  return [await watch.evaluate(({ wait }) => wait), (await cpuTime()) - cpu];
}

/** @type {(what: string, runs: number[][]) => void} */
function print(what, runs) {
  const [wait, cpu] = [0, 1].map((at) => runs.map((run) => Math.round(run[at])).sort((a, b) => a - b));
  const middle = runs.length >> 1;
  console.log(`${what}: ${wait[middle]} ms (${wait[0]} to ${wait.at(-1)}), and ${cpu[middle]} ms of CPU`);
}

await sees(page, "#messages", "No mistakes");
print("opening", [await timed(async () => (await page.$("input#open-files"))?.uploadFile(zip))]);
await page.evaluate((table) => location.assign(`#/table/${encodeURIComponent(table)}`), table);
await sees(page, "main h1", table);
await page.focus(".cm-content");
await page.keyboard.press("End");
const runs = [];
for (let run = 0; run < KEYSTROKES; run++) runs.push(await timed(() => page.keyboard.press("Space")));
print("a keystroke", runs);
await site.stop();
