// A link that holds the rules and the case. It is all in the fragment, which a browser sends to no server.

import type { Contents } from "./store";

const PREFIX = "#rules=";
/** The compiler's own limit is lower. */
export const MOST_BYTES = 64 << 20;

export const isLink = (hash: string): boolean => hash.startsWith(PREFIX);

export async function linkTo({ name, files, patches, fields, path }: Contents, address: string): Promise<string> {
  const json = JSON.stringify({ name, files: [...files], patches, fields, path, address });
  const packed = await new Response(
    new Blob([json]).stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return new URL(PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""), location.href).href;
}

async function unpacked(base64: string): Promise<string> {
  const bytes = Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (letter) =>
    letter.charCodeAt(0),
  );
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  let size = 0;
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    size += read.value.length;
    if (size > MOST_BYTES) throw new RangeError("too large");
    chunks.push(read.value);
  }
  return new Blob(chunks).text();
}

const isText = (value: unknown): value is string => typeof value === "string";
const areTexts = (value: unknown): value is string[] => Array.isArray(value) && value.every(isText);

/** A link is someone else's text, so nothing in it is taken on trust. */
export async function readLink(hash: string): Promise<Contents & { address: string }> {
  try {
    const {
      name,
      files,
      patches = [],
      fields = {},
      path = "",
      address = "",
    } = JSON.parse(await unpacked(hash.slice(PREFIX.length)));
    const isFile = (file: unknown) => areTexts(file) && file.length === 2 && isPath(file[0]);
    if (
      !files.length ||
      !files.every(isFile) ||
      !areTexts([name, path, address, ...Object.values(fields)]) ||
      !areTexts(patches)
    )
      throw new TypeError();
    return { name, files: new Map(files), patches, fields, path, address: address.startsWith("#/") ? address : "" };
  } catch {
    throw new Error(
      "This link is damaged or cut short, so it was not opened. Ask for it again, or for the rules as a zip. Your own work is as you left it.",
    );
  }
}

/** A place inside the rules' folder, which is safe to put in a zip. */
export const isPath = (path: string): boolean =>
  (path === "loot.toml" || /\.loot$/i.test(path)) &&
  path.split("/").every((name) => /^[^.\\:\p{Cc}][^\\:\p{Cc}]*$/u.test(name));
