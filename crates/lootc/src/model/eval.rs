//! What each operator means, and the value of an expression that draws nothing.

use super::{Binary, Comparison, Expr, ExprKind, ItemId, LocalId, Model, PropertyId, SetId, Unary, Variable};
use crate::limits::NUMBER_BITS;
use crate::number::{self, Number, truth};

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// It draws, or reads something that the environment does not hold.
    Unknown,
    DivisionByZero,
    /// A power that is negative or not whole.
    BadPower,
    /// Past [`NUMBER_BITS`].
    TooLarge,
    ReversedClamp,
    NoArm,
    MissingProperty(ItemId, PropertyId),
}

/// One drop, with the properties that `with` has set on it, sorted.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DropView {
    pub item: ItemId,
    pub properties: Vec<(PropertyId, i64)>,
    /// The parts made so far, which have none of their own.
    pub parts: Vec<DropView>,
}

impl DropView {
    pub fn new(item: ItemId) -> Self {
        Self { item, properties: Vec::new(), parts: Vec::new() }
    }

    pub fn set(&mut self, property: PropertyId, value: i64) {
        match self.properties.binary_search_by_key(&property, |(id, _)| *id) {
            Ok(position) => self.properties[position].1 = value,
            Err(position) => self.properties.insert(position, (property, value)),
        }
    }

    /// As set, or else as the item declares it.
    pub fn get(&self, model: &Model, property: PropertyId) -> Option<i64> {
        find(&self.properties, property).or_else(|| model.declared(self.item, property))
    }
}

fn find(properties: &[(PropertyId, i64)], property: PropertyId) -> Option<i64> {
    properties.iter().find(|(id, _)| *id == property).map(|(_, value)| *value)
}

/// Where an evaluation finds its variables.
pub trait Scope {
    fn value(&self, variable: Variable) -> Option<Number>;

    fn drop(&self) -> Option<&DropView> {
        None
    }

    /// Whether a set holds an item, which is one that it can hold.
    fn in_set(&self, _set: SetId, _item: ItemId) -> Option<bool> {
        None
    }

    fn set_size(&self, _set: SetId) -> Option<usize> {
        None
    }
}

/// A plain [`Scope`]. A later binding hides an earlier one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Env {
    pub values: Vec<(Variable, Number)>,
    pub drop: Option<DropView>,
    /// What each set holds, sorted. A set that is not listed is unknown.
    pub sets: Vec<(SetId, Vec<ItemId>)>,
}

impl Env {
    pub fn members(&self, set: SetId) -> Option<&[ItemId]> {
        self.sets.iter().rfind(|(bound, _)| *bound == set).map(|(_, members)| &members[..])
    }

    pub fn set(&mut self, variable: Variable, value: impl Into<Number>) {
        match self.values.iter_mut().rfind(|(bound, _)| *bound == variable) {
            Some((_, old)) => *old = value.into(),
            None => self.values.push((variable, value.into())),
        }
    }
}

impl Scope for Env {
    fn value(&self, variable: Variable) -> Option<Number> {
        self.values.iter().rfind(|(bound, _)| *bound == variable).map(|(_, value)| value.clone())
    }

    fn drop(&self) -> Option<&DropView> {
        self.drop.as_ref()
    }

    fn in_set(&self, set: SetId, item: ItemId) -> Option<bool> {
        Some(self.members(set)?.binary_search(&item).is_ok())
    }

    fn set_size(&self, set: SetId) -> Option<usize> {
        self.members(set).map(<[_]>::len)
    }
}

/// A scope with one more local.
pub struct WithLocal<'a> {
    pub outer: &'a dyn Scope,
    pub local: LocalId,
    pub value: Number,
}

impl Scope for WithLocal<'_> {
    fn value(&self, variable: Variable) -> Option<Number> {
        if variable == Variable::Local(self.local) { Some(self.value.clone()) } else { self.outer.value(variable) }
    }

    fn drop(&self) -> Option<&DropView> {
        self.outer.drop()
    }

    fn in_set(&self, set: SetId, item: ItemId) -> Option<bool> {
        self.outer.in_set(set, item)
    }

    fn set_size(&self, set: SetId) -> Option<usize> {
        self.outer.set_size(set)
    }
}

/// A scope that looks at another drop, or at a part.
pub struct WithDrop<'a> {
    pub outer: &'a dyn Scope,
    pub drop: &'a DropView,
}

impl Scope for WithDrop<'_> {
    fn value(&self, variable: Variable) -> Option<Number> {
        self.outer.value(variable)
    }

    fn drop(&self) -> Option<&DropView> {
        Some(self.drop)
    }

    fn in_set(&self, set: SetId, item: ItemId) -> Option<bool> {
        self.outer.in_set(set, item)
    }

    fn set_size(&self, set: SetId) -> Option<usize> {
        self.outer.set_size(set)
    }
}

impl Model {
    /// An item's own value for a property, or else the property's default.
    pub fn declared(&self, item: ItemId, property: PropertyId) -> Option<i64> {
        let item = &self[item];
        match property {
            PropertyId::ID => Some(item.id.into()),
            PropertyId::ACTIVE => Some(item.active.into()),
            _ => find(&item.properties, property).or(self[property].default),
        }
    }

