//! What `export` and `playground` refuse, and what they put together. `host/web/test` opens the pages.

use std::io::Cursor;

use cabinet_engine::matches::{Audience, Match, Parcel, Request};
use cabinet_engine::replay::{Recording, verify};
use cabinet_system::files::open_replay;

use crate::support::{TestDir, game};
use cabinet::installation::CATALOGUE;

#[test]
fn what_a_browser_cannot_run_is_explained() {
    let dir = TestDir::new();
    let library = dir.library("fixture_games", "tally");
    dir.write("bot.py", "def think(view): pass").run("run cervi --seed 1 --record a.replay");
    for (what, expected) in [
        (&*library, "native code"),
        ("cervi -p human -p bot.py", "the bot bot is a program"),
        ("cervi --from 1:0", "are for a replay"),
        ("a.replay --mod gaps", "as it was played"),
        ("a.replay --from 1:9 --to 1:3", "has to come after"),
        ("a.replay --to 2:0", "no round 2"),
    ] {
        dir.refuses(&format!("export {what} --out a.html"), &[expected]);
    }
    dir.refuses("export a.replay --out a.replay", &["ends in .html"]);
}

#[test]
fn a_program_without_its_web_engine_says_how_to_get_it() {
    let dir = TestDir::new();
    dir.write("bin/none", "");
    let program = dir.path(&format!("bin/cabinet{}", std::env::consts::EXE_SUFFIX));
    std::fs::hard_link(dir.command("").get_program(), &program)
        .or_else(|_| std::fs::copy(dir.command("").get_program(), &program).map(drop))
        .unwrap();
    let complaint = || {
        let output = std::process::Command::new(&program)
            .arg("playground")
            .env("CABINET_HOME", dir.path("home"))
            .output();
        String::from_utf8(output.unwrap().stderr).unwrap()
    };
    crate::support::assert_mentions(&complaint(), &["wasn't built", "./web.sh", "home"]);
    dir.write("home/web/build.txt", "an older one");
    crate::support::assert_mentions(&complaint(), &["another build", "./web.sh"]);
}

#[test]
fn a_parcel_plays_as_its_plan_does_and_names_no_folder() {
    let dir = TestDir::new();
    dir.write("own/main.lua", "local way = require 'way' function think() return way end")
        .write("own/way.lua", "return 'left'");
    let players = [&*format!("prey={}", dir.path("own").display()), "predator=swimmer,count=2"]
        .map(|it| it.parse().unwrap());
    let request = Request { players: players.into(), seed: Some(5), ..Request::default() };
    let plan =
        request.plan(CATALOGUE.playable("reef".as_ref()).unwrap(), Audience::Headless, &*CATALOGUE).unwrap();
    let bytes = rmp_serde::to_vec_named(&Parcel::of(&plan, Some(5), None).unwrap()).unwrap();
    assert!(!String::from_utf8_lossy(&bytes).contains(dir.path("own").to_str().unwrap()));
    let arrived = rmp_serde::from_slice::<Parcel>(&bytes).unwrap().plan(game("predator"));
    let [sent, arrived] = [plan, arrived].map(|plan| {
        let mut match_ = Match::new(plan).unwrap();
        serde_json::json!(match_.play_out(|_| {}).and_then(|()| match_.finish()).unwrap())
    });
    assert_eq!(sent, arrived);
}

#[test]
fn a_modes_replay_keeps_its_title() {
    let dir = TestDir::new();
    dir.write("duel.yaml", "{game: cervi, title: Duel}").run("run duel.yaml --ticks 1 --record a.replay");
    assert_eq!(open_replay(&dir.path("a.replay"), |_| Ok(game("cervi"))).unwrap().title(), "Duel");
}

#[test]
fn any_excerpt_of_a_replay_plays_its_rounds() {
    let dir = TestDir::new();
    dir.write("old.replay", crate::stored::stored("cervi.replay"))
        .run("run cervi --seed 1 --rounds 4 --record new.replay");
    for name in ["old.replay", "new.replay"] {
        let whole = open_replay(&dir.path(name), |_| Ok(game("cervi"))).unwrap();
        for (first, last) in
            (0..whole.rounds.len()).flat_map(|last| (0..=last).map(move |first| (first, last)))
        {
            let part = Recording::read(name, Cursor::new(whole.excerpt(first..=last).unwrap()), |_| {
                Ok(game("cervi"))
            })
            .unwrap();
            let numbers = Vec::from_iter(
                part.rounds.iter().map(|it| it.number as usize - 1).filter(|&it| it > 0 || first == 0),
            );
            assert_eq!(numbers, Vec::from_iter(first..=last), "{name}");
            verify(&part).unwrap();
        }
    }
}
