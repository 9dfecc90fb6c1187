//! Sorts the values of inputs and state by what some lines can tell of them, and writes the map
//! that does so at run time.

use std::collections::BTreeMap;

use lootrt::format::classes::{ENUM_INPUT, MapHeader, NUMBER_INPUT, Reading, STATE, VariantDigit, hash};
use lootrt::format::wire::Field;
use rustc_hash::FxHashMap;

use crate::model::{Action, Enum, Expr, ExprKind, Line, Model, Part, Scope, Type, Variable};
use crate::plan::lower::Builder;
use crate::plan::lower::scope::size;

/// A case is a sum of digits of one byte.
const MOST_CASES: usize = 256;
const MOST_VALUES: u64 = 1_024;
/// The most nodes of lines and expressions to look through.
const MOST_NODES: usize = 1_000;
/// The most nodes to work out, over all values, in sorting them.
const MOST_WORK: u64 = 65_536;

/// The digit of each value of a variable, from `least` on. Values with one digit are not told apart.
#[derive(Clone)]
struct Digits {
    least: i64,
    of_value: Vec<u8>,
    /// A value with each digit.
    samples: Vec<i64>,
}

/// The variables of some lines. A case is one digit of each, the first changing fastest.
#[derive(Clone, Default)]
pub(in crate::plan::lower) struct Cases {
    variables: BTreeMap<Variable, Digits>,
    /// How large the lines are.
    pub nodes: usize,
}

/// What an expression depends on, beyond what is known.
#[derive(Clone, Copy, PartialEq)]
enum Depends {
    Nothing,
    On(Variable),
    More,
}

/// Gathers the largest expressions that are each a function of one input or state variable.
struct Gatherer<'a, 'e> {
    model: &'e Model,
    known: &'a dyn Scope,
    functions: Vec<(Variable, &'e Expr)>,
    nodes: usize,
}

impl<'e> Gatherer<'_, 'e> {
    fn depends(&mut self, expr: &'e Expr) -> Depends {
        let mut all = match expr.kind() {
            ExprKind::Variable(variable) if self.known.value(*variable).is_some() => Depends::Nothing,
            ExprKind::Variable(Variable::Local(_)) | ExprKind::Let { .. } => Depends::More,
            ExprKind::Variable(variable) => Depends::On(*variable),
            _ if expr.draws() => Depends::More,
            _ => Depends::Nothing,
        };
        let before = self.functions.len();
        expr.kind().each_child(|child| {
            all = match (all, self.depends(child)) {
                (Depends::Nothing, one) | (one, Depends::Nothing) => one,
                (one, other) => {
                    if one == other {
                        one
                    } else {
                        Depends::More
                    }
                }
            };
        });
        if let Depends::On(variable) = all {
            self.functions.truncate(before);
            self.functions.push((variable, expr));
        }
        all
    }

    /// `None` for what has no whole outcomes.
    fn visit(&mut self, part: Part<'e>) -> Option<()> {
        self.nodes += if let Part::Expr(expr) = part { expr.size() as usize } else { 1 };
        (self.nodes <= MOST_NODES).then_some(())?;
        let action = match part {
            Part::Action(action) => action,
            Part::Expr(expr) => {
                self.depends(expr);
                return Some(());
            }
        };
        let mut flat = match action {
            Action::Roll { table, with: None, .. } => {
                self.model[*table].body.iter().try_for_each(|line| self.line(line))
            }
            Action::Drop { with: None, .. }
            | Action::Expanded { with: None, .. }
            | Action::Let { .. }
            | Action::Nothing
            | Action::Block(_)
            | Action::Repeat { .. }
            | Action::First(_)
            | Action::Pick(_)
            | Action::If { .. }
            | Action::Match(_)
            | Action::Set { .. } => Some(()),
            Action::Drop { .. }
            | Action::Roll { .. }
            | Action::Expanded { .. }
            | Action::AddPart { .. }
            | Action::Limit { .. }
            | Action::Try { .. }
            | Action::Distinct(_)
            | Action::EmptySet(_)
            | Action::SetProperty { .. }
            | Action::Invalid => None,
        };
        action.each_part(&mut |part| flat = flat.and_then(|()| self.visit(part)));
        flat
    }

    fn line(&mut self, line: &'e Line) -> Option<()> {
        let mut flat = Some(());
        line.each_part(&mut |part| flat = flat.and_then(|()| self.visit(part)));
        flat
    }
}

impl Cases {
    pub(in crate::plan::lower) fn count(&self) -> usize {
        self.variables.values().map(|digits| digits.samples.len()).product()
    }

    /// Those that change anything.
    fn read(&self) -> impl Iterator<Item = (&Variable, &Digits)> {
        self.variables.iter().filter(|(_, digits)| digits.samples.len() > 1)
    }

    pub(in crate::plan::lower) fn inputs(&self) -> Vec<u16> {
        self.read()
            .filter_map(|(variable, _)| if let Variable::Input(id) = variable { Some(id.0 as u16) } else { None })
            .collect()
    }

    /// A value of each variable in one case.
    pub(in crate::plan::lower) fn sample(&self, mut case: usize) -> impl Iterator<Item = (Variable, i64)> {
        self.variables.iter().map(move |(&variable, Digits { samples, .. })| {
            let digit = case % samples.len();
            case /= samples.len();
            (variable, samples[digit])
        })
    }

