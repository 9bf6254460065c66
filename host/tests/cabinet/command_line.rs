//! The commands that are about Cabinet itself: help, completions, `install` and `bench`.

use std::fs;

use crate::support::{TestDir, assert_mentions};

#[test]
fn every_command_has_examples_and_completions() {
    let dir = TestDir::new();
    let help = dir.run("--help").0;
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands =
        listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    let commands: Vec<_> = commands.filter(|command| *command != "help").collect();
    assert!(commands.contains(&"bench"), "{commands:?}");
    for command in &commands {
        assert_mentions(
            &dir.run(&format!("{command} --help")).0,
            &["Examples:", &format!("cabinet {command} ")],
        );
    }
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert_mentions(&dir.run(&format!("completions {shell}")).0, &["CABINET_COMPLETE"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn bash_completes_commands_flags_and_the_names_of_the_game_on_the_line() {
    let dir = TestDir::new();
    dir.write("home/scripts/cervi/bots/rocket.lua", "").write("robot.py", "");
    dir.write("script", dir.run("completions bash").0);
    for (line, offered) in [
        ("tour", "tournament"),
        ("tournament --until", "--until-sure"),
        ("play bom", "bomberman"),
        ("new bot pre", "predator"),
        ("run cervi -p ro", "rocket rookie robot.py"),
        ("run predator -p prey=ro", "prey=rookie prey=robot.py"),
        ("run predator -p prey = ro", "rookie robot.py"),
        ("tournament predator prey = vet", "veteran"),
        ("tournament bomberman rookie vet", "veteran"),
        ("grade predator class --against cha", "champion"),
        ("play bomberman --mod hi", "hill"),
        ("serve predator --arena pan", "pantry"),
        ("play cervi --arena pan", ""),
    ] {
        let ask = format!(
            "source ./script; COMP_WORDS=(cabinet {line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); \
             _clap_complete_cabinet cabinet ${{COMP_WORDS[-1]}}; echo -n ${{COMPREPLY[@]}}"
        );
        let mut bash = std::process::Command::new("bash");
        bash.args(["-c", &ask]).current_dir(dir.path("")).env("CABINET_HOME", dir.path("home"));
        assert_eq!(String::from_utf8(bash.output().unwrap().stdout).unwrap(), offered, "{line}");
    }
}

#[test]
fn a_link_file_stands_for_its_library_until_it_is_replaced_or_uninstalled() {
    let dir = TestDir::new();
    let library = dir.library("fixture_games", "build/tally");
    let link = std::path::Path::new(&library).with_extension("link");
    let link = format!("home/plugins/{}", link.file_name().unwrap().display());
    for command in ["uninstall tally", &format!("install {library}")] {
        dir.write(&link, format!("{}\r\n", dir.path(&library).display())).run("run tally");
        dir.run(command);
        assert!(dir.path(&library).exists() && !dir.path(&link).exists(), "{command}");
    }
}

#[test]
fn a_copy_is_installed_for_good_and_a_link_follows_the_library() {
    let dir = TestDir::new();
    let library = dir.library("fixture_games", "tally");
    let whole = fs::read(dir.path(&library)).unwrap();
    dir.run(&format!("install --link {library}"));
    dir.run("run tally");
    dir.write(&library, "spoilt").refuses("run tally", &["not a shared library"]);
    dir.refuses(&format!("install {library}"), &["not a shared library"]);

    dir.write(&library, &whole).run(&format!("install {library}"));
    assert_eq!(fs::read(dir.path(&library)).unwrap(), whole);
    dir.write(&library, "spoilt")
        .refuses(&format!("install --link home/plugins/{library}"), &["installed already"]);
    dir.run("run tally");
}

#[test]
fn bench_gives_four_figures_and_owns_up_to_faults() {
    let dir = TestDir::new();
    for game in ["cervi", "bomberman", "predator"] {
        let speed = dir.json(&format!("bench {game} --seconds 0.01"));
        for figure in ["ticks_per_second", "draw_ms", "copy_us"] {
            assert!(speed[figure].as_f64().unwrap() > 0.0, "{speed}");
        }
    }
    dir.write("bad.lua", "function think() error('no') end");
    let speed = dir.json("bench cervi -p bad.lua -p rookie --ticks 4 --seconds 0.5");
    assert!(speed["decisions_per_second"].as_f64().unwrap() > 0.0, "{speed}");
    assert_eq!(speed["faults"][0]["seat"], 1);
    dir.refuses("bench cervi --seconds 0", &["0.001 to 3600"]);
}

#[test]
fn install_neither_replaces_another_game_nor_hides_behind_an_older_copy() {
    let dir = TestDir::new();
    dir.run(&format!("install {}", dir.library("cabinet_cervi", "one/game")));
    dir.refuses(
        &format!("install {}", dir.library("cabinet_predator", "two/game")),
        &["holds the game cervi"],
    );
    dir.refuses(&format!("install {}", dir.library("cabinet_cervi", "newer")), &["holds the game cervi"]);
}
