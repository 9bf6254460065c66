//! Many environments of one task, moved on together.

use std::sync::{Arc, Mutex};
use std::thread;

use anyhow::{Result, anyhow, ensure};
use cabinet_sdk::Observation;

use super::{End, Environment, Task};

/// How many shares of the work there are for each thread, so that one with slow matches holds nobody up.
const SHARES: usize = 16;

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

/// What a batch writes, with a row for each agent.
pub struct Rows<'a> {
    /// It is left alone where nothing has moved.
    pub observations: Observation<'a>,
    /// What each has gained.
    pub rewards: &'a mut [f64],
    /// Whether each is alive, is out, has won, and is in an episode that has terminated, or been truncated.
    pub flags: [&'a mut [bool]; 5],
}

impl Batch {
    /// For the episodes from the next reset on, which has to be the next order.
    pub fn change_task(&mut self, task: Task) -> Result<()> {
        let task = Arc::new(task);
        Environment::trial(task.clone(), 0)?;
        self.environments.iter_mut().for_each(|environment| environment.change_task(task.clone()));
        self.task = task;
        Ok(())
    }

    /// Overwrites the arrays with the observations of so many seats of each match.
    pub fn observe_all_seats(&self, seats: usize, mut into: Observation<'_>) -> Result<()> {
        let lengths = self.task.observer.lengths;
        self.environments
            .iter()
            .try_for_each(|it| it.observe_all_seats(seats, into.split_off(lengths.map(|it| it * seats))))
    }

    /// Has each environment carry out the order and write its rows. Gives the new warnings.
    pub fn run(&mut self, order: Order<'_>, mut rows: Rows<'_>) -> Result<Vec<String>> {
        let (count, agents, lengths) =
            (self.environments.len(), self.task.seats.len(), self.task.observer.lengths);
        let Observation { planes, rays, vector, .. } = &rows.observations;
        let wanted = lengths.map(|length| length * agents * count);
        ensure!([planes.len(), rays.len(), vector.len()] == wanted, "the arrays don't fit");
        ensure!(
            !matches!(order, Order::Reset(seeds) if seeds.len() != count),
            "there are {count} matches to seed"
        );

        let (threads, size) = (self.threads.min(count), count.div_ceil(SHARES * self.threads));
        let shares = self.environments.chunks_mut(size).zip((0..).step_by(size));
        let shares: Vec<_> = shares
            .map(|(share, first)| Mutex::new(Some((rows.take(agents * share.len(), lengths), share, first))))
            .collect();
        // Each thread starts at the same share every time, whose memory is then still in its core's cache.
        let work = |thread: usize| {
            let (mut warnings, (before, own)) =
                (Vec::new(), shares.split_at(thread * shares.len() / threads));
            let untaken = own.iter().chain(before.iter().rev()).filter_map(|share| share.lock().ok()?.take());
            for (mut rows, share, first) in untaken {
                for (environment, index) in share.iter_mut().zip(first..) {
                    carry_out(order, environment, index, rows.take(agents, lengths))?;
                    warnings.extend(environment.take_warnings());
                }
            }
            Ok(warnings)
        };
        // A pool's threads would be missing after a fork.
        thread::scope(|scope| {
            let helpers: Vec<_> = (1..threads).map(|thread| scope.spawn(move || work(thread))).collect();
            let theirs =
                helpers.into_iter().map(|it| it.join().unwrap_or_else(|_| Err(anyhow!("a thread panicked"))));
            Ok([work(0)].into_iter().chain(theirs).collect::<Result<Vec<_>>>()?.concat())
        })
    }
}

fn carry_out(
    order: Order<'_>,
    environment: &mut Environment,
    index: usize,
    mut rows: Rows<'_>,
) -> Result<()> {
    let agents = environment.agents().len();
    match (order, environment.end()) {
        (Order::Reset(seeds), _) => environment.reset(seeds[index])?,
        (Order::ResetEnded, None) => {
            rows.write_standing(environment);
            return Ok(());
        }
        (Order::Step(actions), None) => environment.step(&actions[index * agents..][..agents])?,
        (_, Some(_)) => environment.reset(None)?,
    }
    rows.write_standing(environment);
    environment.observe(rows.observations)
}

impl<'a> Rows<'a> {
    fn write_standing(&mut self, environment: &Environment) {
        let (end, [alive, out, won, terminated, truncated]) = (environment.end(), &mut self.flags);
        for (row, agent) in environment.agents().iter().enumerate() {
            self.rewards[row] = agent.reward;
            (alive[row], out[row], won[row]) = (agent.is_alive, agent.is_out, agent.has_won);
            truncated[row] = end == Some(End::Truncated) && !agent.is_out;
            terminated[row] = end.is_some() && !truncated[row];
        }
    }

    /// Splits so many rows off the front.
    fn take(&mut self, count: usize, lengths: [usize; 3]) -> Self {
        Self {
            observations: self.observations.split_off(lengths.map(|it| it * count)),
            rewards: front(&mut self.rewards, count),
            flags: self.flags.each_mut().map(|flags| front(flags, count)),
        }
    }
}

fn front<'a, T>(rest: &mut &'a mut [T], length: usize) -> &'a mut [T] {
    rest.split_off_mut(..length).unwrap_or_default()
}
