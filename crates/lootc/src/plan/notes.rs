//! Notes in the code that say what its dice decided, in terms of the model.

use super::code::Register;
use crate::model::{Expr, Line, Model, Pick};
use crate::number::Number;
use crate::source::Span;

/// Something in the model that luck decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Question {
    /// By its text, which the rows of a `pick from` share, as they do their code.
    Value(Span),
    Address(usize),
}

impl Question {
    /// The value of a whole count, condition, chance, argument or `let` that draws.
    pub(crate) fn value_of(expr: &Expr) -> Self {
        Self::Value(expr.span())
    }

    /// 1 if the line's chance passed, else 0.
    pub(crate) fn passed(line: &Line) -> Self {
        Self::Address(std::ptr::from_ref(line).addr())
    }

    /// The position of the row that was picked.
    pub(crate) fn row_of(pick: &Pick) -> Self {
        Self::Address(std::ptr::from_ref(pick).addr())
    }
}

/// How one whole outcome answers a question.
#[derive(Clone, Debug)]
pub(crate) enum Answer {
    Is(Number),
    /// `least` plus the die of one of its slots, which in an alias table is its only die.
    Die {
        slot: usize,
        least: u16,
    },
}

pub(crate) type Answers = Vec<(Question, Answer)>;

#[derive(Clone, Debug)]
pub(crate) enum Note {
    Is(Question, Number),
    Ratio {
        question: Question,
        factor: Number,
        numerator: Register,
        denominator: Register,
    },
    Item {
        question: Question,
        id: Register,
    },
    /// The instruction before rolled a die for the chance, if `passed` is there, then one for the count.
    Dropped {
        passed: Option<Question>,
        count: Option<Question>,
        least: u16,
    },
    /// The instruction before picked from an alias table.
    Sampled {
        times: Option<Question>,
        least: u8,
        span: u8,
        columns: Vec<(usize, Answers)>,
    },
}

impl Note {
    pub(crate) fn registers(&self) -> impl Iterator<Item = Register> {
        let registers = match self {
            Self::Ratio { numerator, denominator, .. } => Some([*numerator, *denominator]),
            Self::Item { id, .. } => Some([*id; 2]),
            _ => None,
        };
        registers.into_iter().flatten()
    }

    /// Reads the answers from the registers, or from the `dice` of the instruction before.
    pub(crate) fn read(
        &self,
        model: &Model,
        register: impl Fn(Register) -> i64,
        dice: &[u64],
        mut answer: impl FnMut(Question, Number),
    ) -> Option<()> {
        let mut dice = dice;
        match self {
            Self::Is(question, value) => answer(*question, value.clone()),
            Self::Ratio { question, factor, numerator, denominator } => {
                answer(
                    *question,
                    factor * Number::from(register(*numerator)) / Number::from(register(*denominator).max(1)),
                );
            }
            Self::Item { question, id } => {
                answer(*question, model.items.partition_point(|item| i64::from(item.id) < register(*id)).into());
            }
            Self::Dropped { passed, count, least } => {
                let passes = if passed.is_some() { *dice.split_off_first()? } else { 1 };
                passed.iter().for_each(|&question| answer(question, passes.into()));
                if let Some(question) = count.filter(|_| passes == 1) {
                    answer(question, (u64::from(*least) + dice.first()?).into());
                }
            }
            Self::Sampled { times, least, span, columns } => {
                let picks = u64::from(*least) + if *span > 1 { *dice.split_off_first()? } else { 0 };
                times.iter().for_each(|&question| answer(question, picks.into()));
                for pick in dice.chunks_exact(3) {
                    let (own, stays) = (pick[0] as usize, pick[1] == 1);
                    let column = if stays { own } else { columns.get(own)?.0 };
                    for (question, found) in &columns.get(column)?.1 {
                        let value = match found {
                            Answer::Is(value) => value.clone(),
                            Answer::Die { least, .. } => (u64::from(*least) + pick[2]).into(),
                        };
                        answer(*question, value);
                    }
                }
            }
        }
        Some(())
    }
}
