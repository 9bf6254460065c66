//! Confined bots, with compilers and runtimes as people install them.

use std::fs::{Permissions, set_permissions};
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::confinement::prints;
use crate::support::TestDir;

fn starter_plays(ending: &str) {
    let dir = TestDir::new();
    dir.run(&format!("new bot bomberman tom.{ending}"));
    // Go builds its whole library afresh, which a slow computer can't in the time for a build.
    let leeway = if ending == "go" { " --no-time-limit" } else { "" };
    let report = dir.json(&format!("run bomberman -p tom,count=2 --seed 3 --rounds 1 --ticks 600{leeway}"));
    // One that pressed at random would have blown itself up.
    assert_eq!((&report["faults"], &report["rounds"][0]["ticks"]), (&json!([]), &json!(600)), "{report}");
}

#[test]
#[ignore = "needs Landlock"]
fn the_rust_starter_plays() {
    starter_plays("rs");
}

#[test]
#[ignore = "needs Go and Landlock"]
fn the_go_starter_plays() {
    starter_plays("go");
}

#[test]
#[ignore = "needs Java and Landlock"]
fn the_java_starter_plays() {
    starter_plays("java");
}

#[test]
#[ignore = "needs Java and Landlock"]
fn java_collects_its_garbage_before_it_is_over_the_limit() {
    let dir = TestDir::new();
    dir.run("new bot cervi tom.java");
    let hoard =
        "for (int turn = 0; turn < 300; turn++) kept[turn % 30] = new byte[1000][10_000];\n Json isSafe =";
    let code = dir.read("tom/Bot.java").replace("Json isSafe =", hoard);
    dir.write(
        "tom/Bot.java",
        code.replace("class Bot {", "class Bot { static byte[][][] kept = new byte[30][][];"),
    );
    let mut command =
        dir.write("Žofie's files/x", "").command("run cervi -p tom -p rookie --ticks 1 --bank-ms 100000");
    assert_eq!(prints(command.env("TMPDIR", dir.path("Žofie's files"))), ["round 1 in seat 1"]);
}

#[test]
#[ignore = "needs Landlock, and leave to trace a child"]
fn a_version_managers_tool_runs_with_what_was_shipped_and_nothing_private() {
    let dir = TestDir::new();
    let (shim, top) = ("user/.lang/shims/lang", "user/.lang/versions/3");
    dir.write(shim, "#!/bin/sh\nexec \"$HOME/.lang/versions/$(cat \"$HOME/.lang/version\")/bin/lang\"");
    dir.write(
        &format!("{top}/bin/lang"),
        r#"#!/bin/sh
for file in std/list keys/own .token link ../../credentials; do cat "$LANG_ROOT/$file" >&2 2>/dev/null || echo refused >&2; done
echo "${LANG_TOKEN:-unset}" >&2 && echo '{"type":"ready"}' && echo '{"type":"act","id":1,"buttons":[]}' && cat >/dev/null"#,
    );
    for file in ["LICENSE", "std/list", "keys/own", ".token", "../../credentials"] {
        dir.write(&format!("{top}/{file}"), "read\n");
    }
    for (file, mode) in
        [(shim, 0o755), (&format!("{top}/bin/lang"), 0o755), (&format!("{top}/keys/own"), 0o600)]
    {
        set_permissions(dir.path(file), Permissions::from_mode(mode)).unwrap();
    }
    std::os::unix::fs::symlink("../../credentials", dir.path(top).join("link")).unwrap();
    dir.write("user/.lang/version", "3").write("my/bot.yaml", "run: [sh, start]").write("my/start", "lang");
    let mut command = dir.command("run cervi -p my -p rookie --ticks 1");
    command.env("PATH", format!("{}:/usr/bin:/bin", dir.path("user/.lang/shims").display()));
    command.env("HOME", dir.path("user")).env("LANG_ROOT", dir.path(top)).env("LANG_TOKEN", "secret");
    assert_eq!(prints(&mut command), ["read", "refused", "refused", "refused", "refused", "unset"]);
}

#[test]
#[ignore = "needs Landlock"]
fn a_script_that_was_saved_on_windows_is_its_authors_slip() {
    for run in ["./run.sh", "sh run.sh", "bash run.sh"] {
        let dir = TestDir::new();
        dir.write("class/ana/bot.yaml", format!("run: {run}"))
            .write("class/ana/run.sh", "#!/usr/bin/env sh\r\n\r\ntrue\r\n");
        set_permissions(dir.path("class/ana/run.sh"), Permissions::from_mode(0o755)).unwrap();
        let marks = dir
            .write("class/ben.lua", "function think() end")
            .json("grade cervi class --against rookie --matches 2");
        assert!(marks["students"].as_array().unwrap().len() == 2, "{marks}");
        dir.refuses("run cervi -p class/ana -p rookie", &["save it with LF"]);
    }
}
