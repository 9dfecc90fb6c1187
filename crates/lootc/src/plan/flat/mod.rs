//! Whole outcomes: lists every way that some lines can come out, where they are few.

mod alias;
mod lines;
mod outcomes;
mod values;

pub use alias::{AliasTable, Columns, face_block};
pub use lines::{Flattened, Flattener, Heat};
pub use outcomes::{Outcomes, whole_weights};
