// Drives reports in headless Chromium. `.ci/checks/report` runs it from the repository's root.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const folder = mkdtempSync(join(tmpdir(), "loot-report-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-background-networking"] });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @type {(name: string, text: string) => string} */
function rules(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

let reports = 0;

/** The address of a new report. @type {(parameters: string[], status?: number) => string} */
function report(parameters, status = 0) {
  const file = join(folder, `${reports++}.html`);
  const run = spawnSync("lootc", ["report", "-o", file, ...parameters], { encoding: "utf8" });
  assert.equal(run.status, status, run.stderr);
  return pathToFileURL(file).href;
}

/** Fails if the page throws, complains or asks for anything. @type {(address: string, use: (page: Page) => Promise<void>, width?: number) => Promise<void>} */
async function visit(address, use, width = 1280) {
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  /** @type {string[]} */
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => troubles.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || troubles.push(request.url()));
  await page.goto(address);
  await use(page);
  assert.deepEqual(troubles, []);
  await page.close();
}

/** @type {(page: Page, item: string, figure?: string) => Promise<string>} */
const read = (page, item, figure = "chance") => page.locator(`[data-item="${item}"] .${figure}`).innerText();

/** @type {(page: Page, text: string) => Promise<void>} */
const sees = (page, text) => page.locator("main").getByText(text).first().waitFor();

const [mmo, mining, cookbook, rarity] = ["mmo", "mining", "cookbook", "rarity"].map((name) => report([`rules/${name}`]));

test("a table is found by its label, and read, with the keyboard alone", () =>
  visit(mmo, async (page) => {
    await page.keyboard.type("/urso\n");
    assert.equal(await read(page, "steel"), "25%");
    assert.equal(await read(page, "copper", "mean"), "27.5");
    await page.locator('[data-item="steel"] summary').press("Enter");
    const counts = page.locator(".chart", { hasText: "How many" });
    await counts.locator(".plot").press("ArrowRight");
    assert.equal(await counts.locator(".readout").innerText(), "Count 1: 8.333%");
    // 1 - 0.75^9 is the first to pass 90%.
    assert.match(await page.locator(".detail .facts").innerText(), /90% chance by\s+9 rolls/);
  }));

test("search ignores accents, and an item lists its sources, best first", () =>
  visit(mmo, async (page) => {
    await page.fill("#search", "quintessencia");
    await page.click("#index a");
    await sees(page, "Where it comes from");
    assert.match(await page.locator("a.line").first().innerText(), /Tigre[^]*20%/);
    await page.goto(`${mmo}#/item/legendary_horn`);
    await page.click("a.line");
    assert.equal(await read(page, "legendary_horn"), "0.25%");
  }));

test("controls change the figures, and the address keeps them", () =>
  visit(`${mmo}#/table/boss_key`, async (page) => {
    assert.equal(await read(page, "grey_claw"), "3.75%");
    await page.locator('[data-input="level"] [type="range"]').press("End");
    await page.getByLabel("world").check();
    assert.equal(await read(page, "legendary_claw"), "0.075%");
    await page.reload();
    assert.equal(await read(page, "legendary_claw"), "0.075%");
    assert.equal(await page.locator(".chart polyline").count(), 5);
  }));

