//! The engine as a library, and the guards at its edges.

use std::sync::{Arc, Mutex};

use anyhow::Result;
use cabinet::installation::CATALOGUE;
use cabinet_engine::bot::{Bot, BotSetup, BotSource, Question, RadioMessage};
use cabinet_engine::content::{Content, Document};
use cabinet_engine::matches::{Audience, Driver, Match, Plan, Request};
use cabinet_engine::plugin::Round;
use cabinet_engine::replay::Playback;
use cabinet_engine::state::MatchState;
use cabinet_sdk::description::RuleValues;
use cabinet_sdk::{Buttons, Rng, Seat};
use cabinet_system::files::open_replay;
use cabinet_system::files::output;
use cabinet_system::{Catalogue, Installation};
use rand::RngExt;
use serde_json::Value;

use crate::support::{TestDir, game};

fn plan(name: &str) -> Plan {
    Request { seed: Some(1), ..Request::default() }.plan(game(name), Audience::Headless, &*CATALOGUE).unwrap()
}

/// A bot in Rust, which turns left and tells of each call.
#[derive(Clone, Debug, Default)]
struct Diarist {
    seat: u16,
    diary: Arc<Mutex<Vec<String>>>,
    file: Document,
}

impl BotSource for Diarist {
    fn name(&self) -> &str {
        "diarist"
    }

    fn summary(&self) -> &str {
        ""
    }

    fn main(&self) -> &Document {
        &self.file
    }

    fn modules(&self) -> Vec<(&str, &Document)> {
        Vec::new()
    }

    fn reread(&self, _: &Content) -> Result<Arc<dyn BotSource>> {
        Ok(Arc::new(self.clone()))
    }

    fn load(&self, setup: &BotSetup<'_>) -> Result<Box<dyn Bot>> {
        Ok(Box::new(Self { seat: setup.seat.number(), ..self.clone() }))
    }
}

impl Bot for Diarist {
    fn start_round(&mut self, _: &RuleValues) -> Result<()> {
        Ok(())
    }

    fn ask(&mut self, Question { view, .. }: Question<'_>) -> Result<()> {
        self.diary.lock().unwrap().push(format!("ask {}", view.decode::<Value>()?["seat"]));
        Ok(())
    }

    fn answer(&mut self, _: &dyn Round, _: &mut Vec<RadioMessage>) -> Result<Buttons> {
        self.diary.lock().unwrap().push(format!("answer {}", self.seat));
        Ok(Buttons::nth(0))
    }
}

#[test]
fn any_kind_of_bot_plays_and_all_are_asked_before_any_answers() {
    let (mut plan, diarist) = (plan("cervi"), Diarist::default());
    plan.seats[..2].iter_mut().for_each(|it| it.driver = Driver::Bot(Arc::new(diarist.clone())));
    let mut match_ = Match::new(plan).unwrap();
    match_.start_round().and_then(|()| match_.tick()).unwrap();
    assert_eq!(*diarist.diary.lock().unwrap(), ["ask 1", "ask 2", "answer 1", "answer 2"]);
    assert_eq!(match_.state().held()[..2], [Buttons::nth(0); 2]);
}

#[test]
fn a_state_is_a_value_that_another_thread_can_play_on() {
    let mut match_ = Match::new(plan("bomberman")).unwrap();
    (0..300).try_for_each(|_| match_.step()).unwrap();
    let hash = |state: &MatchState| state.round().unwrap().hash().unwrap();
    let before = hash(match_.state());
    let play_on = || {
        let mut copy = match_.state().try_clone().unwrap();
        std::thread::spawn(move || (0..300).try_for_each(|_| copy.tick()).map(|()| hash(&copy)))
    };
    let [one, other] = [play_on(), play_on()].map(|thread| thread.join().unwrap().unwrap());
    assert!(one == other && one != before && hash(match_.state()) == before);
}

#[test]
fn the_engine_finds_only_what_it_is_handed() {
    assert!(Catalogue::new(Installation::default()).all().0.is_empty());
    let bundled_games = cabinet_bundle::GAMES.into();
    let cervi =
        Catalogue::new(Installation { bundled_games, ..Installation::default() }).find("cervi").unwrap();
    assert!(cervi.content.game_script("scoring").unwrap().is_none());
}

#[test]
fn a_replay_plays_under_the_revision_that_it_was_recorded_with() {
    let dir = TestDir::new();
    let specimen = CATALOGUE.load(&dir.path(&dir.library("fixture_games", "specimen"))).unwrap();
    let mut match_ = Match::new(Plan { rounds: Some(1), ..Plan::bare(specimen.clone(), 1) }).unwrap();
    match_.record_to(output(&dir.path("a.replay")).unwrap()).and_then(|()| match_.play_out(|_| {})).unwrap();
    let mut round = open_replay(&dir.path("a.replay"), |_| Ok(specimen.clone())).unwrap().round(0).unwrap();
    assert_eq!(round.start.setup.revision, 3);
    let seen = [2, 0, 9].map(|revision| {
        Arc::make_mut(&mut round).start.setup.revision = revision;
        let view = Playback::after(MatchState::new(specimen.clone()), &round)
            .unwrap()
            .state()
            .round()
            .unwrap()
            .view(None)
            .unwrap();
        view.decode::<Value>().unwrap()["revision"].take()
    });
    assert_eq!(seen, [2, 3, 3]);
}

