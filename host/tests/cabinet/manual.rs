//! Runs every script, arena and match file that the manual shows.
//!
//! A block says what it is after its language: `lua bot cervi`, `text arena predator`, `yaml match`.

use std::fs;

use crate::support::{Desk, assert_mentions, repository};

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
            let desk = Desk::new();
            println!("{page}:\n{text}");
            match words.split(' ').collect::<Vec<_>>()[..] {
                ["py", ..] if !with_python => {}
                [language, kind @ ("bot" | "mod" | "arena"), game] => {
                    let verdict = desk
                        .write(&format!("shown.{language}"), text)
                        .run(&format!("check {game} shown.{language}"))
                        .0;
                    assert_mentions(&verdict, &["ok", kind]);
                }
                ["lua", "controls", game] => {
                    _ = desk.write("keys.lua", text).run(&format!("run {game} --ticks 1 --controls keys.lua"))
                }
                ["lua", "sounds", game] => _ = crate::sound::soundtrack(game, &text).unwrap(),
                ["yaml", "bot.yaml"] => {
                    desk.run("new bot cervi my.c");
                    desk.write("my/bot.yaml", text).run("check cervi my");
                }
                ["yaml", "match"] => {
                    _ = desk.write("match.yaml", text).run("run match.yaml -p rookie,count=2")
                }
                ["lua" | "yaml", ..] => panic!("this block doesn't say what it is"),
                _ => {}
            }
        }
    }
}
