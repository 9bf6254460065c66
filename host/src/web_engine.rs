//! The engine as WebAssembly, with its pages. `web.sh` builds them, and this program only hands them out.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use cabinet_engine::plugin::{Plugin, Source};
use serde_json::Value;

use crate::installation::{CATALOGUE, home};

const ADVICE: &str = "A release archive has it. In Cabinet's source, install Emscripten and Node.js, and run:\n  \
                      rustup target add wasm32-unknown-emscripten\n  ./web.sh";

/// What a server's page loads to predict, by name, each with its tag for caches. It is empty without the engine.
pub static FOR_CLIENTS: LazyLock<BTreeMap<&str, (String, Vec<u8>)>> = LazyLock::new(|| {
    let Ok(WebEngine(folder)) = WebEngine::find() else { return BTreeMap::new() };
    let tagged = |(name, path)| {
        let bytes = read(&folder.join(path)).ok()?;
        Some((
            name,
            (format!("\"{:x}\"", BuildHasherDefault::<DefaultHasher>::default().hash_one(&bytes)), bytes),
        ))
    };
    let files = [("engine.bin", "site/engine.bin"), ("predictor.js", "predictor.js")];
    files.into_iter().map(tagged).collect::<Option<_>>().unwrap_or_default()
});

/// Whether the engine has this game, or can be sent it.
pub fn can_run(game: &Plugin) -> bool {
    let is_bundled = match &game.source {
        Source::File { path, .. } => {
            path.parent() == CATALOGUE.installation().program_folder.as_deref()
                && BUNDLED.contains(&game.info.name)
        }
        _ => true,
    };
    is_bundled || game.game.files().is_some()
}

/// For [`RoomSettings`](cabinet_room::RoomSettings).
pub fn runs_in_pages() -> Option<fn(&Plugin) -> bool> {
    (!FOR_CLIENTS.is_empty()).then_some(can_run)
}

static BUNDLED: LazyLock<Vec<String>> = LazyLock::new(|| CATALOGUE.bundled_names());

pub struct WebEngine(PathBuf);

impl WebEngine {
    /// Beside the program, beside Cargo's folder of programs, or in the user's folder.
    pub fn find() -> Result<Self> {
        let program = CATALOGUE.installation().program_folder.as_deref();
        let places =
            [program, program.and_then(Path::parent), home().as_deref()].map(|it| Some(it?.join("web")));
        let mut other = None;
        for folder in places.iter().flatten() {
            match fs::read_to_string(folder.join("build.txt")) {
                Ok(build) if build.trim() == cabinet_bundle::BUILD => return Ok(Self(folder.clone())),
                Ok(_) => other = other.or(Some(folder)),
                Err(_) => {}
            }
        }
        let is_in_target = program.and_then(Path::parent).is_some_and(|it| it.join("CACHEDIR.TAG").exists());
        let place = places[2]
            .as_ref()
            .filter(|_| !is_in_target)
            .map(|it| format!(" {}", cabinet_engine::wording::quoted(it)))
            .unwrap_or_default();
        match other {
            Some(folder) => bail!(
                "the web engine in {} is of another build of Cabinet, and would play differently. {ADVICE}{place}",
                folder.display()
            ),
            None => bail!("this needs the web engine, which wasn't built with this Cabinet. {ADVICE}{place}"),
        }
    }

    /// The playground's files, by their paths within the site.
    pub fn site(&self) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let (top, mut files) = (self.0.join("site"), Vec::new());
        for entry in walkdir::WalkDir::new(&top) {
            let path = entry?.into_path();
            if path.is_file() {
                files.push((path.strip_prefix(&top)?.to_owned(), read(&path)?));
            }
        }
        Ok(files)
    }

    /// A page that has the engine inside, and shows this. `web/site/exported.js` reads it.
    pub fn page(&self, mut contents: Value) -> Result<String> {
        let page = String::from_utf8(read(&self.0.join("page.html"))?)?;
        let (before, after) =
            page.split_once("{{contents}}").context("the web engine's page.html is damaged")?;
        contents["engine"] = BASE64_STANDARD.encode(read(&self.0.join("site/engine.bin"))?).into();
        // Within a script's element, only this letter could start markup.
        Ok(format!("{before}{}{after}", contents.to_string().replace('<', "\\u003c")))
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}
