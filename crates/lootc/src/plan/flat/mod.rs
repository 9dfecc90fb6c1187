//! Whole outcomes: lists every way that some lines can come out, where they are few.

mod alias;
mod lines;
mod outcomes;
mod values;

pub(crate) use alias::Layout;
pub(super) use alias::{AliasTable, Columns, face_block};
pub(super) use lines::{Flattened, Flattener, Heat};
pub(super) use outcomes::{Outcomes, whole_weights};
