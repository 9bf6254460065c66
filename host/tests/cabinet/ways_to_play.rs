//! The bundled mods that make new games, and the veteran at each.

use crate::support::{TestDir, repository, wins};

/// A folder with `blind`: the veteran, shown no marks and nothing published.
fn desk_for(game: &str) -> TestDir {
    let dir = TestDir::new();
    dir.run(&format!("new bot {game} blind.lua --from veteran"));
    let main = if dir.path("blind").is_dir() { "blind/main.lua" } else { "blind.lua" };
    let blinkers =
        "local own = think function think(view) view.marks, view.published = {}, {} return own(view) end";
    dir.write(main, dir.read(main) + blinkers);
    dir
}

#[test]
fn each_is_short_enough_to_be_a_lesson() {
    for path in
        ["cervi/mods/powerups", "bomberman/mods/hill", "predator/mods/cheese", "predator/mods/infection"]
    {
        let text = std::fs::read_to_string(repository().join(format!("scripts/{path}.lua"))).unwrap();
        assert!(text.lines().count() < 100, "{path}");
    }
}

#[test]
fn the_veteran_beats_one_that_ignores_the_pickups_or_the_hill() {
    for (game, name, rounds, least) in [("cervi", "powerups", 40, 25), ("bomberman", "hill", 4, 4)] {
        let dir = desk_for(game);
        let report = dir.json(&format!(
            "run {game} --mod {name} -p veteran -p blind.lua --rounds {rounds} --seed 7 --record a.replay"
        ));
        assert!(wins(&report, 0, 1) >= least, "{name}: {}", wins(&report, 0, 1));
        assert_eq!(dir.json("replay a.replay"), report);
    }
}

#[test]
fn mice_that_hide_never_win_at_cheese() {
    let dir = desk_for("predator");
    let won = |mouse: &str| {
        let table = format!("-p predator=veteran,count=2 -p prey={mouse},count=2");
        wins(&dir.json(&format!("run predator --mod cheese {table} --rounds 10 --seed 7")), 2, 0)
    };
    assert!(won("veteran") >= 5 && won("./blind") == 0);
}

#[test]
fn an_infected_mouse_hunts_the_others() {
    let dir = TestDir::new();
    let lines = dir.trace("run predator --mod infection --arena pantry -p predator=veteran,count=2 -p prey=rookie,count=5 --rounds 3 --seed 7");
    let mut events = lines.iter().flat_map(|line| line["events"].as_array().unwrap());
    assert!(events.any(|event| event["name"] == "catch" && event["by"].as_u64() > Some(2)));
}

#[test]
fn the_bundled_mods_of_a_game_all_stack() {
    let dir = TestDir::new();
    for game in ["cervi", "bomberman", "predator"] {
        let list = dir.json(&format!("list {game}"));
        let mods = list["mods"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| format!(" --mod {}", it["name"].as_str().unwrap()));
        dir.run(&format!("run {game} --seed 1 --rounds 2 {}", mods.collect::<String>()));
    }
    dir.run("run bomberman --mod hill --mod sudden_death --set scoring.hold=200.5 --set sudden_death.delay=1 --seed 1");
}
