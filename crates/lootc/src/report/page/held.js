// The report's figures. They were all worked out beforehand, and are only looked up here.

import { clamp, endsOf, inWords, site, textOf, unpack, unpackOdds, variablesOf } from "./site.js";

/** @typedef {[bigint, bigint][]} Box the ends of each variable */

/** The page holds a set only as it starts: empty, which is 0. @type {(variable: Variable, text: string) => bigint} */
const numberOf = ({ numbers, choices }, text) => BigInt(numbers ? text : choices ? choices.indexOf(text) : text.length);

/** @type {(box: Box, point: bigint[], except?: number) => boolean} */
const contains = (box, point, except) => box.every(([least, most], axis) => axis === except || (least <= point[axis] && point[axis] <= most));

/** @type {(report: LootReport) => Oracle & { glance: (table: Table) => View | undefined }} */
export function heldOracle(report) {
  const held = new Map(report.tables.map((table, position) => [table, report.held[position]]));
  /** @type {(table: Table) => Held} */
  const heldOf = (table) => held.get(table) ?? { cases: [] };
  /** @type {WeakMap<Within, Box>} */
  const boxes = new WeakMap();
  /** @type {(variables: number[], within: Within) => Box} */
  const boxOf = (variables, within) => {
    const box = boxes.get(within) ?? variables.map((variable, axis) => endsOf(site.variables[variable], within[axis]));
    boxes.set(within, box);
    return box;
  };
  /** @type {(table: Table, values?: Values) => bigint[]} */
  const pointOf = (table, values = table.usual ?? []) => variablesOf(table).map((variable, axis) => numberOf(variable, values[axis]));
  /** @type {(table: Table, point: bigint[]) => Values} */
  const valuesAt = (table, point) => variablesOf(table).map((variable, axis) => textOf(variable, point[axis]));
  /** @type {(table: Table, cases: Case[], point: bigint[]) => Case | undefined} */
  const caseAt = (table, cases, point) => cases.find(([within]) => contains(boxOf(table.variables, within), point));

  /** @type {(table: Table, point: bigint[]) => LootReport["requires"][number] | undefined} */
  const broken = (table, point) =>
    report.requires.find(({ variables, forbids }) => {
      const own = variables.map((variable) => point[table.variables.indexOf(variable)]);
      return own.every((value) => value !== undefined) && forbids.some((within) => contains(boxOf(variables, within), own));
    });

  /** The allowed point of a case that is nearest to another. @type {(table: Table, within: Within, wanted: bigint[]) => bigint[] | undefined} */
  const pointIn = (table, within, wanted) => {
    const box = boxOf(table.variables, within);
    const tries = [box.map((ends, axis) => clamp(wanted[axis], ends)), box.map(([least]) => least), box.map(([, most]) => most)];
    return tries.find((point) => !broken(table, point));
  };

  /** As few variables as can be are moved, and then as little. @type {(table: Table, wanted: bigint[]) => Values | undefined} */
  const nearest = (table, wanted) => {
    /** @type {(point: bigint[]) => number} */
    const distance = (point) => point.reduce((sum, value, axis) => sum + (value === wanted[axis] ? 0 : 100 + Math.log(Math.abs(Number(value - wanted[axis])))), 0);
    const points = heldOf(table).cases.map(([within]) => pointIn(table, within, wanted));
    const [best] = points.filter((point) => point !== undefined).sort((a, b) => distance(a) - distance(b));
    return best && valuesAt(table, best);
  };

  return {
    async odds(table, values) {
      const point = pointOf(table, values);
      const { cases, complete } = heldOf(table);
      const [require, found] = [broken(table, point), caseAt(table, cases, point)];
      if (found && !require) return unpack(report, found[1]);
      if (!cases.length) return { refused: "To stay small, this page leaves out the odds of this table. `lootc odds` and the studio give them." };
      const forbidden = `The rules forbid this combination${require?.text ? `: they require ${require.text}` : ""}.`;
      const absent = "This page does not hold the odds for these values. `lootc odds` and the studio answer for any.";
      return { refused: require || complete ? forbidden : absent, nearest: nearest(table, point) };
    },

    async longRun(table, values) {
      const { longRuns = [] } = heldOf(table);
      const [point, usual] = [pointOf(table, values), pointOf(table)];
      const exact = caseAt(table, longRuns, point);
      if (exact) return { view: unpack(report, exact[1]) };
      const fresh = caseAt(table, longRuns, variablesOf(table).map(({ state }, axis) => (state ? usual : point)[axis]));
      if (!fresh) return { note: "The chances above are for this one roll. This page holds no long-run rates or waits for these values." };
      return { view: unpack(report, fresh[1]), fresh: true, note: "The long-run rates and the waits are from a fresh start: this page does not hold them for the state that is set." };
    },

    async along(table, values, axis) {
      const point = pointOf(table, values);
      const crossed = heldOf(table).cases.filter(([within]) => contains(boxOf(table.variables, within), point, axis));
      return crossed.flatMap(([within, view]) => {
        const [from, to] = boxOf(table.variables, within)[axis];
        return [from, to].some((end) => broken(table, point.with(axis, end))) ? [] : { from, to, view: unpack(report, view) };
      });
    },

    goals: async (table) => report.goals.flatMap(([position, goal]) => (report.tables[position] === table ? goal : [])),

    async sources(item) {
      const position = report.items.indexOf(item);
      /** @type {Source[]} */
      const found = report.tables.flatMap((table) => {
        const { cases, best, elsewhere, unsearched } = heldOf(table);
        const [within, view] = cases[best?.find(([other]) => other === position)?.[1] ?? 0] ?? [];
        const { rows = [], parts = [] } = report.views[view] ?? {};
        const row = rows.find(([other]) => other === position) ?? parts.find(([other]) => other === position);
        if (!row) return elsewhere?.includes(position) ? /** @type {Source} */ ({ table, when: "" }) : [];
        const point = pointIn(table, within, pointOf(table));
        return { table, odds: unpackOdds(report.odds[row[1]]), values: point && valuesAt(table, point), when: inWords(table, within), unsure: unsearched };
      });
      /** @type {(measure: "chance" | "mean", a: Source, b: Source) => number} */
      const better = (measure, a, b) => (b.odds?.[measure][1] ?? 0) - (a.odds?.[measure][1] ?? 0);
      return found.sort((a, b) => better("chance", a, b) || better("mean", a, b));
    },

    knows(table, values) {
      const [point, { cases, complete }] = [pointOf(table, values), heldOf(table)];
      return Boolean(complete || caseAt(table, cases, point) || broken(table, point));
    },

    edges: (table, axis) => heldOf(table).cases.flatMap(([within]) => boxOf(table.variables, within)[axis]),

    caveat(table) {
      const { complete, cases } = heldOf(table);
      if (complete) return "";
      return cases.length > 1 ? "This page holds only some combinations of these. A slider stops at the values that it has." : "This page holds only the usual values of these.";
    },

    glance(table) {
      const [usual] = heldOf(table).cases;
      return usual && unpack(report, usual[1]);
    },
  };
}
