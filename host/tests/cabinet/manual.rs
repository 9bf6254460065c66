//! Runs every script, arena and match file that the manual shows.
//!
//! A block says what it is after its language: `lua bot cervi`, `text arena predator`, `yaml match`.

use std::fs;
use std::path::Path;

use cabinet::installation::CATALOGUE;
use cabinet_engine::matches::{Audience, Match, Request};

use crate::support::{TestDir, assert_mentions, repository};

/// The words after the backticks, and the text, of each fenced block of a page.
pub fn blocks(page: &str) -> Vec<(String, String)> {
    let text = fs::read_to_string(repository().join(page)).unwrap();
    let fenced = text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
    fenced.map(|(words, text)| (words.to_owned(), text.to_owned())).collect()
}

#[test]
fn everything_shown_works() {
    let pages = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().file_name());
    let pages = pages.map(|name| format!("docs/{}", name.display())).filter(|page| page.ends_with(".md"));
    run_blocks(pages.chain(["README.md".to_owned()]), false);
}

#[test]
#[ignore = "needs Python"]
fn the_python_shown_works() {
    run_blocks(["docs/programs.md".to_owned()], true);
}

fn run_blocks(pages: impl IntoIterator<Item = String>, with_python: bool) {
    for page in pages {
        for (words, text) in blocks(&page) {
            let dir = TestDir::new();
            println!("{page}:\n{text}");
            match words.split(' ').collect::<Vec<_>>()[..] {
                ["py", ..] if !with_python => {}
                [language, kind @ ("bot" | "mod" | "arena"), game] => {
                    let verdict = dir
                        .write(&format!("shown.{language}"), text)
                        .run(&format!("check {game} shown.{language}"))
                        .0;
                    assert_mentions(&verdict, &["ok", kind]);
                }
                ["lua", "game"] => _ = dir.write("shown.lua", text).run("check shown.lua"),
                ["lua", "controls", game] => {
                    _ = dir.write("keys.lua", text).run(&format!("run {game} --ticks 1 --controls keys.lua"))
                }
                ["lua", "sounds", game] => _ = crate::sound::soundtrack(game, &text).unwrap(),
                ["yaml", "bot.yaml"] => {
                    dir.run("new bot cervi my.c");
                    dir.write("my/bot.yaml", text).run("check cervi my");
                }
                ["yaml", "match"] => play_as_written(&dir.write("match.yaml", text).path("match.yaml")),
                ["lua" | "yaml", ..] => panic!("this block doesn't say what it is"),
                _ => {}
            }
        }
    }
}

/// As `cabinet play` would, with people who press nothing.
fn play_as_written(file: &Path) {
    let plan = Request::default().plan(CATALOGUE.playable(file).unwrap(), Audience::Window, &*CATALOGUE);
    let mut match_ = Match::new(plan.unwrap()).unwrap();
    match_.play_out(|_| {}).unwrap();
    let report = match_.finish().unwrap();
    assert!(report.faults.is_empty() && !report.rounds.is_empty());
}
