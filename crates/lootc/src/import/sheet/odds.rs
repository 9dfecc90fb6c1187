//! The figures of a drop row: its chance or weight, its rolls and its count.

use super::amounts::{self, Chance, Count, Scale};
use super::drops::{Gift, Odds};
use super::grid::{Cell, Row};
use super::header::Role;
use super::reader::Reader;
use crate::import::problem::Problem;
use crate::import::text::excerpt;

type Located<'a> = (&'a Cell, usize);

impl Reader<'_, '_> {
    /// The chance of the row's whole table. One that is in doubt counts as none: the import stops anyway.
    pub(super) fn gate(&mut self, row: &Row) -> Option<Chance> {
        let at = self.layout.figure(row, Role::TableChance)?;
        self.chance(at.0, Role::TableChance, row, at)
    }

    fn chance(&mut self, cell: &Cell, role: Role, row: &Row, at: Located) -> Option<Chance> {
        let stated = self.layout.column(role).and_then(|column| column.scale.as_ref());
        let given: Option<&Scale> = self.book.options.chance_scale.as_ref();
        // The flag may be an answer about the other column of chances.
        let scale = if self.layout.has(Role::TableChance) { stated.or(given) } else { given.or(stated) };
        let cell = self.without_approximation(cell, row);
        self.settle(amounts::chance(&cell, scale, self.mark), "a chance", row, at)
    }

    /// Wikis write `~1/50` for a figure that was measured.
    fn without_approximation(&mut self, cell: &Cell, row: &Row) -> Cell {
        let Cell::Text(text) = cell else { return cell.clone() };
        let Some(exact) = text.strip_prefix(['~', '≈', '∼', '～']).and_then(Cell::text) else {
            return cell.clone();
        };
        self.note_once("approximate", || {
            format!("`{}` in row {} and others like it are taken as exact", excerpt(text), row.number)
        });
        exact
    }

    /// The odds, and how many times they are tried.
    pub(super) fn odds(&mut self, row: &Row, place: &str) -> (Odds, Option<Count>) {
        let layout = self.layout;
        let mut rolls = layout.figure(row, Role::Rolls).and_then(|at| self.read_count(at.0, row, at));
        let problem = match (layout.figure(row, Role::Chance), layout.figure(row, Role::Weight)) {
            (Some(at), None) => {
                let (tries, cell) =
                    amounts::tries(at.0).map_or((None, at.0.clone()), |(tries, cell)| (Some(tries), cell));
                if tries.is_some() && rolls.is_some_and(|rolls| rolls != Count::ONE && Some(rolls) != tries) {
                    self.book.problems.push(Problem::new(place, "this row has two different numbers of rolls"));
                }
                rolls = tries.or(rolls);
                let chance = self
                    .chance(&cell, Role::Chance, row, at)
                    .map(|chance| Chance { has_tries: tries.is_some(), ..chance });
                return (chance.map_or(Odds::Unknown, Odds::Chance), rolls);
            }
            (None, Some(at)) => {
                let weight = amounts::weight(&self.without_approximation(at.0, row), self.mark);
                return (self.settle(weight, "a weight", row, at).map_or(Odds::Unknown, Odds::Weight), rolls);
            }
            // The question about the columns covers it.
            (None, None)
                if !layout.has(Role::Chance) && !layout.has(Role::Weight) && layout.own_headers().is_empty() =>
            {
                return (Odds::Unknown, rolls);
            }
            (None, None) => {
                Problem::new(place, "this row has neither a chance nor a weight").help("write 100% if it always drops")
            }
            (Some(_), Some(_)) => return (self.both(), rolls),
        };
        self.book.problems.push(problem);
        (Odds::Unknown, rolls)
    }

    fn both(&mut self) -> Odds {
        let layout = self.layout;
        let headers = [Role::Chance, Role::Weight].map(|role| layout.column(role).map_or("", |column| &column.header));
        let answers =
            headers.map(|header| super::columns::mapping(format!("leave out `{header}`"), Role::Ignore, header));
        let message = "some rows have both a chance and a weight: does one column only repeat the other?";
        self.book.problems.push(Problem::new(layout.sheet.row_place(layout.header), message).answers(answers));
        Odds::Unknown
    }

    fn read_count(&mut self, cell: &Cell, row: &Row, at: Located) -> Option<Count> {
        let count = amounts::count(&self.without_approximation(cell, row), self.mark);
        self.settle(count, "a count", row, at)
    }

    /// A remark after the count, as in `5-15 (noted)`, goes into `note`.
    pub(super) fn count(&mut self, row: &Row, gift: &Gift, place: &str, note: &mut Option<String>) -> Option<Count> {
        let layout = self.layout;
        let roles = [Role::Count, Role::Min, Role::Max];
        let [count, least, most] = roles.map(|role| layout.figure(row, role));
        let problem = match (count, least, most) {
            (None, None, None) => {
                // A dash says that there is nothing to add; `n/a` says that the count is not known.
                return match roles.into_iter().find_map(|role| layout.cell(row, role)) {
                    Some(at) if matches!(gift, Gift::Item(_)) && !at.0.is_dash() => self.read_count(at.0, row, at),
                    Some(_) if matches!(gift, Gift::Item(_)) => {
                        self.note_once("dash", || {
                            format!("a dash for a count, as in row {}, is taken as 1", row.number)
                        });
                        Some(Count::ONE)
                    }
                    _ => Some(Count::ONE),
                };
            }
            (Some(only), None, None) | (None, Some(only), None) => {
                let Some((figure, remark)) = amounts::remark(only.0) else { return self.read_count(only.0, row, only) };
                self.note_once("remark", || {
                    format!("`({remark})` after the count in row {}, and others like it, become comments", row.number)
                });
                *note = Some(note.take().map_or_else(|| remark.clone(), |note| format!("{remark}; {note}")));
                return self.read_count(&figure, row, only);
            }
            (None, Some(least), Some(most)) => {
                match (self.read_count(least.0, row, least), self.read_count(most.0, row, most)) {
                    (Some(least), Some(most)) if least.most <= most.least => {
                        return Some(Count { least: least.least, most: most.most });
                    }
                    (Some(least), Some(most)) => {
                        Problem::new(place, format!("the least, {}, is above the most, {}", least.most, most.least))
                    }
                    _ => return None,
                }
            }
            // The question about the columns covers it.
            (None, None, Some(_)) if !layout.has(Role::Min) => return None,
            (None, None, Some(_)) => Problem::new(place, "this row has a most and no least"),
            (Some(_), ..) => Problem::new(place, "this row has both a count and a least or most"),
        };
        self.keep(Err(problem))
    }
}
