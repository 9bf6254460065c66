//! Times playing and composing the window's frames over whole rounds: `cargo bench --workspace --bench frames`.

use std::time::{Duration, Instant};

use anyhow::Result;
use cabinet::installation::CATALOGUE;
use cabinet::sound::Speaker;
use cabinet::window::{AppContext, MatchScreen, Screen};
use cabinet_engine::matches::{Audience, Match, Request};
use cabinet_room::controls::Controls;
use cabinet_sdk::Image;

const FRAMES: usize = 3600;

fn main() -> Result<()> {
    for (game, players) in [
        ("bomberman", &["veteran,count=8"][..]),
        ("cervi", &["veteran,count=8"]),
        ("snake", &["veteran,count=8"]),
        ("predator", &["predator=veteran,count=4", "prey=veteran,count=4"]),
    ] {
        let players = players.iter().map(|player| player.parse()).collect::<Result<_>>()?;
        let plan = Request { players, seed: Some(1), ..Request::default() }.plan(
            CATALOGUE.find(game)?,
            Audience::Window,
            &*CATALOGUE,
        )?;
        let mut screen = MatchScreen::new(
            Match::new(plan)?,
            &Controls::default(),
            AppContext::new(None, Speaker::default()),
        )?;
        let (mut frame, mut times) = (Image::new(1280, 720), Vec::new());
        for _ in 0..FRAMES {
            let started = Instant::now();
            screen.update(Duration::from_secs(1) / 60)?;
            screen.draw(&mut frame)?;
            times.push(started.elapsed());
        }
        times.sort();
        println!(
            "{game}: median {:.2?}, p99 {:.2?}, worst {:.2?}",
            times[FRAMES / 2],
            times[FRAMES * 99 / 100],
            times[FRAMES - 1]
        );
    }
    Ok(())
}
