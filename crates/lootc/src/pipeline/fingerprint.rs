//! Finds the settings under which some rules give a table that is known only by its fingerprint.

use super::Analysis;
use crate::config::{Config, Optimise};
use crate::{encode, odds, plan};

impl Analysis {
    /// The settings and the table, trying `config` first and then all that the flags of a build can make of it.
    /// The rules must be proved, and have no errors.
    pub(crate) fn build_of(&self, fingerprint: u64, config: &Config) -> Option<(Config, lootrt::Rules<Vec<u8>>)> {
        let Self { model, proofs, .. } = self;
        let shown = odds::shown_odds(model, config, &mut self.files.clone(), &mut Vec::new());
        let others = [Optimise::Speed, Optimise::Size].into_iter().filter(|aim| *aim != config.optimise);
        [config.optimise].into_iter().chain(others).find_map(|optimise| {
            let (mut config, mut errors) = (Config { optimise, ..config.clone() }, Vec::new());
            let plan = plan::plan(model, proofs, &config, &mut errors);
            (0..8).filter(|_| !errors.iter().any(|found| found.is_error())).find_map(|stripped| {
                [config.strip_names, config.strip_labels, config.strip_catalogue] =
                    [1, 2, 4].map(|bit| stripped & bit != 0);
                let bytes = encode::add_odds(encode::encode(model, proofs, &plan, &config), model, &shown);
                let rules = lootrt::Rules::from_bytes(bytes).ok().filter(|rules| rules.fingerprint() == fingerprint)?;
                Some((config.clone(), rules))
            })
        })
    }
}
