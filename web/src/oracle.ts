// The views' figures, from the compiler.

import { endsOf, inWords, site, unpack, unpackOdds, variablesOf } from "views/site.js";
import { lanes, type Snapshot } from "./engine";

type Packed<Key> = Pools & { cases: [Key, number][] };

interface Best {
  table: string;
  odds: Pools["odds"][number];
  values: Values;
  within: Within;
  through: number[];
  unsure: boolean;
}

export interface LiveOracle extends Oracle {
  rules: Snapshot;
}

export const setting = (table: Table, values: Values) => ({
  table: table.name,
  values: variablesOf(table).map(({ name }, axis) => `${name}=${values[axis]}`),
});

/** Of the rules that the catalogue came from, which are the last that had no mistake. */
export function liveOracle(rules: Snapshot): LiveOracle {
  const study = <T>(topic: string, views: object) => lanes.study.ask<T>(topic, rules, { views });
  const odds = async (lane: typeof lanes.odds, depth: string, table: Table, values: Values) => {
    const answer = await lane.ask<Packed<null> | Refusal>("odds", rules, {
      views: { ask: "odds", depth, ...setting(table, values) },
    });
    return "refused" in answer ? answer : unpack(answer, 0);
  };
  return {
    rules,
    odds: (table, values) => odds(lanes.odds, "totals", table, values),
    details: (table, values) => odds(lanes.study, "everything", table, values),
    goals: (table, values) => study("goals", { ask: "goals", ...setting(table, values) }),

    async longRun(table, values) {
      const answer = await study<Packed<null>>("longRun", { ask: "longRun", ...setting(table, values) });
      if (answer.cases.length) return { view: unpack(answer, 0) };
      return {
        note: "The chances above are for this one roll. The table has too many states for long-run rates; ask a goal instead.",
      };
    },

    async along(table, values, axis) {
      const answer = await study<Packed<Within>>(`along ${axis}`, { ask: "along", axis, ...setting(table, values) });
      return answer.cases.map(([[within], view]) => {
        const [from, to] = endsOf(variablesOf(table)[axis], within);
        return { from, to, view: unpack(answer, view) };
      });
    },

    async sources(item) {
      const found = await study<Best[]>("sources", { ask: "sources", item: item.name });
      const tables = new Map(site.tables.map((table) => [table.name, table]));
      return found.flatMap(({ table: name, odds, values, within, through, unsure }) => {
        const table = tables.get(name);
        if (!table) return [];
        const way = through.map((container) => site.numbered[container]);
        return { table, odds: unpackOdds(odds), values, when: inWords(table, within), through: way, unsure };
      });
    },
  };
}

/** The rules that the pages show. */
export const shownRules = (): Snapshot => (site.oracle as LiveOracle).rules;
