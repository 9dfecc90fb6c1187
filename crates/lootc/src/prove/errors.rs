//! Words each failure for a designer: what goes wrong, a case that shows it, and what to type.

use rustc_hash::FxHashMap;

use super::findings::{Clue, Example, Failure, MOST_USES, Mistake};
use super::search::{Key, Quantity, Trouble};
use super::words::{Words, covers};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::limits::{COUNT, NUMBER_BITS};
use crate::model::{Domain, ItemId, MatchOrigin, NumberKind, Type};
use crate::number::Number;
use crate::source::Span;
use crate::text::number::show;
use crate::text::words::listed;

const PLAIN: Type = Type::Number(NumberKind::Plain);
const PERCENTAGE: Type = Type::Number(NumberKind::Percentage);

/// One message for each mistake, however many tables meet it.
pub(super) fn report<'a>(words: Words, failures: impl Iterator<Item = &'a Failure>, diagnostics: &mut Vec<Diagnostic>) {
    let mut alike: Vec<Vec<&Failure>> = Vec::new();
    let mut positions = FxHashMap::default();
    for failure in failures {
        let position = *positions.entry(Mistake::new(&failure.trouble, failure.span)).or_insert(alike.len());
        alike.resize_with(alike.len().max(position + 1), Vec::new);
        alike[position].push(failure);
    }
    for mut failures in alike {
        // The simplest way to meet it comes first.
        failures.sort_by_key(|failure| (failure.example.is_none(), failure.roll.is_some()));
        let first = failures[0];
        let mut diagnostic = match &first.example {
            Some(example) => Wording { words, span: first.span, example }.error(&first.trouble),
            None => unproved(words, first),
        };
        let lines = failures.iter().filter(|failure| Some(failure.line) != failure.roll).map(|failure| failure.line);
        diagnostic = with_uses(diagnostic, lines, ["used here", "and here"]);
        let rolls = failures.iter().filter(|_| first.roll.is_some()).filter_map(|failure| failure.roll);
        diagnostics.push(with_uses(diagnostic, rolls, ["when rolled from here", "and from here"]));
    }
}

/// Points at the first few places that lead to the mistake, other than the one where it is.
fn with_uses(mut diagnostic: Diagnostic, places: impl Iterator<Item = Span>, labels: [&str; 2]) -> Diagnostic {
    let mut shown = Vec::new();
    for place in places {
        if shown.len() < MOST_USES && !shown.contains(&place) && !covers(place, diagnostic.primary.span) {
            diagnostic = diagnostic.related(place, labels[shown.len().min(1)]);
            shown.push(place);
        }
    }
    diagnostic
}

fn noun(words: Words, quantity: Quantity) -> String {
    match quantity {
        Quantity::Count => "this count".into(),
        Quantity::Weight => "this weight".into(),
        Quantity::Repeats => "the number of repeats".into(),
        Quantity::Limit => "this limit".into(),
        Quantity::Picks => "the number of picks".into(),
        Quantity::RangeEnd => "this end of the range".into(),
        Quantity::Tries => "the number of tries".into(),
        Quantity::State(state) => format!("the new value of `{}`", words.model[state].about.name),
        Quantity::Property(property) => format!("the value of `{}`", words.model[property].about.name),
    }
}

