//! Whole numbers at run time. Each knows its range, so nothing that is emitted can overflow.

use dashu_base::Gcd;
use lootrt::format::data::Linear;

use super::{Builder, Lowered};
use crate::model::InputId;
use crate::plan::code::{I, Register};
use crate::plan::refusal::Reason;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Source {
    Register(Register),
    Input(InputId),
}

/// `source * scale + offset`. Constants fold into it at no cost, until it is put in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Int {
    source: Option<Source>,
    scale: i64,
    offset: i64,
    pub least: i64,
    pub most: i64,
}

/// `i64::MIN` is left out, so that every number can be negated.
pub(super) fn fit(value: impl TryInto<i64>) -> Lowered<i64> {
    value.try_into().ok().filter(|&value| value != i64::MIN).ok_or(Reason::Number.into())
}

/// The least and the most of `combine` over the corners of two ranges.
pub(super) fn corners(a: [i128; 2], b: [i128; 2], combine: impl Fn(i128, i128) -> i128) -> [i128; 2] {
    let all = [combine(a[0], b[0]), combine(a[0], b[1]), combine(a[1], b[0]), combine(a[1], b[1])];
    [all.into_iter().fold(i128::MAX, i128::min), all.into_iter().fold(i128::MIN, i128::max)]
}

impl Int {
    pub(super) const ZERO: Self = Self::constant(0);
    pub(super) const ONE: Self = Self::constant(1);

    pub(super) const fn constant(value: i64) -> Self {
        Self { source: None, scale: 0, offset: value, least: value, most: value }
    }

    fn of(source: Source, least: i64, most: i64) -> Self {
        Self { source: Some(source), scale: 1, offset: 0, least: i64::MIN, most: i64::MAX }.within(least, most)
    }

    pub(super) fn register(register: Register, least: i64, most: i64) -> Self {
        Self::of(Source::Register(register), least, most)
    }

    pub(super) fn input(input: InputId, least: i64, most: i64) -> Self {
        Self::of(Source::Input(input), least, most)
    }

    pub(super) fn anything_in(register: Register) -> Self {
        Self::register(register, i64::MIN, i64::MAX)
    }

    /// The register that holds it as it is.
    pub(super) fn held(self) -> Option<Register> {
        if let (Some(Source::Register(register)), 1, 0) = (self.source, self.scale, self.offset) {
            Some(register)
        } else {
            None
        }
    }

    /// The same number, after one register was copied to another.
    pub(super) fn moved(self, from: Register, to: Register) -> Self {
        if self.source == Some(Source::Register(from)) {
            Self { source: Some(Source::Register(to)), ..self }
        } else {
            self
        }
    }

    pub(super) fn of_input(self) -> Option<InputId> {
        if let Some(Source::Input(input)) = self.source { Some(input) } else { None }
    }

    /// As an operand, if it needs no register. A constant is none of the input `otherwise`.
    pub(super) fn linear(self, otherwise: InputId) -> Option<Linear> {
        let input = if self.source.is_none() { otherwise } else { self.of_input()? };
        Some(Linear { input: input.0 as u16, scale: self.scale.try_into().ok()?, offset: self.offset.try_into().ok()? })
    }

    fn immediate<T: TryFrom<i64>>(self) -> Option<T> {
        self.known()?.try_into().ok()
    }

    pub(super) fn known(self) -> Option<i64> {
        self.source.is_none().then_some(self.offset)
    }

    pub(super) fn range(self) -> [i128; 2] {
        [self.least.into(), self.most.into()]
    }

    /// How many values its range has.
    pub(super) fn size(self) -> u64 {
        self.most.abs_diff(self.least).saturating_add(1)
    }

    /// The same number, on a path where it is known to lie in `least..=most`.
    pub(super) fn within(self, least: i64, most: i64) -> Self {
        let (least, most) = (self.least.max(least), self.most.min(most));
        if least < most { Self { least, most, ..self } } else { Self::constant(least) }
    }

