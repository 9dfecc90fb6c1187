//! The prover against brute force, on rules made at random.

use std::collections::BTreeSet;

use lootc::internals::model::ItemId;
use lootc::internals::{Sharing, Span};

use super::generated::{Forms, Generator, rounds};
use super::{brute_force, proved_with};

/// How many of the rule sets were sound, and in how many the prover claimed less than is true.
#[derive(Debug, Default)]
struct Score {
    sound: u64,
    unsound: u64,
    /// A false alarm, a failure without an example, or a drop that no roll makes.
    vague: Vec<u64>,
    /// A line that no roll reaches, with no warning.
    unwarned: Vec<u64>,
}

/// Fails on any claim that is untrue.
fn compare(forms: Forms, sharing: Sharing, seeds: u64) -> Score {
    let mut score = Score::default();
    for seed in 0..seeds {
        let rules = Generator::rules(seed, forms);
        let analysis = proved_with(&rules, sharing);
        let (model, found) = (&analysis.model, &analysis.diagnostics);
        let context = || format!("seed {seed}\n{rules}\n{}", analysis.messages());
        assert!(!model.damaged && model.tables.iter().all(|table| !table.damaged), "{}", context());
        let table = model.table_named("t").unwrap();
        let truth = brute_force::explore(model, table);
        let reported: BTreeSet<_> = found.iter().map(|diagnostic| diagnostic.code.name).collect();
        if analysis.has_errors() {
            let is_vague = reported.contains("cannot-prove") || reported.is_disjoint(&truth.failures);
            score.vague.extend(is_vague.then_some(seed));
            score.unsound += 1;
            continue;
        }
        score.sound += 1;
        assert!(truth.failures.is_empty(), "{:?} {}", truth.failures, context());
        let drops: BTreeSet<ItemId> = analysis.proofs.tables[table.index()].drops.iter().copied().collect();
        assert!(drops.is_superset(&truth.drops), "{:?} {}", truth.drops, context());
        score.vague.extend((drops != truth.drops).then_some(seed));
        let warned = |ending| found.iter().filter(move |it| it.title.ends_with(ending)).map(|it| it.primary.span);
        for line in &truth.met {
            let is_warned = warned("reach this line").any(|at| at == *line || truth.conditions.contains(&(*line, at)));
            assert!(!(is_warned && truth.run.contains(line)), "{} in {}", analysis.files.text(*line), context());
            score.unwarned.extend((!is_warned && !truth.run.contains(line)).then_some(seed));
        }
        for opening in warned("never fails") {
            let is_its_block = |first: &&Span| {
                first.start > opening.end && rules[opening.end as usize..first.start as usize].trim() == "{"
            };
            assert!(truth.failed_tries.iter().find(is_its_block).is_none(), "{}", context());
        }
    }
    assert!(score.sound > seeds / 8 && score.unsound > seeds / 8, "{score:?}");
    score
}

#[test]
fn the_prover_agrees_with_brute_force() {
    let score = compare(Forms::Core, Sharing::Never, rounds(50));
    assert!(score.vague.is_empty() && score.unwarned.is_empty(), "{score:?}");
}

#[test]
fn shared_tables_get_the_verdicts_and_drops_of_brute_force() {
    let score = compare(Forms::Parameters, Sharing::Always, rounds(40));
    assert!(score.vague.is_empty(), "{score:?}");
}

/// What a drop `holds` is not followed, nor is a memory that grows large.
#[test]
fn collections_are_proved_soundly_and_nearly_always_exactly() {
    for sharing in [Sharing::Never, Sharing::Always] {
        let score = compare(Forms::Collections, sharing, rounds(20));
        assert!(score.vague.len() as u64 <= rounds(20) / 10, "{score:?}");
    }
}
