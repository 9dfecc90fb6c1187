// Rules at each nesting limit of docs/limits.md.

/** @type {(count: number, line: (index: number) => string) => string} */
const each = (count, line) => Array.from({ length: count }, (_, index) => line(index + 1)).join("");

/**
 * Each has the greatest depth that is allowed, the average count of `a` from `t` there, and its text at any depth.
 * @type {Record<string, [depth: number, mean: string, text: (depth: number) => string]>}
 */
const SHAPES = {
  braces: [64, "0.25", (n) => `table t { ${"if n > 0 { ".repeat(n - 1)}25%: a${" }".repeat(n - 1)} }`],
  parentheses: [64, "64", (n) => `table t { a x ${"(n + ".repeat(n - 1)}n${")".repeat(n - 1)} }`],
  thens: [64, "7", (n) => `formula f = ${"if n > 0 then ".repeat(n)}7${" else 2".repeat(n)}\ntable t { a x f }`],
  operators: [1000, "1,001", (n) => `formula f = n${" + n".repeat(n)}\ntable t { a x f }`],
  "else ifs in a value": [
    999,
    "990",
    (n) => `formula f = ${each(n, (i) => `if m == ${i} then ${i} else `)}0\ntable t { a x f }`,
  ],
  "else ifs as lines": [999, "990", (n) => `table t { ${each(n, (i) => `if m == ${i} { a x ${i} } else `)}{ a } }`],
  formulas: [
    1998,
    "1,999",
    (n) => `formula f0 = n\n${each(n, (i) => `formula f${i} = f${i - 1} + n\n`)}table t { a x f${n} }`,
  ],
  "rolled tables": [
    1997,
    "0.25",
    (n) =>
      `private table t0 { 25%: a }\n${each(n, (i) => `private table t${i} { roll t${i - 1} }\n`)}table t { roll t${n} }`,
  ],
  "tables with parameters": [
    1997,
    "1",
    (n) =>
      `table t0(k) { a x k }\n${each(n, (i) => `table t${i}(k) { roll t${i - 1}(k) }\n`)}table t { roll t${n}(n) }`,
  ],
};

const DECLARATIONS = "item a\ninput n: 0..3 = 1\ninput m: 0..2000 = 990\n";

export const NESTED = Object.entries(SHAPES).map(([name, [depth, mean, text]]) => ({
  name,
  mean,
  atLimit: DECLARATIONS + text(depth),
  pastLimit: DECLARATIONS + text(depth + 1),
}));
