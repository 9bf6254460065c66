use std::collections::VecDeque;
use std::sync::Arc;

use crate::sound::Sound;

use super::voice::Voice;

/// One more effect voice than this ends the oldest.
const MOST_VOICES: usize = 24;

const STEPS_PER_BEAT: f32 = 2.0;

/// Adds the effects and the tune together.
pub struct Mixer {
    /// From 0 to 1.
    gain: f32,
    effects: VecDeque<Voice>,
    /// Seeds each voice, so that no two noises are alike.
    started: u64,
    tune: Sound,
    tune_voices: Vec<Voice>,
    /// Beats a minute, or `None` while the tune is hushed.
    tempo: Option<f32>,
}

impl Default for Mixer {
    fn default() -> Self {
        Self {
            gain: 1.0,
            effects: VecDeque::new(),
            started: 0,
            tune: Sound::default(),
            tune_voices: Vec::new(),
            tempo: None,
        }
    }
}

impl Mixer {
    /// From 0 to 1.
    pub fn set_volume(&mut self, volume: f32) {
        // Squared, so that equal steps sound about equal.
        self.gain = if volume > 0.0 { volume.min(1.0).powi(2) } else { 0.0 };
        if self.gain == 0.0 {
            self.drop_effects();
        }
    }

    /// Ends those that are sounding.
    pub fn drop_effects(&mut self) {
        self.effects.clear();
    }

    /// Starts an effect.
    pub fn play(&mut self, effect: &Sound) {
        if self.gain > 0.0 {
            let voices = self.voices(effect);
            self.effects.extend(voices);
            self.effects.drain(..self.effects.len().saturating_sub(MOST_VOICES));
        }
    }

    /// Goes on with the tune, or starts it if it is another one.
    pub fn play_tune(&mut self, tune: &Sound, tempo: f32) {
        if !Arc::ptr_eq(&self.tune, tune) {
            (self.tune, self.tune_voices) = (tune.clone(), self.voices(tune));
        }
        self.tempo = Some(tempo);
    }

    /// Holds the tune where it is.
    pub fn hush(&mut self) {
        self.tempo = None;
    }

    /// Stops the tune, and forgets how far it had got.
    pub fn end_tune(&mut self) {
        (self.tune, self.tune_voices, self.tempo) = Default::default();
    }

    /// Whether it would render only zeros.
    pub fn is_silent(&self) -> bool {
        self.gain == 0.0 || self.effects.is_empty() && (self.tempo.is_none() || self.tune.is_empty())
    }

    /// Fills in the next samples, of which there are `rate` in a second.
    pub fn render(&mut self, samples: &mut [f32], rate: f32) {
        samples.fill(0.0);
        if self.is_silent() {
            return;
        }
        for voice in &mut self.effects {
            samples.iter_mut().for_each(|sample| *sample += voice.once(rate));
        }
        self.effects.retain(|voice| !voice.is_over());
        if let Some(tempo) = self.tempo {
            let step_seconds = 60.0 / tempo / STEPS_PER_BEAT;
            for voice in &mut self.tune_voices {
                samples.iter_mut().for_each(|sample| *sample += voice.looped(step_seconds, rate));
            }
        }
        samples.iter_mut().for_each(|sample| *sample = sample.tanh() * self.gain);
    }

    fn voices(&mut self, sound: &Sound) -> Vec<Voice> {
        let first_seed = self.started;
        self.started += sound.len() as u64;
        sound.iter().zip(first_seed..).map(|(part, seed)| Voice::new(part.clone(), seed)).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::sound::read_sound;

    use super::*;

    fn beep() -> Sound {
        read_sound(&json!({"wave": "square", "notes": "A4 .", "volume": 1, "fade": 0})).unwrap()
    }

    /// The peak in each hundredth of the next second.
    fn second(mixer: &mut Mixer) -> Vec<f32> {
        let mut samples = vec![0.0; 48_000];
        mixer.render(&mut samples, 48_000.0);
        samples.chunks(480).map(|chunk| chunk.iter().fold(0.0, |peak, it| it.abs().max(peak))).collect()
    }

    #[test]
    fn a_flood_of_effects_is_bounded_and_then_over() {
        let mut mixer = Mixer::default();
        (0..1000).for_each(|_| mixer.play(&beep()));
        assert_eq!(mixer.effects.len(), MOST_VOICES);
        let peaks = second(&mut mixer);
        assert!(peaks[5] > 0.9 && peaks.iter().all(|peak| *peak <= 1.0));
        assert!(mixer.is_silent());
    }

    #[test]
    fn the_volume_scales_the_mix_and_mute_saves_nothing_up() {
        let peak_at = |volume| {
            let mut mixer = Mixer::default();
            mixer.set_volume(volume);
            mixer.play(&beep());
            mixer.set_volume(volume.max(0.5));
            second(&mut mixer)[5]
        };
        assert_eq!(
            [0.5, 0.0, -1.0, f32::NAN, 7.0].map(|it| peak_at(it) / peak_at(1.0)),
            [0.25, 0., 0., 0., 1.]
        );
    }

    #[test]
    fn a_tune_repeats_at_its_tempo_until_it_is_hushed() {
        let (mut mixer, tune) = (Mixer::default(), beep());
        for (tempo, beats) in [(120.0, 2), (300.0, 5)] {
            mixer.play_tune(&tune, tempo);
            let peaks = second(&mut mixer);
            assert_eq!(peaks.windows(2).filter(|pair| pair[0] > 0.1 && pair[1] <= 0.1).count(), beats);
        }
        mixer.hush();
        assert!(mixer.is_silent() && second(&mut mixer).iter().all(|peak| *peak == 0.0));
    }
}
