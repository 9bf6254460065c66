//! The threads that try out entrants, play matches and make pages.

use std::num::NonZero;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::iter::{ParallelBridge, ParallelIterator};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// As much as a main thread has, so that a bot may recurse as deeply here as in `cabinet run`.
const STACK_BYTES: usize = 8 << 20;
const MOST_JOBS: usize = 1024;

pub struct Workers(ThreadPool);

impl Workers {
    /// By default, one for each core.
    pub fn new(jobs: Option<NonZero<usize>>) -> Result<Self> {
        let jobs = jobs.map_or_else(std::thread::available_parallelism, Ok)?.get().min(MOST_JOBS);
        Ok(Self(ThreadPoolBuilder::new().num_threads(jobs).stack_size(STACK_BYTES).build()?))
    }

    /// Starts on the items in order, and stops at the first error.
    pub fn map<T: Sync, U: Send>(
        &self,
        items: &[T],
        progress: &ProgressBar,
        work: impl Fn(&T) -> Result<U> + Sync,
    ) -> Result<Vec<U>> {
        let numbered = |(index, item)| work(item).inspect(|_| progress.inc(1)).map(|result| (index, result));
        let mut done: Vec<(usize, U)> =
            self.0.install(|| items.iter().enumerate().par_bridge().map(numbered).collect::<Result<_>>())?;
        done.sort_by_key(|(index, _)| *index);
        Ok(done.into_iter().map(|(_, result)| result).collect())
    }
}

/// It shows only on a terminal, and goes when it is dropped.
pub fn progress_bar(count: usize, things: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {eta} left");
    ProgressBar::new(count as u64).with_style(style.expect("the template is valid")).with_message(things)
}