test("a tag has a total, and a curve's name fits its items alone", () =>
  visit(`${mmo}#/table/boss_key?level=45&source=dungeon`, async (page) => {
    assert.equal(await read(page, "epic_claw"), "0.75%");
    assert.match(await page.innerText('[data-tag="#key"] summary'), /any #key\s+3%/);
    await page.goto(`${mmo}#/table/boss?level=45&source=dungeon`);
    assert.match(await page.locator(".readout").first().innerText(), /each grey #key\s+0%/);
  }));

test("a forbidden combination shows no odds, and moves no other input", () =>
  visit(`${mining}#/table/diamond_ore?fortune=3`, async (page) => {
    assert.equal(await read(page, "diamond", "mean"), "2.2");
    await page.locator('[data-input="silk_touch"]').getByLabel("true").check();
    await sees(page, "The rules forbid this combination");
    assert.equal(await page.locator(".chance").count(), 0);
    assert.match(page.url(), /fortune=3/);
    await page.getByText("Show the odds with silk_touch false").click();
    assert.equal(await read(page, "diamond", "mean"), "2.2");
  }));

test("a link to a case that is missing or misspelt shows no other case's odds", async () => {
  const address = report([rules("wide.loot", "input luck: 0..100000 = 0; input hard: bool = false; item gem\ntable t { luck/200000: gem x (if hard then 2 else 1) }")]);
  const notices = {
    "luck=77777": "does not hold the odds",
    "luck=100001": "a whole number from 0 to 100000",
    "luck=1e3": "a whole number",
    "hard=yes": "one of false, true",
    "lcuk=5": "no input or state named “lcuk”",
    "luck=1&luck=2": "twice",
  };
  for (const [query, notice] of Object.entries(notices)) {
    await visit(`${address}#/table/t?${query}`, async (page) => {
      await sees(page, notice);
      assert.equal(await page.locator(".chance").count(), 0);
    });
  }
  await visit(`${address}#/table/t?hard=true`, async (page) => {
    await page.locator('[type="range"]').press("End");
    assert.deepEqual([await read(page, "gem"), await read(page, "gem", "mean")], ["50%", "1"]);
  });
});

test("pity shows its true rate, and the waits from the state that is set", () =>
  visit(`${cookbook}#/table/wish`, async (page) => {
    await sees(page, "Average wait");
    assert.match(await page.innerText(".detail .facts"), /Average wait\s+62.3 rolls\s+Longest wait\s+90 rolls/);
    await page.locator('[type="range"]').press("End");
    await page.getByText("1 roll", { exact: true }).first().waitFor();
    assert.match(await page.innerText("[open] > summary"), /100%\s+1.605%/);
  }));

test("long-run figures outlast many cases, and the page says where they end", async () => {
  const pity = (/** @type {string} */ chance) => `state dry: 0..1 = 0; item gem
    table t { if dry == 1 or chance(${chance}) { gem; set dry = 0 } else { set dry = 1 } }`;
  const address = report([rules("runs.loot", `input luck: 0..100 = 0; ${pity("luck/100")}`)]);
  // A drop every 1 + (1 - 75%) rolls.
  await visit(`${address}#/table/t?luck=75`, async (page) => assert.equal(await read(page, "gem", "one-in"), "80%"));
  const endless = "state rolls: 0..1000000000 = 0; item gem; table t { 5%: gem if rolls < 900000000; set rolls = min(rolls + 1, 1000000000) }";
  await visit(`${report([rules("endless.loot", endless)])}#/table/t`, (page) => sees(page, "holds no long-run rates"));
});

const PROMISED = `item gem; item relic { active = false }; item coin
  table t { 25%: gem; relic; coin } // tuned by hand
  assert "Soon" mean rolls for gem x 2 from t <= 8`;

test("a table has the goals that its assertions set", () =>
  visit(`${report([rules("goal.loot", PROMISED)])}#/table/t`, async (page) => {
    assert.match(await page.innerText(".card:has(.goal)"), /^Soon\s+Until a player has gem x 2\s+Mean rolls\s+8\s/);
    assert.equal(await page.locator(".goal polyline").count(), 1);
  }));

test("a public page has the odds, and nothing of how they were made", () =>
  visit(`${report([rules("public.loot", PROMISED), "--public"])}#/items`, async (page) => {
    assert.deepEqual(await page.locator("#index a").allInnerTexts(), ["coin", "gem"]);
    await page.click("#index a:has-text('gem')");
    await page.click("a.line");
    assert.deepEqual([await read(page, "gem"), await read(page, "coin")], ["25%", "100%"]);
    assert.doesNotMatch(await page.innerText("body"), /Checks|Soon|Its rules|relic/);
  }));

test("search reads inputs, properties and comments", () => {
  const text = "property weight: 0..99 = 0; input depth: 0..9 = 0\n/// Glows faintly.\nitem opal; item anvil { weight = 77 }\ntable mine { opal if depth > 3 }\ntable forge { anvil }";
  return visit(report([rules("search.loot", text)]), async (page) => {
    for (const [typed, found] of [["depth", "mine"], ["weight 77", "anvil"], ["glows", "opal"]]) {
      await page.fill("#search", typed);
      assert.deepEqual(await page.locator("#index a").allInnerTexts(), [found]);
    }
  });
});

test("the index is one stop for Tab", () =>
  visit(`${mmo}#/table/bear`, async (page) => {
    await page.focus("#search");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Tab");
    assert.equal(await page.locator("main :focus").count(), 1);
  }));

test("on a phone, Back finds the search and the place in the list, and descriptions are text", () => {
  const tables = Array.from({ length: 300 }, (_, index) => `table mob${index} { coin x level }`);
  const address = report([rules("long.loot", `item coin\n/// How deep.\ninput level: 1..9 = 1\n${tables.join("\n")}`)]);
  const use = async (/** @type {Page} */ page) => {
    await page.fill("#search", "mob");
    await page.click("#index .more");
    const link = page.locator("#index a", { hasText: "mob120" });
    await link.scrollIntoViewIfNeeded();
    const top = await page.evaluate(() => scrollY);
    await link.click();
    await sees(page, "How deep.");
    assert.ok(((await page.locator('[type="range"]').boundingBox())?.height ?? 0) >= 44);
    await page.goBack();
    await page.waitForFunction((top) => top > 1000 && scrollY === top, top);
    assert.equal(await page.inputValue("#search"), "mob");
  };
  return visit(address, use, 360);
});

test("labels stay text", async () => {
  const label = "</script><img src=x onerror=alert(1)><!-- {{script}} &amp;";
  const name = "`<b>a/b?c#d%e</b>`";
  const text = `enum E { ${name}, b }; input \`<i>\`: E; tag #\`<u>\`
    /// ${label}
    item ${name} "${label}" #\`<u>\`; item idle
    table ${name} "${label}" { 50%: ${name} if \`<i>\` != b }
    assert "${label}" never ${name} from ${name}`;
  const old = rules("old.loot", text.replace("50%", "5%"));
  await visit(report([rules("hostile.loot", text), "--title", label, "--against", old], 1), async (page) => {
    for (const link of [".tile", ".detail a", "a.line", 'a[href="#/checks"]', 'a[href="#/changes"]']) {
      const before = await page.locator("main h1").elementHandle();
      await page.locator(link).first().click();
      await before?.waitForElementState("hidden");
      await sees(page, label);
      assert.equal(await page.locator("img, u, main b:text('a/b'), script:not([type])").count(), 0);
    }
    await sees(page, "×10");
    assert.equal(await page.innerText("#home"), label);
  });
});

test("every page fits a phone", async () => {
  for (const address of [mmo, mining, cookbook, rarity]) {
    const everyPage = async (/** @type {Page} */ page) => {
      const tooWide = await page.evaluate(async () => {
        const addresses = [...document.querySelectorAll("#index a, #tabs a")].map((link) => link.getAttribute("href") ?? "");
        const found = [];
        for (const hash of addresses) {
          await new Promise((resolve) => {
            addEventListener("hashchange", resolve, { once: true });
            location.hash = hash;
          });
          for (const details of document.querySelectorAll("details")) details.open = true;
          await new Promise((resolve) => setTimeout(resolve));
          if (document.documentElement.scrollWidth > innerWidth) found.push(hash);
        }
        return found;
      });
      assert.deepEqual(tooWide, []);
    };
    await visit(address, everyPage, 360);
  }
});

test("among thousands of tables, the last is found and few are drawn", () => {
  const tables = Array.from({ length: 5000 }, (_, index) => `table t${index} { 1/${(index % 100) + 1}: coin }`);
  return visit(report([rules("many.loot", `item coin\n${tables.join("\n")}`)]), async (page) => {
    assert.ok((await page.locator("*").count()) < 8000);
    await page.keyboard.type("/t4999\n");
    assert.equal(await read(page, "coin", "one-in"), "1 in 100");
  });
});
