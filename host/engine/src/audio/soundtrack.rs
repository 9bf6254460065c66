//! Turns what happens in a match into sound.

use std::time::Duration;

use crate::content::Script;
use crate::matches::{Match, Phase};
use crate::plugin::Plugin;
use crate::state::MatchState;
use anyhow::Result;
use cabinet_sdk::description::Description;

use super::{Cues, Mixer, Score, Sequencer, USUAL_TEMPO};

/// The game time between two questions about the tempo.
const TEMPO_INTERVAL: Duration = Duration::from_millis(250);

/// A game's sounds. The default one has none.
#[derive(Default)]
pub struct Soundtrack {
    score: Score,
    /// The latest answer, and the tick in which it was given.
    tempo: Option<(f32, u64)>,
    cues: Cues,
}

impl Soundtrack {
    /// Reads the game's `sounds.lua`, if it has one.
    pub fn load(plugin: &Plugin) -> Result<Self> {
        let script = plugin.content.game_script("sounds")?;
        script.map_or_else(|| Ok(Self::default()), |script| Self::read(&plugin.info, &script))
    }

    /// Runs that script.
    pub fn read(game: &Description, script: &Script) -> Result<Self> {
        Ok(Self { score: Score::read(game, script)?, ..Self::default() })
    }

    /// Plays what the latest tick calls for.
    pub fn follow(&mut self, match_: &Match, mixer: &mut Mixer) {
        for cue in self.cues.take(match_) {
            if let Some(effect) = match_.sounds().get(cue).or(self.score.effects.get(cue)) {
                mixer.play(effect);
            }
        }
        if match_.phase() == Phase::Playing {
            let tempo = self.tempo(match_.state());
            mixer.play_tune(&self.score.tune, tempo);
        } else {
            self.tempo = None;
            mixer.end_tune();
        }
    }

    fn tempo(&mut self, state: &MatchState) -> f32 {
        if let Some(sequencer) = &self.score.sequencer
            && let Err(error) = ask_when_due(sequencer, state, &mut self.tempo)
        {
            state.plugin().system().print(&format!("note: the tune's tempo is now fixed: {error:#}"));
            self.score.sequencer = None;
        }
        self.tempo.map_or(USUAL_TEMPO, |(tempo, _)| tempo)
    }
}

fn ask_when_due(sequencer: &Sequencer, state: &MatchState, answer: &mut Option<(f32, u64)>) -> Result<()> {
    let interval = TEMPO_INTERVAL.div_duration_f64(state.stage()?.tick) as u64;
    if answer.is_none_or(|(_, asked)| state.ticks().abs_diff(asked) >= interval) {
        *answer = Some((sequencer.tempo(&state.view(None)?)?, state.ticks()));
    }
    Ok(())
}
