//! A game's effects as files, for browsers to play.

use std::collections::BTreeMap;
use std::io::Cursor;

use anyhow::Result;
use cabinet_engine::matches::Match;
use cabinet_engine::plugin::Plugin;
use cabinet_engine::sound::Sound;
use hound::{SampleFormat, WavSpec, WavWriter};

use super::mixer::Mixer;
use super::score::Score;

const RATE: u32 = 24_000;
/// In tenths of a second.
const LONGEST: usize = 50;

#[derive(Clone, Default)]
pub struct Effects(BTreeMap<String, Sound>);

impl Effects {
    /// Reads the game's `sounds.lua`, if it has one.
    pub fn load(plugin: &Plugin) -> Result<Self> {
        let script = plugin.content.game_script("sounds")?;
        script.map_or(Ok(Self::default()), |script| Ok(Self(Score::read(&plugin.info, &script)?.effects)))
    }

    /// With the effects of a match's mods, which take the place of any namesakes.
    pub fn with_those_of(mut self, match_: Option<&Match>) -> Self {
        self.0.extend(match_.into_iter().flat_map(Match::sounds));
        self
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The effect of this name as a WAV file, cut off after five seconds.
    pub fn wav(&self, name: &str) -> Option<Vec<u8>> {
        let (mut mixer, mut file, mut tenth) =
            (Mixer::default(), Cursor::new(Vec::new()), [0.0; RATE as usize / 10]);
        mixer.play(self.0.get(name)?);
        let spec =
            WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 16, sample_format: SampleFormat::Int };
        let mut writer = WavWriter::new(&mut file, spec).ok()?;
        for _ in 0..LONGEST {
            if !mixer.is_silent() {
                mixer.render(&mut tenth, RATE as f32);
                tenth
                    .iter()
                    .try_for_each(|sample| writer.write_sample((sample * f32::from(i16::MAX)) as i16))
                    .ok()?;
            }
        }
        writer.finalize().ok()?;
        Some(file.into_inner())
    }
}
