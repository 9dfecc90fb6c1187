//! News of long work, for a front end to show.

use std::sync::Arc;

use super::Rules;

/// What a question is busy with.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// Such as `rolling for an estimate`.
    pub task: &'a str,
    /// From 0 to 1, where that can be told.
    pub done: Option<f64>,
}

pub(crate) type Watcher = Arc<dyn Fn(Progress) + Send + Sync>;

impl Rules {
    /// Has `watcher` called now and then while questions are worked out, perhaps from other threads.
    #[must_use]
    pub fn watched(mut self, watcher: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.watcher = Some(Arc::new(watcher));
        self
    }

    pub(super) fn report(&self, task: &str, done: Option<f64>) {
        self.watcher.iter().for_each(|watcher| watcher(Progress { task, done }));
    }
}
