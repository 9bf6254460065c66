//! Stops a program that is over its time or a limit. That frees whoever waits on its pipes, so no
//! read or write needs a deadline of its own.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::clock::{Clock, Turn};
use super::disk;
use super::process::Process;
use super::usage::{self, MOST_PROCESSES, MOST_THREADS, Usage};
use cabinet_engine::SystemFault;

const BEAT: Duration = Duration::from_millis(10);
/// Looking at a process is dear, so a turn is left alone until it is this old, and limits wait so many beats.
const YOUNG_TURN: Duration = Duration::from_millis(1);
const BEATS_BETWEEN_LIMITS: u64 = 4;
/// However busy the computer, the time that passes counts for at least one part in so many.
const LEAST_SHARE: u32 = 20;
/// What a program may compute outside its turns, before it is paused between them.
const OUT_OF_TURN: Duration = Duration::from_millis(100);
const MOST_MEBIBYTES: u64 = 1024;
const MOST_LOG_MEBIBYTES: usize = 16;

/// Watches until it is dropped.
pub struct Watchdog {
    _on_duty: Sender<()>,
}

struct Sample {
    turn: Turn,
    taken: Instant,
    processor_time: Duration,
}

impl Watchdog {
    pub fn watch(process: Arc<Process>, clock: Arc<Clock>) -> Result<Self> {
        let ((_on_duty, duty), process) = (mpsc::channel(), Arc::downgrade(&process));
        std::thread::Builder::new()
            .spawn(move || {
                let (mut last, mut disk_due, granted_before) = (None, Instant::now(), clock.granted());
                for beat in (0..).take_while(|_| duty.recv_timeout(BEAT) == Err(RecvTimeoutError::Timeout)) {
                    let Some(process) = process.upgrade() else { break };
                    // What it has started may still hold its pipes open.
                    if process.status().is_some() || clock.is_called_off() {
                        return process.kill();
                    }
                    let is_thorough = process.is_confined && beat % BEATS_BETWEEN_LIMITS == 0;
                    let usage = if is_thorough { Usage::of(process.id) } else { Usage::default() };
                    let on_disk = || is_thorough.then(|| check_disk(&process, &usage, &mut disk_due))?;
                    if let Some(limit) = check_limits(&process, &usage).or_else(on_disk) {
                        return process.stop(format!("went over the limit of {limit}"));
                    }
                    let granted =
                        clock.granted().zip(granted_before).map(|(now, before)| now.saturating_sub(before));
                    if granted.is_some_and(|granted| usage.processor_time > granted + OUT_OF_TURN) {
                        process.set_restless();
                    }
                    if let Some(offence) = check_time(&process, &clock, &mut last) {
                        return process.interrupt(offence);
                    }
                }
            })
            .context(SystemFault("cannot start a thread".into()))?;
        Ok(Self { _on_duty })
    }
}

/// Many files take long to count, so that is done more seldom then.
fn check_disk(process: &Process, usage: &Usage, due: &mut Instant) -> Option<String> {
    let started = Some(Instant::now()).filter(|now| now >= due)?;
    let limit = disk::exceeded(&process.writable, &usage.processes);
    *due = started + 5 * started.elapsed();
    limit
}

fn check_limits(process: &Process, usage: &Usage) -> Option<String> {
    let limit = if process.drain.bytes() > MOST_LOG_MEBIBYTES << 20 {
        format!("{MOST_LOG_MEBIBYTES} MiB a round on standard error")
    } else if usage.processes.len() > MOST_PROCESSES {
        format!("{MOST_PROCESSES} processes")
    } else if usage.threads > MOST_THREADS {
        format!("{MOST_THREADS} threads")
    } else if usage.memory > MOST_MEBIBYTES << 20 {
        format!("{MOST_MEBIBYTES} MiB of memory")
    } else {
        return None;
    };
    Some(limit)
}

/// A program pays for the time that it computes or sleeps, and not for the time that it, or the thread
/// that serves it, waits for a processor.
fn check_time(process: &Process, clock: &Clock, last: &mut Option<Sample>) -> Option<String> {
    let turn = clock.turn().filter(|turn| turn.started.elapsed() > YOUNG_TURN)?;
    let (usage, taken) = (Usage::of(process.id), Instant::now());
    let sample = Sample { turn, taken, processor_time: usage.processor_time };
    let before = last.replace(sample).filter(|before| before.turn == turn)?;
    // After a long gap it is Cabinet that has been held up, as by Ctrl-Z.
    let passed = (taken - before.taken).min(2 * BEAT);
    let computed = usage.processor_time.saturating_sub(before.processor_time);
    let is_idle = !usage.is_busy && !usage::is_busy(turn.waiter);
    let offence = clock.charge(turn, computed.max(if is_idle { passed } else { passed / LEAST_SHARE }))?;
    // Where usage is not known, every program seems idle, and to have no threads.
    let hint = "\n  it was idle: it may be asleep, or have forgotten to end its line and flush it";
    Some(offence + if is_idle && usage.threads > 0 { hint } else { "" })
}
