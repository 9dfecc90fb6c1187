// How the odds move across each input, with the others held where they are.

import { curves } from "./charts.js";
import { COLOURS, card, el, report, tierClass, titleOf } from "./dom.js";

/** The items that move most, with those that move alike taken together. @type {(views: View[], measure: "chance" | "mean") => import("./charts.js").Series[]} */
function seriesOf(views, measure) {
  /** @type {Map<number, (Shown | undefined)[]>} */
  const byItem = new Map();
  views.forEach((view, index) => {
    for (const row of view.rows) {
      const points = byItem.get(row.item) ?? views.map(() => undefined);
      points[index] = report.odds[row.odds][measure];
      byItem.set(row.item, points);
    }
  });
  /** @type {Map<string, { items: Item[], points: (Shown | undefined)[], swing: number }>} */
  const alike = new Map();
  for (const [item, points] of byItem) {
    const [key, values] = [JSON.stringify(points), points.map((point) => point?.[1] ?? 0)];
    const group = alike.get(key) ?? { items: [], points, swing: Math.max(...values) - Math.min(...values) };
    group.items.push(report.items[item]);
    if (group.swing > 0) alike.set(key, group);
  }
  const groups = [...alike.values()].sort((a, b) => b.swing - a.swing).slice(0, COLOURS);
  const tiers = groups.map(({ items }) => (items.every((item) => item.tier === items[0].tier) ? items[0].tier : undefined));
  const byTier = !tiers.includes(undefined) && new Set(tiers).size === tiers.length;
  return groups.map(({ items, points }, index) => ({
    name: items.length === 1 ? titleOf(items[0]) : byTier ? `each ${report.tiers[tiers[index] ?? 0]}` : `${items[0].name} and ${items.length - 1} more, each`,
    colour: byTier ? tierClass(tiers[index]) : `hue${index}`,
    points,
  }));
}

/** @type {(table: Table, shown: Case) => HTMLElement | false} */
export function sweeps(table, shown) {
  const charts = table.controls.flatMap(({ name, values, places, state }, axis) => {
    const line = table.cases.filter(({ at }) => at.every((value, other) => other === axis || value === shown.at[other]));
    if (!places || line.length < 3) return [];
    line.sort((a, b) => a.at[axis] - b.at[axis]);
    const views = line.map(({ view }) => table.views[view]);
    const [chances, means] = [seriesOf(views, "chance"), seriesOf(views, "mean")];
    /** @type {(series: typeof means) => string} */
    const shape = (series) => JSON.stringify(series.map(({ points }) => points.map((point) => point?.[1])));
    // Where an item never drops twice, its average is its chance.
    const measures = [chances, shape(means) === shape(chances) ? [] : means];
    return measures.flatMap((series, index) => {
      const chart = {
        title: `${index ? "Average count" : "Chance"} by ${name}${state ? " at the start of the roll" : ""}`,
        percent: index === 0,
        axis: line.map(({ at }) => /** @type {Shown} */ ([values[at[axis]], places[at[axis]]])),
        phrase: (/** @type {string} */ value) => `${name} ${value}`,
        resting: line.indexOf(shown),
        series,
      };
      return series.length ? [curves(chart)] : [];
    });
  });
  return charts.length > 0 && card("", el("div", { class: "charts" }, charts));
}
