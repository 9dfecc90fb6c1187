// Drives the built studio as a designer would. `.ci/checks/studio` runs it, with `lootc` on the path.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { strFromU8, unzipSync, zipSync } from "fflate";
import { choose, control, fill, press, sees, start } from "./browser.js";
import { NESTED } from "./nested.js";

/** @typedef {import("puppeteer-core").Page} Page */

const mmo = fileURLToPath(new URL("../../rules/mmo", import.meta.url));
const RULES = `tag #gem
item pelt; item ruby #gem; item opal #gem
input level: 1..50 = 1
formula rate = 10%
table wolf {
  rate: pelt
  pick { level: ruby; 1: opal; 2: nothing }
}
table bear { 70%: pelt }
assert "Quick" mean rolls for pelt from wolf <= 20
`;

/** @type {(page: Page, item: string, chance: string) => Promise<void>} */
const reads = (page, item, chance) => sees(page, `[data-item="${item}"] .chance`, chance);

/** Leaves the cursor in the first table. @type {(page: Page, text: string, table?: string) => Promise<void>} */
async function write(page, text, table = "table wolf") {
  await fill(page, ".cm-content", text);
  await sees(page, "#messages", "No mistakes");
  await press(page, ".cm-line", table);
}

/** @type {["chrome" | "firefox", string | undefined][]} */
const BROWSERS = [
  ["chrome", process.env.CHROMIUM],
  ["firefox", process.env.FIREFOX],
];

