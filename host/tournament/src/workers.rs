//! The threads that try out entrants, play matches and make pages.

use std::num::NonZero;
use std::thread::{Builder, JoinHandle};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::iter::{ParallelBridge, ParallelIterator};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// As much as a main thread has, so that a bot may recurse as deeply here as in `cabinet run`.
const STACK_BYTES: usize = 8 << 20;
const MOST_JOBS: usize = 1024;

pub struct Workers {
    /// Dropped first, which tells the threads to end.
    pool: ThreadPool,
    _threads: Threads,
}

/// Waited for when dropped. Wine crashes if a thread is still ending as the program exits.
struct Threads(Vec<JoinHandle<()>>);

impl Drop for Threads {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|thread| drop(thread.join()));
    }
}

impl Workers {
    /// By default, one for each core.
    pub fn new(jobs: Option<NonZero<usize>>) -> Result<Self> {
        let jobs = jobs.map_or_else(std::thread::available_parallelism, Ok)?.get().min(MOST_JOBS);
        let mut threads = Threads(Vec::new());
        let builder = ThreadPoolBuilder::new().num_threads(jobs).spawn_handler(|worker| {
            threads.0.push(Builder::new().stack_size(STACK_BYTES).spawn(|| worker.run())?);
            Ok(())
        });
        Ok(Self { pool: builder.build()?, _threads: threads })
    }

    /// Starts on the items in order, and stops at the first error.
    pub fn map<T: Sync, U: Send>(
        &self,
        items: &[T],
        progress: &ProgressBar,
        work: impl Fn(&T) -> Result<U> + Sync,
    ) -> Result<Vec<U>> {
        let numbered = |(index, item)| work(item).inspect(|_| progress.inc(1)).map(|result| (index, result));
        let mut done: Vec<(usize, U)> = self
            .pool
            .install(|| items.iter().enumerate().par_bridge().map(numbered).collect::<Result<_>>())?;
        done.sort_by_key(|(index, _)| *index);
        Ok(done.into_iter().map(|(_, result)| result).collect())
    }
}

/// It shows only on a terminal, and goes when it is dropped.
pub fn progress_bar(count: usize, things: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {eta} left");
    ProgressBar::new(count as u64).with_style(style.expect("the template is valid")).with_message(things)
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::sync::Arc;

    use super::*;

    #[test]
    fn no_thread_outlives_its_workers() {
        thread_local!(static HELD: RefCell<Option<Arc<()>>> = const { RefCell::new(None) });
        let (token, workers) = (Arc::new(()), Workers::new(NonZero::new(16)).unwrap());
        workers.pool.broadcast(|_| HELD.set(Some(token.clone())));
        assert_eq!(Arc::strong_count(&token), 17);
        drop(workers);
        assert_eq!(Arc::strong_count(&token), 1);
    }
}
