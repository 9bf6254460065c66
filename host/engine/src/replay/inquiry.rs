//! For a death: the last moment at which it could have been avoided, and how.

use std::time::Duration;

use anyhow::Result;
use cabinet_sdk::{Buttons, Point, Seat};

use super::chase::Chase;
use super::escape::{Branch, Moves, Search};
use super::timeline::Timeline;

/// How long after its real death the seat has to be alive.
const MARGIN: Duration = Duration::from_secs(1);
/// Thinks to try for one death, and for one search. Work is counted, so the answer is the same anywhere.
const MOST_WORK: usize = 150_000;
const SEARCH_WORK: usize = 12_000;
const WIDTHS: (usize, usize) = (6, 128);
/// Pairs of buttons are tried in a game with no more than these.
const MOST_PAIRED: usize = 8;
const IMAGINED_ROUNDS: u64 = 8;
/// Against rivals who react: the work for one death and for one moment, and how coarse and how early a move may be.
const MOST_CHASE_WORK: u64 = 150_000;
const CHASE_WORK: u64 = 40_000;
const MOVES_IN_MARGIN: u64 = 6;
const MOST_MOVES_BACK: u64 = 18;

pub struct Inquiry<'a> {
    timeline: &'a Timeline,
    seat: Seat,
    died_at: u64,
    /// Whether the game has no deaths, so that an escape is a way to win.
    pub has_only_lost: bool,
    pub goal: u64,
    think_every: u64,
    /// How many times dearer a crowd makes each try.
    crowd: usize,
    work_left: usize,
}

impl<'a> Inquiry<'a> {
    pub fn new(timeline: &'a Timeline, seat: Seat, died_at: u64) -> Result<Self> {
        let (state, info) = (timeline.state(), &timeline.state().plugin().info);
        let goal = died_at + (MARGIN.div_duration_f64(state.stage()?.tick).round() as u64).max(1);
        let end = timeline.moment(died_at)?;
        let (has_only_lost, crowd) =
            (end.state().round()?.lives_until_it_loses(seat)?, end.state().held().len().div_ceil(8));
        let think_every = info.think_every.into();
        Ok(Self {
            timeline,
            seat,
            died_at,
            has_only_lost,
            goal,
            think_every,
            crowd,
            work_left: MOST_WORK / crowd,
        })
    }

    /// Goes back from an escape that works while the rivals walk on blindly, to one that holds when they react.
    pub fn against_rivals(&self, (latest, escape): (u64, Moves)) -> Result<Option<(u64, Moves)>> {
        let (choices, stride) = (&self.singles(), self.stride());
        let mut chase =
            Chase { goal: self.goal, stride, choices, work_left: MOST_CHASE_WORK / self.crowd as u64 };
        match (chase.run(&self.branch(latest)?, Some(&escape), 1)?, latest.checked_sub(stride)) {
            (Some(moves), _) => Ok(Some((latest, moves))),
            // Further back, a search that has only run out of time would find an escape sooner or later.
            (None, Some(earlier)) if chase.work_left > 0 => {
                self.chase_back_from(earlier, |tick, chase| chase.run(&self.branch(tick)?, None, 2))
            }
            (None, _) => Ok(None),
        }
    }

    /// The first tick from which rivals who react could force the death within the margin, and went on being able to.
    /// It comes with the moves that lasted that long from the move before.
    pub fn trap(&self) -> Result<Option<(u64, Moves)>> {
        let (last_think, margin) =
            ((self.died_at - 1) / self.think_every * self.think_every, self.goal - self.died_at);
        let free = self.chase_back_from(last_think, |tick, chase| {
            chase.goal = tick + margin;
            chase.run(&self.branch(tick)?, None, 1)
        })?;
        Ok(free.map(|(tick, moves)| (tick + self.stride(), moves)).filter(|(tick, _)| *tick < self.died_at))
    }