for (const [kind, path] of BROWSERS) {
  describe(kind, { skip: !path && "its path is not set" }, () => {
    /** @type {Awaited<ReturnType<typeof start>>} */
    let site;
    before(async () => {
      site = await start(kind, path);
    });
    after(() => site.stop());

    /** @type {(name: string, use: (page: Page, tab: (url?: string) => Promise<Page>) => Promise<void>) => void} */
    const visit = (name, use) =>
      test(name, async () => {
        const { tab, close } = await site.visitor();
        try {
          const page = await tab();
          await reads(page, "pelt", "40%");
          await use(page, tab);
          assert.deepEqual(site.errors.splice(0), []);
          assert.deepEqual(
            site.requests
              .splice(0)
              .filter((line) => !/^GET \/((studio|worker)\.js|studio\.css|lootc\.wasm)?$/.test(line)),
            [],
          );
        } finally {
          site.standIns.clear();
          await close();
        }
      });

    /** @type {(page: Page, name: string, contents: Uint8Array | string) => Promise<void>} */
    const upload = async (page, name, contents) => {
      writeFileSync(join(site.folder, name), contents);
      await (await page.$("input#open-files"))?.uploadFile(join(site.folder, name));
    };

    visit("a mistake is typed, and its fix is taken", async (page) => {
      await page.focus(".cm-content");
      await control(page, "End");
      await page.keyboard.type("\ntable rat { 15%: poton ");
      await sees(page, "#messages", "1 error");
      await sees(page, "#stale", "mistakes");
      await press(page, "#messages .fix", "potion");
      await sees(page, "main h1", "rat");
      await reads(page, "potion", "15%");
    });

    visit("names are completed, rows show their shares, and the text is formatted", async (page) => {
      await fill(page, ".cm-content", "item emerald\ntable t{pick{3:emerald\n1:nothing}}\ntable u {\n}");
      await sees(page, ".share", "75%");
      await page.keyboard.press("ArrowLeft");
      await page.keyboard.type("emer");
      await press(page, ".cm-tooltip-autocomplete li", "emerald");
      await reads(page, "emerald", "100%");
      await press(page, "#file-actions button", "Format");
      await sees(page, ".cm-line", "3: emerald");
    });

    visit("the odds follow the cursor and the inputs", async (page) => {
      await write(page, RULES);
      await reads(page, "ruby", "25%");
      await fill(page, '[data-input="level"] [type="text"]', "37");
      await reads(page, "ruby", "92.5%");
      await sees(page, '[data-tag="#gem"] .chance', "95%");
      await sees(page, "figcaption", "Chance by level");
      await press(page, ".cm-line", "table bear");
      await reads(page, "pelt", "70%");
      await press(page, "#tabs button", "Items");
      await press(page, ".finder a", "ruby");
      await sees(page, "a.line", "94.34%");
      await sees(page, "a.line", "level 50");
    });

    visit("a goal is asked, and a formula is solved for", async (page) => {
      await write(page, RULES);
      await sees(page, ".goal .facts", "mean rolls10");
      await press(page, "#tabs button", "Goal");
      await page.locator('[name="goal"]').fill("each #gem");
      await page.keyboard.press("Enter");
      // 2 rolls for either, and then 4 for the other.
      await sees(page, ".goal .facts", "mean rolls6");
      await sees(page, ".goal figcaption", "by roll N");
      await fill(page, '[name="goal"]', "rubby");
      await page.keyboard.press("Enter");
      await sees(page, ".trouble", "ruby");
      await press(page, "#tabs button", "Solve");
      await sees(page, '[name="assertion"]', "Quick");
      await press(page, ".ask button", "Work it out");
      await sees(page, ".solved", "formula rate = 5%");
    });

    visit("a roll gives the command's drops, with their story", async (page) => {
      await write(page, RULES);
      writeFileSync(join(site.folder, "roll.loot"), RULES);
      const lines = execFileSync("lootc", ["roll", "roll.loot", "wolf", "--seed=7", "-n10"], {
        cwd: site.folder,
        encoding: "utf8",
      });
      await press(page, "#tabs button", "Roll");
      await fill(page, '[type="number"]', "7");
      await press(page, "main button", "Roll 10");
      await sees(page, ".story", "rules.loot:7");
      const shown = await page.$$eval(".roll summary", (rolls) =>
        rolls.map((roll) => [...roll.querySelectorAll("b, .empty")].map((drop) => drop.textContent).join(", ")),
      );
      assert.deepEqual(shown.reverse(), lines.trim().split("\n"));
    });

    visit("what changed since the rules were opened", async (page) => {
      await fill(page, ".cm-content", "item gold, pelt\ntable wolf { 4%: pelt }");
      await reads(page, "pelt", "4%");
      await press(page, "#tabs button", "Changes");
      await sees(page, ".change", "40% → 4%");
    });

    visit("a link holds the rules and the case, and overwrites nothing", async (page) => {
      const label = "<img src=x onerror=alert(1)>";
      await write(page, RULES.replace("item ruby", `item ruby "${label}"`));
      await fill(page, '[data-input="level"] [type="text"]', "37");
      await page.click("#share");
      const link = await (await page.waitForSelector("textarea#link"))?.evaluate((field) => field.value);
      assert.ok(link);

      const friend = await site.visitor();
      const theirs = await friend.tab();
      await write(theirs, "item mine\ntable own { 11%: mine }", "table own");
      await theirs.evaluate((link) => location.assign(link), link);
      await reads(theirs, "ruby", "92.5%");
      await sees(theirs, "main .name", label);
      assert.equal(await theirs.$("img[src=x]"), null);
      await theirs.evaluate((link) => location.assign(link), link.slice(0, -9));
      await sees(theirs, "#alerts", "damaged or cut short");
      await press(theirs, ".menu summary", "Open");
      await theirs.locator(".menu .row:last-child button").click();
      await reads(theirs, "mine", "11%");
      await friend.close();
    });

    visit("work outlasts a reload, an example and another tab", async (page, tab) => {
      await fill(page, "#name", "Wolves");
      await write(page, RULES);
      await fill(page, '[data-input="level"] [type="text"]', "37");
      await reads(page, "ruby", "92.5%");
      await page.reload();
      await reads(page, "ruby", "92.5%");
      await choose(page, "Examples", "soft pity");
      await sees(page, ".remembers .one-in", "1.605%");
      await choose(page, "Open", "Wolves");
      await reads(page, "ruby", "25%");

      const other = await tab();
      await reads(other, "ruby", "25%");
      await write(other, RULES.replace("10%", "20%"));
      await page.bringToFront();
      await write(page, RULES.replace("10%", "30%"));
      await sees(page, "#alerts", "Another tab");
      await press(page, ".menu summary", "Open");
      await page.locator(".menu .row:last-child button").click();
      await reads(page, "pelt", "20%");
    });

    visit("pasted rows are imported once their question is answered", async (page) => {
      await choose(page, "Open", "Import a sheet");
      await fill(page, "#rows", "Mob\tItem\tChance\nBoar\tTusk\t0.5\nBoar\tHide\t1");
      await press(page, ".question button", "percent");
      await press(page, "dialog button", "Open as new rules");
      await sees(page, "main .chance", "0.5%");
    });

    visit("the downloads are what the command writes", async (page) => {
      await choose(page, "Examples", "mmo");
      await sees(page, "#messages", "No mistakes");
      await choose(page, "Download", "The compiled table");
      assert.deepEqual(await site.downloaded("mmo.lootb"), execFileSync("lootc", ["build", mmo, "-o", "-"]));
      await press(page, "#files button", "patches/live.loot");
      await page.locator("#layer input").click();
      await choose(page, "Download", "The compiled table");
      const patch = join(mmo, "patches/live.loot");
      assert.deepEqual(
        await site.downloaded("mmo.lootb"),
        execFileSync("lootc", ["build", mmo, "--patch", patch, "-o", "-"]),
      );
      await choose(page, "Download", "The rules");
      const files = unzipSync(await site.downloaded("mmo.zip"));
      assert.equal(strFromU8(files["patches/live.loot"]), readFileSync(patch, "utf8"));
      await choose(page, "Download", "for players");
      const report = execFileSync("lootc", ["report", mmo, "--patch", patch, "--public", "-o", "-"], {
        maxBuffer: 1 << 28,
      });
      const dataOf = (/** @type {Buffer} */ page) => JSON.parse(/"application\/json">(.*?)<\/script>/.exec(page)[1]);
      assert.deepEqual(dataOf(await site.downloaded("mmo.html")), dataOf(report));
    });

    visit("a zip opens as it was saved on any desktop, and a file that is not text is named", async (page) => {
      const files = {
        "game/loot/items.loot": Buffer.from('\ufeffitem gem "Poção"\r\n', "utf16le"),
        "game/loot/mobs/boar.loot": Buffer.from("\ufefftable boar {\r\n  12%: gem\r\n}\r\n"),
        "__MACOSX/game/loot/._items.loot": Buffer.from([0, 5, 22]),
      };
      await upload(page, "game.zip", zipSync(files));
      await reads(page, "gem", "12%");
      await sees(page, "main .name", "Poção");
      await upload(page, "old.loot", Buffer.from('item gem "Poção"', "latin1"));
      await sees(page, "#alerts", "old.loot is not Unicode text");
      await sees(page, "#files", "mobs/boar.loot");
    });

    visit("rules that are nested deeply have their odds, or a message where a browser has no room", async (page) => {
      for (const { name, limit, mean, text } of NESTED) {
        const depth = Math.min(limit, 100);
        await upload(page, `${name}.loot`, text(depth));
        await page.waitForFunction((name) => document.title.startsWith(name), {}, name);
        await sees(page, '[data-item="a"] .mean', mean(depth));
        await sees(page, "#messages", "No mistakes");
      }
      assert.equal(await page.$("#alerts p"), null);
      const [{ limit, text }] = NESTED.slice(-1);
      await upload(page, "deepest.loot", text(limit));
      await sees(page, "#alerts", "nested more deeply");
      await sees(page, ".cm-line", "private table");
    });

    visit("a question that never ends is stopped, and a crash loses no text", async (page) => {
      site.standIns.set("worker.js", "onmessage = ({ data }) => { while (data.request); };");
      await choose(page, "Download", "The compiled table");
      await page.locator("#stop").click();
      await sees(page, "#alerts", "Stopped");

      site.standIns.set("worker.js", "throw new Error('out of memory');");
      await page.reload();
      await sees(page, ".cm-line", "table wolf");
      await fill(page, ".cm-content", "item gem\ntable t { 33%: gem }");
      await sees(page, "#alerts", "Your text is safe");
      site.standIns.clear();
      await page.keyboard.type(" ");
      await reads(page, "gem", "33%");
      site.errors.length = 0;
    });
  });
}
