//! Reads a receipt that `lootrt` wrote, as the question whose answer is that roll.

use lootrt::format::receipt::{CHECK_DIGITS, DIGITS, FIRST_CHECKSUM, MORE, PREFIX, checked};
use lootrt::{Rng, Variable};

use super::compiled::{Loaded, Rules, item_name, text_value};
use super::names;
use super::roll::RollQuestion;
use crate::config::Config;
use crate::failure::{Failure, Fallible};

pub(crate) struct Receipt {
    fingerprint: u64,
    pub generator: Rng,
    /// Its position in the table that has the fingerprint.
    table: usize,
    /// Those that are not at their defaults, by position.
    inputs: Vec<(usize, i64)>,
    /// The same, of the words of the state.
    state: Vec<(usize, i64)>,
    off: Vec<u32>,
}

impl Receipt {
    /// `text` may be a whole line of a log, in either case.
    pub(crate) fn read(text: &str) -> Fallible<Self> {
        let text = text.to_ascii_lowercase();
        let Some((_, rest)) = text.split_once(PREFIX) else {
            return Err(Failure::usage(format!("this is not a receipt: one starts with `{PREFIX}`")));
        };
        let value = |letter| DIGITS.iter().position(|digit| *digit == letter).map(|value| value as u8);
        let digits: Vec<_> = rest.bytes().map_while(value).collect();
        Self::of_digits(&digits).ok_or_else(|| {
            Failure::usage("this receipt is cut short, or has a wrong letter").help("copy it whole from the game's log")
        })
    }

    fn of_digits(digits: &[u8]) -> Option<Self> {
        let (body, check) = digits.split_at(digits.len().checked_sub(CHECK_DIGITS as usize)?);
        let checksum = body.iter().copied().fold(FIRST_CHECKSUM, checked) >> (32 - 5 * CHECK_DIGITS);
        (check.iter().fold(0, |all, digit| all << 5 | u32::from(*digit)) == checksum).then_some(())?;
        let (head, mut rest) = body.split_at_checked((8 + Rng::SAVED_BYTES) * 8 / 5)?;
        let bits: Vec<_> = head.iter().flat_map(|digit| (0..5).map(move |place| digit >> place & 1)).collect();
        let bytes: Vec<_> = bits.chunks(8).map(|bits| bits.iter().rfold(0, |byte, bit| byte << 1 | bit)).collect();
        let (fingerprint, generator) = bytes.split_first_chunk()?;
        let table = number(&mut rest)?.try_into().ok()?;
        let (inputs, state) = (changes(&mut rest)?, changes(&mut rest)?);
        let off = std::iter::from_fn(|| number(&mut rest)).map(|item| item.try_into().ok()).collect::<Option<_>>()?;
        let (fingerprint, generator) = (u64::from_le_bytes(*fingerprint), Rng::restore(generator).ok()?);
        Some(Self { fingerprint, generator, table, inputs, state, off })
    }

    /// The table that made the roll, with its names kept, and what it was asked. `source` must be wholly proved.
    pub(crate) fn replay(&self, mut source: super::Rules) -> Fallible<(Loaded, RollQuestion)> {
        let Some((config, shipped)) = source.analysis.build_of(self.fingerprint, &source.config) else {
            let message = format!("this roll was made by other rules, with the fingerprint {:016x}", self.fingerprint);
            return Err(Failure::failed(message)
                .help("give the rules and the patches of that build, to the lootc that made it"));
        };
        let unfit = || Failure::failed("this receipt names what its rules do not have");
        let is_it = |name: &&str| shipped.table(name).is_ok_and(|table| table.position() == self.table);
        let name = source.tables().find(is_it).ok_or_else(unfit)?.to_owned();
        source.config = Config { strip_names: false, strip_labels: false, ..config };
        let bytes = source.analysis.bytes_of(&[names::table(source.model(), &name)?], &source.config);
        let rules =
            Rules::from_bytes(bytes.map_err(|errors| Failure::reported().because(errors, &source.analysis.files))?)?;
        let question = self.question(&rules, &name).ok_or_else(unfit)?;
        Ok((Loaded { rules, source: Some(source) }, question))
    }

    fn question(&self, rules: &Rules, table: &str) -> Option<RollQuestion> {
        let typed = |variable: Variable, value| Some(format!("{}={}", variable.name()?, text_value(variable, value)));
        let mut values = Vec::new();
        for (position, value) in &self.inputs {
            values.push(typed(rules.inputs().nth(*position)?, *value)?);
        }
        let word = |position| self.state.iter().find(|(at, _)| *at == position).map(|(_, word)| *word);
        for (position, variable) in rules.state_variables().enumerate() {
            let Some(value) = word(position) else { continue };
            // The state holds a variant as its position.
            let variant = usize::try_from(value).ok().and_then(|position| variable.variants().nth(position));
            values.push(typed(variable, variant.map_or(value, |variant| variant.id().into()))?);
        }
        let mut first = rules.state_variables().count();
        for set in rules.state_sets() {
            let held =
                set.items().enumerate().filter(|(bit, _)| word(first + bit / 64).unwrap_or(0) >> (bit % 64) & 1 == 1);
            let names: Vec<_> = held.map(|(_, item)| item_name(rules, item)).collect();
            values.extend((!names.is_empty()).then(|| format!("{}={}", set.name(), names.join(","))));
            first += set.items().len().div_ceil(64);
        }
        let off = self.off.iter().map(|item| item_name(rules, *item).into_owned()).collect();
        Some(RollQuestion { table: table.to_owned(), values, off, explain: true, ..RollQuestion::default() })
    }
}

fn number(digits: &mut &[u8]) -> Option<u64> {
    let length = digits.iter().position(|digit| *digit < MORE)? + 1;
    let groups = digits.split_off(..length).filter(|groups| groups.len() <= 16)?;
    Some(groups.iter().rfold(0, |value, digit| value << 4 | u64::from(digit % MORE)))
}

fn changes(digits: &mut &[u8]) -> Option<Vec<(usize, i64)>> {
    let mut changes = Vec::new();
    while let Some(position) = number(digits)?.checked_sub(1) {
        let zigzag = number(digits)?;
        changes.push((position.try_into().ok()?, (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64)));
    }
    Some(changes)
}
