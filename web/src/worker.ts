// Runs the compiler, off the page's thread. The first message is its module, and each later one a request.

interface Compiler {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  answer(): number;
  address(): number;
  length(): number;
}

export type Reply = { value: unknown } | { error: string } | { crash: string };

/** A browser gives calls far less room than the compiler's own limits need, and a page cannot ask for more. */
const TOO_DEEP = "these rules are nested more deeply than a browser has room for, though the lootc command has";

let compiler: Promise<Compiler>;

function ask(wasm: Compiler, request: unknown): Reply {
  // Addresses past 2 GiB come out negative.
  const bytesAt = (address: number, length: number) => new Uint8Array(wasm.memory.buffer, address >>> 0, length);
  const textAt = (address: number) => new TextDecoder().decode(bytesAt(address, wasm.length()));
  const bytes = new TextEncoder().encode(
    JSON.stringify(request, (_, value) => (typeof value === "string" ? value.toWellFormed() : value)),
  );
  bytesAt(wasm.reserve(bytes.length), bytes.length).set(bytes);
  try {
    return JSON.parse(textAt(wasm.answer()));
  } catch (trap) {
    if (/call stack|recursion/.test(String(trap))) return { crash: TOO_DEEP };
    return { crash: textAt(wasm.address()) || String(trap) };
  }
}

/** The spreadsheet reader links a clock and random numbers, for writing files. The compiler is given neither. */
function refusals(module: WebAssembly.Module): WebAssembly.Imports {
  const imports: WebAssembly.Imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    imports[from] ??= {};
    imports[from][name] = () => {
      throw new Error(`it asked for ${name}`);
    };
  }
  return imports;
}

addEventListener("message", async ({ data }) => {
  if (data instanceof WebAssembly.Module) {
    compiler = WebAssembly.instantiate(data, refusals(data)).then(({ exports }) => exports as unknown as Compiler);
    return;
  }
  try {
    const wasm = await compiler;
    const updated = data.update ? ask(wasm, { update: data.update }) : { value: null };
    postMessage("value" in updated ? ask(wasm, data.request) : updated);
  } catch (error) {
    postMessage({ crash: String(error) });
  }
});
