//! A part being played: an oscillator under an envelope.

use std::f32::consts::TAU;
use std::sync::Arc;

use cabinet_sdk::Rng;

use crate::sound::{Part, Wave};

/// The seconds that a note takes to start and to stop, at least. A sudden edge would click.
const EDGE: f32 = 0.003;

/// Noise takes this many random values in each cycle of its note.
const NOISE_GRAIN: f32 = 8.0;

pub struct Voice {
    part: Arc<Part>,
    note: usize,
    /// How much of the note has been played, from 0 to 1.
    progress: f64,
    /// The place in the wave's cycle, from 0 to 1.
    phase: f32,
    /// The two random values that noise is moving between.
    noise: (f32, f32),
    chance: Rng,
}

impl Voice {
    pub fn new(part: Arc<Part>, seed: u64) -> Self {
        Self { part, note: 0, progress: 0.0, phase: 0.0, noise: (0.0, 0.0), chance: Rng::stream(seed, 0) }
    }

    pub fn is_over(&self) -> bool {
        self.note == self.part.notes.len()
    }

    /// The next sample of an effect, which plays once and at its own pace.
    pub fn once(&mut self, rate: f32) -> f32 {
        if self.is_over() { 0.0 } else { self.advance(self.part.seconds, rate) }
    }

    /// The next sample of a tune, which goes round and round.
    pub fn looped(&mut self, step_seconds: f32, rate: f32) -> f32 {
        if self.is_over() {
            self.note = 0;
        }
        self.advance(step_seconds, rate)
    }

    fn advance(&mut self, step_seconds: f32, rate: f32) -> f32 {
        let note = self.part.notes[self.note];
        let (seconds, progress) = (step_seconds * note.steps as f32, self.progress as f32);
        let sample = note.hertz.map_or(0.0, |hertz| {
            let slid = hertz * (self.part.slide * progress / 12.0).exp2();
            self.oscillate(slid / rate) * self.loudness(progress, seconds)
        });
        self.progress += 1.0 / f64::from(seconds * rate);
        if self.progress >= 1.0 {
            self.note += 1;
            // What is left over goes to the next note, or a tune's parts would drift apart.
            let next = self.part.notes[self.note % self.part.notes.len()];
            self.progress = (self.progress - 1.0) * f64::from(note.steps) / f64::from(next.steps);
        }
        sample
    }

    fn loudness(&self, progress: f32, seconds: f32) -> f32 {
        let left = (1.0 - progress).max(0.0);
        let swell = (progress * seconds / self.part.attack.max(EDGE)).min(1.0);
        let stop = (left * seconds / EDGE).min(1.0);
        self.part.volume * swell * stop * left.powf(self.part.fade)
    }

    fn oscillate(&mut self, cycles: f32) -> f32 {
        let cycles = if self.part.wave == Wave::Noise { cycles * NOISE_GRAIN } else { cycles }.min(0.5);
        self.phase += cycles;
        if self.phase >= 1.0 {
            self.phase -= 1.0;
            self.noise = (self.noise.1, self.chance.bits() as i16 as f32 / 32768.0);
        }
        let phase = self.phase;
        match self.part.wave {
            Wave::Sine => (phase * TAU).sin(),
            Wave::Triangle => 4.0 * (phase - 0.5).abs() - 1.0,
            Wave::Square => saw((phase + 0.5).fract(), cycles) - saw(phase, cycles),
            Wave::Saw => saw(phase, cycles),
            Wave::Noise => self.noise.0 + (self.noise.1 - self.noise.0) * phase,
        }
    }
}

/// A sawtooth whose jump is rounded over two samples, so that high notes don't alias.
fn saw(phase: f32, cycles: f32) -> f32 {
    let nearness = |distance: f32| (1.0 - distance / cycles).max(0.0).powi(2);
    2.0 * phase - 1.0 + nearness(phase) - nearness(1.0 - phase)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    const RATE: f32 = 48_000.0;

    fn played(part: Value) -> Vec<f32> {
        let mut voice = Voice::new(Arc::new(Part::read(&part).unwrap()), 1);
        std::iter::from_fn(|| (!voice.is_over()).then(|| voice.once(RATE))).collect()
    }

    fn cycles(samples: &[f32]) -> usize {
        samples.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count()
    }

    #[test]
    fn every_wave_has_its_notes_pitch_and_length() {
        for wave in ["sine", "triangle", "square", "saw"] {
            let samples = played(json!({"wave": wave, "notes": "A4 -", "seconds": 0.5}));
            assert!(samples.len().abs_diff(48_000) <= 1, "{wave}");
            assert!(cycles(&samples).abs_diff(440) <= 1, "{wave}: {}", cycles(&samples));
        }
    }

    #[test]
    fn a_slide_ends_that_many_semitones_away() {
        let samples = played(json!({"notes": "A5", "seconds": 5, "slide": -12}));
        assert!(cycles(&samples[..4800]).abs_diff(88) <= 1);
        assert!(cycles(&samples[samples.len() - 4800..]).abs_diff(44) <= 1);
    }

    #[test]
    fn notes_start_and_stop_without_a_click_and_keep_to_their_volume() {
        for wave in ["sine", "triangle", "square", "saw", "noise"] {
            let samples = played(json!({"wave": wave, "notes": "C5", "fade": 0, "volume": 0.5}));
            let peak = samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
            assert!((0.4..=0.501).contains(&peak), "{wave}: {peak}");
            assert!(samples[0].abs() < 0.01 && samples[samples.len() - 1].abs() < 0.01, "{wave}");
        }
    }
}
