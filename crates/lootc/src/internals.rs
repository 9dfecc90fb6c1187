//! What the project's own tests, benchmarks and fuzzers reach into. It may change in any version.

pub use crate::config::Sharing;
pub use crate::diagnostic::Severity;
pub use crate::diagnostic::codes::ALL as ALL_CODES;
pub use crate::disk::RuleSet;
pub use crate::explain::{Teller, engine_values};
pub use crate::format::format;
pub use crate::number::{Number, ratio, truth, whole};
pub use crate::pipeline::{Analysis, Goal, History, Proved, Proven, analyse};
pub use crate::resolve::Purpose;
pub use crate::source::{FileId, Span};
pub use crate::stack::with_deep_stack;
pub use crate::syntax::outline::{Role, outline};
pub use crate::syntax::parse;

pub mod model {
    pub use crate::model::*;
}

pub mod odds {
    pub use crate::odds::*;
}

pub mod search {
    pub use crate::prove::search::{Found, STEPS, Verdict, decide, find};
}
