//! Whole outcomes: lists every way that some lines can come out, where they are few.

mod alias;
mod classes;
mod lines;
mod outcomes;
mod values;

pub(super) use alias::{AliasTable, Columns, face_block};
pub(crate) use classes::{ClassTable, Layout, class_tables};
pub(super) use lines::{Flattened, Flattener, Heat};
pub(super) use outcomes::{Outcomes, whole_weights};
