//! What `cabinet new` sets up for an editor.

use crate::support::{TestDir, assert_mentions};

#[test]
fn a_new_folder_gets_settings_and_types_that_are_no_entrants() {
    let dir = TestDir::new();
    for file in ["class/a.lua", "class/b.lua", "c.py"] {
        assert_eq!(dir.run(&format!("new bot predator {file}")).1, "");
    }
    assert_mentions(&dir.read("class/.luarc.json"), &[".cabinet/lua"]);
    assert_mentions(&dir.read("class/.cabinet/lua/predator.lua"), &["predator.View"]);
    assert_mentions(&dir.read("pyrightconfig.json"), &[".cabinet/python"]);
    assert_mentions(&dir.read(".cabinet/python/cabinet/bot.py"), &["def options"]);
    let (standings, remarks) = dir.run("tournament predator class --matches 1 --ticks 1");
    assert!(standings.contains("4 matches") && !remarks.contains("disqualified"), "{standings}{remarks}");
}

#[test]
fn settings_that_are_there_stay_as_they_are() {
    let dir = TestDir::new();
    dir.write(".luarc.json", "{}")
        .write("pyproject.toml", "[tool.pyright]")
        .write(".cabinet/lua/grid.lua", "mine");
    assert_mentions(&dir.run("new mod cervi a.lua").1, &[".luarc.json is left as it is", ".cabinet/lua"]);
    assert_mentions(&dir.run("new bot cervi b.py").1, &["pyproject.toml is left as it is"]);
    assert_eq!([dir.read(".luarc.json"), dir.read(".cabinet/lua/grid.lua")], ["{}", "mine"]);
    assert!(!dir.path("pyrightconfig.json").exists());
}
