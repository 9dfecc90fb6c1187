// What the views are given. The Rust beside this folder writes the same shapes, for the report and for the studio.

/** A figure as it is read, and as it is drawn. */
type Shown = [text: string, value: number];
/** A whole number. One that a float would round is text. */
type Whole = number | string;
/** A value for each of a table's variables, as typed on the command line. */
type Values = string[];

interface Named {
  name: string;
  label?: string;
  doc?: string;
  tags?: string[];
}

interface Item extends Named {
  tier?: number;
  active: boolean;
  properties: [name: string, value: string][];
  /** The table that is rolled when it is opened. */
  opens?: string;
}

/** An input or a state variable. It has one of `numbers`, `choices` and `members`. */
interface Variable extends Named {
  state: boolean;
  numbers?: [least: Whole, most: Whole];
  choices?: string[];
  members?: string[];
}

interface Table extends Named {
  private?: boolean;
  /** Where it is declared, and then where it is patched. */
  places?: [path: string, firstLine: number, lastLine: number][];
  /** With its patches applied. */
  text?: string;
  /** Positions in the catalogue's `variables`. */
  variables: number[];
  /** Missing if the rules allow no inputs. */
  usual?: Values;
  /** One roll can change the odds of the next. */
  remembers: boolean;
}

interface Catalogue {
  tiers: string[];
  tags: Named[];
  /** A public report has null in place of an inactive one. */
  items: (Item | null)[];
  variables: Variable[];
  tables: Table[];
}

interface Site extends Catalogue {
  items: Item[];
  /** The items by their positions in the catalogue. No figure names one that is withheld. */
  numbered: Item[];
  oracle: Oracle;
}

interface Histogram {
  /** Missing if the bars are counts. */
  property?: string;
  bars: [label: string, chance: Shown][];
}

interface Wait {
  facts: [name: string, value: string][];
  /** The chance of being done after so many rolls. */
  curve: [rolls: Shown, chance: Shown][];
}

/** Most figures are alike, so each is held once, and named by its position here. */
interface Pools {
  odds: [chance: string, chance: number, oneIn: string, mean: string, mean: number, range: string, fraction?: string][];
  waits: Wait[];
  histograms: Histogram[][];
  views: PackedView[];
}

/** The subject is a position in the catalogue's `items` or, for a total, in its `tags`. */
type PackedRow = [subject: number, odds: number, wait?: number | null, histograms?: number];

interface PackedView {
  rows: PackedRow[];
  parts?: PackedRow[];
  totals?: PackedRow[];
  nothing?: Shown;
  /** Its rows lack their histograms and waits. */
  brief?: boolean;
}

interface Odds {
  chance: Shown;
  oneIn: string;
  mean: Shown;
  range: string;
  fraction?: string;
}

interface Row extends Odds {
  /** An item or a tag. */
  subject: Named & Partial<Item>;
  wait?: Wait;
  histograms?: Histogram[];
}

/** The odds of one roll, or those of the long run. */
interface View {
  rows: Row[];
  parts: Row[];
  totals: Row[];
  /** Missing if the totals are left out. */
  nothing?: Shown;
  brief?: boolean;
}

/** Why there are no odds for some values, and other values that have them. */
interface Refusal {
  refused: string;
  nearest?: Values;
}

interface LongRun {
  view?: View;
  /** Its waits start from the initial state, not from the one that is set. */
  fresh?: boolean;
  note?: string;
}

/** The values of one variable over which the odds stay the same. */
interface Stretch {
  from: bigint;
  to: bigint;
  view: View;
}

interface Goal {
  /** Those of the assertions that set it. */
  names: string[];
  goal: string;
  /** The inputs that it was worked out for. */
  inputs: string;
  wait: Wait;
  terms: [term: string, mean: string, remark: string][];
  /** Why it may never be met. */
  obstacles: string[];
  notes: string[];
}

interface Source {
  table: Table;
  /** Missing if the item drops only in cases that are left out. */
  odds?: Odds;
  values?: Values;
  /** The values that matter, in words. */
  when: string;
  /** The containers that are opened on the way, outermost first. */
  through?: Item[];
  /** A better case may exist. */
  unsure?: boolean;
}

/** Where the views get their figures: the report looks them up, and the studio asks the compiler. */
interface Oracle {
  odds(table: Table, values: Values): Promise<View | Refusal>;
  /** The same with histograms and waits, where `odds` gave a brief view. */
  details?(table: Table, values: Values): Promise<View | Refusal>;
  longRun(table: Table, values: Values): Promise<LongRun>;
  along(table: Table, values: Values, axis: number): Promise<Stretch[]>;
  goals(table: Table, values: Values): Promise<Goal[]>;
  sources(item: Item): Promise<Source[]>;
  /** Whether it has an answer for these values, if it lacks some. */
  knows?(table: Table, values: Values): boolean;
  /** The values of a variable at which its answers start and end. */
  edges?(table: Table, axis: number): bigint[];
  /** What it leaves out of a table. */
  caveat?(table: Table): string;
}

interface Checks {
  assertions: { name?: string; text: string; place: string; failures: string[] }[];
  warnings: { title: string; text: string }[];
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

/** For each variable: one value, a range, or null for any. A choice is its position. */
type Within = (Whole | [least: Whole, most: Whole] | null)[];
type Case = [within: Within, view: number];

/** What a report holds of one table. */
interface Held {
  /** The first has the usual values. */
  cases: Case[];
  /** They cover every allowed combination. */
  complete?: boolean;
  /** For each item whose best case is not the first, which it is. */
  best?: [item: number, caseIndex: number][];
  /** The odds engine did not search for the best cases. */
  unsearched?: boolean;
  /** Items that may drop, but in none of the cases. */
  elsewhere?: number[];
  longRuns?: Case[];
}

interface LootReport extends Catalogue, Pools {
  title: string;
  /** One for each table. */
  held: Held[];
  /** The combinations that each `require` forbids. */
  requires: { text?: string; variables: number[]; forbids: Within[] }[];
  goals: [table: number, goal: Goal][];
  checks?: Checks;
  changes?: Changes;
}
