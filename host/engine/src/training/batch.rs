//! Many environments of one task, moved on together.

use std::sync::{Arc, Mutex};
use std::thread;

use anyhow::{Result, anyhow, ensure};
use cabinet_sdk::Observation;

use super::{Environment, Task};

/// How many shares of the work there are for each thread, so that one with slow matches holds nobody up.
const SHARES: usize = 8;

/// What each environment of a batch is to do.
#[derive(Clone, Copy)]
pub enum Order<'a> {
    /// Start the next episode, or with a seed for it, that match.
    Reset(&'a [Option<u64>]),
    /// Start the next episode if this one is over, and else leave its arrays alone.
    ResetEnded,
    /// Take these actions, by environment and agent. One whose episode is over starts the next instead.
    Step(&'a [u8]),
}

/// Environments whose agents' arrays lie one after another.
pub struct Batch {
    /// What they all play.
    pub task: Arc<Task>,
    /// In the order of their arrays.
    pub environments: Vec<Environment>,
    /// How many share the work.
    pub threads: usize,
}

impl Batch {
    /// Has each environment carry out the order, and then write its agents' observations.
    pub fn run(&mut self, order: Order<'_>, into: Observation<'_>) -> Result<()> {
        let (count, agents) = (self.environments.len(), self.task.seats.len());
        let lengths = self.task.observer.lengths.map(|length| length * agents);
        let given = [into.planes.len(), into.rays.len(), into.vector.len()];
        ensure!(given == lengths.map(|length| length * count), "the arrays don't fit");

        ensure!(
            !matches!(order, Order::Reset(seeds) if seeds.len() != count),
            "there are {count} matches to seed"
        );

        let size = count.div_ceil(SHARES * self.threads);
        let (mut shares, mut rest) = (self.environments.chunks_mut(size).zip((0..).step_by(size)), into);
        let queue = Mutex::new(std::iter::from_fn(|| {
            let (share, first) = shares.next()?;
            let arrays = take(&mut rest, lengths.map(|length| length * share.len()));
            Some((share, first, arrays))
        }));
        let next = || queue.lock().ok()?.next();
        let work = || {
            while let Some((share, first, mut arrays)) = next() {
                for (environment, index) in share.iter_mut().zip(first..) {
                    carry_out(order, environment, index, take(&mut arrays, lengths))?;
                }
            }
            Ok(())
        };
        // A pool's threads would be missing after a fork.
        thread::scope(|scope| {
            let helpers: Vec<_> = (1..self.threads.min(count)).map(|_| scope.spawn(work)).collect();
            let own = work();
            helpers
                .into_iter()
                .fold(own, |all, it| all.and(it.join().unwrap_or_else(|_| Err(anyhow!("a thread panicked")))))
        })
    }
}

fn carry_out(
    order: Order<'_>,
    environment: &mut Environment,
    index: usize,
    into: Observation<'_>,
) -> Result<()> {
    let agents = environment.agents().len();
    match (order, environment.end()) {
        (Order::Reset(seeds), _) => environment.reset(seeds[index])?,
        (Order::ResetEnded, None) => return Ok(()),
        (Order::Step(actions), None) => environment.step(&actions[index * agents..][..agents])?,
        (_, Some(_)) => environment.reset(None)?,
    }
    environment.observe(into)
}

/// Splits so many values off the front of each array.
fn take<'a>(rest: &mut Observation<'a>, [planes, rays, vector]: [usize; 3]) -> Observation<'a> {
    Observation::new(
        rest.planes.split_off_mut(..planes).unwrap_or_default(),
        rest.rays.split_off_mut(..rays).unwrap_or_default(),
        rest.vector.split_off_mut(..vector).unwrap_or_default(),
    )
}
