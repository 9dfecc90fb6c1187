//! A thread that does jobs in the order given.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Sender, channel};

use crate::stack::with_deep_stack;

type Job = Box<dyn FnOnce() + Send>;

#[derive(Clone)]
pub(super) struct Worker(Sender<Job>);

impl Worker {
    pub(super) fn start() -> Self {
        let (sender, jobs) = channel::<Job>();
        // A job that panics has printed why, and the next may well succeed.
        let work =
            move || jobs.into_iter().for_each(|job| drop(catch_unwind(AssertUnwindSafe(|| with_deep_stack(job)))));
        std::thread::spawn(work);
        Self(sender)
    }

    pub(super) fn run(&self, job: impl FnOnce() + Send + 'static) {
        self.0.send(Box::new(job)).expect("a worker outlives its senders");
    }
}
