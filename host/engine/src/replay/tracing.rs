//! A recording's trace, as its match would have written it.

use anyhow::Result;

use super::playback::Cursor;
use super::recording::Recording;
use crate::plots::PlotSheet;
use crate::state::{MatchInput, MatchState, ModAction};
use crate::system::Output;
use crate::trace::Trace;

/// Writes a line of JSON for each tick.
pub fn write_trace(recording: &Recording, output: Output) -> Result<()> {
    let (mut trace, mut state) = (Trace::new(output), MatchState::new(recording.plugin.clone()));
    for index in 0..recording.rounds.len() {
        let round = recording.round(index)?;
        let (mut cursor, mut shown) = (Cursor::at_start(&round), Vec::new());
        round.begin(&mut state)?;
        loop {
            // What comes before the first tick is on that tick's line, and so is what `on.buttons` does.
            cursor.take_due(state.ticks()).try_for_each(|input| apply(&mut state, input, &mut shown))?;
            let is_last = state.conclude()?.is_some() || state.ticks() >= round.ticks;
            if !is_last {
                trace.before_tick(&state);
                state.tick()?;
                cursor.take_seen(state.ticks()).try_for_each(|input| apply(&mut state, input, &mut shown))?;
                state.conclude()?;
            }
            let events = state.take_events();
            trace.write(&state, &std::mem::take(&mut shown), &events)?;
            if is_last {
                break;
            }
        }
    }
    trace.flush()
}

fn apply(state: &mut MatchState, input: &MatchInput, shown: &mut Vec<ModAction>) -> Result<()> {
    if let MatchInput::Mod(action) = input
        && Trace::shows(action)
    {
        shown.push(action.clone());
    }
    state.apply(input)
}

/// Writes what `--plots` would have.
pub fn write_plots(recording: &Recording, output: Output) -> Result<()> {
    let mut sheet = PlotSheet::new(output);
    for index in 0..recording.rounds.len() {
        let round = recording.round(index)?;
        round
            .readings
            .iter()
            .try_for_each(|(tick, seat, it)| sheet.add((round.start.number, *tick), *seat, it))?;
    }
    sheet.flush()
}
