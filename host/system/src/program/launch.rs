//! All that is needed to start a process.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::settings::ProgramSettings;
use cabinet_engine::SystemFault;

/// The rest of the user's environment may hold secrets.
const KEPT_VARIABLES: [&str; 6] =
    ["PATH", "LD_LIBRARY_PATH", "PYTHONPATH", "PYTHONHOME", "NODE_PATH", "JAVA_HOME"];
/// Where a language is installed. The rest of such a folder, as of `~/.local`, may be the user's data.
const INSTALLED: [&str; 8] =
    ["bin", "lib", "lib64", "libexec", "include", "conf/security", "conf/logging.properties", "pyvenv.cfg"];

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
}

/// What a confined process may use, besides the system's files and its scratch folder.
#[derive(Clone, Debug, Default)]
pub struct Access {
    pub readable: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
}

impl Launch {
    /// With files of its `own`, it is confined to them.
    pub fn new(folder: &Path, own: Option<&Vec<PathBuf>>, settings: &ProgramSettings) -> Result<Self> {
        let mut launch = Self {
            folder: std::path::absolute(folder)?,
            access: own
                .map(|own| Access { readable: [&own[..], &settings.readable].concat(), writable: vec![] }),
            ..Self::default()
        };
        search_path().for_each(|folder| launch.allow_tools_in(&folder));
        Ok(launch)
    }

    /// A name is looked for on the path, and a path starts from the bot's folder.
    pub fn set_program(&mut self, program: &Path) {
        let is_name = program.parent() == Some(Path::new(""));
        let found = search_path().filter(|_| is_name).find_map(|folder| runnable(folder.join(program)));
        if let Some(real) = found.as_ref().and_then(|link| link.canonicalize().ok()) {
            self.allow_tools_in(&real.with_file_name(""));
            self.allow([real]);
        }
        let own = self.folder.join(program.strip_prefix(".").unwrap_or(program));
        let missing = if is_name { program.to_owned() } else { own.clone() };
        self.program = found.or(runnable(own)).unwrap_or(missing);
    }

    pub fn allow(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        if let Some(access) = &mut self.access {
            access.readable.extend(paths);
        }
    }

    pub fn allow_installation(&mut self, prefix: &Path) {
        self.allow(INSTALLED.map(|part| prefix.join(part)));
    }

    fn allow_tools_in(&mut self, folder: &Path) {
        folder.parent().filter(|_| folder.ends_with("bin")).inspect(|prefix| self.allow_installation(prefix));
    }

    pub fn command(&self, scratch: &Path) -> Result<Command> {
        if let Some((name, text)) = &self.handout {
            std::fs::write(scratch.join(name), &**text)
                .with_context(|| SystemFault::writing(scratch.join(name)))?;
        }
        let mut command = Command::new(&self.program);
        if self.access.is_some() {
            let kept = KEPT_VARIABLES.into_iter().filter_map(|name| Some((name, env::var_os(name)?)));
            command.env_clear().envs(kept).env("HOME", scratch).env("TMPDIR", scratch).env("LANG", "C.UTF-8");
            // A thread for each core of a large computer would be over the limit.
            command.env("OMP_NUM_THREADS", "1");
        }
        command.args(&self.arguments).envs(self.variables.iter().cloned()).env("CABINET_SCRATCH", scratch);
        command.current_dir(&self.folder);
        Ok(command)
    }
}

/// The file that a command's first word means. On Windows it may leave out `.exe`.
fn runnable(path: PathBuf) -> Option<PathBuf> {
    [path.with_added_extension(env::consts::EXE_EXTENSION), path].into_iter().find(|file| file.is_file())
}

fn search_path() -> impl Iterator<Item = PathBuf> {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    folders.into_iter().filter(|folder| folder.is_absolute())
}
