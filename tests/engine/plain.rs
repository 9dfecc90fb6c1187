//! Rolls the model as the language reference reads, once for each way that its dice can fall.

use std::collections::BTreeSet;

use lootc::internals::model::{
    Action, Distinct, DropView, Env, Expr, ExprKind, ItemId, Line, Model, Pick, PickKind, TableId, Variable,
};
use lootc::internals::{Number, whole};

/// A drop with its count, and the counts of its parts.
#[derive(Clone)]
pub struct Made {
    pub drop: DropView,
    pub count: i64,
    pub part_counts: Vec<i64>,
}

/// Each way that a roll can go, with its chance; unless there are more than `most`.
pub fn every_roll(
    model: &Model,
    table: TableId,
    env: &Env,
    open: bool,
    most: usize,
) -> Option<Vec<(Number, Vec<Made>)>> {
    let (mut rolls, mut faces) = (Vec::new(), Vec::new());
    while rolls.len() < most {
        let (env, chance) = (env.clone(), Number::ONE);
        let mut roll = Roll {
            model,
            env,
            faces,
            thrown: 0,
            chance,
            blocks: Vec::new(),
            drops: Vec::new(),
            part_counts: Vec::new(),
        };
        let drops = roll.table(table, open);
        rolls.push((roll.chance, drops));
        faces = roll.faces;
        while faces.pop_if(|(face, sides)| *face + 1 == *sides).is_some() {}
        let Some((face, _)) = faces.last_mut() else { return Some(rolls) };
        *face += 1;
    }
    None
}

enum Block<'m> {
    Limit(i64),
    Try(bool),
    Distinct(&'m Distinct, BTreeSet<u32>),
    With(&'m [Line]),
}

struct Roll<'m> {
    model: &'m Model,
    env: Env,
    /// Each die's face, and how many it has.
    faces: Vec<(usize, usize)>,
    thrown: usize,
    chance: Number,
    /// Those around the current line, outermost first.
    blocks: Vec<Block<'m>>,
    drops: Vec<Made>,
    part_counts: Vec<i64>,
}

impl<'m> Roll<'m> {
    fn table(&mut self, table: TableId, open: bool) -> Vec<Made> {
        self.lines(&self.model[table].body);
        let mut drops = Vec::new();
        for made in std::mem::take(&mut self.drops).into_iter().filter(|made| self.model[made.drop.item].active) {
            match self.model[made.drop.item].opens.filter(|_| open) {
                Some(contents) => (0..made.count).for_each(|_| drops.extend(self.table(contents, open))),
                None => drops.push(made),
            }
        }
        drops
    }

    fn throw<T>(&mut self, mut sides: Vec<(Number, T)>) -> Option<T> {
        sides.retain(|(weight, _)| !weight.is_zero());
        let total = sides.iter().fold(Number::ZERO, |total, (weight, _)| total + weight);
        if sides.is_empty() {
            return None;
        }
        if self.thrown == self.faces.len() {
            self.faces.push((0, sides.len()));
        }
        let (weight, side) = sides.swap_remove(self.faces[self.thrown].0);
        self.thrown += 1;
        self.chance *= weight / total;
        Some(side)
    }

    fn coin(&mut self, chance: Number) -> bool {
        self.throw(vec![(Number::ONE - &chance, false), (chance, true)]).unwrap()
    }

    /// The generated rules draw only at the top of an expression.
    fn value(&mut self, expr: &Expr) -> Number {
        match expr.kind() {
            ExprKind::Range { least, most } => {
                let values = self.whole(least)..=self.whole(most);
                self.throw(values.map(|value| (Number::ONE, value.into())).collect()).unwrap()
            }
            ExprKind::Chance(chance) => {
                let chance = self.value(chance);
                u8::from(self.coin(chance)).into()
            }
            ExprKind::PickItem(candidates) => {
                let mut sides = Vec::new();
                for candidate in candidates.iter() {
                    if self.holds(&candidate.condition) {
                        sides.push((self.value(&candidate.weight), candidate.item.0.into()));
                    }
                }
                self.throw(sides).unwrap()
            }
            _ => self.model.eval(expr, &self.env).unwrap(),
        }
    }

    fn whole(&mut self, expr: &Expr) -> i64 {
        whole(&self.value(expr)).unwrap()
    }

    fn holds(&mut self, condition: &Option<Expr>) -> bool {
        condition.as_ref().is_none_or(|condition| !self.value(condition).is_zero())
    }

    fn is_kept_out(&mut self, action: &Action) -> bool {
        let (Action::Drop { item, .. } | Action::AddPart { item, .. }) = action else { return false };
        let item = ItemId::from_value(&self.value(item));
        self.blocks.iter().any(|block| match block {
            Block::Distinct(Distinct { set: Some(set), .. }, _) => self.env.members(*set).unwrap().contains(&item),
            Block::Distinct(distinct, seen) => distinct.class(item).is_some_and(|class| seen.contains(&class)),
            _ => false,
        })
    }

    fn lines(&mut self, lines: &'m [Line]) {
        lines.iter().for_each(|line| _ = self.line(line));
    }

    fn line(&mut self, line: &'m Line) -> bool {
        let mut passes = self.holds(&line.condition) && !self.is_kept_out(&line.action);
        if let Some(chance) = line.chance.as_ref().filter(|_| passes) {
            let chance = self.value(chance);
            passes = self.coin(chance);
        }
        if passes {
            self.action(&line.action);
        }
        passes && !matches!(line.action, Action::Let { .. })
    }