    pub(super) fn at_least(self, least: i64) -> Self {
        self.within(least, i64::MAX)
    }

    pub(super) fn affine(self, scale: i64, offset: i64) -> Lowered<Self> {
        let (scale, offset) = (i128::from(scale), i128::from(offset));
        let [least, most] = corners(self.range(), [scale; 2], |value, scale| value * scale + offset);
        if least == most {
            return Ok(Self::constant(fit(least)?));
        }
        let offset = i128::from(self.offset) * scale + offset;
        // The product is computed before the offset is added.
        fit(least - offset).and(fit(most - offset))?;
        Ok(Self {
            scale: fit(i128::from(self.scale) * scale)?,
            offset: fit(offset)?,
            least: fit(least)?,
            most: fit(most)?,
            ..self
        })
    }

    /// A constant factor, and what is left without it.
    pub(super) fn factored(self) -> (i64, Self) {
        if self.source.is_none() {
            return (self.offset, Self::ONE);
        }
        let factor = self.scale.unsigned_abs().gcd(self.offset.unsigned_abs()) as i64;
        let rest =
            Self { scale: self.scale / factor, offset: self.offset / factor, least: i64::MIN, most: i64::MAX, ..self };
        (factor, rest.within(-(-self.least).div_euclid(factor), self.most.div_euclid(factor)))
    }

    /// Without its offset, which a comparison or a sum can take for free.
    pub(super) fn without_offset(self) -> Lowered<(Self, i64)> {
        Ok((self.affine(1, -self.offset)?, self.offset))
    }
}

impl Builder<'_, '_> {
    /// A register that holds the number. It must not be written to.
    pub(super) fn hold(&mut self, int: Int) -> Register {
        int.held().unwrap_or_else(|| self.copy(int))
    }

    /// A new register that holds the number.
    pub(super) fn copy(&mut self, int: Int) -> Register {
        let to = self.register();
        self.assign(to, int);
        to
    }

    pub(super) fn assign(&mut self, to: Register, int: Int) {
        let instruction = match (int.source, i32::try_from(int.scale), i32::try_from(int.offset)) {
            (None, _, Ok(value)) => I::Constant { to, value },
            (None, _, Err(_)) => I::LongConstant { to, value: int.offset },
            (Some(Source::Input(input)), Ok(1), Ok(0)) => I::Input { to, input: input.0 as u16 },
            (Some(Source::Input(input)), Ok(scale), Ok(offset)) => {
                I::ScaledInput { to, input: input.0 as u16, scale, offset }
            }
            (Some(Source::Register(a)), Ok(scale), Ok(offset)) => I::Scale { to, a, scale, offset },
            (Some(_), ..) => {
                let [a, b, offset] =
                    [Int { scale: 1, offset: 0, ..int }, Int::constant(int.scale), Int::constant(int.offset)]
                        .map(|int| self.hold(int));
                let product = self.register();
                self.emit(I::Multiply { to: product, a, b });
                I::Add { to, a: product, b: offset }
            }
        };
        self.emit(instruction);
    }

    /// Emits an instruction whose result lies in `range`.
    pub(super) fn compute<const N: usize>(
        &mut self,
        operands: [Int; N],
        [least, most]: [i128; 2],
        instruction: impl FnOnce(Register, [Register; N]) -> I,
    ) -> Lowered<Int> {
        let (least, most) = (fit(least)?, fit(most)?);
        let (operands, to) = (operands.map(|operand| self.hold(operand)), self.register());
        self.emit(instruction(to, operands));
        Ok(Int::register(to, least, most))
    }

