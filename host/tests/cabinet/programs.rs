//! Bots that are programs, doing all that a Lua one does.

use std::time::Duration;

use cabinet::installation::CATALOGUE;
use cabinet_engine::bot::Shape;
use cabinet_engine::matches::{Audience, Match, Request, SeatRequest};
use cabinet_engine::reload::HotReload;
use cabinet_sdk::Buttons;
use serde_json::json;

use crate::support::{self, TestDir, assert_mentions};

pub const CHASE: &str = "-p prey=rookie --arena pantry --seed 1";

/// A Python program that speaks the protocol itself, and runs `BODY` at each think.
pub fn raw(dir: &TestDir, body: &str) {
    let program = "import json, os, sys, time
def say(**message): print(json.dumps(message), flush=True)
for line in sys.stdin:
    m = json.loads(line)
    if m['type'] == 'hello': say(type='ready')
    if m['type'] == 'think':
        BODY
        say(type='act', id=m['id'], buttons=['left'], mood='fine')
";
    dir.write("raw/bot.yaml", "run: [python3, raw.py]").write("raw/raw.py", program.replace("BODY", body));
}

fn live_match(dir: &TestDir, bot: &str) -> Match {
    let players = vec![SeatRequest::named(dir.path(bot)), SeatRequest::named("rookie")];
    let request = Request { players, seed: Some(1), rounds: Some(2), ..Request::default() };
    let mut match_ =
        Match::quiet(request.plan(support::game("cervi"), Audience::Headless, &*CATALOGUE).unwrap()).unwrap();
    match_.start_round().unwrap();
    match_
}

/// Tries again until something has come about, which is soon on any computer that isn't broken.
pub fn eventually(mut has_happened: impl FnMut() -> bool) {
    assert!((0..6000).any(|_| has_happened() || (std::thread::sleep(Duration::from_millis(10)), false).1));
}

#[test]
fn the_c_starter_builds_once_and_leaves_its_folder_alone() {
    let dir = TestDir::new();
    dir.run("new bot predator my.c");
    dir.write("my/bot.yaml", dir.read("my/bot.yaml").replace("-Wall", "-Wall, -Wextra, -Werror"));
    let play = || dir.json(&format!("run predator -p predator=my,count=2 {CHASE} --rounds 2"));
    let report = play();
    assert_eq!((&report["faults"], &report), (&json!([]), &play()));
    assert!(!dir.path("my/bot").exists());
    dir.write("my/bot.c", "int main() { oops }");
    dir.refuses("run cervi -p my -p rookie", &["my/bot.yaml", "build failed (exit ", "bot.c:1"]);
}

