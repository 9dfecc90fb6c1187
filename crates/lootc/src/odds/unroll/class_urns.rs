//! Several picks in a `distinct` block, as draws from an urn that has a ball for each class.

use rustc_hash::FxHashMap;

use super::choices::Choice;
use super::distinct::Scope;
use super::lets::Binding;
use super::urns::{Drawn, weight};
use super::{Unroller, several};
use crate::model::{Action, ItemId, Line, Pick, PickKind};
use crate::odds::distribution::Distribution;
use crate::odds::flow::{Flow, certainly, unchanged};
use crate::odds::graph::NOTHING;
use crate::odds::group::group_by_key;
use crate::odds::memory::{Cell, Memory};
use crate::odds::survey::{Key, constant_item, own_drop};
use crate::odds::{Figure, Routes};

impl<'a> Unroller<'a> {
    /// That works if nothing after the picks looks at what they took.
    pub(super) fn urn_of_classes(
        &mut self,
        action: &'a Action,
        pick: &'a Pick,
        times: &Distribution,
        memory: &Memory,
    ) -> Drawn {
        if self.context.scopes.is_empty() || !self.is_exact() || !self.has_steady_rows(action, pick) {
            return Ok(None);
        }
        let mut rows = Vec::new();
        for choice in self.rows(pick, memory) {
            let (row, named) = (&pick.rows[choice.row], choice.memory(memory));
            let Some((item, count)) =
                own_drop(&row.action).and_then(|(item, count)| Some((constant_item(item)?, count)))
            else {
                return Ok(None);
            };
            let weight = weight(&self.offer(row, named));
            if weight.is_zero() {
                continue;
            }
            let made = self.known(count, named, || Distribution::ZERO).distribution.hull().is_positive();
            let remembered = self.context.scopes.iter().any(|scope| self.is_remembered(scope, item));
            if !made || remembered || self.survey.plan.focus.wanted(item) > 0 {
                return Ok(None);
            }
            rows.push((item, weight, choice));
        }
        let items: Vec<_> = rows.iter().map(|(item, ..)| *item).collect();
        let scopes = &self.context.scopes;
        let Some(coarsest) = scopes.iter().find(|scope| scopes.iter().all(|other| covers(scope, other, &items))) else {
            return Ok(None);
        };
        // Choices of one kind share a name, but stand for different items.
        let class = |position, item, choice: &Choice| {
            coarsest.classes.leader(item).filter(|_| choice.item.is_none()).ok_or(position)
        };
        let rows = rows
            .into_iter()
            .enumerate()
            .map(|(at, (item, weight, choice))| (class(at, item, &choice), (weight, choice)));
        let classes: Vec<_> = group_by_key(rows).into_iter().map(|(_, rows)| rows).collect();
        self.within(|context| context.scopes.clear(), |this| this.draw_classes(pick, times, &classes, memory))
    }

    /// Whether a pick changes its rows only by keeping classes out.
    fn has_steady_rows(&self, action: &'a Action, pick: &Pick) -> bool {
        let touches = self.survey.touches_of_action(action, self.context.counting);
        let changed = |key: &Key| matches!(key, Key::Cell(Cell::Holds(_))) && touches.reads.contains(key);
        let known =
            |scope: &Scope| scope.bit.is_some() && scope.set.is_none_or(|set| !touches.reads.contains(&Key::Set(set)));
        pick.kind != PickKind::Shares
            && self.context.rooms == 0
            && self.context.scopes.iter().all(known)
            && !touches.writes.iter().any(changed)
            && !pick.rows.iter().any(|row| row.condition.as_ref().is_some_and(|condition| condition.draws()))
    }

