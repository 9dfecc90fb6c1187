//! Errors as codes with messages, and the guard that every call runs under.

use core::ffi::c_char;
use core::fmt::{self, Write};

use lootrt::Error;

use crate::rules::Rules;

/// How a call went. Later versions may add codes, and will not renumber these.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum lootrt_status {
    LOOTRT_OK = 0,

    LOOTRT_NULL_POINTER = 1,
    LOOTRT_MISALIGNED = 2,
    /// An argument is zeroed or of another type, and not what its `load`, `find` or `init` gives.
    LOOTRT_NOT_INITIALISED = 3,
    /// A position past the end, an unknown flag, text that is not UTF-8, or an impossible length.
    LOOTRT_BAD_ARGUMENT = 4,
    /// A bug in lootrt.
    LOOTRT_INTERNAL = 5,

    LOOTRT_NOT_A_TABLE = 10,
    /// The table or the saved state needs a later lootrt.
    LOOTRT_NEWER_FORMAT = 11,
    /// The table or the saved state is cut short, altered or malformed.
    LOOTRT_DAMAGED = 12,
    LOOTRT_NOT_A_STATE = 13,
    LOOTRT_NOT_A_GENERATOR = 14,

    /// The rules have nothing of that name or id, or were built without the catalogue or those odds.
    LOOTRT_NOT_FOUND = 20,
    /// A table, a tag, an input, the inputs or the state were made for other rules.
    LOOTRT_OTHER_RULES = 21,
    /// An array or a buffer is too short.
    LOOTRT_NO_ROOM = 22,
    /// A number is outside its range, or is not the id of one of the enum's variants or the set's items.
    LOOTRT_OUT_OF_RANGE = 23,
    LOOTRT_INPUT_NOT_SET = 24,
    /// The inputs break a `require`.
    LOOTRT_FORBIDDEN = 25,
    LOOTRT_NEEDS_STATE = 26,
    /// The table's code broke its own bounds, which no table from lootc does. The drops and the
    /// state may have changed.
    LOOTRT_FAULT = 27,
}

use lootrt_status::*;

/// Why a call failed. A call that succeeds leaves it as it was.
#[repr(C)]
pub(crate) struct lootrt_error {
    pub status: lootrt_status,
    /// In English, ending in a NUL, and cut short if need be.
    pub message: [c_char; 252],
}

pub(crate) enum Refusal<'a> {
    Runtime(Error),
    /// An error that these rules can word with the designers' names.
    Described(Error, &'a Rules),
    /// An error, and the name that it is about.
    About(Error, &'a str),
    /// An argument's name, and what is wrong with it.
    Argument(lootrt_status, &'static str, &'static str),
    NoRoom {
        argument: &'static str,
        needed: usize,
        room: usize,
    },
    Panic,
}

impl From<Error> for Refusal<'_> {
    fn from(error: Error) -> Self {
        Self::Runtime(error)
    }
}

impl Refusal<'_> {
    pub(crate) const PAST_THE_END: Self = Self::Argument(LOOTRT_BAD_ARGUMENT, "position", "is past the end");

    fn status(&self) -> lootrt_status {
        match *self {
            Self::Runtime(error) | Self::Described(error, _) | Self::About(error, _) => status_of(error),
            Self::Argument(status, ..) => status,
            Self::NoRoom { .. } => LOOTRT_NO_ROOM,
            Self::Panic => LOOTRT_INTERNAL,
        }
    }
}

fn status_of(error: Error) -> lootrt_status {
    use Error::*;
    match error {
        NotATable => LOOTRT_NOT_A_TABLE,
        NewerFormat { .. } | UnknownSection { .. } => LOOTRT_NEWER_FORMAT,
        WrongLength { .. } | Checksum | Malformed { .. } => LOOTRT_DAMAGED,
        NotAState => LOOTRT_NOT_A_STATE,
        NotAGenerator => LOOTRT_NOT_A_GENERATOR,
        UnknownTable | UnknownInput | UnknownState | UnknownItem | UnknownProperty | UnknownVariant => LOOTRT_NOT_FOUND,
        UnknownTag | NoCatalogue | NoOdds => LOOTRT_NOT_FOUND,
        OtherRules => LOOTRT_OTHER_RULES,
        NoRoomForInputs { .. } | NoRoomForState { .. } | NoRoomForSwitches { .. } => LOOTRT_NO_ROOM,
        NoRoomForDrops { .. } | NoRoomForProperties { .. } | NoRoomToSave { .. } => LOOTRT_NO_ROOM,
        NoRoomForTotals { .. } => LOOTRT_NO_ROOM,
        OutOfRange { .. } | NotAVariant { .. } | NotInSetType { .. } => LOOTRT_OUT_OF_RANGE,
        InputNotSet { .. } => LOOTRT_INPUT_NOT_SET,
        Forbidden { .. } => LOOTRT_FORBIDDEN,
        NeedsState => LOOTRT_NEEDS_STATE,
        Fault => LOOTRT_FAULT,
        _ => LOOTRT_INTERNAL,
    }
}

