//! Times seeks in a ten-minute replay of each game: `cargo bench --workspace --bench seek`.

use std::time::{Duration, Instant};

use anyhow::Result;
use cabinet::installation::CATALOGUE;
use cabinet_engine::matches::{Audience, Match, Request};
use cabinet_engine::replay::Timeline;
use cabinet_sdk::{Image, Look, Rng};
use cabinet_system::files::open_replay;
use cabinet_system::files::output;

const LENGTH: Duration = Duration::from_secs(600);
const SEEKS: usize = 200;

fn main() -> Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    for game in CATALOGUE.all().0 {
        let request = Request { seed: Some(1), rounds: Some(u32::MAX), ..Request::default() };
        let mut sample = Match::new(request.plan(game.clone(), Audience::Headless, &*CATALOGUE)?)?;
        sample.start_round()?;
        let ticks = LENGTH.div_duration_f64(sample.state().stage()?.tick) as u64;
        let mut played = Match::new(Request { ticks: Some(ticks), ..request }.plan(
            game.clone(),
            Audience::Headless,
            &*CATALOGUE,
        )?)?;
        played.record_to(output(file.path())?)?;
        played.play_out(|_| {})?;

        let (recording, mut rng, mut frame) = (
            open_replay(file.path(), |header| CATALOGUE.recorded(header))?,
            Rng::new(1),
            Image::new(960, 660),
        );
        let mut times = Vec::new();
        // The slowest kind of seek: into another round, up to the first picture of it.
        for _ in 0..SEEKS {
            let started = Instant::now();
            let mut timeline = Timeline::load(&recording, rng.below(recording.rounds.len()))?;
            timeline.seek(rng.below(timeline.length as usize) as u64)?;
            timeline.state().draw(Look::SPECTATOR, &mut frame)?;
            times.push(started.elapsed());
        }
        times.sort();
        let (name, kilobytes) = (&game.info.name, file.path().metadata()?.len() / 1000);
        println!("{name}: {kilobytes} kB, median {:.1?}, worst {:.1?}", times[SEEKS / 2], times[SEEKS - 1]);
    }
    Ok(())
}