    /// The first find, a move further back each time.
    fn chase_back_from(
        &self,
        latest: u64,
        search: impl Fn(u64, &mut Chase<'_>) -> Result<Option<Moves>>,
    ) -> Result<Option<(u64, Moves)>> {
        let (choices, born_at) = (self.singles(), self.timeline.born_at(self.seat, self.died_at));
        let (stride, mut work_left) = (self.stride(), MOST_CHASE_WORK / self.crowd as u64);
        let starts = (0..=MOST_MOVES_BACK).map_while(|moves| latest.checked_sub(moves * stride));
        for tick in starts.take_while(|tick| *tick >= born_at) {
            let work = work_left.min(CHASE_WORK);
            let mut chase = Chase { goal: self.goal, stride, choices: &choices, work_left: work };
            if let Some(moves) = search(tick, &mut chase)? {
                return Ok(Some((tick, moves)));
            }
            if chase.work_left == 0 {
                // Further back it is only harder.
                break;
            }
            work_left -= work - chase.work_left;
        }
        Ok(None)
    }

    /// The ticks of a move in a chase.
    fn stride(&self) -> u64 {
        ((self.goal - self.died_at) / self.think_every / MOVES_IN_MARGIN).max(1) * self.think_every
    }

    /// Whoever can escape from one think could from any before, so this goes back in growing
    /// strides and then halves the gap. A wider search then tries to better the result.
    pub fn against_recording(&mut self) -> Result<Option<(u64, Moves)>> {
        let (singles, buttons) = (self.singles(), self.timeline.state().plugin().info.buttons.len());
        let pairs =
            (0..buttons).flat_map(|one| (0..one).map(move |other| Buttons::nth(one) | Buttons::nth(other)));
        let all: Vec<_> = singles.iter().copied().chain(pairs.filter(|_| buttons <= MOST_PAIRED)).collect();

        let born_at = self.timeline.born_at(self.seat, self.died_at);
        let [first, thinks] = [born_at, self.died_at].map(|tick| tick.div_ceil(self.think_every));
        let (mut too_late, mut stride) = (thinks, 1);
        let (mut in_time, mut moves) = loop {
            if too_late <= first || self.work_left == 0 {
                return Ok(None);
            }
            let think = too_late.saturating_sub(stride).max(first);
            match self.search(think, &singles, SEARCH_WORK)? {
                Some(moves) => break (think, moves),
                None => (too_late, stride) = (think, 2 * stride),
            }
        };
        while too_late - in_time > 1 {
            let think = in_time.midpoint(too_late);
            match self.search(think, &singles, SEARCH_WORK)? {
                Some(found) => (in_time, moves) = (think, found),
                None => too_late = think,
            }
        }
        while in_time + 1 < thinks
            && let Some(found) = self.search(in_time + 1, &all, 4 * SEARCH_WORK)?
        {
            (in_time, moves) = (in_time + 1, found);
        }
        Ok(Some((in_time * self.think_every, moves)))
    }

    fn singles(&self) -> Vec<Buttons> {
        let buttons = 0..self.timeline.state().plugin().info.buttons.len();
        [Buttons::NONE].into_iter().chain(buttons.map(Buttons::nth)).collect()
    }

    fn search(&mut self, think: u64, choices: &[Buttons], work: usize) -> Result<Option<Moves>> {
        let (start, depth) =
            (self.branch(think * self.think_every)?, self.goal / self.think_every + 1 - think);
        let width = (work / self.crowd / choices.len() / depth as usize).clamp(WIDTHS.0, WIDTHS.1);
        Search { goal: self.goal, choices, width, work_left: &mut self.work_left }.run(&start)
    }

    pub fn branch(&self, tick: u64) -> Result<Branch> {
        Ok(Branch::new(self.timeline.moment(tick)?, self.seat, self.has_only_lost.then_some(self.goal)))
    }

    pub fn way_taken(&self, from: u64) -> Result<Vec<Point>> {
        let (mut playback, mut way) = (self.timeline.moment(from)?, Vec::new());
        for tick in from..=self.died_at {
            playback.play_to(tick)?;
            way.extend(playback.state().round()?.status(self.seat)?.position);
        }
        Ok(way)
    }

    pub fn could_have_known(&self, from: u64) -> Result<bool> {
        let (mut recorded, mut holds) = (self.timeline.moment(from)?, Vec::new());
        for _ in from..self.died_at {
            holds.push(recorded.state().counted_buttons()[self.seat.index()]);
            recorded.tick()?;
        }
        let (start, mut deaths) = (self.branch(from)?, 0);
        for seed in 0..IMAGINED_ROUNDS {
            let (mut branch, mut lives) = (start.imagine(seed)?, true);
            for (&held, tick) in holds.iter().zip(from + 1..) {
                lives = lives && branch.hold(held, tick)?;
            }
            deaths += u64::from(!lives);
        }
        Ok(2 * deaths > IMAGINED_ROUNDS)
    }
}
