use std::time::Duration;

use anyhow::Result;
use cabinet_sdk::Seat;

use super::playback::Playback;
use super::recording::{RecordedRound, Recording};
use crate::state::MatchState;

/// The game time between keyframes, which bounds the work of a seek.
const KEYFRAME_PERIOD: Duration = Duration::from_secs(10);
/// Playing this many ticks beats a jump, after which a game may have to paint its picture afresh.
const SHORT_WAY: u64 = 1000;

/// One round of a recording, at any moment that is asked for.
pub struct Timeline {
    /// The round's index in the recording.
    pub index: usize,
    /// The ticks that the round has.
    pub length: u64,
    /// Each with the tick in which it happened. Leaving is no death.
    pub deaths: Vec<(u64, Seat)>,
    /// Likewise, each coming to life: at the start, on joining, or by a mod.
    births: Vec<(u64, Seat)>,
    playback: Playback,
    keyframes: Vec<Playback>,
}

impl Timeline {
    /// Plays the round through once, to know its deaths, and stands at its start.
    pub fn load(recording: &Recording, index: usize) -> Result<Self> {
        let mut playback = Playback::new(recording, index)?;
        let period = (KEYFRAME_PERIOD.div_duration_f64(playback.state().stage()?.tick) as u64).max(1);
        let (mut keyframes, mut deaths, mut births, mut alive) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        loop {
            let state = playback.state();
            let (tick, round) = (state.ticks(), state.round()?);
            alive.resize(state.held().len(), None);
            for (seated, last_alive) in state.seats().by_seat().iter().zip(&mut alive) {
                let now = (!seated.has_left && round.is_alive(seated.seat)?).then_some(seated.id);
                let was_alive = std::mem::replace(last_alive, now) == Some(seated.id);
                births.extend((!was_alive && now.is_some()).then_some((tick, seated.seat)));
                deaths
                    .extend((was_alive && now.is_none() && !seated.has_left).then_some((tick, seated.seat)));
            }
            if tick.is_multiple_of(period) {
                keyframes.push(playback.try_clone()?);
            }
            if playback.is_over() {
                return Ok(Self {
                    index,
                    length: tick,
                    deaths,
                    births,
                    playback: keyframes[0].try_clone()?,
                    keyframes,
                });
            }
            playback.tick()?;
        }
    }

    /// The match at the present moment.
    pub fn state(&self) -> &MatchState {
        self.playback.state()
    }

    /// The round as it was recorded.
    pub fn recorded(&self) -> &RecordedRound {
        self.playback.recorded()
    }

    /// The tick at which the life began that a seat had at this tick.
    pub fn born_at(&self, seat: Seat, tick: u64) -> u64 {
        self.births.iter().rfind(|birth| birth.1 == seat && birth.0 <= tick).map_or(0, |birth| birth.0)
    }

    /// A copy of the round as it was at a tick.
    pub fn moment(&self, tick: u64) -> Result<Playback> {
        let nearest = self.keyframes.iter().rfind(|keyframe| keyframe.state().ticks() <= tick);
        let mut playback = nearest.unwrap_or(&self.keyframes[0]).try_clone()?;
        playback.play_to(tick).map(|()| playback)
    }

    /// Goes to a tick, or to the end if that comes first.
    pub fn seek(&mut self, wanted: u64) -> Result<()> {
        let now = self.state().ticks();
        let nearest = self.keyframes.iter().rfind(|keyframe| keyframe.state().ticks() <= wanted);
        if let Some(keyframe) = nearest.filter(|it| wanted < now || it.state().ticks() > now + SHORT_WAY) {
            self.playback = keyframe.try_clone()?;
        }
        self.playback.play_to(wanted)
    }
}
