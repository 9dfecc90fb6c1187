//! A table's own lines, and the rounds of its loops, as stages that can be unrolled one at a time.

use super::Unroller;
use crate::model::{Action, ExprKind, Line, TableId, Variable};
use crate::number::whole;
use crate::odds::Case;
use crate::odds::flow::Flowing;
use crate::odds::memory::Memory;
use crate::odds::survey::Survey;

const MOST_STAGES: usize = 100;

/// The rounds and the body of a loop that always runs, and always as often.
fn fixed_loop<'m>(line: &'m Line, case: &Case) -> Option<(usize, &'m [Line])> {
    let Action::Repeat { times, body } = &line.action else { return None };
    let rounds = match times.kind() {
        ExprKind::Variable(input @ Variable::Input(_)) => case.value(*input),
        _ => whole(times.as_constant()?),
    };
    (line.condition.is_none() && line.chance.is_none()).then_some((rounds?.try_into().ok()?, body))
}

/// For each stage, the position of its line. None unless the table loops, and plain state is all that ties its stages.
pub(crate) fn stages(survey: &Survey, table: TableId, case: &Case) -> Option<Vec<usize>> {
    let (body, slice, asked) = (&survey.model[table].body, &survey.plan.slice, &survey.plan.reads);
    // A question sees the state from before the whole roll, and containers are opened after it.
    let is_plain = asked.sets.is_empty() && asked.states().is_empty() && slice.containers.is_empty();
    (is_plain && slice.is_tied() && !slice.marks()).then_some(())?;
    let (touches, mut stages) = (survey.touches_of_block(body, false, false), Vec::new());
    for (position, line) in body.iter().enumerate().filter(|(position, _)| touches.needed[*position]) {
        let rounds = fixed_loop(line, case).map_or(1, |(rounds, _)| rounds);
        if matches!(line.action, Action::Let { .. }) || rounds > MOST_STAGES - stages.len() {
            return None;
        }
        stages.extend(std::iter::repeat_n(position, rounds));
    }
    stages.windows(2).any(|pair| pair[0] == pair[1]).then_some(stages)
}

impl<'a> Unroller<'a> {
    pub(super) fn stage(&mut self, line: &'a Line, memory: &Memory) -> Flowing<Memory> {
        match fixed_loop(line, self.values.case) {
            Some((_, round)) => self.block(round, memory),
            None => self.line(line, memory),
        }
    }
}
