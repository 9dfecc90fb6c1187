//! The rules that the importer will write, as a tree that can still be simplified.

mod condition;
mod line;
mod names;
mod quantity;
mod search;
mod tidy;

pub(super) use condition::{Condition, Test};
pub(super) use line::{Action, Line, Property, Setting, Table, Value};
pub(super) use names::{Domain, Input, Name, Names, snake_case};
pub(super) use quantity::{Operator, Quantity, Shape};
pub(super) use tidy::tidy;
