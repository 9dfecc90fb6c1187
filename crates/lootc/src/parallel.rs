//! Work that is shared among the cores. Results come in the order given, on any number of threads.

use crate::stack::with_deep_stack;

/// `work` for each item, on a deep stack. Without the `parallel` feature, or where the system
/// gives no threads, they take turns on this one.
pub(crate) fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    #[cfg(feature = "parallel")]
    if items.len() > 1
        && let Some(pool) = threads::pool(None)
    {
        use rayon::prelude::*;
        return pool.install(|| items.par_iter().map(&work).collect());
    }
    with_deep_stack(|| items.iter().map(work).collect())
}

/// Two different jobs, as [`map`] would do them.
#[cfg(feature = "report")]
pub(crate) fn join<A: Send, B: Send>(one: impl FnOnce() -> A + Send, other: impl FnOnce() -> B + Send) -> (A, B) {
    #[cfg(feature = "parallel")]
    if let Some(pool) = threads::pool(None) {
        return pool.join(one, other);
    }
    with_deep_stack(|| (one(), other()))
}

/// Whether [`map`] has more than one thread.
pub(crate) fn is_possible() -> bool {
    #[cfg(feature = "parallel")]
    return threads::pool(None).is_some();
    #[cfg(not(feature = "parallel"))]
    false
}

/// Sets how many threads [`map`] uses, if it has not run yet. `None` is one for each core.
#[cfg(feature = "parallel")]
pub(crate) fn use_threads(count: Option<usize>) {
    threads::pool(count);
}

#[cfg(feature = "parallel")]
mod threads {
    use std::sync::OnceLock;

    use rayon::{ThreadPool, ThreadPoolBuilder};

    pub(super) fn pool(count: Option<usize>) -> Option<&'static ThreadPool> {
        static POOL: OnceLock<Option<ThreadPool>> = OnceLock::new();
        // A thread that waits takes on other work, which nests inside its own.
        let builder =
            || ThreadPoolBuilder::new().num_threads(count.unwrap_or(0)).stack_size(crate::stack::BYTES * 5 / 4);
        POOL.get_or_init(|| builder().build().ok().filter(|pool| pool.current_num_threads() > 1)).as_ref()
    }
}
