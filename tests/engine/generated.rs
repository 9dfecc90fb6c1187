//! On generated rules, the engine's figures are those of the plain reading, and its bounds hold them.

use std::collections::BTreeMap;

use lootc::internals::model::{DropView, Env, ItemId, Model, Variable};
use lootc::internals::odds::{Case, Counted, Figure, Kind, Memo, Roll, Selection, Split, Summary};
use lootc::internals::{Analysis, Goal, Number, Purpose, Sharing, with_deep_stack};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Dxsm;

use super::analysed;
use super::plain::{Made, every_roll};
use super::rules::Writer;

const MOST_ROLLS: usize = 1_500;
const FILTERS: [&str; 5] = [
    "item.value > 1",
    "item in owned",
    "item holds g2",
    "item holds (#gem where item.family == 1) and not (item holds g3)",
    "item.mass == 2 and n == 0",
];

fn figures(summary: &Summary) -> [&Figure; 4] {
    [&summary.chance, &summary.mean, &summary.least, &summary.most]
}

struct Expected<'m> {
    model: &'m Model,
    before: Env,
    rolls: Vec<(Number, Vec<Made>)>,
}

impl Expected<'_> {
    /// The distribution of the selected drops' total count.
    fn counts(&self, selection: &Selection) -> BTreeMap<i128, Number> {
        let counts = |drop: &DropView| {
            let env = || Env { drop: Some(drop.clone()), ..self.before.clone() };
            self.model[drop.item].active
                && selection.items.as_ref().is_none_or(|items| items.contains(&drop.item))
                && selection.filter.iter().all(|filter| !self.model.eval(filter, &env()).unwrap().is_zero())
        };
        let mut totals = BTreeMap::<_, Number>::new();
        for (chance, drops) in &self.rolls {
            let wholes =
                drops.iter().map(|made| (&made.drop, &made.count)).filter(|_| selection.counted != Counted::Parts);
            let parts = drops.iter().flat_map(|made| made.drop.parts.iter().zip(&made.part_counts));
            let all = wholes.chain(parts.filter(|_| selection.counted != Counted::Drops));
            *totals
                .entry(all.filter(|(drop, _)| counts(drop)).map(|(_, count)| i128::from(*count)).sum())
                .or_default() += chance;
        }
        totals
    }

    fn summary(&self, selection: &Selection) -> Summary {
        let counts = self.counts(selection);
        let end = |end: Option<&i128>| Figure::Exact(Number::from(*end.unwrap()));
        let mean = counts.iter().fold(Number::ZERO, |mean, (count, chance)| mean + Number::from(*count) * chance);
        Summary {
            chance: Figure::Exact(Number::ONE - counts.get(&0).cloned().unwrap_or_default()),
            mean: Figure::Exact(mean),
            least: end(counts.keys().next()),
            most: end(counts.keys().last()),
        }
    }
}

fn random_case(model: &Model, rng: &mut Pcg64Dxsm) -> Case {
    let inputs = model.inputs().map(|(id, slot)| (Variable::Input(id), slot));
    let slots = inputs.chain(model.states().map(|(id, slot)| (Variable::State(id), slot)));
    let mut case: Case = slots.map(|(id, slot)| (id, rng.random_range(slot.domain.least..=slot.domain.most))).collect();
    for (id, set) in model.sets() {
        case.set_members(id, set.members.iter().copied().filter(|_| rng.random_range(0..3) == 0));
    }
    case
}

