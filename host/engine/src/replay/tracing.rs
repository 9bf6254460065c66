//! A recording's trace, as its match would have written it.

use anyhow::Result;

use super::playback::Playback;
use super::recording::Recording;
use crate::plots::PlotSheet;
use crate::plugin::Events;
use crate::state::{MatchInput, MatchState};
use crate::system::Output;
use crate::trace::Trace;

/// Writes a line of JSON for each tick.
pub fn write_trace(recording: &Recording, output: Output) -> Result<()> {
    let (mut trace, mut state) = (Trace::new(output), MatchState::new(recording.plugin.clone()));
    for index in 0..recording.rounds.len() {
        let round = recording.round(index)?;
        let mut playback = Playback::after(state, &round)?;
        let shown = round.inputs.iter().filter_map(|(tick, input)| match input {
            MatchInput::Mod(action) if Trace::shows(action) => Some((*tick, action.clone())),
            _ => None,
        });
        // What comes before the first tick is on that tick's line.
        let (mut shown, mut events) = (shown.peekable(), playback.events().clone());
        loop {
            if !playback.is_over() {
                trace.before_tick(playback.state());
                playback.tick()?;
                events.extend(playback.events());
            }
            let now = playback.state().ticks();
            let actions = std::iter::from_fn(|| Some(shown.next_if(|(tick, _)| *tick <= now)?.1));
            trace.write(playback.state(), &Vec::from_iter(actions), &events)?;
            events = Events::default();
            if playback.is_over() {
                break;
            }
        }
        (state, _) = playback.into_parts();
    }
    trace.flush()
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