    fn draw_classes(
        &mut self,
        pick: &'a Pick,
        times: &Distribution,
        classes: &[Vec<(Figure, Choice)>],
        memory: &Memory,
    ) -> Drawn {
        let graph = self.graph;
        let total = |rows: &[(Figure, Choice)]| rows.iter().map(|(weight, _)| weight.clone()).sum::<Figure>();
        let draw = |this: &mut Self, rows: &[(Figure, Choice)], memory: &Memory| {
            let (mut flows, total) = (Vec::new(), total(rows));
            for (weight, choice) in rows {
                let row = &pick.rows[choice.row];
                let flow = this.action(&row.action, row.span, choice.memory(memory))?;
                flows.push((weight.share_of(&total), this.released(choice, flow)?));
            }
            graph.choose(flows)
        };
        // A class whose parts meet a `holds` changes the drop. It has to be followed, but the others stay as they are.
        let (mut balls, mut changing) = (Vec::new(), Vec::new());
        for rows in classes {
            match unchanged(&draw(self, rows, memory)?, memory) {
                Some(node) => balls.extend(std::iter::repeat_n((total(rows), node), rows[0].1.copies as usize)),
                None => changing.push(rows),
            }
        }
        if changing.is_empty() {
            return Ok(self.urn(times, balls)?.map(|node| certainly(memory.clone(), node)));
        }
        let balls = group_by_key(balls.into_iter().map(|ball| (ball, ())));
        let weights: Vec<_> =
            changing.iter().map(|rows| total(rows)).chain(balls.iter().map(|(ball, _)| ball.0.clone())).collect();
        if !weights.iter().all(Figure::is_exact) || changing.iter().any(|rows| rows[0].1.item.is_some()) {
            return Ok(None);
        }
        let sizes = changing.iter().map(|_| 1).chain(balls.iter().map(|(_, copies)| copies.len() as u32)).collect();
        let mut known = FxHashMap::<(usize, Memory), Flow<Memory>>::default();
        let flow = graph.without_repeats(times, memory, sizes, |memory, left| {
            let weights: Vec<_> =
                weights.iter().zip(left).map(|(weight, left)| weight * &i64::from(*left).into()).collect();
            let (total, mut ways) = (weights.iter().cloned().sum::<Figure>(), Vec::new());
            for (class, weight) in weights.iter().enumerate().filter(|(_, weight)| !weight.is_zero()) {
                let flow = match (class.checked_sub(changing.len()), known.get(&(class, memory.clone()))) {
                    (Some(ball), _) => certainly(memory.clone(), balls[ball].0.1),
                    (None, Some(flow)) => flow.clone(),
                    (None, None) => {
                        let flow = draw(self, changing[class], memory)?;
                        known.entry((class, memory.clone())).or_insert(flow).clone()
                    }
                };
                ways.push((weight.share_of(&total), Some(class), flow));
            }
            ways.extend(ways.is_empty().then(|| (Figure::ONE, None, certainly(memory.clone(), NOTHING))));
            Ok(ways)
        });
        flow.map(Some)
    }

    /// `repeat N { pick from … }` in a `distinct` block is `pick N from …`, also by way of tables that do nothing else.
    pub(super) fn repeated_pick(&mut self, times: &Distribution, body: &'a [Line], memory: &Memory) -> Drawn {
        let [line @ Line { condition: None, chance: None, .. }] = body else { return Ok(None) };
        if self.context.scopes.is_empty() || !several(times) || self.survey.plan.focus.split.routes != Routes::None {
            return Ok(None);
        }
        match &line.action {
            Action::Pick(pick) if !pick.times.draws() && self.amount(&pick.times, memory) == Distribution::ONE => {
                self.urn_of_classes(&line.action, pick, times, memory)
            }
            Action::Block(body) | Action::Expanded { body, with: None, .. } => self.repeated_pick(times, body, memory),
            Action::Roll { table, arguments, with: None, .. } if arguments.iter().all(super::picks::is_steady) => {
                let (callee, bound) = (&self.survey.model[*table], self.values.locals.len());
                for (parameter, argument) in callee.parameters.iter().zip(arguments) {
                    if let Binding::Known(known) = self.binding(&callee.body, *parameter, argument, memory) {
                        self.values.locals.push((*parameter, known));
                    }
                }
                let all_bound = self.values.locals.len() == bound + arguments.len();
                let drawn = if all_bound { self.repeated_pick(times, &callee.body, memory) } else { Ok(None) };
                self.values.locals.truncate(bound);
                drawn
            }
            _ => Ok(None),
        }
    }
}

/// Whether `scope` has a class for every item, and keeps out all that `other` does.
fn covers(scope: &Scope, other: &Scope, items: &[ItemId]) -> bool {
    let mut classes = FxHashMap::default();
    items.iter().all(|item| {
        let own = scope.classes.leader(*item);
        own.is_some() && other.classes.leader(*item).is_none_or(|class| *classes.entry(class).or_insert(own) == own)
    })
}
