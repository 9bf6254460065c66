//! The compilers and runtimes that a confined program may use, however the user has installed them.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use directories::BaseDirs;
use walkdir::WalkDir;

use super::confinement;

/// Where a language is installed. The rest of such a folder, as of `~/.local`, may be the user's data.
const INSTALLED: [&str; 8] =
    ["bin", "lib", "lib64", "libexec", "include", "conf/security", "conf/logging.properties", "pyvenv.cfg"];
/// One of these lies at the top of what a tool's makers ship.
const SHIPPED: [&str; 5] = ["LICENSE", "LICENSE.txt", "LICENSE.md", "VERSION", "release"];
const SECONDS_TO_INSTALL: i64 = 3600;
const MOST_WORDS: usize = 4096;
const MOST_TOOLS: usize = 32;

/// A search path, and what has to be readable for the tools on it to work.
#[derive(Clone, Debug, Default)]
pub struct Tools {
    pub path: Vec<PathBuf>,
    pub readable: Vec<PathBuf>,
}

/// One that a program names.
#[derive(Clone)]
struct Tool {
    /// Where it really is, if what is on the path is a version manager's shim.
    behind_shim: Option<PathBuf>,
    readable: Vec<PathBuf>,
}

impl Tools {
    pub fn on_the_path() -> Self {
        let path = env::var_os("PATH").unwrap_or_default();
        let path: Vec<_> = env::split_paths(&path).filter(|folder| folder.is_absolute()).collect();
        let readable = path.iter().flat_map(|folder| usual_parts(folder)).collect();
        Self { path, readable }
    }

    /// Makes sure of each tool that a word in these commands and scripts may name.
    pub fn provide<'a>(&mut self, texts: impl Iterator<Item = &'a str>) {
        let words =
            texts.flat_map(|text| text.split(|it: char| !(it.is_alphanumeric() || "_.+-".contains(it))));
        let mut seen = BTreeSet::new();
        let words = words.filter(|word| seen.insert(*word)).take(MOST_WORDS);
        let files: Vec<_> = words.filter_map(|word| self.find(word.as_ref())).take(MOST_TOOLS).collect();
        for file in files {
            let Tool { behind_shim, readable } = Tool::at(&file);
            if let Some(folder) = behind_shim.as_deref().and_then(Path::parent) {
                let shims = self.path.iter().position(|it| Some(&**it) == file.parent());
                self.path.insert(shims.unwrap_or_default(), folder.to_owned());
            }
            self.readable.extend(readable);
        }
    }

    pub fn find(&self, name: &Path) -> Option<PathBuf> {
        self.path.iter().find_map(|folder| runnable(folder.join(name)))
    }

    pub fn allow_installation(&mut self, prefix: &Path) {
        self.readable.extend(INSTALLED.map(|part| prefix.join(part)));
    }

    /// Those such as `GOROOT`, which name a folder that is readable anyway, and so hold no secret.
    pub fn variables(&self) -> impl Iterator<Item = (OsString, OsString)> {
        env::vars_os().filter(|(_, value)| {
            let folder = Path::new(value).canonicalize().unwrap_or_default();
            let is_opened =
                |it: &PathBuf| folder.starts_with(it) || (it.parent() == Some(&folder) && marks_shipped(it));
            Path::new(value).is_absolute() && folder.is_dir() && self.readable.iter().any(is_opened)
        })
    }
}

impl Tool {
    fn at(file: &Path) -> Self {
        static KNOWN: Mutex<BTreeMap<PathBuf, Tool>> = Mutex::new(BTreeMap::new());
        let mut known = KNOWN.lock().expect("looking for a tool doesn't panic");
        known.entry(file.to_owned()).or_insert_with(|| Self::examine(file)).clone()
    }

    /// A shim is whatever hands over to another program of the same name.
    fn examine(file: &Path) -> Self {
        let real = file.canonicalize().unwrap_or(file.to_owned());
        let is_other = |it: &PathBuf| it.canonicalize().is_ok_and(|it| it != real && it.is_file());
        let programs = confinement::programs_run_by(file).into_iter();
        let behind_shim = programs.rev().find(|it| it.file_name() == file.file_name() && is_other(it));
        let files = behind_shim.iter().flat_map(|it| [it.clone(), it.canonicalize().unwrap_or_default()]);
        let readable = files.chain([real]).flat_map(|file| needs_of(&file)).collect();
        Self { behind_shim, readable }
    }
}

fn needs_of(file: &Path) -> Vec<PathBuf> {
    let folder = file.parent().unwrap_or(file);
    let top = folder.parent().filter(|_| folder.ends_with("bin")).unwrap_or(folder);
    let is_work = top.join(".git").exists();
    let parts = if is_work { Vec::new() } else { [usual_parts(folder), shipped_parts(top, file)].concat() };
    [vec![file.to_owned()], parts].concat()
}

fn usual_parts(folder: &Path) -> Vec<PathBuf> {
    let prefix = folder.parent().filter(|_| folder.ends_with("bin"));
    prefix.into_iter().flat_map(|prefix| INSTALLED.map(|part| prefix.join(part))).collect()
}

/// The parts of a folder that came with the tool: nothing in them is private, or has changed since.
fn shipped_parts(top: &Path, tool: &Path) -> Vec<PathBuf> {
    let parts: Vec<_> = top.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
    let users =
        [env::home_dir(), env::current_dir().ok(), BaseDirs::new().map(|it| it.data_dir().to_owned())];
    let came_with_tool =
        |time: &i64| public_since(tool).is_some_and(|it| (it - time).abs() < SECONDS_TO_INSTALL);
    let installed =
        parts.iter().filter(|it| marks_shipped(it)).filter_map(|it| public_since(it)).find(came_with_tool);
    let Some(installed) = installed.filter(|_| !users.iter().flatten().any(|it| it.starts_with(top))) else {
        return Vec::new();
    };
    let is_as_shipped =
        |path: &Path| public_since(path).is_some_and(|it| it < installed + SECONDS_TO_INSTALL);
    let is_hidden =
        |part: &Path| part.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let is_whole =
        |part: &Path| WalkDir::new(part).into_iter().all(|it| it.is_ok_and(|it| is_as_shipped(it.path())));
    parts.into_iter().filter(|it| !is_hidden(it) && !it.is_symlink() && is_whole(it)).collect()
}

fn marks_shipped(path: &Path) -> bool {
    SHIPPED.iter().any(|name| path.ends_with(name)) && path.is_file()
}

/// When it was last changed, in seconds, if every user may read it.
#[cfg(unix)]
fn public_since(path: &Path) -> Option<i64> {
    use std::os::unix::fs::MetadataExt;
    path.symlink_metadata().ok().filter(|it| it.mode() & 0o004 != 0).map(|it| it.ctime())
}

#[cfg(not(unix))]
fn public_since(_: &Path) -> Option<i64> {
    None
}

/// The file that a command's first word means. On Windows it may leave out `.exe`.
pub fn runnable(path: PathBuf) -> Option<PathBuf> {
    [path.with_added_extension(env::consts::EXE_EXTENSION), path].into_iter().find(|file| file.is_file())
}
