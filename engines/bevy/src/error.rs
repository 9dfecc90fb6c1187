use std::fmt::Display;

/// Why a [`LootRoller`](crate::LootRoller) refused a call, which then changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LootError {
    /// The roller has had no [`LootReady`](crate::LootReady) yet.
    #[error("the loot rules have not loaded")]
    NotLoaded,
    /// The bytes given to [`LootRoller::with_save`](crate::LootRoller::with_save) cannot be read.
    #[error("the saved loot state cannot be read: {0}")]
    BadSave(lootrt::Error),
    /// A `bool` was given for an input of another type.
    #[error("`{0}` is not a bool")]
    NotABool(String),
    /// The runtime refused.
    #[error("{message}")]
    Refused {
        /// The runtime's error.
        cause: lootrt::Error,
        /// The same, with the name of the table or the input.
        message: String,
    },
}

impl LootError {
    pub(crate) fn about(name: impl Display, rules: &crate::LootRules, cause: lootrt::Error) -> Self {
        Self::Refused { cause, message: format!("`{name}`: {}", rules.describe(cause)) }
    }

    pub(crate) fn in_table(table: lootrt::Table, rules: &crate::LootRules, cause: lootrt::Error) -> Self {
        // A table of older rules has no name in these.
        match rules.table_name(table) {
            Some(name) => Self::about(name, rules, cause),
            None => Self::Refused { cause, message: rules.describe(cause).to_string() },
        }
    }
}
