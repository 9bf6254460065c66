//! For a death: the last moment at which it could have been avoided, and how.

use std::time::Duration;

use anyhow::Result;
use cabinet_sdk::{Buttons, Point, Seat};
use serde::Serialize;

use super::escape::{Branch, Moves, Search};
use super::timeline::Timeline;
use crate::plugin::refusable;
use crate::wording::held_in_words;

/// How long after its real death the seat has to be alive.
const MARGIN: Duration = Duration::from_secs(1);
/// Thinks to try for one death, and for one search. Work is counted, so the answer is the same anywhere.
const MOST_WORK: usize = 150_000;
const SEARCH_WORK: usize = 12_000;
const WIDTHS: (usize, usize) = (6, 128);
/// Pairs of buttons are tried in a game with no more than these.
const MOST_PAIRED: usize = 8;
const IMAGINED_ROUNDS: u64 = 8;

/// What was found, in the shape of `--json`.
#[derive(Clone, Debug, Serialize)]
pub struct Why {
    /// The round's number.
    pub round: u32,
    /// Who died.
    pub seat: Seat,
    /// The ticks that had been played by then.
    pub died_at: u64,
    /// Whether the game has no deaths, so that the escape is a way to win.
    #[serde(skip)]
    pub has_only_lost: bool,
    /// The `view.tick` at which the escape begins, if one was found.
    pub last_chance: Option<u64>,
    /// Buttons that have been played through, with the others doing as recorded.
    pub escape: Vec<Step>,
    /// Whether it dies just the same in most rounds that look alike to it at its last chance.
    pub could_have_known: Option<bool>,
    /// Whether a mod had changed its buttons. The escape is in buttons as the game gets them.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub buttons_were_changed: bool,
    /// Where its piece goes from the last chance on, in the escape.
    #[serde(skip)]
    pub way_out: Vec<Point>,
    /// Where it went.
    #[serde(skip)]
    pub way_taken: Vec<Point>,
}

impl Why {
    /// "died at tick 40".
    pub fn fate(&self) -> String {
        format!("{} at tick {}", if self.has_only_lost { "lost" } else { "died" }, self.died_at)
    }

    /// The escape in words: "left from 30, then nothing from 36".
    pub fn escape_in_words(&self) -> String {
        let words = |step: &Step| format!("{} from {}", held_in_words(&step.buttons), step.tick);
        self.escape.iter().map(words).collect::<Vec<_>>().join(", then ")
    }

    /// Whether the seat could have known, in a sentence.
    pub fn verdict(&self) -> &'static str {
        match self.could_have_known {
            Some(true) => "It could have known: nothing that was hidden from it played a part.",
            Some(false) => "It could not have known: something that it couldn't see played a part.",
            None if self.last_chance.is_some() => {
                "Whether it could have known is open: the game can't imagine what it hides."
            }
            None => "No way out was found, with the others doing as they did.",
        }
    }
}

/// Buttons that are held from one think until the next step.
#[derive(Clone, Debug, Serialize)]
pub struct Step {
    /// The `view.tick` of that think.
    pub tick: u64,
    /// By name.
    pub buttons: Vec<String>,
}

/// Looks into one of the timeline's [`deaths`](Timeline::deaths).
pub fn why(timeline: &Timeline, (died_at, seat): (u64, Seat)) -> Result<Why> {
    let (state, info) = (timeline.state(), &timeline.state().plugin().info);
    let goal = died_at + (MARGIN.div_duration_f64(state.stage()?.tick).round() as u64).max(1);
    let has_only_lost = timeline.moment(died_at)?.state().round()?.lives_until_it_loses(seat)?;
    let mut inquiry = Inquiry {
        timeline,
        seat,
        died_at,
        has_only_lost,
        goal,
        think_every: info.think_every.into(),
        work_left: MOST_WORK,
    };
    let (last_chance, escape, could_have_known, way_out, way_taken) = Default::default();
    let (round, buttons_were_changed) = (state.round_number(), timeline.recorded().has_filtered(seat, goal));
    let mut why = Why {
        round,
        seat,
        died_at,
        has_only_lost,
        last_chance,
        escape,
        could_have_known,
        buttons_were_changed,
        way_out,
        way_taken,
    };
    if let Some((tick, moves)) = inquiry.last_chance(info.buttons.len())? {
        let named = |&(tick, held): &(u64, Buttons)| Step {
            tick,
            buttons: info.button_names(held).into_iter().map(str::to_owned).collect(),
        };
        (why.last_chance, why.escape) = (Some(tick), moves.iter().map(named).collect());
        inquiry.branch(tick)?.follow(&moves, goal, |at| at.position().map(|it| why.way_out.extend(it)))?;
        why.way_taken = inquiry.way_taken(tick)?;
        why.could_have_known = refusable(inquiry.could_have_known(tick))?.ok();
    }
    Ok(why)
}

struct Inquiry<'a> {
    timeline: &'a Timeline,
    seat: Seat,
    died_at: u64,
    has_only_lost: bool,
    goal: u64,
    think_every: u64,
    work_left: usize,
}

impl Inquiry<'_> {
    /// Whoever can escape from one think could from any before, so this goes back in growing
    /// strides and then halves the gap. A wider search then tries to better the result.
    fn last_chance(&mut self, buttons: usize) -> Result<Option<(u64, Moves)>> {
        let singles: Vec<_> = [Buttons::NONE].into_iter().chain((0..buttons).map(Buttons::nth)).collect();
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

    fn search(&mut self, think: u64, choices: &[Buttons], work: usize) -> Result<Option<Moves>> {
        let (start, depth) =
            (self.branch(think * self.think_every)?, self.goal / self.think_every + 1 - think);
        let width = (work / choices.len() / depth as usize).clamp(WIDTHS.0, WIDTHS.1);
        Search { goal: self.goal, choices, width, work_left: &mut self.work_left }.run(&start)
    }

    fn branch(&self, tick: u64) -> Result<Branch> {
        Ok(Branch::new(self.timeline.moment(tick)?, self.seat, self.has_only_lost.then_some(self.goal)))
    }

    fn way_taken(&self, from: u64) -> Result<Vec<Point>> {
        let (mut playback, mut way) = (self.timeline.moment(from)?, Vec::new());
        for tick in from..=self.died_at {
            playback.play_to(tick)?;
            way.extend(playback.state().round()?.status(self.seat)?.position);
        }
        Ok(way)
    }

    fn could_have_known(&self, from: u64) -> Result<bool> {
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