    pub(super) fn add(&mut self, a: Int, b: Int) -> Lowered<Int> {
        if let Some((constant, other)) =
            [(a, b), (b, a)].into_iter().find_map(|(one, other)| Some((one.known()?, other)))
        {
            return other.affine(1, constant);
        }
        let ((a, a_offset), (b, b_offset)) = (a.without_offset()?, b.without_offset()?);
        let range = corners(a.range(), b.range(), |a, b| a + b);
        let sum = if a.source == b.source {
            a.factored()
                .1
                .affine(fit((i128::from(a.scale) + i128::from(b.scale)) * i128::from(a.scale.signum()))?, 0)?
        } else if b.scale == -1 {
            self.compute([a, b.affine(-1, 0)?], range, |to, [a, b]| I::Subtract { to, a, b })?
        } else {
            self.compute([a, b], range, |to, [a, b]| I::Add { to, a, b })?
        };
        sum.affine(1, fit(i128::from(a_offset) + i128::from(b_offset))?)
    }

    pub(super) fn subtract(&mut self, a: Int, b: Int) -> Lowered<Int> {
        self.add(a, b.affine(-1, 0)?)
    }

    pub(super) fn multiply(&mut self, a: Int, b: Int) -> Lowered<Int> {
        match (a.known(), b.known()) {
            (Some(factor), _) => b.affine(factor, 0),
            (_, Some(factor)) => a.affine(factor, 0),
            _ => {
                self.compute([a, b], corners(a.range(), b.range(), |a, b| a * b), |to, [a, b]| I::Multiply { to, a, b })
            }
        }
    }

    /// `floor(a * b / c)`, where `c` is above 0.
    pub(super) fn multiply_divide(&mut self, a: Int, b: Int, c: Int) -> Lowered<Int> {
        let c = c.at_least(1);
        let range = corners(corners(a.range(), b.range(), |a, b| a * b), c.range(), i128::div_euclid);
        match self.multiply(a, b) {
            Ok(product) if c == Int::ONE => Ok(product),
            Ok(product) if let Some(by) = c.immediate() => {
                self.compute([product], range, |to, [a]| I::DivideBy { to, a, by })
            }
            Ok(product) => self.compute([product, c], range, |to, [a, b]| I::Divide { to, a, b }),
            Err(_) => self.compute([a, b, c], range, |to, [a, b, c]| I::MultiplyDivide { to, a, b, c }),
        }
    }

    pub(super) fn min(&mut self, a: Int, b: Int) -> Lowered<Int> {
        let (range, (a, b)) =
            (corners(a.range(), b.range(), i128::min), if a.known().is_some() { (b, a) } else { (a, b) });
        match b.immediate() {
            _ if a.most <= b.least => Ok(a),
            _ if b.most <= a.least => Ok(b),
            Some(most) => self.compute([a], range, |to, [a]| I::AtMost { to, a, most }),
            None => self.compute([a, b], range, |to, [a, b]| I::Min { to, a, b }),
        }
    }

    pub(super) fn max(&mut self, a: Int, b: Int) -> Lowered<Int> {
        let (range, (a, b)) =
            (corners(a.range(), b.range(), i128::max), if a.known().is_some() { (b, a) } else { (a, b) });
        match b.immediate() {
            _ if a.most <= b.least => Ok(b),
            _ if b.most <= a.least => Ok(a),
            Some(least) => self.compute([a], range, |to, [a]| I::AtLeast { to, a, least }),
            None => self.compute([a, b], range, |to, [a, b]| I::Max { to, a, b }),
        }
    }

    /// From 0 to `sides - 1`.
    pub(super) fn draw(&mut self, sides: Int) -> Lowered<Int> {
        let sides = sides.at_least(1);
        let range = [0, i128::from(sides.most) - 1];
        match sides.known().map(u32::try_from) {
            Some(Ok(1)) => Ok(Int::ZERO),
            Some(Ok(span)) => self.compute([], range, |to, []| I::Range { to, least: 0, span }),
            _ => self.compute([sides], range, |to, [sides]| I::Draw { to, sides }),
        }
    }
}
