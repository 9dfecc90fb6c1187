//! Inputs by name, which outlast a reload as handles do not.

use lootrt::{Error, InputsIn, Kind, Table};

use crate::{LootError, LootRules};

pub(crate) type Inputs = InputsIn<Vec<i64>>;

/// The value of an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value<'a> {
    /// A number, or a variant's id.
    Number(i64),
    /// True or false.
    Bool(bool),
    /// A variant's name.
    Variant(&'a str),
}

macro_rules! from_numbers {
    ($($number:ty)*) => {$(
        impl From<$number> for Value<'_> {
            fn from(number: $number) -> Self {
                Self::Number(number.into())
            }
        }
    )*};
}

from_numbers!(i8 i16 i32 i64 u8 u16 u32);

impl From<bool> for Value<'_> {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(name: &'a str) -> Self {
        Self::Variant(name)
    }
}

/// Finds the table, and makes `inputs` hold the given values over the defaults.
pub(crate) fn look_up(
    rules: &LootRules,
    table: &str,
    given: &[(&str, Value)],
    inputs: &mut Inputs,
) -> Result<Table, LootError> {
    let refused = |name, cause| LootError::about(name, rules, cause);
    let found = rules.table(table).map_err(|cause| refused(table, cause))?;
    inputs.reset(rules).map_err(|cause| refused(table, cause))?;
    for &(name, value) in given {
        let input = rules.input(name).map_err(|cause| refused(name, cause))?;
        let declared = rules.inputs().nth(input.position()).ok_or_else(|| refused(name, Error::UnknownInput))?;
        let number = match value {
            Value::Number(number) => number,
            Value::Bool(value) if declared.kind() == Kind::Bool => value.into(),
            Value::Bool(_) => return Err(LootError::NotABool(name.to_owned())),
            Value::Variant(variant) => match declared.variants().find(|known| known.is_named(variant)) {
                Some(known) => known.id().into(),
                None => return Err(LootError::about(format_args!("{name} = {variant}"), rules, Error::UnknownVariant)),
            },
        };
        inputs.set(input, number).map_err(|cause| refused(name, cause))?;
    }
    Ok(found)
}