fn unproved(words: Words, failure: &Failure) -> Diagnostic {
    let text = words.text(failure.span);
    let clamp = |domain: Domain| format!("write `clamp({text}, {}, {})`", domain.least, domain.most);
    let (claim, remedy): (String, String) = match &failure.trouble {
        Trouble::DivisionByZero => ("this is never 0".into(), format!("divide by `max(1, {text})`")),
        Trouble::BadPower => ("this power is whole and not negative".into(), format!("write `max(0, floor({text}))`")),
        Trouble::Oversized => ("this number stays short enough".into(), "cap the power with `min`".into()),
        Trouble::ReversedClamp { .. } | Trouble::EmptyRange { .. } => {
            ("the first end is never above the second".into(), "write the second end as `max(first, second)`".into())
        }
        Trouble::Chance => ("this chance is from 0% to 100%".into(), format!("write `clamp({text}, 0%, 100%)`")),
        Trouble::Negative(what) => {
            (format!("{} is never negative", noun(words, *what)), format!("write `max(0, {text})`"))
        }
        Trouble::Fractional(what) => (format!("{} is whole", noun(words, *what)), format!("write `floor({text})`")),
        Trouble::CountTooLarge => ("this count fits in one drop".into(), format!("write `min({text}, {COUNT})`")),
        Trouble::MissingProperty(_) => ("the item has this property".into(), "give the property a default".into()),
        Trouble::Gap { .. } => ("some pattern takes every value of this".into(), "add an `else`".into()),
        Trouble::Overlap { .. } => ("no value matches twice".into(), "part the patterns that overlap".into()),
        Trouble::Shares { .. } => ("these shares add up".into(), "use weights".into()),
        Trouble::EmptyPick => ("some item is always left to pick".into(), "loosen the `where`".into()),
        Trouble::OutsideState(state) => {
            (format!("this fits `{}`", words.model[*state].about.name), clamp(words.model[*state].domain))
        }
        Trouble::OutsideProperty(property) => {
            (format!("this fits `{}`", words.model[*property].about.name), clamp(words.model[*property].domain))
        }
        Trouble::Unfollowed => {
            ("this roll cannot fail".into(), "move the conditions that its tables rely on into those tables".into())
        }
    };
    Diagnostic::new(codes::UNPROVED, failure.span, format!("cannot prove that {claim}"))
        .note("no case was found that breaks it, but there are too many cases to try them all")
        .help(format!("{remedy}, or narrow the inputs, state and repeats that it depends on"))
}

struct Wording<'a> {
    words: Words<'a>,
    span: Span,
    example: &'a Example,
}

