//! A running program, with all that it has started.

use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::blame::{self, Memory};
use super::confinement;
use super::launch::Launch;
use super::log::{Drain, Log};
use crate::cleanup::{ProcessGroup, temporary_folder};
use cabinet_engine::SystemFault;

/// How long a program has to end by itself.
const NOTICE: Duration = Duration::from_millis(250);
const BETWEEN_LOOKS: Duration = Duration::from_micros(500);

pub struct Process {
    pub id: u32,
    pub is_confined: bool,
    pub drain: Drain,
    child: Mutex<Child>,
    /// Why it was stopped, if it was.
    offence: OnceLock<String>,
    memory: Memory,
    group: ProcessGroup,
    pace: Mutex<Pace>,
    /// The folders that it can write to, which are its scratch folder and a build's copy.
    pub writable: Vec<PathBuf>,
    _scratch: TempDir,
}

/// One that is restless is paused between its turns. The others are spared the time that this takes.
#[derive(Default)]
struct Pace {
    is_restless: bool,
    is_between_turns: bool,
}

impl Process {
    /// Starts one to talk to.
    pub fn start(launch: &Launch, log: Log) -> Result<(Arc<Self>, ChildStdin, ChildStdout)> {
        let process = Self::spawn(launch, log, true)?;
        let mut child = process.child();
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are pipes");
        drop(child);
        Ok((process, input, output))
    }

    /// Starts one that has no input, and all of whose output goes to the log.
    pub fn start_alone(launch: &Launch, log: Log) -> Result<Arc<Self>> {
        Self::spawn(launch, log, false)
    }

    fn spawn(launch: &Launch, log: Log, talks: bool) -> Result<Arc<Self>> {
        let prepare = || {
            let scratch = temporary_folder()?;
            let (mut command, (reader, writer)) = (launch.command(scratch.path())?, std::io::pipe()?);
            match talks {
                true => command.stdin(Stdio::piped()).stdout(Stdio::piped()),
                false => command.stdin(Stdio::null()).stdout(writer.try_clone()?),
            };
            confinement::apply(command.stderr(writer), launch.whole_access().as_ref(), scratch.path())?;
            anyhow::Ok((scratch, command, Drain::start(reader, log, launch)?))
        };
        let (scratch, mut command, drain) =
            prepare().context(SystemFault("cannot set up a process".into()))?;
        let shown = drain.shown(&launch.program.to_string_lossy());
        let (group, child) = ProcessGroup::spawn(&mut command)
            .map_err(|error| blame::for_start(&launch.program, &shown, &error))?;
        Ok(Arc::new(Self {
            id: child.id(),
            is_confined: launch.access.is_some(),
            drain,
            child: Mutex::new(child),
            offence: OnceLock::new(),
            memory: Memory::now(),
            group,
            pace: Mutex::default(),
            writable: launch
                .access
                .iter()
                .flat_map(|it| it.writable.clone())
                .chain([scratch.path().to_owned()])
                .collect(),
            _scratch: scratch,
        }))
    }

    pub fn status(&self) -> Option<ExitStatus> {
        self.child().try_wait().ok().flatten()
    }

    /// Waits for its end.
    pub fn succeeds(&self) -> bool {
        while self.status().is_none() {
            sleep(10 * BETWEEN_LOOKS);
        }
        self.end().is_some_and(|status| status.success()) && !self.is_stopped()
    }

    /// It has been seen to compute outside its turn.
    pub fn set_restless(&self) {
        self.change_pace(|pace| pace.is_restless = true);
    }

    pub fn set_between_turns(&self, is_between_turns: bool) {
        self.change_pace(|pace| pace.is_between_turns = is_between_turns);
    }

    fn change_pace(&self, change: impl FnOnce(&mut Pace)) {
        let mut pace = self.pace.lock().expect("a signal doesn't panic");
        let was_paused = pace.is_restless && pace.is_between_turns;
        change(&mut pace);
        if was_paused != (pace.is_restless && pace.is_between_turns) {
            self.group.set_paused(!was_paused);
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.offence.get().is_some()
    }

    /// Stops it at once, for a reason that its [`failure`](Self::failure) will give.
    pub fn stop(&self, offence: String) {
        self.offence.get_or_init(|| offence);
        self.kill();
    }

    /// The same, but with notice, so that it can say where it was.
    pub fn interrupt(&self, offence: String) {
        self.offence.get_or_init(|| offence);
        ProcessGroup::give_notice(&mut self.child());
        self.end();
    }

    /// Gives it a moment to end by itself, ends whatever is left, and reads its last words.
    pub fn end(&self) -> Option<ExitStatus> {
        self.set_between_turns(false);
        wait_for(|| self.status().is_some());
        self.kill();
        wait_for(|| self.drain.is_dry());
        self.child().wait().ok()
    }

    /// Ends it, and tells what went wrong: the offence that it was stopped for, or else this cause.
    pub fn failure(&self, cause: &str) -> anyhow::Error {
        let status = match self.end() {
            Some(status) if self.is_stopped() && status.code().is_none() => {
                format!("stopped by Cabinet, {status}")
            }
            Some(status) => status.to_string(),
            None => "no exit status".to_owned(),
        };
        let cause = self.offence.get().map_or(cause, String::as_str);
        let (headline, details) = cause.split_at(cause.find('\n').unwrap_or(cause.len()));
        let lines = self.drain.last_lines();
        let advice = if self.is_confined && blame::tells_of_refusal(&lines) { blame::CONFINED } else { "" };
        self.blame(format!("{headline} ({status}){details}{lines}{advice}"))
    }

    /// The error for a process that has ended with these words.
    pub fn blame(&self, words: String) -> anyhow::Error {
        blame::for_end(words, self.status().filter(|_| !self.is_stopped()), self.memory)
    }

    pub fn kill(&self) {
        self.group.kill_group();
        let _ = self.child().kill();
    }

    fn child(&self) -> MutexGuard<'_, Child> {
        self.child.lock().expect("nothing panics with the child in hand")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        let _ = self.child().wait();
    }
}

fn wait_for(is_done: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_done() && started.elapsed() < NOTICE {
        sleep(BETWEEN_LOOKS);
    }
}