    /// The start of a map, which the class of each case follows.
    pub(in crate::plan::lower) fn readings(&self, model: &Model) -> Option<Vec<u8>> {
        let (mut readings, mut stride) = (Vec::new(), 1);
        for (&variable, Digits { least, of_value, samples }) in self.read() {
            let digits: Vec<u8> = of_value.iter().map(|&digit| (usize::from(digit) * stride) as u8).collect();
            stride *= samples.len();
            let (kind, position) = match (variable, model.variable_type(variable)) {
                (Variable::Input(id), Type::Enum(declared)) => {
                    let digit =
                        |variant: usize| digits.get(variant.wrapping_sub(*least as usize)).copied().unwrap_or(0);
                    readings.push(enum_reading(id.0 as u16, &model[declared], digit)?);
                    continue;
                }
                (Variable::Input(id), _) => (NUMBER_INPUT, id.0),
                (Variable::State(id), _) => (STATE, id.0),
                (Variable::Local(_), _) => return None,
            };
            let (key, count) = (i32::try_from(*least).ok()?, digits.len() as u16);
            readings.push((Reading { kind, variable: position as u16, key, count, ..Reading::default() }, digits));
        }
        Some(start_of_map(&readings))
    }
}

/// The header, the readings and their digits.
pub(in crate::plan::lower) fn start_of_map(readings: &[(Reading, Vec<u8>)]) -> Vec<u8> {
    let (mut bytes, mut end) = (Vec::new(), MapHeader::SIZE + readings.len() * Reading::SIZE);
    let classes = end + readings.iter().map(|(_, digits)| digits.len()).sum::<usize>();
    MapHeader { readings: readings.len() as u8, classes: classes as u16 }.write(&mut bytes);
    for (reading, digits) in readings {
        Reading { digits: end as u16, ..*reading }.write(&mut bytes);
        end += digits.len();
    }
    bytes.extend(readings.iter().flat_map(|(_, digits)| digits));
    bytes
}

/// The reading of an enum input, if some multiplier soon spreads its ids over few places.
pub(in crate::plan::lower) fn enum_reading(
    variable: u16,
    declared: &Enum,
    digit: impl Fn(usize) -> u8,
) -> Option<(Reading, Vec<u8>)> {
    let ids: Vec<u32> = declared.variants.iter().map(|variant| variant.id).collect();
    let fewest = ids.len().next_power_of_two().ilog2().max(1);
    let hashes = (fewest..=8).flat_map(|bits| {
        let odd = (0..256u32).map(|attempt| (attempt.wrapping_add(1).wrapping_mul(0x9e37_79b9) | 1) as i32);
        [1 << (32 - bits)].into_iter().chain(odd).map(move |key| (key, 32 - bits as u8))
    });
    hashes.into_iter().find_map(|(key, shift)| {
        let mut taken = [false; 256];
        ids.iter().all(|&id| !std::mem::replace(&mut taken[hash(id, key, shift)], true)).then_some(())?;
        // An empty place holds an id that belongs in another, and so matches nothing.
        let mut places = vec![VariantDigit { id: *ids.first()?, digit: 0 }; 1 << (32 - shift)];
        for (variant, &id) in ids.iter().enumerate() {
            places[hash(id, key, shift)] = VariantDigit { id, digit: digit(variant) };
        }
        let mut bytes = Vec::new();
        places.iter().for_each(|place| place.write(&mut bytes));
        Some((Reading { kind: ENUM_INPUT, variable, key, shift, count: places.len() as u16, digits: 0 }, bytes))
    })
}

impl Builder<'_, '_> {
    /// The cases of these and of some more lines, unless they are too many.
    pub(in crate::plan::lower) fn with_lines(&mut self, cases: &Cases, lines: &[Line]) -> Option<Cases> {
        let mut gatherer =
            Gatherer { model: self.model, known: &self.bindings, functions: Vec::new(), nodes: cases.nodes };
        lines.iter().try_for_each(|line| gatherer.line(line))?;
        let Gatherer { functions, nodes, .. } = gatherer;
        self.told_apart(Cases { nodes, ..cases.clone() }, &functions)
    }

    pub(in crate::plan::lower) fn cases_of<'e>(&mut self, mut exprs: impl Iterator<Item = &'e Expr>) -> Option<Cases> {
        let mut gatherer = Gatherer { model: self.model, known: &self.bindings, functions: Vec::new(), nodes: 0 };
        exprs.try_for_each(|expr| gatherer.visit(Part::Expr(expr)))?;
        let functions = gatherer.functions;
        self.told_apart(Cases::default(), &functions)
    }

    fn told_apart(&mut self, mut cases: Cases, functions: &[(Variable, &Expr)]) -> Option<Cases> {
        let range = |variable| self.bindings.range(variable).filter(|range| size(range) <= MOST_VALUES);
        let ranges: Vec<_> = functions.iter().map(|&(variable, _)| range(variable)).collect::<Option<_>>()?;
        let work: u64 = functions.iter().zip(&ranges).map(|((_, it), range)| size(range) * u64::from(it.size())).sum();
        (work <= MOST_WORK).then_some(())?;
        self.effort += work as usize / 64;
        for (&(variable, function), range) in functions.iter().zip(ranges) {
            let (earlier, mut seen) = (cases.variables.remove(&variable), FxHashMap::default());
            let mut digits = Digits { least: *range.start(), of_value: Vec::new(), samples: Vec::new() };
            for (step, value) in range.enumerate() {
                let shown = (earlier.as_ref().map(|it| it.of_value[step]), self.known_at(function, variable, value));
                let digit = *seen.entry(shown).or_insert_with(|| {
                    digits.samples.push(value);
                    digits.samples.len() - 1
                });
                digits.of_value.push(u8::try_from(digit).ok()?);
            }
            cases.variables.insert(variable, digits);
            (cases.count() <= MOST_CASES).then_some(())?;
        }
        Some(cases)
    }
}