impl Wording<'_> {
    fn error(&self, trouble: &Trouble) -> Diagnostic {
        let (model, text) = (self.words.model, self.words.text(self.span));
        let (is, value) = (self.is(), self.words.value(&self.example.value, PLAIN));
        let new = |code, title: String| Diagnostic::new(code, self.span, title);
        let diagnostic = match trouble {
            Trouble::DivisionByZero if self.is_fixed() => {
                new(codes::DIVISION_BY_ZERO, "this divides by zero".into()).help("divide by some other number")
            }
            Trouble::DivisionByZero => new(codes::DIVISION_BY_ZERO, "this can divide by zero".into())
                .label("this can be 0")
                .help(format!("divide by `max(1, {text})`, or test `{text} != 0` first")),
            Trouble::BadPower => new(codes::BAD_POWER, format!("this power {is} {value}"))
                .label("a power must be whole, and not negative")
                .help("round it with `floor`; for a negative power, divide instead"),
            Trouble::Oversized => new(codes::OVERSIZED, format!("this number {is} too long to work with exactly"))
                .label(format!("over {} digits, above or below the line", NUMBER_BITS * 3 / 10 / 100 * 100))
                .help("cap the power with `min`, or look the value up in a band"),
            Trouble::ReversedClamp { .. } => {
                new(codes::REVERSED_CLAMP, format!("the least of this `clamp` {is} above its most"))
                    .label(format!("from {value} to {}", self.words.value(&self.example.most, PLAIN)))
                    .help("the order is `clamp(value, least, most)`")
            }
            Trouble::EmptyRange { .. } => self.empty_range(),
            Trouble::Chance => self.chance(),
            Trouble::Negative(what) => new(codes::NEGATIVE, format!("{} {is} {value}", noun(self.words, *what)))
                .label("it must not be negative")
                .help(if self.is_fixed() { "use 0 or more".into() } else { format!("write `max(0, {text})`") }),
            Trouble::Fractional(what) => new(codes::FRACTIONAL, format!("{} {is} {value}", noun(self.words, *what)))
                .label("it must be a whole number")
                .help(format!("write `floor({text})` to round down, or `round_random({text})` to keep the average")),
            Trouble::CountTooLarge => new(codes::COUNT_TOO_LARGE, format!("this count {is} {value}"))
                .label(format!("one drop holds {COUNT} at most"))
                .help(format!("write `min({text}, {COUNT})`, or drop an item that is worth more")),
            Trouble::MissingProperty(property) => {
                let item = ItemId::from_value(&self.example.value);
                let (name, property) = (self.words.item(item), &model[*property].about.name);
                let diagnostic = new(codes::MISSING_PROPERTY, format!("{name} has no `{property}`"))
                    .label("read here")
                    .help(format!("give the item `{{ {property} = … }}`, or give the property a default"));
                let diagnostic = model[item].about.span.into_iter().fold(diagnostic, |diagnostic, declared| {
                    diagnostic.related(declared, format!("declared without `{property}`"))
                });
                return self.with_case(diagnostic, |clue| matches!(clue, Clue::Item(same) if *same == item));
            }
            Trouble::Gap { key, after, before } => return self.with_key_case(self.gap(key, after, before), key),
            Trouble::Overlap { key, patterns } => return self.with_key_case(self.overlap(key, *patterns), key),
            Trouble::Shares { rest } => self.shares(*rest),
            Trouble::EmptyPick if self.is_fixed() => new(codes::EMPTY_PICK, "there is no item to pick from".into())
                .help("tag an item that matches and weighs more than 0, or loosen the `where`"),
            Trouble::EmptyPick => new(codes::EMPTY_PICK, "there may be no item to pick from".into())
                .help("add an item that matches then and weighs more than 0, or skip that case with `if`"),
            Trouble::OutsideState(state) => self.outside(&model[*state].about.name, model[*state].domain),
            Trouble::OutsideProperty(property) => self.outside(&model[*property].about.name, model[*property].domain),
            Trouble::Unfollowed => unreachable!("it never has an example"),
        };
        self.with_case(diagnostic, |_| false)
    }

    /// Whether it goes wrong whatever the inputs and draws.
    fn is_fixed(&self) -> bool {
        self.example.clues.is_empty()
    }

    fn is(&self) -> &'static str {
        if self.is_fixed() { "is" } else { "can be" }
    }

    fn with_case(&self, diagnostic: Diagnostic, is_said: impl Fn(&Clue) -> bool) -> Diagnostic {
        let clues: Vec<_> = self.example.clues.iter().filter(|clue| !is_said(clue)).cloned().collect();
        self.words.case(&clues).into_iter().fold(diagnostic, Diagnostic::note)
    }

    fn with_key_case(&self, diagnostic: Diagnostic, key: &Key) -> Diagnostic {
        let extent = self.words.extent(key.span, key.ty, &self.example.extent);
        let is_key = |clue: &Clue| matches!(clue, Clue::Variable(variable, _) if self.words.model.variable_name(*variable) == self.words.text(key.span));
        self.with_case(diagnostic.label(extent.unwrap_or_default()), |clue| {
            self.example.clues.len() == 1 && is_key(clue)
        })
    }

    fn chance(&self) -> Diagnostic {
        let (value, text) = (&self.example.value, self.words.text(self.span));
        let title = format!("this chance {} {}", self.is(), self.words.value(value, PERCENTAGE));
        let help = match (self.is_fixed(), *value > Number::ONE) {
            (true, true) => "use 100% at most; to drop more, raise the count with `x`".into(),
            (true, false) => "use 0% or more".into(),
            (false, true) => format!("write `min(100%, {text})`"),
            (false, false) => format!("write `max(0%, {text})`"),
        };
        Diagnostic::new(codes::CHANCE_RANGE, self.span, title).label("a chance must be from 0% to 100%").help(help)
    }

    fn empty_range(&self) -> Diagnostic {
        let (least, most) = (show(&self.example.value), show(&self.example.most));
        let help = match self.is_fixed() {
            true => format!("put the smaller number first: `{most}..{least}`"),
            false => "raise the second end with `max`, or skip that case with `if`".into(),
        };
        Diagnostic::new(codes::EMPTY_RANGE, self.span, format!("this range {} empty", self.is()))
            .label(format!("no number is from {least} up to {most}"))
            .help(help)
    }

    fn shares(&self, rest: bool) -> Diagnostic {
        let total = &self.example.value;
        let percent = |value: &Number| self.words.value(value, PERCENTAGE);
        let verb = if self.is_fixed() { "add" } else { "can add" };
        let (label, help) = match (*total < Number::ONE, rest) {
            (true, _) => (
                format!("{} is missing", percent(&(Number::ONE - total))),
                "add a row `rest: nothing` to take what is left",
            ),
            (false, true) => (format!("{} too much", percent(&(total - Number::ONE))), "lower some of the shares"),
            (false, false) => (
                format!("{} too much", percent(&(total - Number::ONE))),
                "lower some, or write plain numbers, which are weights and need not add up",
            ),
        };
        let title = format!("the shares of this `pick` {verb} up to {}", percent(total));
        Diagnostic::new(codes::SHARES_TOTAL, self.span, title).label(label).help(help)
    }

    fn outside(&self, name: &str, Domain { least, most, .. }: Domain) -> Diagnostic {
        let (value, text) = (&self.example.value, self.words.text(self.span));
        let verb = if self.is_fixed() { "is" } else { "can be" };
        let remedy = match (self.is_fixed(), *value > most.into()) {
            (true, _) => "use a value in that range".into(),
            (false, true) => format!("write `min({text}, {most})`"),
            (false, false) => format!("write `max({text}, {least})`"),
        };
        Diagnostic::new(
            codes::OUTSIDE_TYPE,
            self.span,
            format!("`{name}` {verb} set to {}", self.words.value(value, PLAIN)),
        )
        .label(format!("`{name}` holds {least} to {most}"))
        .help(format!("{remedy}, or widen `{name}`"))
    }

    /// `level` 20 to 24.
    fn values(&self, key: &Key) -> String {
        let runs: Vec<_> = self.example.runs.iter().map(|run| self.words.run(run, key.ty)).collect();
        let name = self.words.text(key.span);
        let is_name = name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let named = is_name && matches!(key.ty, Type::Number(_));
        if named { format!("`{name}` {}", listed(&runs, "or")) } else { listed(&runs, "or") }
    }

    fn gap(&self, key: &Key, after: &Option<(Number, Span)>, before: &Option<(Number, Span)>) -> Diagnostic {
        let (values, (least, most)) = (self.values(key), &self.example.runs[0]);
        let (title, arm) = match &key.origin {
            MatchOrigin::Band(name, _) => (format!("no row of `{name}` covers {values}"), "row"),
            MatchOrigin::Match => (format!("no arm of this `match` takes {values}"), "arm"),
            MatchOrigin::RarityWeight => {
                return Diagnostic::new(codes::GAP, self.span, format!("the rarity {values} has no weight")).help(
                    format!("write `{} weight …` where the tiers are listed", self.words.model.show(least, key.ty)),
                );
            }
        };
        let diagnostic = Diagnostic::new(codes::GAP, self.span, title);
        let shown = |value| self.words.model.show(value, key.ty);
        let article = if arm == "row" { "a" } else { "an" };
        match (key.ty, after, before) {
            (Type::Number(_), Some((end, _)), Some((start, pattern)))
                if !least.is_int() && start - end == Number::ONE =>
            {
                let help = format!("round the value first, as in `floor({})`", self.words.text(key.span));
                diagnostic.related(*pattern, format!("the next {arm} starts at {}", shown(start))).help(help)
            }
            (Type::Number(_), _, Some((start, pattern))) => {
                diagnostic.related(*pattern, format!("the next {arm} starts at {}", shown(start))).help(format!(
                    "start it at {}, or add {article} {arm} for `{}`",
                    shown(least),
                    pattern_for(&shown(least), &shown(most))
                ))
            }
            (Type::Number(_), Some((end, pattern)), None) => diagnostic
                .related(*pattern, format!("the last {arm} ends at {}", shown(end)))
                .help(format!("end it at {}, or add {article} {arm} for `{}..`", shown(most), shown(least))),
            _ => diagnostic.help(format!("add {article} {arm} for {values}, or an `else`")),
        }
    }

    fn overlap(&self, key: &Key, [first, second]: [Span; 2]) -> Diagnostic {
        let title = match key.band() {
            Some(name) => format!("two rows of `{name}` cover {}", self.values(key)),
            None => format!("two arms of this `match` take {}", self.values(key)),
        };
        let help = match key.ty {
            Type::Number(_) => "a range includes both its ends: start the later one past the end of the earlier",
            _ => "remove it from one of them",
        };
        Diagnostic::new(codes::OVERLAP, self.span, title)
            .related(first, "this one")
            .related(second, "and this one")
            .help(help)
    }
}

fn pattern_for(least: &str, most: &str) -> String {
    if least == most { least.into() } else { format!("{least}..{most}") }
}
