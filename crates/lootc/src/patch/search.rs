//! Finds every line of a table that a target means, and the odds nearest to each.

use super::catalogue::{Catalogue, Cover};
use crate::number::Number;
use crate::syntax::ast::{Action, Block, ExprKind, Line, Odds, Table, Target};

#[derive(Default)]
pub(super) struct Found<'t> {
    /// All that these drop is the target's.
    pub lines: Vec<&'t Line>,
    /// The lines whose odds are the nearest around one of those, each once.
    pub odds: Vec<&'t Line>,
    /// Each `pick from` that has some of the target's items, and others.
    pub partial: Vec<&'t Line>,
    /// What these drop depends on an argument or a `let`.
    pub unknown: Vec<&'t Line>,
    pub rolls: Vec<&'t Line>,
    /// Some line could not be read, and may be the target.
    pub has_invalid: bool,
}

impl Found<'_> {
    pub(super) fn is_any(&self) -> bool {
        !self.lines.is_empty() || !self.partial.is_empty()
    }
}

struct Search<'t, 'c> {
    target: &'c Target,
    catalogue: &'c Catalogue,
    locals: Vec<(&'t str, Cover)>,
    found: Found<'t>,
}

pub(super) fn find<'t>(table: &'t Table, body: &'t Block, target: &Target, catalogue: &Catalogue) -> Found<'t> {
    let locals = table.parameters.iter().map(|parameter| (&*parameter.name.text, Cover::Unknown)).collect();
    let mut search = Search { target, catalogue, locals, found: Found::default() };
    search.block(body);
    search.found
}

/// Whether a line that is rolled by itself has odds. `100%:` only says that it is certain.
fn has_chance(line: &Line) -> bool {
    let is_certain = |odds: &Odds| matches!(odds, Odds::Value(chance) if matches!(&*chance.kind, ExprKind::Number { value, .. } if *value == Number::ONE));
    !line.scales.is_empty() || line.odds.as_ref().is_some_and(|odds| !is_certain(odds))
}

fn is_weight(row: &Line) -> bool {
    match &row.odds {
        None | Some(Odds::Weight(_)) => true,
        Some(Odds::Value(odds)) => {
            matches!(&*odds.kind, ExprKind::Number { value, percent: false } if *value != Number::ZERO)
        }
        Some(Odds::Rest(_)) => false,
    }
}

/// Each method says whether it met a drop of the target that still has no odds around it.
impl<'t> Search<'t, '_> {
    fn block(&mut self, block: &'t Block) -> bool {
        let mark = self.locals.len();
        let is_open = block.lines.iter().fold(false, |any, line| self.line(line) | any);
        self.locals.truncate(mark);
        is_open
    }

    fn blocks(&mut self, blocks: impl IntoIterator<Item = &'t Block>) -> bool {
        blocks.into_iter().fold(false, |any, block| self.block(block) | any)
    }

    fn line(&mut self, line: &'t Line) -> bool {
        let is_open = self.action(line);
        self.found.odds.extend((is_open && has_chance(line)).then_some(line));
        is_open && !has_chance(line)
    }

    /// Scaling every weight of a pick would change nothing, so such a pick counts as one drop.
    fn pick(&mut self, rows: &'t Block) -> bool {
        let open: Vec<_> = rows.lines.iter().filter(|row| self.action(row)).collect();
        if open.len() == rows.lines.len() && rows.lines.iter().any(is_weight) {
            return true;
        }
        self.found.odds.extend(open.into_iter().filter(|row| !matches!(row.odds, Some(Odds::Rest(_)))));
        false
    }

    fn action(&mut self, line: &'t Line) -> bool {
        let (catalogue, target) = (self.catalogue, self.target);
        let (cover, with) = match &line.action {
            // A local that holds only some of the target's items is changed where it is drawn.
            Action::Drop { item, with, .. } => match catalogue.of_name(&item.text, target, &self.locals) {
                Cover::Some => (Cover::None, with),
                cover => (cover, with),
            },
            Action::PickFrom(pick) => (catalogue.of_items(&pick.items, target, &self.locals), &pick.with),
            Action::Roll { table, with, .. } => {
                self.found.rolls.push(line);
                (
                    if matches!(target, Target::Roll(name) if name.text == table.text) {
                        Cover::All
                    } else {
                        Cover::None
                    },
                    with,
                )
            }
            Action::Let { name, value } => {
                let cover = match &*value.kind {
                    ExprKind::PickItem { items, .. } => catalogue.of_items(items, target, &self.locals),
                    _ => Cover::Unknown,
                };
                self.found.partial.extend((cover == Cover::Some).then_some(line));
                self.locals.push((&name.text, cover));
                return false;
            }
            Action::Block(body)
            | Action::First(body)
            | Action::Repeat { body, .. }
            | Action::Limit { body, .. }
            | Action::Distinct { body, .. } => return self.block(body),
            Action::Pick { rows, .. } => return !rows.lines.is_empty() && self.pick(rows),
            Action::If { branches, otherwise } => {
                return self.blocks(branches.iter().map(|(_, body)| body).chain(otherwise));
            }
            Action::Try { body, otherwise, .. } => return self.blocks(std::iter::once(body).chain(otherwise)),
            Action::Match { arms, .. } => return arms.iter().fold(false, |any, arm| self.line(&arm.body) | any),
            Action::Invalid { .. } => {
                self.found.has_invalid = true;
                return false;
            }
            Action::Nothing | Action::EmptySet(_) | Action::Set { .. } | Action::SetProperty { .. } => return false,
        };
        match cover {
            Cover::All => self.found.lines.push(line),
            Cover::Some => self.found.partial.push(line),
            Cover::Unknown => self.found.unknown.push(line),
            Cover::None => {}
        }
        // A bare `items` is the drops alone, and a part's odds are inside its `with`.
        if !matches!(target, Target::All(_)) {
            self.blocks(with);
        }
        cover == Cover::All
    }
}
