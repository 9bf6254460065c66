//! `plot`, in files and on the screen.

use cabinet_engine::matches::Request;
use cabinet_room::controls::Key;

use crate::keys::Window;
use crate::support::{TestDir, assert_mentions};

const GAME: &str = "info { seats = 2, buttons = { 'go' } }
function new() plot('x', 0) return { x = 0 } end
function tick(state) state.x = state.x + 0.5 plot('x', state.x) end
function outcome(state) return state.x >= 1 and { 1, 2 } or nil end";

#[test]
fn games_mods_and_bots_plot_into_one_file_which_the_replay_gives_again() {
    let dir = TestDir::new();
    dir.write("walk.lua", GAME).write("mod.lua", "function on.round_end() plot('=a, b', -1) end");
    dir.write("my.lua", "function think(v) game.imagine():step({}, 1) plot('seen', v.tick) end");
    dir.run("run walk.lua -p random -p my.lua --mod mod.lua --rounds 2 --plots p.csv --record a.replay");
    let round = "R,0,,x,0\nR,0,2,seen,0\nR,1,,x,0.5\nR,1,2,seen,1\nR,2,,x,1\nR,2,,\"'=a, b\",-1\n";
    let expected =
        format!("round,tick,seat,name,value\n{}{}", round.replace('R', "1"), round.replace('R', "2"));
    assert_eq!(dir.read("p.csv"), expected);
    dir.run("replay a.replay --plots again.csv");
    assert_eq!(dir.read("again.csv"), expected);
}

#[test]
fn a_bots_plots_change_nothing_that_a_rival_sees() {
    let trace = |bot: &str| {
        let dir = TestDir::new();
        dir.write("my.lua", bot).write("spy.lua", "function think(view) print(view) end");
        dir.prints("run predator -p predator=my.lua -p prey=spy.lua --seed 1 --ticks 3")
    };
    assert_eq!(trace("function think() plot('a', 1) end"), trace("function think() end"));
}

#[test]
fn what_cannot_be_plotted_is_the_scripts_fault() {
    for (call, expected) in [
        ("plot('a', 0/0)", "my.lua:1: the plot 'a' takes a number within"),
        ("plot('a', -1e160)", "within ±1e100, not -1e160"),
        ("plot('', 1)", "my.lua:1: a plot's name"),
        ("plot('a')", "my.lua:1:"),
        ("plot('a' .. v.tick, 1)", "the limit is 32 plots"),
        ("for _ = 1, 100 do plot('a', 1) end", "my.lua:1: the limit is 64 points"),
    ] {
        let dir = TestDir::new();
        dir.write("my.lua", format!("function think(v) {call} end"));
        assert_mentions(
            &dir.run("run predator -p predator=my.lua -p prey=veteran --seed 1").1,
            &["fault: seat 1", expected],
        );
    }
}

#[test]
fn the_window_hides_a_bots_plots_from_people_who_play_against_it() {
    let has_chart = |window: &mut Window| window.frame().pixels().contains(&[0x7f, 0xe6, 0xa8, 0xff]);
    let open = |first: &str| {
        let dir = TestDir::new();
        dir.write("my.lua", "function think(v) plot('a', v.tick) end");
        let mut window = Window::open(dir, "cervi", &[first, "HERE/my.lua"], Request::default());
        while window.screen.match_().state().ticks() < 20 {
            window.wait(10);
        }
        window
    };
    assert!(has_chart(&mut open("rookie")));
    let mut window = open("human");
    assert!(!has_chart(&mut window));
    assert!(has_chart(window.tap(Key::Tab)));
}
