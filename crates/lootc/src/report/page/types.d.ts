// The shape of what `../data.rs` writes into the page. A number that names a pool is a position in it.

/** A figure as it is read, and as it is drawn. */
type Shown = [text: string, value: number];
/** A label, and the chance that goes with it. */
type Bar = [label: string, chance: Shown];

interface Named {
  name: string;
  label?: string;
  doc?: string;
  tags: string[];
}

interface Item extends Named {
  tier?: number;
  active: boolean;
  properties: [name: string, value: string][];
  /** Best first. One with no case drops the item only in cases that the page does not hold. */
  sources: { table: number; best?: [caseIndex: number, odds: number] }[];
}

interface Control {
  name: string;
  doc?: string;
  state: boolean;
  values: string[];
  /** Where each value lies along an axis, if they are numbers. */
  places?: number[];
  /** Some of its values are left out. */
  partial: boolean;
}

interface Case {
  /** A position in each control's values. */
  at: number[];
  view: number;
}

interface Row {
  item: number;
  odds: number;
  /** In `bars`. */
  counts?: number;
  /** In `waits`. */
  wait?: number;
  properties?: [name: string, bars: number][];
}

interface View {
  rows: Row[];
  nothing: Shown;
}

interface Table extends Named {
  place: string;
  text: string;
  remembers: boolean;
  controls: Control[];
  /** The first is the usual one. */
  cases: Case[];
  /** Every allowed combination of the controls is among the cases. */
  complete: boolean;
  views: View[];
}

interface Odds {
  chance: Shown;
  oneIn: string;
  fraction?: string;
  mean: Shown;
  range: string;
}

interface Wait {
  facts: [name: string, value: string][];
  /** The chance of having had the item after so many rolls. */
  curve: [rolls: Shown, chance: Shown][];
}

interface Change {
  subject: string;
  isItem: boolean;
  inputs: string;
  cells: [chance: string, chanceFactor: string, mean: string, meanFactor: string, count: string, note: string];
}

interface Changes {
  against: string;
  headline: string;
  notes: string[];
  tables: { name: string; remark: string; changes: Change[] }[];
}

interface LootReport {
  title: string;
  tiers: string[];
  items: Item[];
  tables: Table[];
  odds: Odds[];
  bars: Bar[][];
  waits: Wait[];
  assertions: { name?: string; text: string; place: string; failures: string[] }[];
  warnings: { title: string; text: string }[];
  changes?: Changes;
}
