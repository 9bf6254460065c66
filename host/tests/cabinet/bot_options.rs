//! `options` in a bot, and `,set.NAME=VALUE` wherever one is named.

use crate::support::{TestDir, named};

const BOT: &str =
    "local o = options { fear = 2, turn = 'left' } print(o.fear) function think() return o.turn end";

#[test]
fn each_seat_gets_its_own_values() {
    let dir = TestDir::new();
    dir.write("my.lua", BOT)
        .write("m.yaml", "{game: cervi, players: [{who: my.lua, set: {fear: 7}}, 'my.lua, set.fear = 0.5']}");
    assert_eq!(dir.prints("run cervi -p my.lua -p my.lua,set.fear=3,count=2 --ticks 1"), ["2", "3", "3"]);
    assert_eq!(dir.prints("run m.yaml --ticks 1 --record a.replay"), ["7", "0.5"]);
    assert!(dir.json("replay a.replay --bot 1=my.lua,set.fear=3")["differs_at"].is_null());
    assert_eq!(dir.json("replay a.replay --bot 1=my.lua,set.turn=right")["differs_at"]["tick"], 0);
}

#[test]
fn a_slip_is_refused_before_the_match() {
    let dir = TestDir::new();
    dir.write("my.lua", BOT).write("late.lua", "function think() options { a = 1 } end");
    for (player, expected) in [
        ("my.lua,set.faer=3", "unknown option 'set.faer'"),
        ("my.lua,set.fear=high", "must be a value like 2"),
        ("my.lua,set.fear=1,set.fear=2", "given twice"),
        ("my.lua,fear=3", "set.OPTION"),
        ("rookie,set.fear=3", "declares no options"),
    ] {
        dir.refuses(&format!("run cervi -p {player} -p rookie"), &[expected]);
    }
    assert!(
        dir.run("run cervi -p late.lua -p rookie --ticks 1")
            .1
            .contains("late.lua:1: options belongs at the top")
    );
}

#[test]
fn entrants_are_told_apart_by_their_options() {
    let dir = TestDir::new();
    let league = "tournament cervi my.lua my.lua,set.fear=3 --matches 2 --ticks 5 --seed 1 --out league";
    let standings = &dir.write("my.lua", BOT).json(league)["standings"];
    assert_ne!(named(standings, "my"), named(standings, "my fear=3"));
    dir.refuses(&league.replace("fear=3", "fear=4,name=my~fear=3"), &["the bot 'my fear=3' has changed"]);
}

#[test]
#[ignore = "needs Python"]
fn a_python_bot_has_options_and_plots() {
    let dir = TestDir::new();
    let bot = "from cabinet import options, plot\no = options(fear=2)\ndef think(view): plot('fear', o.fear)\ndef on_round_end(result): plot('place', result.place)";
    dir.write("my.py", bot).write("end.lua", "function on.tick() end_round{2, 1} end");
    dir.run("run cervi -p my.py,set.fear=3.5 -p rookie --mod end.lua --plots p.csv");
    assert_eq!(dir.read("p.csv"), "round,tick,seat,name,value\n1,0,1,fear,3.5\n1,1,1,place,2\n");
    dir.refuses("run cervi -p my.py,set.faer=3 -p rookie", &["unknown option 'set.faer'"]);
    dir.write(
        "b.py",
        "from cabinet import options\nassert str(options(b=0.5).b) == '1.0'\ndef think(view): pass",
    );
    dir.run("run cervi -p b.py,set.b=1 -p rookie --ticks 1");
}

#[test]
fn a_fraction_stays_one_when_it_is_whole() {
    let dir = TestDir::new();
    dir.write(
        "my.lua",
        "local o = options { a = 2.0, b = 0.5, c = 2 } print(o.a, o.b, o.c) function think() end",
    );
    assert_eq!(dir.prints("run cervi -p my.lua,set.b=1,set.c=3 -p random --ticks 1"), ["2.0\t1.0\t3"]);
    dir.write("own.lua", "print(options { b = 0.5 }.b)");
    assert_eq!(dir.prints("run cervi --mod own.lua --set own.b=1 --ticks 1"), ["1"]);
}