    pub fn eval(&self, expr: &Expr, scope: &dyn Scope) -> Result<Number, Fault> {
        let eval = |expr| self.eval(expr, scope);
        match expr.kind() {
            ExprKind::Constant(value) => Ok(value.clone()),
            ExprKind::Variable(variable) => scope.value(*variable).ok_or(Fault::Unknown),
            ExprKind::Unary(operator, operand) => Ok(operator.apply(&eval(operand)?)),
            ExprKind::Binary(operator, left, right) => {
                let left = eval(left)?;
                if operator.is_decided_by(&left) { Ok(left) } else { operator.apply(&left, &eval(right)?) }
            }
            ExprKind::If { condition, then, otherwise } => {
                eval(if eval(condition)?.is_zero() { otherwise } else { then })
            }
            ExprKind::Match(choice) => eval(&choice.arm_for(&eval(&choice.value)?).ok_or(Fault::NoArm)?.body),
            ExprKind::Let { local, value, body } => {
                self.eval(body, &WithLocal { outer: scope, local: *local, value: eval(value)? })
            }
            ExprKind::Clamp { value, least, most } => clamp(eval(value)?, eval(least)?, eval(most)?),
            ExprKind::Range { .. }
            | ExprKind::Binomial { .. }
            | ExprKind::RoundRandom(_)
            | ExprKind::Chance(_)
            | ExprKind::PickItem(_) => Err(Fault::Unknown),
            ExprKind::DropItem => Ok(scope.drop().ok_or(Fault::Unknown)?.item.0.into()),
            ExprKind::ItemProperty { item, property } => {
                let item = ItemId::from_value(&eval(item)?);
                self.declared(item, *property).map(Number::from).ok_or(Fault::MissingProperty(item, *property))
            }
            ExprKind::ItemHasTag { item, tag } => Ok(truth(self[ItemId::from_value(&eval(item)?)].tags.contains(tag))),
            ExprKind::InSet { item, set } => {
                let item = ItemId::from_value(&eval(item)?);
                Ok(truth(self[*set].position(item).is_some() && scope.in_set(*set, item).ok_or(Fault::Unknown)?))
            }
            ExprKind::SetSize(set) => scope.set_size(*set).map(Number::from).ok_or(Fault::Unknown),
            ExprKind::Holds { items, filter } => {
                let parts = &scope.drop().ok_or(Fault::Unknown)?.parts;
                for part in parts.iter().filter(|part| items.binary_search(&part.item).is_ok()) {
                    let scope = WithDrop { outer: scope, drop: part };
                    if !filter.as_ref().map_or(Ok(Number::ONE), |filter| self.eval(filter, &scope))?.is_zero() {
                        return Ok(Number::ONE);
                    }
                }
                Ok(Number::ZERO)
            }
            ExprKind::DropProperty(property) => {
                let drop = scope.drop().ok_or(Fault::Unknown)?;
                drop.get(self, *property).map(Number::from).ok_or(Fault::MissingProperty(drop.item, *property))
            }
        }
    }
}

pub fn clamp(value: Number, least: Number, most: Number) -> Result<Number, Fault> {
    if least > most { Err(Fault::ReversedClamp) } else { Ok(value.clamp(least, most)) }
}

impl Unary {
    pub fn apply(self, value: &Number) -> Number {
        match self {
            Self::Negate => -value,
            Self::Not => truth(value.is_zero()),
            Self::Floor => value.floor().into(),
            Self::Ceil => value.ceil().into(),
            Self::Round => number::round(value).into(),
        }
    }
}

impl Binary {
    /// Whether this is an `and` or an `or` whose result is `left`, so that the right is skipped.
    pub fn is_decided_by(self, left: &Number) -> bool {
        (self == Self::And && left.is_zero()) || (self == Self::Or && !left.is_zero())
    }

    pub fn apply(self, left: &Number, right: &Number) -> Result<Number, Fault> {
        let value = match self {
            Self::Divide | Self::Mod if right.is_zero() => return Err(Fault::DivisionByZero),
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Mod => left - right * Number::from((left / right).floor()),
            Self::Power => power(left, right)?,
            Self::Min => left.min(right).clone(),
            Self::Max => left.max(right).clone(),
            Self::Compare(comparison) => truth(comparison.holds(left.cmp(right))),
            Self::And => truth(!left.is_zero() && !right.is_zero()),
            Self::Or => truth(!left.is_zero() || !right.is_zero()),
        };
        if number::bits(&value) > NUMBER_BITS { Err(Fault::TooLarge) } else { Ok(value) }
    }
}

fn power(base: &Number, exponent: &Number) -> Result<Number, Fault> {
    if !exponent.is_int() || *exponent < Number::ZERO {
        return Err(Fault::BadPower);
    }
    if exponent.is_zero() {
        return Ok(Number::ONE);
    }
    if base.is_zero() || base.is_one() {
        return Ok(base.clone());
    }
    if *base == Number::NEG_ONE {
        let even = (exponent / Number::from(2)).is_int();
        return Ok(if even { Number::ONE } else { Number::NEG_ONE });
    }
    // Refused before it is computed: each factor adds at least this many bits.
    let growth = (number::bits(base) - 1).max(1);
    match number::whole(exponent) {
        Some(times) if times <= (NUMBER_BITS / growth) as i64 => Ok(base.pow(times as isize)),
        _ => Err(Fault::TooLarge),
    }
}

impl Comparison {
    pub fn holds(self, ordering: std::cmp::Ordering) -> bool {
        match self {
            Self::Equal => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::AtLeast => ordering.is_ge(),
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
        }
    }
}
