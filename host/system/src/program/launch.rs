//! All that is needed to start a process.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::settings::ProgramSettings;
use super::tools::{Tools, runnable};
use cabinet_engine::SystemFault;

/// The rest of the user's environment may hold secrets.
const KEPT_VARIABLES: [&str; 4] = ["LD_LIBRARY_PATH", "PYTHONPATH", "PYTHONHOME", "NODE_PATH"];
/// Runtimes size themselves by the whole computer, unless they are told of the limits.
const SIZES: [(&str, &str); 4] = [
    ("OMP_NUM_THREADS", "1"),
    ("GOMEMLIMIT", "768MiB"),
    ("NODE_OPTIONS", "--max-old-space-size=768"),
    ("DOTNET_GCHeapHardLimit", "0x30000000"),
];
const JAVA_SIZES: &str = "-XX:MaxRAM=1g -XX:MaxRAMPercentage=75 -XX:-UsePerfData";
/// How Java tells of that at every start.
pub const JAVA_NOTICE: &str = "Picked up JAVA_TOOL_OPTIONS: -XX:MaxRAM=";

#[derive(Clone, Debug, Default)]
pub struct Launch {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    pub variables: Vec<(&'static str, OsString)>,
    /// Where it starts, as a whole path.
    pub folder: PathBuf,
    /// What messages call that folder.
    pub shown_folder: PathBuf,
    /// A file that it finds in its scratch folder.
    pub handout: Option<(&'static str, Arc<[u8]>)>,
    /// With none, it is not confined.
    pub access: Option<Access>,
    pub tools: Tools,
}

/// What a confined process may use, besides the system's files, its tools and its scratch folder.
#[derive(Clone, Debug, Default)]
pub struct Access {
    pub readable: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
}

impl Launch {
    /// With files of its `own`, it is confined to them.
    pub fn new(folder: &Path, own: Option<&Vec<PathBuf>>, settings: &ProgramSettings) -> Result<Self> {
        Ok(Self {
            folder: std::path::absolute(folder)?,
            access: own
                .map(|own| Access { readable: [&own[..], &settings.readable].concat(), writable: vec![] }),
            tools: Tools::on_the_path(),
            ..Self::default()
        })
    }

    /// A name is looked for on the path, and a path starts from the bot's folder.
    pub fn set_program(&mut self, program: &Path) {
        let is_name = program.parent() == Some(Path::new(""));
        let found = self.tools.find(program).filter(|_| is_name);
        let own = self.folder.join(program.strip_prefix(".").unwrap_or(program));
        let missing = if is_name { program.to_owned() } else { own.clone() };
        self.program = found.or(runnable(own)).unwrap_or(missing);
    }

    pub fn allow(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        if let Some(access) = &mut self.access {
            access.readable.extend(paths);
        }
    }

    pub fn whole_access(&self) -> Option<Access> {
        let Access { readable, writable } = self.access.clone()?;
        Some(Access { readable: [readable, self.tools.readable.clone()].concat(), writable })
    }

    pub fn command(&self, scratch: &Path) -> Result<Command> {
        if let Some((name, text)) = &self.handout {
            std::fs::write(scratch.join(name), &**text)
                .with_context(|| SystemFault::writing(scratch.join(name)))?;
        }
        let mut command = Command::new(&self.program);
        if self.access.is_some() {
            let kept = KEPT_VARIABLES.into_iter().filter_map(|name| Some((name, env::var_os(name)?)));
            command.env_clear().envs(kept).envs(self.tools.variables());
            command.env("HOME", scratch).env("TMPDIR", scratch).env("LANG", "C.UTF-8");
            command.env("PATH", env::join_paths(&self.tools.path)?).envs(SIZES);
            let folders = format!(
                "-Djava.io.tmpdir='{0}' -Duser.home='{0}'",
                scratch.to_string_lossy().replace('\'', r#"'"'"'"#)
            );
            command.env("JAVA_TOOL_OPTIONS", format!("{JAVA_SIZES} {folders}"));
        }
        command.args(&self.arguments).envs(self.variables.iter().cloned()).env("CABINET_SCRATCH", scratch);
        command.current_dir(&self.folder);
        Ok(command)
    }
}
