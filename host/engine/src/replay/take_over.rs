//! Playing out a recorded round with somebody else in some of its seats.

use anyhow::{Result, ensure};
use cabinet_sdk::{Buttons, Seat};

use super::playback::{Cursor, Playback};
use super::recording::Recording;
use crate::matches::{Driver, InputSource, Match, Plan, SeatPlan};
use crate::state::{MatchInput, MatchState, ModAction, SeatState};

/// A match of one round that goes on from this moment, for at most so many more ticks.
pub fn take_over(
    recording: &Recording,
    moment: Playback,
    drivers: Vec<(Seat, Driver)>,
    ticks: Option<u64>,
) -> Result<Match> {
    let (state, cursor) = moment.into_parts();
    let recorded = |seated: &SeatState| SeatPlan { player: seated.entered.clone(), driver: Driver::Nobody };
    let mut seats: Vec<_> = state.seats().by_seat().iter().map(recorded).collect();
    let mut taken_over = Vec::new();
    for (seat, driver) in drivers {
        ensure!(state.seats().iter().any(|it| it.seat == seat), "nobody is in seat {seat} at that moment");
        ensure!(!taken_over.contains(&seat), "seat {seat} is taken over twice");
        seats[seat.index()].driver = driver;
        taken_over.push(seat);
    }
    let plan = Plan {
        seats,
        rules: cursor.round.start.setup.rules.clone(),
        rounds: Some(1),
        ticks,
        ..Plan::bare(state.plugin().clone(), recording.header.seed)
    };
    Match::resume(plan, state, Box::new(OtherSeats { cursor, taken_over }))
}

/// They do as they did, and then hold nothing.
#[derive(Clone)]
pub(super) struct OtherSeats {
    pub cursor: Cursor,
    pub taken_over: Vec<Seat>,
}

impl InputSource for OtherSeats {
    fn feed(&mut self, state: &mut MatchState) -> Result<()> {
        for input in self.cursor.take_due(state.ticks()) {
            match input {
                MatchInput::Hold(seat, _)
                | MatchInput::Leave(seat)
                | MatchInput::Mod(ModAction::Buttons(seat, _))
                    if self.taken_over.contains(seat) => {}
                // What fitted the old round may be refused in the new.
                MatchInput::Hold(..)
                | MatchInput::Join(..)
                | MatchInput::Leave(_)
                | MatchInput::Mod(
                    ModAction::Command(_)
                    | ModAction::Birth(..)
                    | ModAction::Buttons(..)
                    | ModAction::Mark(..)
                    | ModAction::Skin(..)
                    | ModAction::Sprite(..)
                    | ModAction::Layer(..)
                    | ModAction::Cell(..)
                    | ModAction::Publish(..)
                    | ModAction::Hud(..)
                    | ModAction::Badge(..),
                ) => _ = state.apply(input),
                MatchInput::Round(_) | MatchInput::Mod(_) => {}
            }
        }
        if state.ticks() >= self.cursor.round.ticks {
            let mut others =
                Seat::all().take(state.held().len()).filter(|seat| !self.taken_over.contains(seat));
            others.try_for_each(|seat| state.apply(&MatchInput::Hold(seat, Buttons::NONE)))?;
        }
        Ok(())
    }
}
