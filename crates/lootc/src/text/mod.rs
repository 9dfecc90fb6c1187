//! Numbers, plurals, lists and grids, as every stage and front end writes them.

pub(crate) mod document;
pub(crate) mod grid;
pub(crate) mod number;
pub(crate) mod sheet;
pub(crate) mod spelling;
pub(crate) mod words;
