// How the odds move across each input, with the others held where they are.

import { curves } from "./charts.js";
import { card, el } from "./dom.js";
import { COLOURS, clamp, site, tierClass, titleOf, variablesOf } from "./site.js";

/** Words that fit these items and no other that the table drops. @type {(items: Row["subject"][], all: Row["subject"][]) => string} */
function nameOfAlike(items, all) {
  if (items.length <= 2) return items.map(titleOf).join(" and ") + (items.length > 1 ? ", each" : "");
  const [{ tier, tags = [] }] = items;
  for (const tag of [undefined, ...tags]) {
    for (const byTier of tier === undefined ? [false] : [false, true]) {
      const fits = (/** @type {Row["subject"]} */ item) => (!tag || item.tags?.includes(tag)) && (!byTier || item.tier === tier);
      const words = [byTier && site.tiers[tier ?? 0], tag].filter(Boolean).join(" ");
      if (words && items.every(fits) && all.filter(fits).length === items.length) return `each ${words}`;
    }
  }
  return `${titleOf(items[0])} and ${items.length - 1} more, each`;
}

/** The items that move most, with those that move alike taken together. @type {(views: View[], measure: "chance" | "mean") => import("./charts.js").Series[]} */
function seriesOf(views, measure) {
  /** @type {Map<Row["subject"], (Shown | undefined)[]>} */
  const byItem = new Map();
  views.forEach((view, index) => {
    for (const row of [...view.rows, ...view.parts]) {
      const points = byItem.get(row.subject) ?? views.map(() => undefined);
      points[index] = row[measure];
      byItem.set(row.subject, points);
    }
  });
  /** @type {Map<string, { items: Row["subject"][], points: (Shown | undefined)[], swing: number }>} */
  const alike = new Map();
  for (const [item, points] of byItem) {
    const values = points.map((point) => point?.[1] ?? 0);
    const group = alike.get(values.join()) ?? { items: [], points, swing: Math.max(...values) - Math.min(...values) };
    group.items.push(item);
    if (group.swing > 0) alike.set(values.join(), group);
  }
  const groups = [...alike.values()].sort((a, b) => b.swing - a.swing).slice(0, COLOURS);
  const tiers = groups.map(({ items }) => (items.every((item) => item.tier === items[0].tier) ? items[0].tier : undefined));
  const byTier = !tiers.includes(undefined) && new Set(tiers).size === tiers.length;
  return groups.map(({ items, points }, index) => ({
    name: nameOfAlike(items, [...byItem.keys()]),
    colour: byTier ? tierClass(tiers[index]) : `hue${index}`,
    points,
  }));
}

/** @type {(variable: Variable, stretches: Stretch[], here: bigint) => HTMLElement[]} */
function chartsAlong({ name, state }, stretches, here) {
  /** A short stretch can be read at each value. @type {(from: bigint, to: bigint) => bigint[]} */
  const pointsIn = (from, to) =>
    to - from < 32n ? Array.from({ length: Number(to - from) + 1 }, (_, step) => from + BigInt(step)) : [from, to, clamp(here, [from, to])];
  const line = stretches
    .flatMap(({ from, to, view }) => pointsIn(from, to).map((at) => ({ at, view })))
    .sort((a, b) => Number(a.at - b.at))
    .filter(({ at }, index, all) => at !== all[index - 1]?.at);
  if (line.length < 3) return [];
  const views = line.map(({ view }) => view);
  const [chances, means] = [seriesOf(views, "chance"), seriesOf(views, "mean")];
  /** @type {(series: typeof means) => string} */
  const shape = (series) => JSON.stringify(series.map(({ points }) => points.map((point) => point?.[1])));
  // Where an item never drops twice, its average is its chance.
  return [chances, shape(means) === shape(chances) ? [] : means].flatMap((series, index) => {
    const chart = {
      title: `${index ? "Average count" : "Chance"} by ${name}${state ? " at the start of the roll" : ""}`,
      percent: index === 0,
      axis: line.map(({ at }) => /** @type {Shown} */ ([String(at), Number(at)])),
      phrase: (/** @type {string} */ value) => `${name} ${value}`,
      resting: Math.max(0, line.findIndex(({ at }) => at === here)),
      series,
    };
    return series.length ? [curves(chart)] : [];
  });
}

/** @type {(table: Table, values: Values) => Promise<HTMLElement | false>} */
export async function sweeps(table, values) {
  const each = variablesOf(table).map(async (variable, axis) =>
    variable.numbers ? chartsAlong(variable, await site.oracle.along(table, values, axis), BigInt(values[axis])) : [],
  );
  const charts = (await Promise.all(each)).flat();
  return charts.length > 0 && card("", el("div", { class: "charts" }, charts));
}
