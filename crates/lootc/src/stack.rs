//! Room on the stack for the stages, which recurse over the rules.

use std::ops::{Deref, DerefMut};

/// Rules at the nesting limits take 28 MiB in a build with no optimisation. Only the pages that
/// are touched cost memory.
pub(crate) const BYTES: usize = 48 << 20;
/// What may be in use already when one call of [`with_deep_stack`] is inside another.
const SLACK: usize = 1 << 20;

/// Runs `work` on this thread, moving to a new stack for the while if the caller's is too small.
pub fn with_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(BYTES - SLACK, BYTES, work)
}

/// Holds what is as deep to free as it was to build, so that any thread can drop it.
#[derive(Clone)]
pub(crate) struct Deep<T>(Option<T>);

impl<T> Deep<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(Some(value))
    }
}

impl<T> Deref for Deep<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().expect("only `drop` empties it")
    }
}

impl<T> DerefMut for Deep<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().expect("only `drop` empties it")
    }
}

impl<T> Drop for Deep<T> {
    fn drop(&mut self) {
        with_deep_stack(|| self.0 = None);
    }
}
