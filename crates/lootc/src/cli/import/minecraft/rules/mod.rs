//! The rules that the importer will write, as a tree that can still be simplified.

mod condition;
mod line;
mod names;
mod quantity;
mod search;
mod tidy;

pub use condition::{Condition, Test};
pub use line::{Action, Line, Property, Setting, Table, Value};
pub use names::{Domain, Input, Name, Names, snake_case};
pub use quantity::{Operator, Quantity, Shape};
pub use tidy::tidy;
