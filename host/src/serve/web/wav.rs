//! An effect as a file, for browsers to play.

use std::io::Cursor;

use cabinet_engine::audio::Mixer;
use cabinet_engine::sound::Sound;
use hound::{SampleFormat, WavSpec, WavWriter};

const RATE: u32 = 24_000;
/// In tenths of a second.
const LONGEST: usize = 50;

pub fn encode(effect: &Sound) -> hound::Result<Vec<u8>> {
    let (mut mixer, mut file, mut tenth) =
        (Mixer::default(), Cursor::new(Vec::new()), [0.0; RATE as usize / 10]);
    mixer.play(effect);
    let spec =
        WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 16, sample_format: SampleFormat::Int };
    let mut writer = WavWriter::new(&mut file, spec)?;
    for _ in 0..LONGEST {
        if !mixer.is_silent() {
            mixer.render(&mut tenth, RATE as f32);
            tenth.iter().try_for_each(|sample| writer.write_sample((sample * f32::from(i16::MAX)) as i16))?;
        }
    }
    writer.finalize().map(|()| file.into_inner())
}
