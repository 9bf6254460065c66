use crate::support::{IDLE, TestDir, assert_mentions};

fn with_think(body: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("my.lua", format!("function think(view)\n{body}\nend")).write("idle.lua", IDLE);
    dir
}

#[test]
fn an_imagined_round_foretells_the_real_one_and_leaves_it_alone() {
    let table = "-p my.lua -p idle.lua --seed 1";
    for (game, button) in [("cervi", "left"), ("bomberman", "bomb")] {
        let body = format!(
            "if view.tick > 0 then return '{button}' end
            local sim = game.imagine()
            local copy = sim:copy()
            sim:step({{[1] = '{button}'}}, 5000)
            print(sim:view().tick, sim:places(), sim:alive(), sim:alive(2), copy:view().tick, copy:places())
            return '{button}'"
        );
        let report = with_think(&body).json(&format!("run {game} {table}"));
        assert_eq!(report, with_think(&format!("return '{button}'")).json(&format!("run {game} {table}")));
        let foretold = format!("{}\t{{2, 1}}\tfalse\ttrue\t0\tnil", report["rounds"][0]["ticks"]);
        assert_eq!(with_think(&body).prints(&format!("run {game} {table}")), [foretold]);
    }
}

#[test]
fn imagining_reveals_nothing_under_the_fog() {
    let body = "for _ = 1, 20 do local sim = game.imagine() sim:step({[1] = 'right'}, 8) print(sim:view().pieces, sim:moves{}) end";
    let imagined = |board: &str| {
        let table = "-p predator=my.lua -p prey=idle.lua --arena board.txt --seed 1 --ticks 1";
        with_think(body).write("board.txt", board).prints(&format!("run predator {table}"))
    };
    assert_eq!(imagined("C.....M....."), imagined("C.........M."));
}

#[test]
fn imagining_is_charged_and_misuse_is_a_fault() {
    for (body, cause) in [
        ("while true do game.imagine() end", "budget"),
        ("while true do game.imagine():step({}, 4e9) end", "budget"),
        ("kept = kept or game.imagine() kept:step()", "only until think returns"),
        ("game.imagine():step({[9] = 'left'})", "no seat 9"),
        ("game.imagine():step({'upp'})", "unknown button 'upp'"),
        ("game.imagine().view()", "use a colon"),
        ("game.imagine():rayz{}", "unknown query 'rayz'"),
    ] {
        let report = with_think(body).json("run cervi -p my.lua -p idle.lua --ticks 5");
        assert_mentions(&report["faults"][0]["message"].to_string(), &["my.lua:2:", cause]);
    }
}

#[test]
fn copies_of_a_huge_empty_field_cost_what_they_weigh() {
    let dir = TestDir::new();
    dir.write("huge.yaml", "{width: 4096, height: 4096}");
    dir.write("my.lua", "function think() for _ = 1, 40 do game.imagine() end end");
    let report = dir.json("run cervi --arena huge.yaml -p my.lua -p rookie --ticks 1");
    assert!(report["faults"][0]["message"].as_str().unwrap().contains("spent its budget"));
}
