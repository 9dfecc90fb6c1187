//! The questions about a sheet's columns: those that it lacks, and those that have no role and look
//! as if they bear on the odds.

use std::collections::{HashMap, HashSet};

use super::amounts;
use super::catalogue::truth;
use super::figure;
use super::grid::Cell;
use super::header::{self, Role};
use super::layout::{Column, Layout};
use super::reader::Reader;
use crate::import::problem::{Answer, Problem};
use crate::import::text::{excerpt, quoted};
use crate::number::Number;

/// The columns that one question offers.
const OFFERED: usize = 6;

/// `--column ROLE=HEADER`, for the column and those that differ from it only in their numbers.
pub(super) fn mapping(label: impl Into<String>, role: Role, header: &str) -> Answer {
    Answer::new(label, "column", format!("{}={header}", role.name()))
}

impl<'a> Layout<'a> {
    fn cells(&self, column: &Column) -> Vec<&'a Cell> {
        self.rows().filter_map(|row| row.get(column.index)).filter(|cell| !cell.is_placeholder()).collect()
    }

    /// Whether most of its cells are percentages or fractions, as they stand.
    pub(super) fn holds_chances(&self, column: &Column) -> bool {
        let cells = self.cells(column);
        let chances = cells.iter().filter(|cell| amounts::is_plainly_a_chance(cell)).count();
        chances > 0 && 2 * chances >= cells.iter().filter(|cell| truth(cell) != Some(false)).count()
    }

    /// Whether its cells lie from 0 to 1, and some of them between.
    fn holds_decimals(&self, column: &Column) -> bool {
        let values: Option<Vec<_>> = self.cells(column).iter().map(|cell| figure::signed(cell, None).ok()).collect();
        let values = values.unwrap_or_default();
        values.iter().all(|value| (Number::ZERO..=Number::ONE).contains(value)) && !values.iter().all(Number::is_int)
    }

    fn holds_numbers(&self, column: &Column) -> bool {
        let is_number = |cell: &&Cell| figure::signed(cell, Some(figure::DecimalMark::Point)).is_ok();
        self.cells(column).iter().all(is_number)
    }

    /// The role that a column with none seems to have, if it would change the odds.
    fn bearing(&self, column: &Column) -> Option<Role> {
        if self.cells(column).iter().all(|cell| truth(cell) == Some(false)) {
            return None;
        }
        let holds_odds =
            self.holds_chances(column) || (self.holds_decimals(column) && !header::is_harmless(&column.header));
        header::spoken_of(&column.header).or(holds_odds.then_some(Role::Chance))
    }

    /// Those that no flag has spoken for.
    fn unexplained(&self) -> impl Iterator<Item = &Column> {
        // One with no header is most often remarks in the margin, so only its chances are asked about.
        let is_notable = |column: &Column| self.header.get(column.index).is_some() || self.holds_chances(column);
        self.others
            .iter()
            .filter(move |column| !column.is_mapped && is_notable(column) && !self.cells(column).is_empty())
    }

    /// The header as a flag gives it: `Drop#` where there are `Drop1`, `Drop2` and so on.
    fn pattern(&self, column: &Column) -> String {
        let pattern = header::pattern(&column.header);
        let is_alike = |other: &Column| other.index != column.index && header::pattern(&other.header) == pattern;
        if self.others.iter().any(is_alike) { pattern } else { column.header.clone() }
    }

    fn ask(&self, message: impl Into<String>, answers: impl IntoIterator<Item = Answer>) -> Problem {
        Problem::new(self.sheet.row_place(self.header), message).answers(answers)
    }

    /// `suits` says which of the columns with no role could have this one.
    fn lacks(&self, what: &str, roles: &[Role], suits: impl Fn(&Column) -> bool, last: Option<Answer>) -> Problem {
        let headers = quoted(self.header.cells.iter().map(|(_, cell)| cell), 12);
        let suitable = self.unexplained().filter(|column| suits(column)).map(|column| self.pattern(column));
        let suitable: indexmap::IndexSet<_> = suitable.collect();
        let offer = |header: &String| {
            let answer = |role: &Role| mapping(format!("`{header}` is the {}", role.name()), *role, header);
            roles.iter().map(answer).collect::<Vec<_>>()
        };
        let answers = suitable.iter().take(OFFERED).flat_map(offer).chain(last);
        let question = self.ask(format!("no column is known to hold {what}; the headers are {headers}"), answers);
        let any = format!("--column '{}=HEADER'", roles[0].name());
        match question.help.clone().filter(|_| !question.answers.is_empty()) {
            Some(help) => question.help(format!("{help}; {any} names any other")),
            None => question.help(format!("add such a column, or say which it is: {any}")),
        }
    }

    pub(super) fn lacks_items(&self) -> Problem {
        let could_name = |column: &Column| !self.holds_chances(column);
        self.lacks("the items", &[Role::Item], could_name, None)
    }

    /// The question to ask of a catalogue that could as well be drops under odd headers.
    pub(super) fn may_be_drops(&self, others_have_drops: bool) -> Option<Problem> {
        if self.has_drops || !self.has_items() || others_have_drops {
            return None;
        }
        let chances = self.unexplained().find(|column| self.holds_chances(column));
        let first = chances.or_else(|| self.unexplained().next().filter(|_| self.is_doubtful()))?;
        let catalogue = Some(mapping("it is a catalogue", Role::Property, &first.header));
        Some(match chances {
            Some(_) => self.lacks(
                "the chances, so this could be a catalogue",
                &[Role::Chance],
                |column| self.holds_chances(column),
                catalogue,
            ),
            None => {
                let what = "the chances or the tables, so these could be drops or a catalogue";
                self.lacks(what, &[Role::Chance, Role::Weight], |column| self.holds_numbers(column), catalogue)
            }
        })
    }

    fn ask_of_bearing(&self, column: &Column, bearing: Role) -> Problem {
        let header = self.pattern(column);
        let is_yes_or_no = self.cells(column).iter().all(|cell| truth(cell).is_some());
        let condition = ("a condition that the engine sets", Role::Condition);
        let mode = ("the mode that a row is for", Role::Mode);
        let (what, roles) = match bearing {
            Role::Condition | Role::Mode if is_yes_or_no => ("a condition", vec![condition]),
            Role::Condition => ("a condition", vec![condition, mode]),
            Role::Mode => ("a mode", vec![mode, condition]),
            Role::NestedTable => ("a reference", vec![("a table that the row rolls", Role::NestedTable)]),
            Role::Group => ("a group", vec![("rows of a group exclude one another", Role::Group)]),
            Role::Rolls => ("a number of rolls", vec![("how often the row or its pick is rolled", Role::Rolls)]),
            _ => (
                "a chance",
                vec![("the chance of the whole table", Role::TableChance), ("each row's own chance", Role::Chance)],
            ),
        };
        let answers = roles.into_iter().chain([("leave it out", Role::Ignore)]);
        let message = format!("`{}` looks like {what}: does it bear on the odds?", excerpt(&header));
        self.ask(message, answers.map(|(label, role)| mapping(label, role, &header)))
    }

    /// A bare `id` numbers the rows, unless it tells apart tables of one name.
    fn ask_of_id(&self) -> Option<Problem> {
        let column = self.bare_id.as_ref().filter(|_| !self.has(Role::TableId))?;
        let pair = |row| Some((row_text(row, column)?, row_text(row, self.column(Role::Table)?)?));
        let pairs: Vec<_> = self.rows().filter_map(pair).collect();
        let mut names: HashMap<&str, &str> = HashMap::new();
        let is_the_tables = pairs.iter().all(|(id, name)| *names.entry(id).or_insert(name) == name)
            && (names.len() < pairs.len() || self.is_wide());
        let is_needed = names.values().collect::<HashSet<_>>().len() < names.len();
        let answers = [("it is the table's id", Role::TableId), ("leave it out", Role::Ignore)];
        (is_the_tables && is_needed).then(|| {
            let message = format!("does `{}` tell apart tables of one name?", column.header);
            self.ask(message, answers.map(|(label, role)| mapping(label, role, &column.header)))
        })
    }

    /// Every question about the columns of a sheet of drops.
    fn questions(&self, reader: &Reader) -> Vec<Problem> {
        let mut questions = self.rivals.clone();
        let has_odds = self.has(Role::Chance) || self.has(Role::Weight);
        if !has_odds {
            let suits = |column: &Column| self.holds_chances(column) || self.holds_numbers(column);
            let roles: &[_] = match self.unexplained().any(|column| self.holds_chances(column)) {
                true => &[Role::Chance],
                false => &[Role::Chance, Role::Weight],
            };
            let likely = |column: &Column| self.bearing(column) == Some(Role::Chance);
            let has_likely = self.unexplained().any(likely);
            questions.push(self.lacks(
                "chances or weights",
                roles,
                |column| if has_likely { likely(column) } else { suits(column) },
                None,
            ));
        }
        let mut plain = Vec::new();
        for column in self.unexplained() {
            match self.bearing(column) {
                Some(Role::Chance) if !has_odds => {}
                Some(bearing) => questions.push(self.ask_of_bearing(column, bearing)),
                None if header::is_harmless(&column.header) => {}
                None => plain.push(column),
            }
        }
        let ignored = plain.iter().map(|column| mapping("the sheet is one table", Role::Ignore, &column.header));
        if let Some(one_table) = ignored.reduce(Answer::and).filter(|_| !self.has_table()) {
            let is_plain = |column: &Column| plain.iter().any(|other| other.index == column.index);
            questions.push(self.lacks("the tables", &[Role::Table], is_plain, Some(one_table)));
        }
        let holds_counts =
            |column: &Column| self.cells(column).iter().all(|cell| amounts::count(cell, reader.mark).is_ok());
        match [Role::Count, Role::Min, Role::Max].map(|role| self.has(role)) {
            [_, true, false] => questions.push(self.lacks("the most of each drop", &[Role::Max], holds_counts, None)),
            [_, false, true] => questions.push(self.lacks("the least of each drop", &[Role::Min], holds_counts, None)),
            [false, false, false] => {
                for header in plain.iter().filter(|column| holds_counts(column)).map(|column| self.pattern(column)) {
                    let answers =
                        [mapping("it does", Role::Count, &header), mapping("leave it out", Role::Ignore, &header)];
                    questions.push(self.ask(format!("does `{header}` hold the counts?"), answers));
                }
            }
            _ => {}
        }
        if let Some(Column { header, is_mapped: false, .. }) = self.column(Role::Group)
            && self.each_drop().any(|slot| {
                slot.rows().any(|row| slot.group(row).is_some() && slot.figure(row, Role::Chance).is_some())
            })
        {
            let answers = [mapping("they do", Role::Group, header), mapping("they do not", Role::Ignore, header)];
            questions
                .push(self.ask(format!("do rows with chances and the same `{header}` exclude one another?"), answers));
        }
        questions.extend(self.ask_of_id());
        questions
    }

    /// Two columns have one role.
    pub(super) fn ask_which(&self, role: Role, headers: [&str; 2]) -> Problem {
        let [first, second] = headers;
        let message = format!("both `{first}` and `{second}` could be the {} column", role.name());
        if first == second {
            return Problem::new(self.sheet.row_place(self.header), message).help("give them different headers");
        }
        let other = match role {
            Role::Chance => Some(("is the chance of the whole table", Role::TableChance)),
            Role::Table => Some(("is a table that the row rolls", Role::NestedTable)),
            _ => None,
        };
        let both = [[first, second], [second, first]];
        let alone = both.map(|[kept, left]| {
            mapping(format!("leave out `{left}`"), Role::Ignore, left).and(mapping("", role, kept))
        });
        let beside = other
            .iter()
            .flat_map(|(is, role)| headers.map(|header| mapping(format!("`{header}` {is}"), *role, header)));
        self.ask(message, alone.into_iter().chain(beside))
    }
}

fn row_text(row: &super::grid::Row, column: &Column) -> Option<String> {
    row.get(column.index).map(Cell::to_string)
}

impl Reader<'_, '_> {
    pub(super) fn check_drop_columns(&mut self) {
        let layout = self.layout;
        let questions = layout.questions(self);
        self.book.problems.extend(questions);
        if !layout.others.is_empty() {
            let headers = quoted(layout.others.iter().map(|column| &column.header), 12);
            self.note(format!("left out, as no part of a drop: {headers}"));
        }
        if layout.is_wide() {
            let headers = |slot: &Layout| format!("({})", quoted(slot.own_headers(), usize::MAX));
            let drops = crate::text::words::some_of(layout.each_drop().map(headers), 3);
            self.note(format!("a row holds up to {} drops: {drops}", layout.each_drop().count()));
        }
    }
}
