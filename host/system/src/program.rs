//! Bots that are programs: a Python file, or a folder with a `bot.yaml`. Each seat is a process.

mod blame;
mod bot;
mod build;
mod clock;
mod config;
#[cfg_attr(
    not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))),
    path = "program/no_confinement.rs"
)]
mod confinement;
mod connection;
mod disk;
mod files;
mod launch;
mod log;
mod messages;
mod process;
mod python;
mod settings;
mod tools;
mod usage;
mod watchdog;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, anyhow, bail, ensure};

use self::bot::ProgramBot;
use self::config::BotConfig;
use self::launch::Launch;
pub use self::settings::{ProgramSettings, TimeLimits};
use crate::bot_files;
use crate::files::read_text;
use crate::native::Native;
use cabinet_engine::bot::{Bot, BotSetup, BotSource, ProgramRequest};
use cabinet_engine::content::{Content, Document, Limit, OffLimits};
use cabinet_engine::{System, SystemFault};

/// A program, read but not yet built or started.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    name: String,
    /// Its folder, or its one file.
    path: PathBuf,
    /// The Python file that defines `think`, or the `bot.yaml`.
    main: Document,
    config: Option<BotConfig>,
    /// The rest of its source code, by path within its folder.
    sources: BTreeMap<String, Document>,
    /// Its other files.
    data: Vec<PathBuf>,
    /// The files and folders that are its own to read.
    own: Vec<PathBuf>,
    apart_from: OffLimits,
    is_confined: bool,
    settings: ProgramSettings,
}

impl Program {
    /// Refuses one that can't be confined, unless the user `is_named` it or trusts all programs.
    pub fn find(request: ProgramRequest<'_>, settings: &ProgramSettings) -> Result<Self> {
        let ProgramRequest { path, apart_from, is_named, labelled_within } = request;
        let is_confined = match confinement::check() {
            _ if settings.is_trusted => false,
            Ok(()) => true,
            Err(lack) if is_named => {
                warn_once(format!("{} runs unconfined, and can do all that you can: {lack}", path.display()));
                false
            }
            Err(lack) => {
                let (path, advice) = (path.display(), "to let it do all that you can, add --trust-programs");
                bail!(SystemFault(format!(
                    "{path} is a program, and can't be confined here: {lack}; {advice}"
                )))
            }
        };
        Self::read(path, labelled_within, apart_from, is_confined, settings)
    }

    fn read(
        path: &Path,
        labelled_within: &Path,
        apart_from: &OffLimits,
        is_confined: bool,
        settings: &ProgramSettings,
    ) -> Result<Self> {
        let file = bot_files::main_of(path).with_context(|| format!("{} holds no bot", path.display()))?;
        let is_python = bot_files::is_python(&file);
        let mut main = read_text(&file, if is_python { Limit::TEXT } else { Limit::YAML })?;
        main.label_within(labelled_within);
        let config = (!is_python).then(|| BotConfig::parse(&main)).transpose()?;
        let (name, own) = if is_python && file == path {
            // A teacher's own script among the entrants is not run to find that out.
            ensure!(main.text.contains("think"), "{}: a bot needs a function `def think(view):`", main.label);
            (path.file_stem().map(ToOwned::to_owned), files::named_by(&main, path, apart_from)?)
        } else {
            let folder = folder_of(&file);
            let is_shared = file == path && apart_from.covers(&Native, folder);
            ensure!(!is_shared, "{} lies among other bots, and needs a folder of its own", main.label);
            let named =
                if folder.file_name().is_some() { folder.to_owned() } else { folder.canonicalize()? };
            (named.file_name().map(ToOwned::to_owned), vec![folder.to_owned()])
        };
        let (sources, data) = files::sources_and_data(&own, &file)?;
        Ok(Self {
            name: name.unwrap_or_default().to_string_lossy().into_owned(),
            sources,
            data,
            path: path.to_owned(),
            main,
            config,
            own,
            apart_from: apart_from.clone(),
            is_confined,
            settings: settings.clone(),
        })
    }

    /// Its text that may name tools: build files, shell scripts, `#!` lines, and other files that the commands name.
    fn scripts(&self, commands: &str) -> Vec<String> {
        let of_source = |(name, source): (&String, &Document)| match source.text.lines().next() {
            _ if name.ends_with(".sh") || bot_files::is_build_file(name.as_ref()) => {
                Some(source.text.to_string())
            }
            first => first.filter(|line| line.starts_with("#!")).map(str::to_owned),
        };
        let named = self
            .data
            .iter()
            .filter(|it| it.file_name().is_some_and(|name| commands.contains(&*name.to_string_lossy())));
        let named = named.flat_map(|it| read_text(it, Limit::TEXT)).map(|it| it.text.to_string());
        self.sources.iter().filter_map(of_source).chain(named.filter(|text| !text.contains('\0'))).collect()
    }

    /// How to start it. The first call builds it, if it has to be built.
    fn launch(&self) -> Result<Launch> {
        let file = self.main.path.as_deref().context("a program has to be on disk")?;
        let mut in_place =
            Launch::new(folder_of(file), self.is_confined.then_some(&self.own), &self.settings)?;
        let shown = folder_of(Path::new(&self.main.label));
        in_place.shown_folder = shown.strip_prefix(".").unwrap_or(shown).to_owned();
        let Some(BotConfig { run, build }) = &self.config else {
            return python::bot(in_place, &self.main, &self.settings);
        };
        if self.is_confined {
            let words: Vec<_> = build.iter().flatten().chain(run).cloned().collect();
            let scripts = self.scripts(&words.join(" "));
            in_place.tools.provide(words.iter().chain(&scripts).map(String::as_str));
        }
        let code = (&self.main, &self.sources);
        let ready = match build {
            Some(command) => build::once(in_place, command, code, &self.settings)?,
            None => in_place,
        };
        config::command(ready, run, &self.settings)
    }
}

/// A program is looked up once for each seat.
fn warn_once(words: String) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if SAID.lock().expect("a warning doesn't panic").insert(words.clone()) {
        Native.warn(&anyhow!(words));
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

impl BotSource for Program {
    fn name(&self) -> &str {
        &self.name
    }

    fn summary(&self) -> &str {
        let first = self.main.text.lines().find(|line| !line.starts_with("#!")).unwrap_or_default();
        let comment = first.strip_prefix('#').or(first.strip_prefix(r#"""""#));
        comment.unwrap_or_default().trim().trim_end_matches('"')
    }

    fn main(&self) -> &Document {
        &self.main
    }

    fn modules(&self) -> Vec<(&str, &Document)> {
        self.sources.iter().map(|(name, source)| (name.as_str(), source)).collect()
    }

    fn data(&self) -> &[PathBuf] {
        &self.data
    }

    fn reread(&self, _: &Content) -> Result<Arc<dyn BotSource>> {
        Ok(Arc::new(Self::read(&self.path, "".as_ref(), &self.apart_from, self.is_confined, &self.settings)?))
    }

    fn load(&self, setup: &BotSetup<'_>) -> Result<Box<dyn Bot>> {
        let program = self.clone();
        let launch = Box::new(move || program.launch());
        Ok(Box::new(ProgramBot::start(&self.main.label, launch, self.settings.time, setup)?))
    }
}
