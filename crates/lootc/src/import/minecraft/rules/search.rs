//! Whether a condition can hold, by trying the few values of each input that it tells apart.

use super::{Condition, Name, Test};

/// Parts of conditions visited for one question.
const STEPS: usize = 20_000;

#[derive(PartialEq)]
enum Trial<'a> {
    Number(i64),
    Variant(&'a Name),
}

impl Condition {
    /// False only if it never holds. What is too hard to settle counts as possible.
    /// `spent` grows by the work done.
    pub(crate) fn is_possible(&self, spent: &mut usize) -> bool {
        let mut steps = 0;
        let possible = self.search(&mut steps);
        *spent += steps;
        possible
    }

    fn search(&self, steps: &mut usize) -> bool {
        // With no variable left there are only independent draws, which can fall either way.
        let Some(variable) = self.first_variable() else { return *self != Self::Never };
        let mut trials = vec![Trial::Number(1), Trial::Number(0)];
        self.add_trials(variable, &mut trials);
        trials.iter().any(|trial| *steps > STEPS || self.assuming(variable, trial, steps).search(steps))
    }

    fn first_variable(&self) -> Option<&Name> {
        match self {
            Self::Input(input, _) => Some(&input.name),
            Self::Local(name) => Some(name),
            _ => self.children().iter().find_map(Self::first_variable),
        }
    }

    fn add_trials<'a>(&'a self, variable: &Name, trials: &mut Vec<Trial<'a>>) {
        match self {
            Self::Input(input, Test::Is(variant)) if input.name == *variable => trials.push(Trial::Variant(variant)),
            Self::Input(input, Test::Within(least, most)) if input.name == *variable => {
                let (lowest, highest) = input.domain.ends();
                trials.extend([*least, (least - 1).max(lowest), (most + 1).min(highest)].map(Trial::Number));
            }
            _ => self.children().iter().for_each(|child| child.add_trials(variable, trials)),
        }
    }

    fn assuming(&self, variable: &Name, trial: &Trial, steps: &mut usize) -> Self {
        *steps += 1;
        let parts = self.children().iter().map(|part| part.assuming(variable, trial, steps));
        match self {
            Self::Local(name) if name == variable => Self::constant(*trial == Trial::Number(1)),
            Self::Input(input, test) if input.name == *variable => Self::constant(match test {
                Test::Set => *trial == Trial::Number(1),
                Test::Is(variant) => *trial == Trial::Variant(variant),
                Test::Within(least, most) => matches!(trial, Trial::Number(value) if (least..=most).contains(&value)),
            }),
            Self::Not(_) => !Self::all(parts),
            Self::All(_) | Self::Named(..) => Self::all(parts),
            Self::Any(_) => Self::any(parts),
            other => other.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::number::ratio;

    use super::super::{Domain, Names, Quantity};
    use super::*;

    #[test]
    fn contradictions_are_found_and_draws_are_independent() {
        let mut names = Names::default();
        let fortune = names.input("fortune", Domain::Between(0, 3), "");
        let level = |least, most| Condition::within(fortune.clone(), least, most);
        let tool = names.input("tool", Domain::Choice, "");
        let is = |variant: &str| Condition::Input(tool.clone(), Test::Is(variant.into()));
        let coin = Condition::chance(Quantity::percent(ratio(1, 2)));
        let possible = |parts: &[Condition]| Condition::all(parts.to_vec()).is_possible(&mut 0);

        assert!(!possible(&[!level(0, 1), !level(2, 3)]));
        assert!(possible(&[!level(0, 1), !level(3, 3)]));
        assert!(!possible(&[is("shears"), is("axe")]));
        assert!(possible(&[!is("shears"), !is("axe")]));
        assert!(possible(&[coin.clone(), !coin]));
    }
}
