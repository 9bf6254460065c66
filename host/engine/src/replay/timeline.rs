use std::time::Duration;

use anyhow::Result;
use cabinet_sdk::Seat;

use super::playback::Playback;
use super::recording::{RecordedRound, Recording};
use crate::plots::Plots;
use crate::state::MatchState;

/// The game time between keyframes, which bounds the work of a seek.
const KEYFRAME_PERIOD: Duration = Duration::from_secs(10);
/// Playing this many ticks beats a jump, after which a game may have to paint its picture afresh.
const SHORT_WAY: u64 = 1000;

/// What `why` can look into: a death, or a round that these seats of one side or team lost some other way.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Setback {
    /// The ticks played by then.
    pub tick: u64,
    /// Which of the two it is.
    pub is_loss: bool,
    /// At least one.
    pub seats: Vec<Seat>,
}

/// One round of a recording, at any moment that is asked for.
pub struct Timeline {
    /// The round's index in the recording.
    pub index: usize,
    /// The ticks that the round has.
    pub length: u64,
    /// The players', each with the tick in which it happened. Leaving is no death.
    pub deaths: Vec<(u64, Seat)>,
    /// Likewise, each coming to life: at the start, on joining, or by a mod.
    births: Vec<(u64, Seat)>,
    /// All of the round's.
    pub plots: Plots,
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
        let mut plots = Plots::default();
        playback.recorded().readings.iter().try_for_each(|(tick, seat, it)| plots.add(*tick, *seat, it))?;
        loop {
            let state = playback.state();
            let (tick, round) = (state.ticks(), state.round()?);
            alive.resize(state.held().len(), None);
            let seats = state.seats().by_seat().iter().zip(&mut alive);
            for (seated, last_alive) in seats.filter(|(seated, _)| seated.founder.is_none()) {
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
                    plots,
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

    /// Those of some seats, in order.
    pub fn setbacks(&self, is_asked_about: impl Fn(Seat) -> bool) -> Result<Vec<Setback>> {
        let deaths = self.deaths.iter().filter(|(_, seat)| is_asked_about(*seat));
        let mut all =
            Vec::from_iter(deaths.map(|&(tick, seat)| Setback { tick, is_loss: false, seats: vec![seat] }));
        let end = self.moment(self.length)?;
        let (seats, places) = (end.state().seats(), end.state().places());
        let has_lost = |seat: Seat| places.is_some_and(|it| it.0.get(seat.index()) > Some(&Some(1)));
        for seat in seats.iter().map(|it| it.seat).filter(|&it| is_asked_about(it) && has_lost(it)) {
            let is_own =
                |loss: &&mut Setback| loss.is_loss && seats.rivals_of(loss.seats[0]).all(|it| it != seat);
            // A side that a mod has starved has lost for other reasons than its last moves.
            let (death, has_side) =
                (self.deaths.iter().rfind(|it| it.1 == seat), seats.get(seat)?.player.side.is_some());
            let is_unexplained =
                death.map_or(Ok(true), |&death| anyhow::Ok(has_side && self.was_dealt(death)?))?;
            if end.state().round()?.is_alive(seat)? || is_unexplained {
                match all.iter_mut().find(is_own) {
                    Some(loss) => loss.seats.push(seat),
                    None => all.push(Setback { tick: self.length, is_loss: true, seats: vec![seat] }),
                }
            }
        }
        Ok(all)
    }

    /// Whether a death came by a mod's command, and not in the game's own tick.
    pub fn was_dealt(&self, (tick, seat): (u64, Seat)) -> Result<bool> {
        let (mut state, _) = self.moment(tick - 1)?.into_parts();
        state.tick().and_then(|()| state.round()?.is_alive(seat))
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
