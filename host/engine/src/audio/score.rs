use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::content::Script;
use crate::plugin::Packed;
use crate::script::{Sandbox, SandboxConfig};
use crate::sound::{Sound, cue_names, read_sound};
use crate::wording::unknown;
use anyhow::{Context, Result, bail};
use cabinet_sdk::description::Description;
use mlua::{Function, Value};
use serde_json::json;

/// Beats a minute.
pub const USUAL_TEMPO: f32 = 120.0;
const TEMPOS: RangeInclusive<f64> = 20.0..=600.0;

/// A game's `sounds.lua`.
#[derive(Default)]
pub struct Score {
    /// By the name of their cue.
    pub effects: BTreeMap<String, Sound>,
    /// It is played in a loop.
    pub tune: Sound,
    /// With none, the tempo is the usual one.
    pub sequencer: Option<Sequencer>,
}

/// The script's `tempo` function.
pub struct Sequencer {
    tempo: Function,
    sandbox: Sandbox,
}

impl Score {
    /// Runs the script.
    pub fn read(game: &Description, script: &Script) -> Result<Self> {
        let sandbox = Sandbox::new(script, &SandboxConfig::plain(script))?;
        let label = &script.main.label;
        let Value::Table(returned) = sandbox.run_main()? else {
            bail!("{label}: it must return a table: return {{ effects = {{ … }} }}")
        };
        let entries: Vec<(String, Value)> = sandbox.host(|_| returned.pairs().collect())?;
        let (mut score, mut tempo) = (Self::default(), None);
        for (key, value) in entries {
            match (key.as_str(), value) {
                ("effects", value) => {
                    score.effects = read_effects(game, sandbox.data(&value)?).context(label.clone())?;
                }
                ("tune", value) => {
                    score.tune = read_sound(&sandbox.data(&value)?).context(format!("{label}: tune"))?;
                }
                ("tempo", Value::Function(function)) => tempo = Some(function),
                ("tempo", _) => bail!("{label}: tempo must be a function, such as function() return 90 end"),
                _ => bail!("{label}: {}", unknown("field", &key, ["effects", "tune", "tempo"])),
            }
        }
        Ok(Self { sequencer: tempo.map(|tempo| Sequencer { tempo, sandbox }), ..score })
    }
}

fn read_effects(game: &Description, written: serde_json::Value) -> Result<BTreeMap<String, Sound>> {
    // A table with nothing in it reads as a list.
    let written = if written == json!([]) { json!({}) } else { written };
    let effects =
        written.as_object().context("effects must be a table with a sound for each event's name")?;
    let cues = || cue_names(game);
    let read = |(name, sound): (&String, _)| match cues().any(|cue| cue == name) {
        true => Ok((name.clone(), read_sound(sound).with_context(|| format!("effect {name}"))?)),
        false => Err(unknown("event", name, cues())),
    };
    effects.iter().map(read).collect()
}

impl Sequencer {
    /// The beats a minute for a spectator's view.
    pub fn tempo(&self, view: &Packed) -> Result<f32> {
        let tempo = match self.sandbox.call(&self.tempo, self.sandbox.unpack(&view.0)?)? {
            Value::Integer(tempo) => tempo as f64,
            Value::Number(tempo) if !tempo.is_nan() => tempo,
            _ => {
                bail!("{}: tempo must return a number of beats a minute", self.sandbox.place_of(&self.tempo))
            }
        };
        Ok(tempo.clamp(*TEMPOS.start(), *TEMPOS.end()) as f32)
    }
}
