// Rules at each nesting limit of docs/limits.md.

/** @type {(count: number, line: (index: number) => string) => string} */
const each = (count, line) => Array.from({ length: count }, (_, index) => line(index + 1)).join("");

/**
 * Each has the greatest depth that is allowed, and at any depth the average count of `a` from `t`, and its text.
 * @type {Record<string, [limit: number, mean: (depth: number) => number, text: (depth: number) => string]>}
 */
const SHAPES = {
  braces: [64, () => 0.25, (n) => `table t { ${"if n > 0 { ".repeat(n - 1)}25%: a${" }".repeat(n - 1)} }`],
  parentheses: [64, (n) => n, (n) => `table t { a x ${"(n + ".repeat(n - 1)}n${")".repeat(n - 1)} }`],
  thens: [64, () => 7, (n) => `formula f = ${"if n > 0 then ".repeat(n)}7${" else 2".repeat(n)}\ntable t { a x f }`],
  operators: [1000, (n) => n + 1, (n) => `formula f = n${" + n".repeat(n)}\ntable t { a x f }`],
  "else ifs": [999, () => 90, (n) => `table t { ${each(n, (i) => `if m == ${i} { a x ${i} } else `)}{ a } }`],
  formulas: [
    1998,
    (n) => n + 1,
    (n) => `formula f0 = n\n${each(n, (i) => `formula f${i} = f${i - 1} + n\n`)}table t { a x f${n} }`,
  ],
  "rolled tables": [
    1997,
    () => 0.25,
    (n) =>
      `private table t0 { 25%: a }\n${each(n, (i) => `private table t${i} { roll t${i - 1} }\n`)}table t { roll t${n} }`,
  ],
};

const DECLARATIONS = "item a\ninput n: 0..3 = 1\ninput m: 0..2000 = 90\n";

export const NESTED = Object.entries(SHAPES).map(([name, [limit, mean, text]]) => ({
  name,
  limit,
  mean: (/** @type {number} */ depth) => mean(depth).toLocaleString("en"),
  text: (/** @type {number} */ depth) => `${DECLARATIONS}${text(depth)}\ntable reads_both { a x 1 + n + m }`,
}));
