//! `cabinet sweep`.

use crate::support::{TestDir, assert_mentions};

const SIGHT: &str = "sweep predator -p predator=my.lua -p prey=rookie --mod count.lua --seed 1 --set max_moves=3 \
    --vary radius=1,2 --vary count.step=1..2 --vary fear=0.5,4";

fn laboratory() -> TestDir {
    let dir = TestDir::new();
    dir.write(
        "my.lua",
        "local o = options { fear = 2 } function think(v) plot('radius', v.radius * o.fear) end",
    );
    dir.write(
        "count.lua",
        "local o = options { step = 1 } function on.tick(tick) plot('total', tick * o.step) end",
    );
    dir
}

#[test]
fn each_combination_plays_the_same_seeds() {
    let dir = laboratory();
    let means = dir.json(&format!("{SIGHT} --matches 2 --out sight"));
    let sheet = dir.read("sight/sweep.csv");
    let rows = Vec::from_iter(sheet.lines().map(|line| Vec::from_iter(line.split(','))));
    let heading =
        "radius,count.step,fear,seed,match,winner,faults,ticks,predator score,prey score,total,radius (plot)";
    assert_eq!((rows.len(), &*rows[0].join(",")), (17, heading));
    for (index, row) in rows.iter().enumerate().skip(1) {
        let [radius, step, fear, total, plotted] =
            [0, 1, 2, 10, 11].map(|it| row[it].parse::<f64>().unwrap());
        assert_eq!(
            (row[3], row[5], total, plotted),
            (rows[2 - index % 2][3], "prey", 3.0 * step, radius * fear)
        );
    }
    assert_ne!(rows[1][3], rows[2][3]);
    assert_eq!(means["rows"][7]["means"]["total"]["mean"], 6.0);
    assert_mentions(&dir.read("sight/report.html"), &["<svg", "count.step=2, fear=4", "prey wins %"]);
}

#[test]
fn it_goes_on_grows_and_is_merged_from_shards_as_a_tournament_is() {
    let dir = laboratory();
    dir.run(&format!("{SIGHT} --matches 3 --out whole"));
    dir.run(&format!(
        "{} --matches 2 --out grown",
        SIGHT.replace("--vary radius=1,2", "") + " --vary radius=2"
    ));
    dir.refuses(&format!("{SIGHT} --matches 2 --out grown"), &["--vary has changed", "--update"]);
    assert_mentions(&dir.run(&format!("{SIGHT} --matches 3 --out grown --update")).1, &["kept 8 of 8"]);
    assert!(!dir.path("grown/earlier").exists());
    for part in [1, 2] {
        dir.run(&format!("{SIGHT} --matches 3 --shard {part}/2 --out part{part}"));
    }
    dir.run("report part1 part2 --out merged");
    for folder in ["grown", "merged"] {
        assert_eq!(dir.read(&format!("{folder}/sweep.csv")), dir.read("whole/sweep.csv"));
    }
    dir.write("whole/sweep.csv", "mine").run(&format!("{SIGHT} --matches 3 --out whole"));
    assert_eq!(dir.read("whole/sweep.csv"), "mine");
    dir.refuses("tournament predator rookie veteran --seed 1 --out whole", &["the command has changed"]);
}

#[test]
fn the_results_of_values_that_an_update_drops_are_kept() {
    let (dir, sweep) = (laboratory(), "sweep predator --seed 1 --set max_moves=3 --matches 1 --out sight");
    dir.run(&format!("{sweep} --vary radius=1,2"));
    let before = dir.read("sight/sweep.csv");
    let (_, told) = dir.run(&format!("{sweep} --vary radius=2,3 --update"));
    assert_mentions(&told, &["kept 1 of 2", "radius=1 took part before"]);
    assert_eq!(dir.read("sight/earlier/sweep.csv"), before);
    assert!(dir.path("sight/earlier/replays/000001.replay").exists());

    dir.run(&format!("{} --vary radius=2,3 --update", sweep.replace("--matches 1", "--matches 2")));
    assert!(!dir.path("sight/earlier-2").exists());
    assert_mentions(&dir.run(&format!("{sweep} --vary radius=2,3 --update")).1, &["fewer matches"]);
    assert_eq!(dir.lines("sight/earlier-2/results.jsonl").len(), 4);
}

#[test]
fn the_largest_plots_are_drawn() {
    let dir = laboratory();
    dir.write("big.lua", "function on.tick() plot('big', 1e100 * (2 * math.random() - 1)) end");
    dir.run(
        "sweep predator --mod big.lua --seed 1 --set max_moves=3 --matches 2 --vary radius=1,2 --out big",
    );
    assert_mentions(&dir.read("big/report.html"), &["e99"]);
}

#[test]
fn a_slip_is_refused_before_any_match() {
    let dir = laboratory();
    for (varied, expected) in [
        ("raduis=1,2", "unknown rule or option 'raduis'"),
        ("radius=1,wide", "--vary radius=wide"),
        ("radius=1 --vary radius=2", "varied twice"),
        ("radius=1..2000000", "the limit is"),
        ("radius", "NAME=1,2,3"),
    ] {
        dir.refuses(&format!("sweep predator --vary {varied} --out none"), &[expected]);
        assert!(!dir.path("none").exists());
    }
}
