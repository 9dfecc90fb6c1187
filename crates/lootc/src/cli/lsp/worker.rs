//! A thread that does jobs in the order given.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Sender, channel};

use lootc::limits::STACK_BYTES;

type Job = Box<dyn FnOnce() + Send>;

#[derive(Clone)]
pub struct Worker(Sender<Job>);

impl Worker {
    pub fn start() -> Self {
        let (sender, jobs) = channel::<Job>();
        // A job that panics has printed why, and the next may well succeed.
        let work = move || jobs.into_iter().for_each(|job| drop(catch_unwind(AssertUnwindSafe(job))));
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).expect("the system refused a thread");
        Self(sender)
    }

    pub fn run(&self, job: impl FnOnce() + Send + 'static) {
        self.0.send(Box::new(job)).expect("a worker outlives its senders");
    }
}
