//! The check on what agents are given.

use anyhow::{Result, bail, ensure};
use cabinet_engine::plugin::{RandomPlay, Round, refusable};
use cabinet_sdk::Seat;

use super::subject::{Subject, is_look_due, some_seats};

pub fn keep_to_fog(subject: &Subject, _: &mut Vec<String>) -> Result<()> {
    subject.setups().try_for_each(|setup| {
        subject.play(&setup, |RandomPlay { round, ticks, .. }| {
            let mut seats = some_seats(setup.players.len()).into_iter().filter(|_| is_look_due(*ticks));
            seats.try_for_each(|seat| check(subject, round.as_ref(), seat, *ticks))
        })
    })
}

fn check(subject: &Subject, round: &dyn Round, seat: Seat, seed: u64) -> Result<()> {
    const LEAK: &str = "in its own imagined round: does it give away something hidden?";
    let real = subject.observed(round, seat)?;
    if let Some(stray) = real.floats.iter().find(|value| !(-1.0..=1.0).contains(*value)) {
        bail!("the observation of seat {seat} has {stray}, which is not from -1 to 1");
    }
    if let Some(layout) = &subject.plugin.info.observation {
        let planes = real.planes.chunks((usize::from(layout.width) * usize::from(layout.height)).max(1));
        for ((name, greatest), plane) in layout.planes.iter().zip(planes) {
            ensure!(
                plane.iter().all(|value| value <= greatest),
                "the plane '{name}' has a value above {greatest}"
            );
        }
    }
    let Ok(imagined) = refusable(round.imagine(seat, seed))? else { return Ok(()) };
    let imagined = subject.observed(&*imagined, seat)?;
    ensure!(real.mask == imagined.mask, "the action mask of seat {seat} differs {LEAK}");
    ensure!(real == imagined, "the observation of seat {seat} differs {LEAK}");
    Ok(())
}