#[test]
fn a_restarted_round_leaves_nothing_behind() {
    let dir = TestDir::new();
    dir.write("fails.lua", "function think() error('no') end").write(
        "once.lua",
        "function on.round_start(round)
           if not started then started = true score.add(1, 5) banner('first') finish() end
           score.add(2, round)
         end",
    );
    let path = |name| dir.path(name).display().to_string();
    let players = [path("fails.lua"), "rookie".into()].map(|who| who.parse().unwrap()).into();
    let request = Request { players, scoring: Some(dir.path("once.lua")), ..Request::default() };
    let mut match_ = Match::new(request.plan(game("cervi"), Audience::Window, &*CATALOGUE).unwrap()).unwrap();
    (0..5).try_for_each(|_| match_.step()).unwrap();
    assert!(match_.state().is_last_round() && match_.faults().len() == 1);
    match_.start_round().unwrap();
    let state = match_.state();
    assert!(!state.is_last_round() && state.banner().is_none() && match_.faults().is_empty());
    assert_eq!([0, 1].map(|index| state.seats().get(Seat::from_index(index)).unwrap().score.0), [0.0, 1.0]);
}

#[test]
fn the_sdks_generator_serves_rand() {
    let roll = |seed| Rng::new(seed).random_range(0..1_000_000);
    assert!(roll(1) == roll(1) && roll(1) != roll(2));
}

#[test]
fn a_match_file_that_names_a_library_loads_it_only_if_that_is_trusted() {
    let dir = TestDir::new();
    let library = dir.library("fixture_games", "sent/tally");
    dir.write("sent/match.yaml", format!("game: ./{}", &library[5..])).write("plain.yaml", "game: cervi");
    for command in [
        "run sent/match.yaml",
        "check sent/match.yaml",
        "bench sent/match.yaml",
        "grade sent/match.yaml a --against b",
    ] {
        dir.refuses(command, &["native code", &library[5..], "--trust-library"]);
    }
    ["run", "check"]
        .into_iter()
        .for_each(|command| _ = dir.run(&format!("{command} sent/match.yaml --trust-library")));
    assert_eq!(dir.run("run plain.yaml").1, "");
}

#[test]
fn yaml_that_would_unfold_hugely_and_endless_mods_are_refused() {
    let dir = TestDir::new();
    let flat = format!("[&a~[{}]{}]", "1,".repeat(9000), ",*a".repeat(9000));
    let long = format!("[&a~{}{}]", "x".repeat(30_000), ",*a".repeat(9000));
    for value in [flat, long] {
        dir.write("m.yaml", format!("game: cervi\nrules:\n  starts: {}", value.replace('~', " ")));
        dir.refuses("run m.yaml", &["m.yaml", "100,000 values or 1 MiB"]);
        dir.refuses(&format!("run cervi --set starts={value}"), &["100,000 values or 1 MiB"]);
    }
    dir.write("m.yaml", format!("game: cervi\nmods: [&a gaps{}]", ",*a".repeat(19_999)));
    dir.refuses("run m.yaml", &["limit is 100 mods", "20000"]);
}

#[test]
fn a_library_loads_without_a_temporary_folder() {
    let dir = TestDir::new();
    let mut run = dir.command(&format!("run {}", dir.library("fixture_games", "tally")));
    assert!(run.env("TMPDIR", dir.path("missing")).output().unwrap().status.success());
}

#[test]
#[cfg(target_os = "linux")]
fn a_library_that_is_found_again_is_loaded_once() {
    let dir = TestDir::new();
    let path = dir.path(&dir.library("fixture_games", "tally"));
    let marked = [std::fs::read(&path).unwrap(), vec![7; 4321]].concat();
    std::fs::write(&path, &marked).unwrap();
    (0..5).for_each(|_| _ = CATALOGUE.load(&path).unwrap());
    let open = std::fs::read_dir("/proc/self/fd").unwrap().flatten().flat_map(|it| it.path().metadata());
    assert_eq!(open.filter(|file| file.len() == marked.len() as u64).count(), 1);
}

#[test]
fn a_state_that_is_saved_and_restored_plays_on_the_same() {
    for (name, mods) in [("cervi", vec![]), ("bomberman", vec!["sudden_death".into()]), ("predator", vec![])]
    {
        let game = CATALOGUE.find(name).unwrap();
        let request = Request { seed: Some(3), mods, ..Request::default() };
        let mut match_ =
            Match::quiet(request.plan(game.clone(), Audience::Headless, &*CATALOGUE).unwrap()).unwrap();
        match_.start_round().unwrap();
        (0..20).for_each(|_| match_.tick().unwrap());
        let bytes = match_.state().save().unwrap();
        let mut states =
            [match_.state().try_clone().unwrap(), MatchState::restore(game.clone(), &bytes).unwrap()];
        for state in &mut states {
            (0..20).for_each(|_| state.tick().unwrap());
        }
        assert_eq!(states[0].save().unwrap(), states[1].save().unwrap());
        assert_ne!(states[0].save().unwrap(), bytes);
        assert!(MatchState::restore(game, &bytes[..bytes.len() / 2]).is_err());
    }
}