#[test]
#[ignore = "needs Python and Node.js"]
fn every_starter_plays_and_repeats() {
    for (game, file, bot) in [
        ("bomberman", "my.py", "my.py"),
        ("cervi", "my.py", "my.py"),
        ("predator", "my.py", "my.py"),
        ("predator", "my.js", "my"),
    ] {
        let dir = TestDir::new();
        dir.run(&format!("new bot {game} {file}"));
        let table = if game == "predator" { "predator=BOT -p prey=BOT" } else { "BOT -p rookie" };
        let play = || dir.json(&format!("run {game} -p {} --seed 3 --ticks 900", table.replace("BOT", bot)));
        let report = play();
        assert_eq!((&report["faults"], &report), (&json!([]), &play()), "{game} {file}");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_python_bot_decides_just_as_its_lua_twin() {
    let dir = TestDir::new();
    dir.write(
        "twin.lua",
        "function think(view)
            local best, choice = -1
            for _, side in ipairs {'left', 'right'} do
                local sim = game.imagine():copy()
                local worth = sim:step({[view.seat] = side}, 10)
                if sim:alive() and not sim:places() then worth = sim:rays{angles = {0}}[1] + sim:view().me.x // 100 end
                if worth > best then best, choice = worth, side end
            end
            return game.survival{ticks = 30} < 30 and choice
        end",
    );
    dir.write(
        "twin.py",
        "from cabinet import game
def worth(view, side):
    sim = game.imagine().copy()
    played = sim.step({view.seat: side}, 10)
    return sim.rays(angles=[0])[0] + sim.view()['me'].x // 100 if sim.alive() and not sim.places() else played
def think(view):
    choice = max(['left', 'right'], key=lambda side: worth(view, side))
    return game.survival(ticks=30.0) < 30 and choice
",
    );
    dir.run("run cervi -p twin.lua -p rookie --seed 1 --ticks 600 --record lua.replay");
    assert_eq!(dir.json("replay lua.replay --bot 1=twin.py"), json!({"differs_at": null}));
    assert_eq!(
        dir.json("replay lua.replay --from 1:100 --take-over 1=twin.py --ticks 50")["faults"],
        json!([])
    );
}

#[test]
#[ignore = "needs Python"]
fn it_hears_of_rounds_and_rules_and_shares_the_radio_with_lua() {
    let dir = TestDir::new();
    dir.write(
        "mate.lua",
        "function think(view) if view.radio[1] then radio.send {view.radio[1].value.n + 1} end end",
    );
    dir.write("helper.py", "GREETING = 'héllo'").write(
        "my.py",
        "\u{feff}from cabinet import radio, rules\r
import helper\r
def on_round_start(number): print(helper.GREETING, number, rules.max_moves)\r
def on_round_end(result): print(result.round, result.place, result.won)\r
def think(view):\r
    if view.tick == 0: radio.send({'n': 41})\r
    for message in view.radio: print(message.seat, message.value, view.me.nothing)\r
",
    );
    let prints = dir
        .prints(&format!("run predator -p predator=my.py -p predator=mate.lua {CHASE} --set max_moves=10"));
    assert_eq!(prints, ["héllo 1 10", "2 [42] None", "1 2 False"]);
}

#[test]
#[ignore = "needs Python"]
fn the_protocol_ignores_what_it_does_not_know_and_answers_in_order() {
    let dir = TestDir::new();
    raw(
        &dir,
        "say(type='gossip', id=[]); print(); \
        say(type='ask', queries=[dict(name='imagine'), dict(name='step', sim=0, ticks=2), dict(name='visible', **{k: m['view']['me'][k] for k in 'xy'})]); \
        print(input(), file=sys.stderr)",
    );
    let prints = dir.prints(&format!("run predator -p predator=raw {CHASE} --ticks 1"));
    assert_eq!(prints, [r#"{"type":"answers","answers":[0,2,true]}"#]);
}

#[test]
#[ignore = "needs Python"]
fn all_think_at_once_even_when_they_ask_the_game() {
    let dir = TestDir::new();
    dir.write(
        "meet.py",
        "import os, time
from cabinet import game
def think(view):
    game.rays(angles=[0])
    open(f'seat{view.seat}', 'w').close()
    while not os.path.exists(f'seat{3 - view.seat}'): time.sleep(0.001)
",
    );
    assert_eq!(dir.json("run cervi -p meet.py,count=2 --ticks 1 --trust-programs")["faults"], json!([]));
}

#[test]
#[ignore = "needs Python"]
fn in_live_play_a_late_bot_keeps_its_buttons_and_a_saved_one_takes_over() {
    let dir = TestDir::new();
    dir.write(
        "my/main.py",
        "import os, time
from cabinet import draw
def think(view):
    draw.text(1, 2, view.tick)
    while view.tick == 2 and not os.path.exists('go'): time.sleep(0.001)
    return 'left' if view.tick == 0 else 'right'
",
    );
    let mut match_ = live_match(&dir, "my");
    match_.tick().unwrap();
    assert!(matches!(&match_.bots()[0].bot.inspect().overlay[..], [Shape::Text { text, .. }] if text == "0"));
    match_.thinking().is_throttled = true;
    (0..10).for_each(|_| match_.tick().unwrap());
    assert_eq!(match_.state().held()[0], Buttons::nth(0));
    assert_mentions(&match_.warnings().concat(), &["can't keep up"]);

    dir.write("my/go", "");
    match_.thinking().is_throttled = false;
    (0..2).for_each(|_| match_.tick().unwrap());
    assert_eq!(match_.state().held()[0], Buttons::nth(1));

    let (mut reload, pause) = (HotReload::new(&*CATALOGUE), Duration::from_secs(1));
    dir.write("my/main.py", "def think(view) oops");
    eventually(|| reload.poll(pause, &mut match_));
    assert_mentions(reload.errors().next().unwrap(), &["main.py:1: SyntaxError", "plays on"]);
    dir.write("my/main.py", "def think(view): pass");
    eventually(|| reload.poll(pause, &mut match_));
    (0..2).for_each(|_| match_.tick().unwrap());
    assert_eq!(
        (match_.state().held()[0], reload.errors().count(), match_.faults().len()),
        (Buttons::NONE, 0, 0)
    );
}

#[test]
#[ignore = "needs Python"]
fn in_live_play_a_failure_after_its_round_costs_the_next_nothing() {
    let dir = TestDir::new();
    dir.write(
        "my/main.py",
        "import os, time
def think(view): return 'left'
def on_round_end(result):
    while not os.path.exists('go'): time.sleep(0.001)
    1 / 0",
    );
    let mut match_ = live_match(&dir, "my");
    match_.thinking().is_throttled = true;
    while match_.rounds().is_empty() {
        match_.tick().unwrap();
    }
    dir.write("my/go", "");
    match_.thinking().is_throttled = false;
    match_.start_round().and_then(|()| match_.tick()).unwrap();
    assert_eq!((match_.state().held()[0], match_.faults().len()), (Buttons::nth(0), 0));
    assert_mentions(&match_.bots()[0].bot.inspect().prints.concat(), &["round before", "ZeroDivisionError"]);
}

#[test]
#[ignore = "needs Python"]
fn a_class_in_several_languages_is_all_accounted_for() {
    let dir = TestDir::new();
    let idle = "def think(view): pass";
    dir.write("class/ana.py", idle).write("class/ben/bot.py", idle).write("class/cy.lua", support::IDLE);
    dir.write("class/dee.py", "def think(:").write("class/eve/bot.js", "").run("new bot cervi class/flo.c");
    let (table, notes) = dir.run("tournament cervi class --matches 2 --seed 1 --out league");
    assert_mentions(&table, &["ana", "ben", "cy", "flo"]);
    assert_mentions(&notes, &["dee: class/dee.py:1: SyntaxError", "eve: cannot tell how to run"]);
    dir.refuses("tournament cervi class --matches 2 --out league --think-ms 7", &["--think-ms has changed"]);
    dir.refuses("check cervi class", &["ok     class/ana.py: a bot", "2 of 6 checks failed"]);
    dir.write("class/main.py", idle).write("class/bot.yaml", "run: [cat]");
    dir.refuses(
        "check cervi class",
        &["ok     class/main.py", "class/bot.yaml lies among other bots", "3 of 8"],
    );
}

#[test]
fn a_recipe_that_is_wrong_says_where() {
    let dir = TestDir::new();
    for (config, words) in [
        ("run: []", "bot.yaml:1: a command is a list"),
        ("run: [./bot]\nbiuld: make", "unknown field `biuld`"),
        ("run: [./bot]\nbuild: make && make test", "bot.yaml:2: no shell reads"),
        ("run: no-such-program", "cannot start no-such-program"),
        ("run: ./absent", "absent"),
    ] {
        dir.write("my/bot.yaml", config).refuses("run cervi -p my -p rookie", &["my/bot.yaml", words]);
    }
    dir.write("my.py", "def think(view): pass");
    let output =
        dir.command("run cervi -p my.py -p rookie").env("CABINET_PYTHON", "no-python").output().unwrap();
    assert_mentions(&String::from_utf8_lossy(&output.stderr), &["CABINET_PYTHON", "no-python"]);
}

#[test]
#[ignore = "needs Python"]
fn a_python_bots_own_generators_follow_the_matchs_seed() {
    let bot = "import random\nrandom.seed()\n\
        def think(view): print(random.random(), random.Random().random(), random.SystemRandom().getrandbits(60))";
    let dir = TestDir::new();
    let [one, same, other] = [1, 1, 2].map(|seed| {
        dir.write("my.py", bot)
            .prints(&format!("run cervi -p my.py -p rookie --ticks 1 --seed {seed}"))
            .remove(0)
    });
    assert_eq!(one, same);
    assert!(one.split(' ').zip(other.split(' ')).all(|(one, other)| one != other), "{one} {other}");
}

#[test]
#[ignore = "needs Python"]
fn a_python_bots_objects_hash_alike_in_every_run_and_as_they_should() {
    let bot = "
import abc, dataclasses, enum, os
litter = [object() for _ in range(os.getpid() % 100)]
class Plain: pass
class Slotted: __slots__ = ()
class Idea(abc.ABC): pass
class Search(Plain, abc.ABC): pass
class Both(Idea, Search): pass
class Pair(Plain, tuple): pass
class Way(Plain, enum.Enum): UP = 1
@dataclasses.dataclass(frozen=True)
class Cell: x: int
assert len({Cell(1), Cell(1)}) == 1 and hash(Pair((1, 2))) == hash((1, 2)) and Way.UP in {Way.UP}
def think(view): print([hash(it) for it in [Plain(), Slotted(), Both()]], hash(Slotted()), hash(Slotted()))
";
    let dir = TestDir::new();
    assert_eq!(dir.write("my.py", bot).prints("run cervi -p my.py -p rookie --ticks 1"), ["[1, 2, 3] 4 5"]);
}
