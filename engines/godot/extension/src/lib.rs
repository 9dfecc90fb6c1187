//! `lootrt` as Godot classes. The comments on the classes become their pages in the editor's help.

mod drop;
mod names;
mod odds;
mod roller;
mod rules;
mod state;
mod values;

use std::sync::Arc;

use godot::prelude::*;

/// One version of some rules. A drop keeps the version that made it.
type Version = Arc<lootrt::Rules<Vec<u8>>>;

/// The error is worded for the game's programmer.
type Fallible<T> = Result<T, String>;

/// GDScript has no exceptions, so a refused call prints an error and gives an empty value.
fn reported<T: Default>(result: Fallible<T>) -> T {
    result.inspect_err(|message| godot_error!("{message}")).unwrap_or_default()
}

/// Puts the name that was asked for before an error.
fn about<E: std::fmt::Display>(name: impl std::fmt::Display) -> impl FnOnce(E) -> String {
    move |error| format!("`{name}`: {error}")
}

struct Extension;

// SAFETY: the crate has no other unsafe code, and starts no thread.
#[gdextension]
unsafe impl ExtensionLibrary for Extension {}
