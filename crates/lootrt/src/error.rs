//! Everything that can go wrong, without a heap.

use core::fmt;

use crate::Rules;

/// Why a call was refused. [`Rules::describe`] words it with the designers' names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("these bytes are not a compiled loot table")]
    NotATable,
    #[error(
        "this is in format {found}, newer than format {supported}, the latest that this lootrt reads: update lootrt"
    )]
    NewerFormat { found: u16, supported: u16 },
    #[error("this table needs a section of kind {kind}, which this lootrt does not know: update lootrt")]
    UnknownSection { kind: u16 },
    #[error("the table should be {expected} bytes long, but is {found}")]
    WrongLength { expected: u32, found: u32 },
    #[error("the checksum does not match: the bytes are damaged")]
    Checksum,
    #[error("the table is malformed: bad {field}")]
    Malformed { field: &'static str },

    #[error("the rules have no public table of that name")]
    UnknownTable,
    #[error("the rules have no input of that name")]
    UnknownInput,
    #[error("the rules have no state variable of that name")]
    UnknownState,
    #[error("the rules have no item of that name, or their names were stripped")]
    UnknownItem,
    #[error("the rules have no property of that name")]
    UnknownProperty,
    #[error("the rules have no such variant")]
    UnknownVariant,
    #[error("the rules have no tag of that name, or their catalogue was stripped")]
    UnknownTag,
    #[error("this table has no catalogue: it was stripped, or is in format 1")]
    NoCatalogue,
    #[error("this table's odds are not in the file: name it under `odds` in loot.toml")]
    NoOdds,
    #[error("a handle, the inputs or the state were made for other rules")]
    OtherRules,

    #[error("the rules need room for {needed} inputs, and there is room for {room}")]
    NoRoomForInputs { needed: u32, room: u32 },
    #[error("the rules need room for {needed} state variables, and there is room for {room}")]
    NoRoomForState { needed: u32, room: u32 },
    #[error("this roll needs room for {needed} drops, and there is room for {room}")]
    NoRoomForDrops { needed: u32, room: u32 },
    #[error("this roll needs room for {needed} properties, and there is room for {room}")]
    NoRoomForProperties { needed: u32, room: u32 },
    #[error("there is room to switch off only {room} items")]
    NoRoomForSwitches { room: u32 },
    #[error("the totals need room for {needed} items, and there is room for {room}")]
    NoRoomForTotals { needed: u32, room: u32 },
    #[error("saving needs {needed} bytes, and there is room for {room}")]
    NoRoomToSave { needed: u32, room: u32 },

    #[error("{value} is outside {least}..{most}")]
    OutOfRange { value: i64, least: i64, most: i64 },
    #[error("{value} is not the id of one of that enum's variants")]
    NotAVariant { value: i64 },
    #[error("that set cannot hold the item with id {item}")]
    NotInSetType { item: u32 },
    /// `input` is a position in [`Rules::inputs`].
    #[error("input number {input} has no default and is not set")]
    InputNotSet { input: u16 },
    /// `require` counts the rules' `require`s in order of their text.
    #[error("the inputs break `require` number {require}")]
    Forbidden { require: u16 },
    #[error("this table remembers state, and the roll was given none")]
    NeedsState,
    /// Only bytes that `lootc` did not write can do this.
    #[error("the table's code broke one of its own bounds")]
    Fault,

    #[error("these bytes are not a saved state")]
    NotAState,
    #[error("these bytes are not a saved generator")]
    NotAGenerator,
}

/// An error, off the fast path.
#[inline(always)]
pub(crate) fn refuse<T>(error: Error) -> Result<T, Error> {
    core::hint::cold_path();
    Err(error)
}

/// A size for a message.
#[inline]
pub(crate) fn size(size: usize) -> u32 {
    u32::try_from(size).unwrap_or(u32::MAX)
}

impl<B: AsRef<[u8]>> Rules<B> {
    /// An error's message, naming the input or quoting the `require` where the table keeps names.
    pub fn describe(&self, error: Error) -> impl fmt::Display {
        let named = match error {
            Error::InputNotSet { input } => {
                let name = self.inputs().nth(input.into()).and_then(|input| input.name());
                name.map(|name| ("the input `", name, "` has no default and is not set"))
            }
            Error::Forbidden { require } => {
                self.view().require_text(require).map(|text| ("the inputs break `require ", text, "`"))
            }
            _ => None,
        };
        fmt::from_fn(move |out| match named {
            Some((before, name, after)) => write!(out, "{before}{name}{after}"),
            None => write!(out, "{error}"),
        })
    }
}
