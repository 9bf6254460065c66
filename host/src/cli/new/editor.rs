//! Sets up a folder for completion, with lua-language-server or with Pyright.

use std::path::{Path, PathBuf};

use anyhow::Result;
use cabinet_system::OwnFiles;
use cabinet_system::files::create_new;
use cabinet_system::stderr::{note, warn};
use serde_json::{Value, json};

/// Hidden, so that nothing in it is taken for a bot or a mod.
const TYPES: &str = ".cabinet";

macro_rules! package {
    ($($name:literal),*) => {
        [$((concat!("cabinet/", $name), include_str!(concat!("../../../../sdk/python/cabinet/", $name)))),*]
    };
}

/// All of the package, since this copy hides one that is installed from the editor.
const PYTHON: [(&str, &str); 10] = package!(
    "__init__.py",
    "_native.pyi",
    "bot.py",
    "matches.py",
    "parallel.py",
    "sb3.py",
    "single.py",
    "spaces.py",
    "vector.py",
    "window.py"
);

/// What an editor needs for one language.
struct Editor {
    types: Vec<(PathBuf, &'static [u8])>,
    /// The file that is written, and the key in it that leads to the types.
    file: &'static str,
    key: &'static str,
    other_settings: Value,
    /// Files that the new one would overrule, if they hold this word.
    rivals: &'static [(&'static str, &'static str)],
}

/// For the folder of a file that has just been written, which a failure here must not make a failure.
pub fn set_up(file: &Path) {
    let is_python = cabinet_system::bot_files::is_python(file);
    let editor = if is_python { Editor::python() } else { Editor::lua() };
    if let Err(error) =
        editor.set_up(file.parent().unwrap_or(Path::new("")), if is_python { "python" } else { "lua" })
    {
        warn(format_args!("an editor will give no completion here: {error:#}"));
    }
}

impl Editor {
    fn lua() -> Self {
        let inside = |(path, bytes): (PathBuf, _)| {
            let name =
                ["scripts/types", "scripts/lib"].iter().find_map(|folder| path.strip_prefix(folder).ok())?;
            Some((name.to_owned(), bytes))
        };
        Self {
            types: cabinet_bundle::files().into_iter().filter_map(inside).collect(),
            file: ".luarc.json",
            key: "workspace.library",
            other_settings: json!({
                "runtime.version": "Lua 5.4",
                "workspace.checkThirdParty": false,
                "diagnostics.disable": ["lowercase-global", "duplicate-set-field"],
            }),
            rivals: &[(".luarc.jsonc", ""), (".vscode/settings.json", "\"Lua.")],
        }
    }

    fn python() -> Self {
        Self {
            types: PYTHON.iter().map(|(name, text)| (name.into(), text.as_bytes())).collect(),
            file: "pyrightconfig.json",
            key: "extraPaths",
            other_settings: json!({}),
            rivals: &[("pyproject.toml", "pyright"), (".vscode/settings.json", "\"python.analysis")],
        }
    }

    fn set_up(mut self, folder: &Path, language: &str) -> Result<()> {
        let (own, types) = (OwnFiles::open(&folder.join(TYPES))?, format!("{TYPES}/{language}"));
        for (name, bytes) in self.types.iter().map(|(name, bytes)| (Path::new(language).join(name), bytes)) {
            if own.is_free(&name) {
                own.put(&name, |draft| Ok(std::fs::write(draft, bytes)?))?;
            }
        }
        let settings = |&(name, word): &(&'static str, &str)| {
            let text = String::from_utf8_lossy(&std::fs::read(folder.join(name)).ok()?).into_owned();
            text.contains(word).then_some((name, text))
        };
        match [(self.file, "")].iter().chain(self.rivals).find_map(settings) {
            Some((_, text)) if text.contains(&types) => {}
            Some((name, _)) => note(format_args!(
                "{} is left as it is; for completion, add \"{types}\" to its {}",
                folder.join(name).display(),
                self.key
            )),
            None => {
                self.other_settings[self.key] = json!([types]);
                create_new(&folder.join(self.file), format!("{:#}\n", self.other_settings))?;
            }
        }
        Ok(())
    }
}
