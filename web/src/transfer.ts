// Rules into the studio from files, a folder or a zip; and downloads out of it.

import { unzipSync, zipSync } from "fflate";
import { el } from "views/dom.js";
import { lanes } from "./engine";
import { isPath, MOST_BYTES } from "./link";
import { warn } from "./widgets";
import { current, open, rules } from "./workspace";

type Entry = [path: string, contents: Blob];

const isWanted = (path: string): boolean =>
  /(\.loot|(^|\/)loot\.toml)$/i.test(path) && !/(^|\/)(\.|__MACOSX\/)/.test(path);

async function entriesOf(file: File): Promise<Entry[]> {
  if (!/\.zip$/i.test(file.name)) return [[file.webkitRelativePath || file.name, file]];
  let size = 0;
  try {
    const unzipped = unzipSync(new Uint8Array(await file.arrayBuffer()), {
      filter: ({ name, originalSize }) => {
        if (!isWanted(name.replaceAll("\\", "/"))) return false;
        size += originalSize;
        if (size > MOST_BYTES) throw new Error("it holds too much");
        return true;
      },
    });
    return Object.entries(unzipped).map(([path, bytes]) => [
      path.replaceAll("\\", "/"),
      new Blob([bytes as Uint8Array<ArrayBuffer>]),
    ]);
  } catch (error) {
    throw new Error(`${file.name} cannot be read as a zip: ${error instanceof Error ? error.message : error}.`);
  }
}

function textOf(path: string, contents: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onerror = () => reject(new Error(`${path} cannot be read.`));
    reader.onload = () => {
      const text = String(reader.result);
      if (/[\0\ufffd]/.test(text))
        reject(new Error(`${path} is not Unicode text, so nothing was opened. Save it as UTF-8.`));
      else resolve(text);
    };
    reader.readAsText(contents);
  });
}

/** The folder of the outermost `loot.toml`, or else the one that holds all the files. */
function rootOf(paths: string[]): string {
  const [settings] = paths.filter((path) => /(^|\/)loot\.toml$/.test(path)).sort((a, b) => a.length - b.length);
  let root = (settings ?? paths[0]).replace(/[^/]*$/, "");
  while (!settings && !paths.every((path) => path.startsWith(root))) root = root.replace(/[^/]*\/$/, "");
  return root;
}

export async function openFiles(chosen: File[]): Promise<void> {
  const isFolder = chosen.some((file) => file.webkitRelativePath);
  const all = await Promise.all(chosen.filter((file) => !isFolder || !/\.zip$/i.test(file.name)).map(entriesOf));
  const entries = all.flat().filter(([path]) => isWanted(path));
  if (!entries.some(([path]) => /\.loot$/i.test(path)))
    throw new Error("There are no .loot files in that. For a spreadsheet, use Import a sheet.");
  if (entries.reduce((sum, [, contents]) => sum + contents.size, 0) > MOST_BYTES)
    throw new Error("Those rules are too large to open.");
  const root = rootOf(entries.map(([path]) => path));
  const files = new Map<string, string>();
  const passed = [];
  for (const [path, contents] of entries.sort(([a], [b]) => (a < b ? -1 : 1))) {
    const inside = path.slice(root.length);
    if (path.startsWith(root) && isPath(inside) && !files.has(inside)) files.set(inside, await textOf(path, contents));
    else passed.push(path);
  }
  if (passed.length)
    warn(`These are not part of the rules in ${root || "that folder"}, and were not opened: ${passed.join(", ")}`);
  await open({ name: root.split("/").at(-2) ?? chosen[0].name.replace(/\.\w+$/, ""), files });
}

function download(extension: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  el("a", { href, download: `${current().name.trim() || "loot"}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function downloadRules(): void {
  const files = [...rules().files].map(([path, text]) => [path, new TextEncoder().encode(text)]);
  download("zip", zipSync(Object.fromEntries(files)) as Uint8Array<ArrayBuffer>);
}

export async function downloadTable(): Promise<void> {
  download("lootb", Uint8Array.from(await lanes.errands.ask<number[]>("build", rules(), { build: {} })));
}

export async function downloadReport(isPublic: boolean): Promise<void> {
  download(
    "html",
    await lanes.errands.ask<string>("report", rules(), { report: { title: current().name, public: isPublic } }),
  );
}
