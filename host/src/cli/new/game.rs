//! `cabinet new game`: a game in Lua or the template crate, under a new name.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cabinet_bundle::embedded_files;
use cabinet_engine::script::Starter;
use cabinet_engine::wording::quoted;
use cabinet_engine::{content, plugin};
use cabinet_system::files::create_new;
use clap::Args;
use include_dir::{Dir, File, include_dir};
use serde_json::json;

use crate::cli::output::say;
use crate::installation::CATALOGUE;

static TEMPLATE: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates/game");
/// A copy resolves wherever this program was installed from, and is sure to suit it.
static SDK: [(&str, Dir); 3] = [
    ("src", include_dir!("$CARGO_MANIFEST_DIR/../sdk/src")),
    ("assets", include_dir!("$CARGO_MANIFEST_DIR/../sdk/assets")),
    ("include", include_dir!("$CARGO_MANIFEST_DIR/../sdk/include")),
];

const SDK_FOLDER: &str = "cabinet-sdk";
/// These would clash with the SDK's crate, or with a folder of `scripts/`.
const RESERVED_NAMES: [&str; 3] = ["sdk", "lib", "types"];

#[derive(Args)]
pub struct NewGame {
    /// A file that ends in .lua; or for a Rust crate, a new or empty folder. It also names the game
    #[arg(value_name = "FILE.lua|FOLDER")]
    folder: PathBuf,
    /// Depend on this SDK folder or git repository [default: a copy inside the new folder]
    #[arg(long, value_name = "PATH|URL")]
    sdk: Option<String>,
}

impl NewGame {
    pub fn execute(self) -> Result<()> {
        if content::is_lua(&self.folder) { self.write_script() } else { self.write_crate() }
    }

    fn write_script(self) -> Result<()> {
        ensure!(self.sdk.is_none(), "--sdk is for a Rust crate, and a game in Lua needs none");
        create_new(&self.folder, Starter::game(&self.folder))?;
        super::editor::set_up(&self.folder);
        say(format_args!("Wrote {}. Try it:\n  cabinet play {}", self.folder.display(), quoted(&self.folder)))
    }

    fn write_crate(self) -> Result<()> {
        let is_empty =
            self.folder.read_dir().map_or(!self.folder.exists(), |mut entries| entries.next().is_none());
        ensure!(is_empty, "{} already exists, and is left as it is", self.folder.display());
        let name = name_for(&self.folder)?;
        let library = format!("{DLL_PREFIX}cabinet_{name}{DLL_SUFFIX}");
        let renamed = |text: &str| {
            let words = text.split("starter").map(|part| part.replace("LIBRARY", &library));
            words.map(|part| part.replace("Starter", &title_for(&name))).collect::<Vec<_>>().join(&name)
        };
        let manifest = renamed(include_str!("../../../templates/Cargo.toml.in"));
        self.write("Cargo.toml", manifest.replace("= SDK", &format!("= {{ {} }}", self.sdk_source()?)))?;
        self.write("rustfmt.toml", include_str!("../../../../rustfmt.toml"))?;
        for file in embedded_files(&TEMPLATE).filter(|file| file.path() != "Cargo.toml") {
            let text = file.contents_utf8().context("the template is text")?;
            self.write(renamed(&file.path().to_string_lossy()), renamed(text))?;
        }
        if self.sdk.is_none() {
            let folder = Path::new(SDK_FOLDER);
            for (part, files) in &SDK {
                let write = |file: &File| self.write(folder.join(part).join(file.path()), file.contents());
                embedded_files(files).try_for_each(write)?;
            }
            self.write(folder.join("Cargo.toml"), include_str!("../../../../sdk/Cargo.toml"))?;
            self.write(folder.join("LICENSE"), include_str!("../../../../LICENSE"))?;
        }
        say(format_args!(
            "Wrote the game {name}. Try it:\n  cd {}\n  cargo build --release\n  \
             cabinet install --link target/release/{library}\n  cabinet play {name}",
            quoted(&self.folder)
        ))
    }

    /// Where Cargo is to find the SDK. JSON's strings are TOML's too.
    fn sdk_source(&self) -> Result<String> {
        let path = match &self.sdk {
            None => PathBuf::from(SDK_FOLDER),
            Some(url) if url.contains("://") => return Ok(format!("git = {}", json!(url))),
            Some(path) => {
                let mut candidates = [Path::new(path).join("sdk"), path.into()].into_iter();
                let found = candidates.find(|folder| folder.join("src/abi.rs").is_file());
                found
                    .with_context(|| format!("{path} is neither Cabinet's source nor its sdk folder"))?
                    .canonicalize()?
            }
        };
        Ok(format!("path = {}", json!(path.to_string_lossy())))
    }

    fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<()> {
        create_new(&self.folder.join(path), contents)
    }
}

/// `My Game` and `my-game` both give `my_game`.
fn name_for(folder: &Path) -> Result<String> {
    let absolute = std::path::absolute(folder)?;
    let written = absolute.file_name().unwrap_or_default().to_string_lossy();
    let name = written.to_ascii_lowercase().replace([' ', '-', '.'], "_");
    ensure!(
        plugin::is_game_name(&name),
        "the folder names the game, so it needs a name of the letters a to z, digits, - and _, not '{written}'"
    );
    let is_taken = RESERVED_NAMES.contains(&name.as_str()) || CATALOGUE.bundled_names().contains(&name);
    ensure!(!is_taken, "the name '{name}' is taken; choose another folder");
    Ok(name)
}

fn title_for(name: &str) -> String {
    let words = name.split('_').filter_map(|word| word.split_at_checked(1));
    words.map(|(initial, rest)| initial.to_uppercase() + rest).collect::<Vec<_>>().join(" ")
}
