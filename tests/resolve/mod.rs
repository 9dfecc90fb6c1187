//! What the text of the rules resolves to, before anything is proved.

mod forms;
mod free_words;
mod sharing;

use lootc::internals::model::{Action, Model, Part};
use lootc::internals::{Analysis, Goal, Sharing, analyse};
use lootc::{Config, Sources};

fn analysed(text: &str, sharing: Sharing) -> Analysis {
    let mut config = Config::default();
    config.sharing = sharing;
    analyse(&Sources::single("rules.loot", text), &config, Goal::Names)
}

#[track_caller]
fn resolved(text: &str, sharing: Sharing) -> Model {
    let analysis = analysed(text, sharing);
    assert!(!analysis.has_errors(), "{}", analysis.messages());
    analysis.model
}

/// The actions of a table at every depth, outermost first, without those of the tables that it rolls.
fn actions<'m>(model: &'m Model, table: &str) -> Vec<&'m Action> {
    fn add<'m>(part: Part<'m>, found: &mut Vec<&'m Action>) {
        if let Part::Action(action) = part {
            found.push(action);
            action.each_part(&mut |part| add(part, found));
        }
    }
    let mut found = Vec::new();
    model[model.table_named(table).unwrap()].body.iter().for_each(|line| add(Part::Action(&line.action), &mut found));
    found
}
