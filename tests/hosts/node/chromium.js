// Plays each table that is named in a headless Chromium, with the package as it is installed and no bundler.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const PAGE = `<!doctype html>
<script type="importmap">{ "imports": { "lootrt": "./node_modules/lootrt/lootrt.js" } }</script>
<script type="module">
  const lines = [];
  try {
    const [{ init }, { play }] = await Promise.all([import("lootrt"), import("./game.js")]);
    await init();
    for (const table of ${JSON.stringify(process.argv.slice(2))}) {
      lines.push(table + " " + play(await (await fetch(table)).arrayBuffer()));
    }
  } catch (error) {
    lines.push(error.stack);
  }
  fetch("/", { method: "POST", body: lines.join("\\n") });
</script>`;

const server = createServer(async (request, response) => {
  const file = `.${new URL(request.url, "http://localhost").pathname}`;
  if (request.method === "POST") {
    console.log(await text(request));
    browser.kill();
  } else if (file === "./") {
    response.writeHead(200, { "content-type": "text/html" }).end(PAGE);
  } else if (existsSync(file)) {
    response.writeHead(200, file.endsWith(".js") ? { "content-type": "text/javascript" } : {}).end(readFileSync(file));
  } else {
    response.writeHead(404).end();
  }
});
await once(server.listen(0, "127.0.0.1"), "listening");

const quiet = ["gpu", "quic", "background-networking", "component-update", "sync"].map((what) => `--disable-${what}`);
const flags = ["--headless", "--no-first-run", `--user-data-dir=${process.cwd()}/chromium-profile`, ...quiet];
flags.push("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server");
if (process.getuid?.() === 0) flags.push("--no-sandbox");
const address = `http://127.0.0.1:${server.address().port}/`;
const browser = spawn("chromium", [...flags, address], { stdio: "ignore", timeout: 300_000 });
await once(browser, "exit");
server.close().closeAllConnections();
