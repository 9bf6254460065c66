//! Finding Python, and having it run a bot's file.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow, ensure};

use super::launch::Launch;
use super::settings::ProgramSettings;
use crate::cleanup::{ProcessGroup, temporary_folder};
use crate::files::create_new;
use cabinet_engine::SystemFault;
use cabinet_engine::content::Document;

const NAMES: [&str; 3] = ["python3", "python", "py"];
const CARRIED: [(&str, &str); 2] = [
    ("cabinet.py", include_str!("../../../../sdk/python/cabinet/bot.py")),
    ("cabinet_runner.py", include_str!("runner.py")),
];
/// It imports nothing new, since a file in the current folder could stand in for that.
const PROBE: &str = "import sys, site; assert sys.version_info >= (3, 9), sys.version; \
    print('\\n'.join([sys.executable, site.getuserbase(), sys.prefix, sys.base_prefix] + sys.path))";

#[derive(Clone)]
struct Python {
    /// The interpreter itself, as against a shim that picks one.
    program: PathBuf,
    user_base: PathBuf,
    prefixes: [PathBuf; 2],
    module_path: Vec<PathBuf>,
    /// Where the carried files have been put.
    carried: PathBuf,
}

/// Has a launch run the runner, which loads the bot's file and speaks the protocol for it.
pub fn bot(mut launch: Launch, main: &Document, settings: &ProgramSettings) -> Result<Launch> {
    interpreter(&mut launch, settings)?;
    let (carried, file) = (find(settings)?.carried, Path::new(&main.label).file_name().unwrap_or_default());
    launch.arguments.extend([carried.join(CARRIED[1].0).into(), launch.folder.join(file).into()]);
    launch.allow([carried]);
    launch.handout = Some(("bot.py", main.bytes().into()));
    Ok(launch)
}

/// Has a launch run Python, with its packages in reach.
pub fn interpreter(launch: &mut Launch, settings: &ProgramSettings) -> Result<()> {
    let python = find(settings)?;
    python.prefixes.iter().for_each(|prefix| launch.tools.allow_installation(prefix));
    // `PYTHONPATH=.` must not open the folder that holds the whole class.
    let near = [launch.folder.clone(), std::env::current_dir()?];
    let is_apart = |folder: &PathBuf| folder.is_absolute() && !near.iter().any(|it| it.starts_with(folder));
    launch.allow(python.module_path.into_iter().filter(is_apart));
    launch.program = python.program;
    launch.variables.push(("PYTHONUSERBASE", python.user_base.into()));
    // Without a fixed seed for hashes, a set's order would differ from run to run.
    let fixed = [("PYTHONHASHSEED", "0"), ("PYTHONUTF8", "1"), ("PYTHONDONTWRITEBYTECODE", "1")];
    launch.variables.extend(fixed.map(|(name, value)| (name, value.into())));
    Ok(())
}

fn find(settings: &ProgramSettings) -> Result<Python> {
    static FOUND: Mutex<BTreeMap<Option<OsString>, Python>> = Mutex::new(BTreeMap::new());
    let mut found = FOUND.lock().expect("looking for Python doesn't panic");
    if let Some(python) = found.get(&settings.python) {
        return Ok(python.clone());
    }
    let carried = temporary_folder()?.keep();
    CARRIED.iter().try_for_each(|(name, text)| create_new(&carried.join(name), text))?;
    let python = match &settings.python {
        Some(chosen) => probe(chosen, &carried).context(SystemFault(
            "CABINET_PYTHON has to name Python 3.9 or later, such as venv/bin/python".into(),
        ))?,
        None => NAMES.iter().find_map(|name| probe(name.as_ref(), &carried).ok()).context(SystemFault(
            "a Python bot needs Python 3.9 or later: put python3 on the path, or set CABINET_PYTHON".into(),
        ))?,
    };
    Ok(found.entry(settings.python.clone()).or_insert(python).clone())
}

fn probe(name: &OsStr, carried: &Path) -> Result<Python> {
    let mut command = Command::new(name);
    command.args(["-c", PROBE]).env("PYTHONIOENCODING", "utf-8").stdin(Stdio::null());
    let started = ProcessGroup::spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped()));
    let (_group, child) = started.with_context(|| format!("cannot start {}", name.display()))?;
    let output = child.wait_with_output()?;
    let [said, complaint] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    ensure!(
        output.status.success(),
        "{}: {}",
        name.display(),
        complaint.lines().last().unwrap_or("it failed")
    );
    let mut lines = said.lines().map(PathBuf::from);
    let mut next = || lines.next().ok_or_else(|| anyhow!("{} is not Python", name.display()));
    let (program, user_base, prefixes) = (next()?, next()?, [next()?, next()?]);
    Ok(Python { program, user_base, prefixes, module_path: lines.collect(), carried: carried.to_owned() })
}
