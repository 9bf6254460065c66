//! The back end for every system but Linux, where the `cpal` feature builds it too.

use std::convert::Infallible;
use std::sync::mpsc;

use anyhow::{Context, Result};
use cpal::ErrorKind;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

use super::Speaker;

/// Feeds the default device for as long as it works.
pub fn play(speaker: &Speaker) -> Result<Infallible> {
    let device = cpal::default_host().default_output_device().context("there is no sound device")?;
    let config = device.default_output_config()?.config();
    let (channels, rate) = (usize::from(config.channels), config.sample_rate);
    let (speaker, mut mono) = (speaker.clone(), Vec::new());
    let fill = move |frames: &mut [f32], _: &cpal::OutputCallbackInfo| {
        mono.resize(frames.len() / channels, 0.0);
        speaker.render(&mut mono, rate);
        frames.chunks_mut(channels).zip(&mono).for_each(|(frame, sample)| frame.fill(*sample));
    };
    let (report, errors) = mpsc::channel();
    let stream = device.build_output_stream(config, fill, move |error| _ = report.send(error), None)?;
    stream.play()?;
    let is_fatal = |error: &cpal::Error| {
        !matches!(error.kind(), ErrorKind::DeviceChanged | ErrorKind::Xrun | ErrorKind::RealtimeDenied)
    };
    Err(errors.iter().find(is_fatal).context("the sound device has gone")?.into())
}