impl fmt::Display for Refusal<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Runtime(error) => write!(out, "{error}"),
            Self::Described(error, rules) => write!(out, "{}", rules.describe(error)),
            Self::About(error, name) => write!(out, "`{name}`: {error}"),
            Self::Argument(_, argument, complaint) => write!(out, "`{argument}` {complaint}"),
            Self::NoRoom { argument, needed, room } => {
                write!(out, "`{argument}` needs a length of {needed}, and has {room}")
            }
            Self::Panic => out.write_str("lootrt panicked, which is a bug in lootrt"),
        }
    }
}

/// The room left in a message. It takes whole characters, and stops at the first that does not fit.
struct Room<'a>(&'a mut [c_char]);

impl Write for Room<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fitting = text.floor_char_boundary(self.0.len());
        for (slot, byte) in self.0.split_off_mut(..fitting).into_iter().flatten().zip(text.bytes()) {
            *slot = byte as c_char;
        }
        if fitting == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

/// Runs one call, and turns its refusal or its panic into a status.
///
/// # Safety
///
/// Unless it is null or misaligned, `error` is to room for an error, which may hold anything.
#[inline(always)]
pub(crate) unsafe fn guard<'a>(
    error: *mut lootrt_error,
    call: impl FnOnce() -> Result<(), Refusal<'a>>,
) -> lootrt_status {
    if !error.is_aligned() {
        return LOOTRT_MISALIGNED;
    }
    #[cfg(panic = "unwind")]
    let outcome = std::panic::catch_unwind(core::panic::AssertUnwindSafe(call)).ok();
    #[cfg(not(panic = "unwind"))]
    let outcome = Some(call());
    match outcome.unwrap_or(Err(Refusal::Panic)) {
        Ok(()) => LOOTRT_OK,
        // SAFETY: it is aligned, and the caller vouches for the room.
        Err(refusal) => unsafe { report(&refusal, error) },
    }
}

/// # Safety
///
/// `error` is null, or is to aligned room for an error.
#[cold]
unsafe fn report(refusal: &Refusal, error: *mut lootrt_error) -> lootrt_status {
    let status = refusal.status();
    if !error.is_null() {
        let mut worded = lootrt_error { status, message: [0; _] };
        let [before_nul @ .., _] = &mut worded.message;
        // The only failure is a message that is too long, and its start is kept.
        _ = write!(Room(before_nul), "{refusal}");
        // SAFETY: it is not null, and `write` reads nothing of what was there.
        unsafe { error.write(worded) };
    }
    status
}

#[cfg(test)]
mod tests {
    use std::string::{String, ToString};

    use super::*;

    fn outcome<'a>(call: impl FnOnce() -> Result<(), Refusal<'a>>) -> (lootrt_status, String) {
        let mut error = lootrt_error { status: LOOTRT_OK, message: [1; _] };
        // SAFETY: `error` is a local.
        let status = unsafe { guard(&mut error, call) };
        assert_eq!(status, error.status);
        // SAFETY: the message of a refusal ends in a NUL.
        (status, unsafe { core::ffi::CStr::from_ptr(error.message.as_ptr()) }.to_str().unwrap().to_string())
    }

    #[test]
    fn a_panic_becomes_a_status() {
        assert_eq!(outcome(|| panic!("on purpose")).0, LOOTRT_INTERNAL);
    }

    #[test]
    fn a_long_message_is_cut_between_characters() {
        let name = "龍".repeat(100);
        let (status, message) = outcome(|| Err(Refusal::About(Error::UnknownTable, &name)));
        assert_eq!((status, message), (LOOTRT_NOT_FOUND, "`".to_string() + &"龍".repeat(83)));
    }
}