/// Whether there were few enough ways to list.
fn check(analysis: &Analysis, memo: &Memo, selections: &[Selection], case: &Case, opened: bool, context: &str) -> bool {
    let model = &analysis.model;
    let table = model.table_named("t").unwrap();
    let Some(rolls) = every_roll(model, table, &case.env(), opened, MOST_ROLLS) else { return false };
    let (expected, roll) = (Expected { model, before: case.env(), rolls }, Roll::new(model, table, case).sharing(memo));
    let context = format!("{}, opened: {opened}, {context}", case.show(model));
    let of_item = |item: ItemId, counted| expected.summary(&Selection { counted, opened, ..Selection::item(item) });
    for counted in [Counted::Drops, Counted::Parts] {
        let found = roll.split(&Selection { counted, opened, ..Selection::default() }, Split::ITEMS).unwrap();
        for (item, about) in model.items() {
            let found = found.get(&Kind { item: Some(item), ..Kind::default() }).cloned().unwrap_or(Summary::NOTHING);
            assert_eq!(found, of_item(item, counted), "{} among {counted:?}, {context}", about.about.name);
        }
    }
    let mut open = Case::default();
    model.sets().for_each(|(set, _)| open.open_set(set));
    let holds = |bounds: &Summary, exact: &Summary| {
        figures(bounds).into_iter().zip(figures(exact)).all(|(bounds, exact)| bounds.contains(exact.low()))
    };
    for (position, selection) in selections.iter().enumerate() {
        let selection = Selection { opened, ..selection.clone() };
        let (exact, context) = (expected.summary(&selection), format!("selection {position}, {context}"));
        assert_eq!(roll.total(&selection).unwrap(), exact, "{context}");
        assert_eq!(
            roll.counts(&selection).unwrap().iter().collect::<BTreeMap<_, _>>(),
            expected.counts(&selection),
            "{context}"
        );
        for open in [&open, &open.clone().with_sets_of(case)] {
            let bounds = Roll::new(model, table, open).sharing(memo).total(&selection).unwrap();
            assert!(holds(&bounds, &exact), "{exact:?} is outside {bounds:?}, {context}");
        }
    }
    let rough: BTreeMap<_, _> = roll.rough_items().into_iter().collect();
    for (item, about) in model.items().filter(|_| !opened) {
        let bounds = rough.get(&item).cloned().unwrap_or(Summary::NOTHING);
        assert!(
            holds(&bounds, &of_item(item, Counted::Drops)),
            "{} is outside {bounds:?}, {context}",
            about.about.name
        );
    }
    true
}

fn cases_checked(seed: u64) -> usize {
    let mut rng = Pcg64Dxsm::seed_from_u64(!seed);
    let text = Writer::rules(Pcg64Dxsm::seed_from_u64(seed));
    let mut analysis = analysed(&text, [Sharing::Never, Sharing::Always][seed as usize % 2], Goal::Names);
    assert!(!analysis.has_errors(), "seed {seed}\n{text}\n{}", analysis.messages());
    let filter = analysis.expression("where", FILTERS[rng.random_range(0..FILTERS.len())], Purpose::DropCondition).ok();
    assert!(filter.is_some(), "seed {seed}");
    let named = |start: &str| {
        let items =
            analysis.model.items().filter(|(_, item)| item.about.name.starts_with(start) && item.about.name.len() < 3);
        Selection { items: Some(items.map(|(id, _)| id).collect()), counted: Counted::Both, ..Selection::default() }
    };
    let selections = [Selection { filter, ..Selection::default() }, named("c"), named("g"), named("c1"), named("a")];
    let (memo, context) = (Memo::default(), format!("seed {seed}\n{}", &text[text.find("table").unwrap()..]));
    let checked = [false, text.matches("chest").count() > 1].into_iter();
    checked
        .filter(|opened| {
            check(&analysis, &memo, &selections, &random_case(&analysis.model, &mut rng), *opened, &context)
        })
        .count()
}

/// `LOOT_SEEDS=1000..50000` tries other rule sets.
#[test]
fn the_engine_agrees_with_a_plain_reading() {
    let seeds = std::env::var("LOOT_SEEDS").unwrap_or_else(|_| "0..50".into());
    let (first, end) = seeds.split_once("..").unwrap();
    let seeds = first.parse::<u64>().unwrap()..end.parse().unwrap();
    let most = 2 * seeds.clone().count();
    let checked: usize = with_deep_stack(|| seeds.map(cases_checked).sum());
    assert!(checked * 2 > most, "only {checked} of {most} cases were small enough");
}
