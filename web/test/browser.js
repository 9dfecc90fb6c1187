// Serves `dist`, and opens it in a browser with a profile of its own.

import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, extname, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { launch } from "puppeteer-core";

/** @typedef {import("puppeteer-core").Page} Page */

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };
const PATIENCE_MS = 60_000;

/** @param {"chrome" | "firefox"} kind @param {string | undefined} executablePath */
export async function start(kind, executablePath) {
  const folder = mkdtempSync(join(tmpdir(), "loot-studio-"));
  /** What the server was asked for. @type {string[]} */
  const requests = [];
  /** Files that are served in place of the real ones. @type {Map<string, string | Buffer>} */
  const standIns = new Map();
  const server = createServer(({ method, url = "" }, response) => {
    requests.push(`${method} ${url}`);
    const name = basename(url) || "index.html";
    const file = new URL(`../dist/${name}`, import.meta.url);
    if (!existsSync(file)) return void response.writeHead(404).end();
    const headers = { "content-type": TYPES[extname(name)], "cache-control": "no-store" };
    response.writeHead(200, headers).end(standIns.get(name) ?? readFileSync(file));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  const address = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;
  const browser = await launch({
    browser: kind,
    executablePath,
    timeout: 2 * PATIENCE_MS,
    args: kind === "chrome" && process.getuid?.() === 0 ? ["--no-sandbox"] : [],
    extraPrefsFirefox: {
      "browser.download.folderList": 2,
      "browser.download.dir": folder,
      "browser.download.alwaysOpenPanel": false,
    },
  });
  /** @type {string[]} */
  const errors = [];

  return {
    address,
    folder,
    requests,
    standIns,
    errors,
    /** A visitor who has never been here. */
    async visitor() {
      const context = await browser.createBrowserContext(
        kind === "chrome" ? { downloadBehavior: { policy: "allow", downloadPath: folder } } : {},
      );
      /** @type {(url?: string) => Promise<Page>} */
      const tab = async (url = address) => {
        const page = await context.newPage();
        page.setDefaultTimeout(PATIENCE_MS);
        page.on("pageerror", (error) => errors.push(String(error)));
        await page.setViewport({ width: 1360, height: 820 });
        await page.goto(url);
        return page;
      };
      return { tab, close: () => context.close() };
    },
    /** @type {(name: string) => Promise<Buffer>} */
    async downloaded(name) {
      const file = join(folder, name);
      for (let waited = 0; waited < PATIENCE_MS && !statSync(file, { throwIfNoEntry: false })?.size; waited += 100)
        await pause(100);
      const bytes = readFileSync(file);
      rmSync(file);
      return bytes;
    },
    async stop() {
      await browser.close();
      server.close();
      rmSync(folder, { recursive: true });
    },
  };
}

/** Waits until something that matches has the text, and is not about to be replaced. @type {(page: Page, selector: string, text: string) => Promise<void>} */
export async function sees(page, selector, text) {
  const has = (/** @type {string} */ selector, /** @type {string} */ text) =>
    [...document.querySelectorAll(selector)].some(
      (node) => node.textContent?.includes(text) && !node.closest("[aria-busy]"),
    );
  await page.waitForFunction(has, { polling: 50 }, selector, text).catch(async () => {
    throw new Error(`no ${selector} has “${text}” in:\n${await page.evaluate(() => document.body.textContent)}`);
  });
}

/** @type {(page: Page, selector: string, text: string) => Promise<void>} */
export async function press(page, selector, text) {
  await sees(page, selector, text);
  const click = (/** @type {string} */ selector, /** @type {string} */ text) => {
    const node = [...document.querySelectorAll(selector)].find((node) => node.textContent?.includes(text));
    if (!(node instanceof HTMLElement && node.checkVisibility())) return undefined;
    node.scrollIntoView({ block: "nearest" });
    // An answer may redraw a button at any moment, so it is found and pressed at once. The editor needs a real pointer.
    if (!node.closest(".cm-editor")) node.click();
    const { x, y, width, height } = node.getBoundingClientRect();
    return node.closest(".cm-editor") ? [x + width / 2, y + height / 2] : [];
  };
  const [x, y] = (await (await page.waitForFunction(click, { polling: 50 }, selector, text)).jsonValue()) ?? [];
  if (x) await page.mouse.click(x, y);
}

/** @type {(page: Page, menu: string, entry: string) => Promise<void>} */
export async function choose(page, menu, entry) {
  await press(page, ".menu summary", menu);
  await press(page, ".menu button", entry);
}

/** @type {(page: Page, key: import("puppeteer-core").KeyInput) => Promise<void>} */
export async function control(page, key) {
  await page.keyboard.down("Control");
  await page.keyboard.press(key);
  await page.keyboard.up("Control");
}

/** Puts text in place of all that a field has, at one stroke. @type {(page: Page, selector: string, text: string) => Promise<void>} */
export async function fill(page, selector, text) {
  await (await page.waitForSelector(selector))?.focus();
  await control(page, "a");
  await page.evaluate((text) => document.execCommand("insertText", false, text), text);
}
