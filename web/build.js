// Builds the studio into `dist`. With `--serve` it then serves it, and with `--wasm FILE` it takes a compiler that is built already.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { context } from "esbuild";

const web = fileURLToPath(new URL(".", import.meta.url));
const [root, dist] = [join(web, ".."), join(web, "dist")];
const { values: flags } = parseArgs({
  options: { serve: { type: "boolean" }, port: { type: "string", default: "8000" }, wasm: { type: "string" } },
});

/** Where the target is not installed, the standard library is built from its source. */
function buildCompiler() {
  const target = "wasm32-unknown-unknown";
  const [sysroot, out] = [
    execFileSync("rustc", ["--print", "sysroot"], { encoding: "utf8" }).trim(),
    join(root, "target/wasm"),
  ];
  const installed = readdirSync(join(sysroot, "lib/rustlib"));
  if (!installed.includes(target) && !installed.includes("src")) {
    console.error(`The studio needs Rust's WebAssembly target: run \`rustup target add ${target}\`.`);
    process.exit(2);
  }
  const fromSource = installed.includes(target) ? [] : ["-Zbuild-std=std,panic_abort"];
  const build = [
    "build",
    "--locked",
    "-p",
    "lootc-wasm",
    "--profile",
    "studio",
    "--target",
    target,
    "--target-dir",
    out,
  ];
  const env = fromSource.length ? { ...process.env, RUSTC_BOOTSTRAP: "1" } : process.env;
  execFileSync("cargo", [...build, ...fromSource], { cwd: root, env, stdio: "inherit" });
  return join(out, target, "studio/lootc_wasm.wasm");
}

/** @type {(folder: string) => Record<string, string>} */
function filesIn(folder) {
  const paths = readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).filter((path) =>
    /\.(loot|toml)$/.test(path),
  );
  return Object.fromEntries(
    paths.sort().map((path) => [path.replaceAll(sep, "/"), readFileSync(join(root, folder, path), "utf8")]),
  );
}

function examples() {
  const [starter] = Object.entries(filesIn("crates/lootc/src/cli/init")).filter(([path]) => path.endsWith(".loot"));
  const games = readdirSync(join(root, "rules")).filter((name) => name !== "cookbook");
  const cookbook = filesIn("rules/cookbook");
  const recipes = Object.entries(cookbook).filter(([path]) => /^[^/]*\.loot$/.test(path));
  return [
    // Its opening comment is about the command.
    { group: "Games", name: "starter", files: { "rules.loot": starter[1].replace(/^(\/\/.*\n)+\n/, "") } },
    ...games.map((name) => ({ group: "Games", name, files: filesIn(`rules/${name}`) })),
    ...recipes.map(([path, text]) => ({
      group: "Cookbook",
      name: basename(path, ".loot").replaceAll("_", " "),
      files: { [path]: text },
    })),
    { group: "Cookbook", name: "all, with a patch", files: cookbook },
  ];
}

const compiler = flags.wasm ?? buildCompiler();
rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
copyFileSync(compiler, join(dist, "lootc.wasm"));
copyFileSync(join(web, "index.html"), join(dist, "index.html"));
const bundler = await context({
  absWorkingDir: web,
  entryPoints: { studio: "src/main.ts", worker: "src/worker.ts" },
  outdir: dist,
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome123", "firefox128", "safari17.5"],
  define: { EXAMPLES: JSON.stringify(examples()) },
});
await bundler.rebuild();
if (flags.serve) {
  const { port } = await bundler.serve({ servedir: dist, host: "127.0.0.1", port: Number(flags.port) });
  console.log(`The studio is at http://127.0.0.1:${port}/`);
} else {
  await bundler.dispose();
}
