// Runs the grammar through the tokeniser that VS Code itself uses.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

await oniguruma.loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm"));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(readFileSync("syntaxes/loot.tmLanguage.json", "utf8")),
}).loadGrammar("source.loot");

/**
 * @param {string} line
 * @returns {string[]} each coloured piece, after the first part of its scope
 */
function coloured(line) {
  const tokens = grammar.tokenizeLine(line, textmate.INITIAL).tokens.filter((token) => token.scopes.length > 1);
  return tokens.map((token) => `${token.scopes[1].split(".")[0]} ${line.slice(token.startIndex, token.endIndex)}`);
}

test("a table's heading", () => {
  const expected = ["storage table", "entity mobs/lobão", 'string "a // \\"b"', "entity #mob", "comment // c"];
  assert.deepEqual(coloured('table mobs/lobão "a // \\"b" #mob { // c'), expected);
});

test("a line in pasted forms", () => {
  assert.deepEqual(coloured("  0,3 %: gem2 x4–14"), ["constant 0,3 %", "keyword x", "constant 4", "keyword –", "constant 14"]);
});

test("every keyword of the compiler is coloured, unless it is in backticks", () => {
  const source = readFileSync("../../crates/lootc/src/syntax/keywords.rs", "utf8");
  const keywords = [...source.matchAll(/\("(\w+)", true,/g)].map((found) => found[1]);
  assert.ok(keywords.includes("pick"));
  for (const keyword of keywords) {
    assert.match(coloured(`  ${keyword} a`)[0], new RegExp(` ${keyword}$`));
    assert.deepEqual(coloured(`  \`${keyword}\``), [`variable \`${keyword}\``]);
  }
});

test("a free word is coloured in its own form, and not as a name", () => {
  const forms = [
    ["  try { a }", "keyword try"],
    ["  5%: try 3 { a } else { b }", "keyword try"],
    ["item chest opens contents", "keyword opens"],
    ["  a if item holds #gem", "keyword holds"],
    ["property icon: text", "storage text"],
    ["table banner(hero, state dry) {", "storage state"],
    ["patch table #mob {", "storage patch table"],
    ["assert mean rolls for each #card from pack < 9", "keyword rolls for"],
    ["assert mean rolls for each #card from pack < 9", "keyword each"],
  ];
  for (const [line, piece] of forms) {
    assert.ok(coloured(line).includes(piece), `${line}: ${coloured(line).join(", ")}`);
  }
  for (const name of ["try", "opens", "holds", "each", "rolls", "text"]) {
    for (const line of [`  ${name} x 2`, `  { ${name}; a }`, `  ${name} with { a = 1 }`].slice(0, name === "try" ? 3 : 2)) {
      assert.ok(!coloured(line).some((piece) => piece.endsWith(` ${name}`)), line);
    }
  }
});