    fn inside(&mut self, block: Block<'m>, lines: &'m [Line]) -> Block<'m> {
        self.blocks.push(block);
        self.lines(lines);
        self.blocks.pop().unwrap()
    }

    fn action(&mut self, action: &'m Action) {
        let or_none = |lines: &'m Option<std::sync::Arc<[Line]>>| lines.as_deref().unwrap_or_default();
        match action {
            Action::Nothing | Action::Invalid => {}
            Action::Let { local, value } => {
                let value = self.value(value);
                self.env.set(Variable::Local(*local), value);
            }
            Action::Set { state, value } => {
                let value = self.value(value);
                self.env.set(Variable::State(*state), value);
            }
            Action::SetProperty { property, value } => {
                let value = self.whole(value);
                self.env.drop.as_mut().unwrap().set(*property, value);
            }
            Action::EmptySet(set) => {
                self.env.sets.iter_mut().filter(|(own, _)| own == set).for_each(|(_, members)| members.clear())
            }
            Action::Drop { item, count, with } | Action::AddPart { item, count, with } => {
                let (item, count) = (ItemId::from_value(&self.value(item)), self.whole(count));
                if count > 0 {
                    self.make(item, count, or_none(with), matches!(action, Action::AddPart { .. }));
                }
            }
            Action::Block(lines) => self.lines(lines),
            Action::Roll { table, arguments, with, .. } => {
                let values: Vec<_> = arguments.iter().map(|argument| self.value(argument)).collect();
                let table = &self.model[*table];
                table
                    .parameters
                    .iter()
                    .zip(values)
                    .for_each(|(local, value)| self.env.set(Variable::Local(*local), value));
                self.inside(Block::With(or_none(with)), &table.body);
            }
            Action::Expanded { body, with, .. } => _ = self.inside(Block::With(or_none(with)), body),
            Action::Repeat { times, body } => (0..self.whole(times)).for_each(|_| self.lines(body)),
            Action::First(lines) => _ = lines.iter().any(|line| self.line(line)),
            Action::Pick(pick) => self.pick(pick),
            Action::If { condition, then, otherwise } => {
                let lines = if self.value(condition).is_zero() { or_none(otherwise) } else { then };
                self.lines(lines);
            }
            Action::Match(choice) => {
                let value = self.value(&choice.value);
                self.line(&choice.arm_for(&value).unwrap().body);
            }
            Action::Limit { most, body } => {
                let most = self.whole(most);
                self.inside(Block::Limit(most), body);
            }
            Action::Try { times, body, otherwise } => {
                if !(0..self.whole(times)).any(|_| matches!(self.inside(Block::Try(false), body), Block::Try(true))) {
                    self.lines(or_none(otherwise));
                }
            }
            Action::Distinct(distinct) => _ = self.inside(Block::Distinct(distinct, BTreeSet::new()), &distinct.body),
        }
    }

    fn pick(&mut self, pick: &'m Pick) {
        let mut left: Vec<_> = pick.rows.iter().collect();
        for _ in 0..self.whole(&pick.times) {
            let (mut sides, mut rests) = (Vec::new(), Vec::new());
            for (position, row) in left.iter().enumerate() {
                match &row.odds {
                    _ if !self.holds(&row.condition) || self.is_kept_out(&row.action) => {}
                    Some(odds) => sides.push((self.value(odds), Some(position))),
                    None => rests.push(Some(position)),
                }
            }
            if pick.kind == PickKind::Shares {
                let over = sides.iter().fold(Number::ONE, |over, (share, _)| over - share);
                rests.extend(rests.is_empty().then_some(None));
                sides.extend(rests.iter().map(|rest| (&over / Number::from(rests.len()), *rest)));
            }
            if let Some(position) = self.throw(sides).flatten() {
                let row = if pick.distinct { left.remove(position) } else { left[position] };
                self.action(&row.action);
            }
        }
    }

    fn make(&mut self, item: ItemId, count: i64, with: &'m [Line], part: bool) {
        let (mut withs, mut kept) = (vec![with], true);
        for block in self.blocks.iter_mut().rev() {
            match block {
                Block::Limit(0) => {
                    kept = false;
                    break;
                }
                Block::Limit(room) => *room -= 1,
                Block::Try(made) => *made = true,
                Block::With(lines) => withs.push(lines),
                Block::Distinct(distinct, seen) => {
                    seen.extend(distinct.class(item));
                    for (_, members) in self.env.sets.iter_mut().filter(|(set, _)| distinct.set == Some(*set)) {
                        members.extend(distinct.class(item).filter(|_| !members.contains(&item)).map(|_| item));
                        members.sort();
                    }
                }
            }
        }
        if !kept {
            return;
        }
        let outer = (std::mem::take(&mut self.blocks), self.env.drop.replace(DropView::new(item)));
        withs.into_iter().for_each(|lines| self.lines(lines));
        let drop = std::mem::replace(&mut self.env.drop, outer.1).unwrap();
        self.blocks = outer.0;
        if part {
            self.env.drop.as_mut().unwrap().parts.push(drop);
            self.part_counts.push(count);
        } else {
            self.drops.push(Made { drop, count, part_counts: std::mem::take(&mut self.part_counts) });
        }
    }
}
