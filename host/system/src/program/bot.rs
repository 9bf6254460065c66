//! A program in a seat. Its connection goes on in a thread of its own, so that the match need not wait.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use cabinet_sdk::description::RuleValues;
use cabinet_sdk::{Buttons, Seat};

use super::clock::Clock;
use super::connection::{Connection, Launcher, Think};
use super::log::Log;
use super::messages::Act;
use super::settings::TimeLimits;
use cabinet_engine::SystemFault;
use cabinet_engine::bot::{Bot, BotSetup, Inspection, Moment, OwnResult, Question, RadioMessage};
use cabinet_engine::plots::Reading;
use cabinet_engine::plugin::Round;
use cabinet_engine::state::standing::RoundResult;

/// One that answers within this, and asks nothing, holds up no other. The match's own thread talks to
/// it, which saves the time of waking another.
const BRISK: Duration = Duration::from_millis(3);
/// How long one that is busy may go on when the match no longer wants it.
const LAST_WAIT: Duration = Duration::from_millis(50);

type Job = Box<dyn FnOnce(&mut Connection) -> Result<Reply> + Send>;

/// What a job comes back with.
enum Reply {
    Ready(RuleValues),
    Thought(Thought),
    RoundEnded(Vec<Reading>),
}

/// An act, and what it took.
#[derive(Default)]
struct Thought {
    act: Act,
    spent: u64,
    time: Duration,
    is_brisk: bool,
}

pub struct ProgramBot {
    seat: Seat,
    connection: Arc<Mutex<Connection>>,
    clock: Arc<Clock>,
    log: Log,
    jobs: Sender<Job>,
    outcomes: Receiver<Result<Reply>>,
    jobs_left: usize,
    /// How many of those are from a round that is over.
    old_jobs: usize,
    /// Whether the game has panicked in a query to a copy of the round.
    has_game_failed: Arc<AtomicBool>,
    /// The first that the match hasn't heard of.
    error: Option<anyhow::Error>,
    /// Whether the match's own thread has asked, and so has to read the answer.
    owes_reading: bool,
    /// Those of a round in which it hasn't thought yet.
    new_rules: Option<RuleValues>,
    options: RuleValues,
    readings: Vec<Reading>,
    latest: Thought,
    peak: u64,
    longest: Duration,
}

impl ProgramBot {
    pub fn start(
        label: &str,
        launcher: Launcher,
        time: Option<TimeLimits>,
        setup: &BotSetup<'_>,
    ) -> Result<Self> {
        let (clock, log) = (Arc::new(Clock::new(time)), Log::new(setup.print_prefix.clone()));
        let connection = Connection::new(label, launcher, (clock.clone(), log.clone()), setup);
        let connection = Arc::new(Mutex::new(connection));
        let ((jobs, queue), (done, outcomes)) = (mpsc::channel::<Job>(), mpsc::channel());
        let shared = connection.clone();
        std::thread::Builder::new()
            .spawn(move || {
                for job in queue {
                    let outcome = job(&mut lock(&shared));
                    done.send(outcome).ok()?;
                }
                Some(())
            })
            .context(SystemFault("cannot start a thread".into()))?;
        let (jobs_left, old_jobs, has_game_failed, error, owes_reading, latest, peak, longest) =
            Default::default();
        let (seat, new_rules) = (setup.seat, Some(setup.rules.clone()));
        let mut bot = Self {
            seat,
            connection,
            clock,
            log,
            jobs,
            outcomes,
            jobs_left,
            old_jobs,
            has_game_failed,
            error,
            owes_reading,
            new_rules,
            options: RuleValues::new(),
            readings: Vec::new(),
            latest,
            peak,
            longest,
        };
        bot.hand_over(Box::new(|connection| connection.start().map(Reply::Ready)));
        Ok(bot)
    }

    fn hand_over(&mut self, job: Job) {
        self.jobs_left += 1;
        // If the thread has gone, waiting for it says so.
        let _ = self.jobs.send(job);
    }

    fn note(&mut self, outcome: Result<Reply>) {
        match outcome {
            Ok(Reply::Thought(mut thought)) => {
                self.readings.append(&mut thought.act.readings);
                (self.peak, self.longest) = (self.peak.max(thought.spent), self.longest.max(thought.time));
                self.latest = thought;
            }
            Ok(Reply::Ready(options)) => self.options = options,
            Ok(Reply::RoundEnded(readings)) => self.readings.extend(readings),
            Err(error) => (self.error, self.latest) = (self.error.take().or(Some(error)), Thought::default()),
        }
    }

    fn wait(&mut self, deadline: Option<Instant>) {
        while self.jobs_left > 0 {
            let patience = deadline.map_or(Duration::MAX, |it| it.saturating_duration_since(Instant::now()));
            match self.outcomes.recv_timeout(patience) {
                Ok(outcome) => self.note(outcome),
                Err(RecvTimeoutError::Timeout) => return,
                Err(RecvTimeoutError::Disconnected) => {
                    self.note(Err(anyhow!(SystemFault("Cabinet itself failed".into()))))
                }
            }
            self.jobs_left -= 1;
            if self.old_jobs > 0 {
                self.old_jobs -= 1;
                self.let_off();
            }
        }
    }

    /// In live play a failure may come to light after its round. It costs the next one nothing.
    fn let_off(&mut self) {
        self.readings.clear();
        if let Some(error) = self.error.take() {
            self.log.console().print(format!("failed in the round before: {error:#}").as_bytes());
        }
    }
}

impl Bot for ProgramBot {
    fn start_round(&mut self, rules: &RuleValues) -> Result<()> {
        (self.new_rules, self.old_jobs) = (Some(rules.clone()), self.jobs_left);
        self.let_off();
        Ok(())
    }

    fn ask(&mut self, Question { view, moment, round, additions, is_live }: Question<'_>) -> Result<()> {
        let think = Think { view, moment, additions: additions.clone(), new_rules: self.new_rules.take() };
        if self.latest.is_brisk && self.jobs_left == 0 && !is_live {
            let asked = lock(&self.connection).ask(think);
            (self.owes_reading, self.latest.is_brisk) = (asked.is_ok(), asked.is_ok());
            return asked;
        }
        let (round, has_game_failed) = (round.copy()?, self.has_game_failed.clone());
        self.hand_over(Box::new(move |connection| {
            connection.ask(think)?;
            let thought = read_answer(connection, &*round);
            has_game_failed.store(round.has_panicked(), Ordering::Relaxed);
            thought
        }));
        Ok(())
    }

    fn is_busy(&mut self, patience: Duration) -> bool {
        self.wait(Some(Instant::now() + patience));
        self.jobs_left > 0
    }

    fn finish(&mut self) -> Result<()> {
        self.wait(None);
        self.error.take().map_or(Ok(()), Err)
    }

    fn answer(&mut self, round: &dyn Round, radio: &mut Vec<RadioMessage>) -> Result<Buttons> {
        if std::mem::take(&mut self.owes_reading) {
            let outcome = read_answer(&mut lock(&self.connection), round);
            self.note(outcome);
        }
        let finished = self.finish();
        if self.has_game_failed.swap(false, Ordering::Relaxed) {
            round.note_panic();
        }
        finished?;
        radio.extend(self.latest.act.radio.drain(..).map(|value| RadioMessage { seat: self.seat, value }));
        Ok(self.latest.act.buttons)
    }

    fn end_round(&mut self, result: &RoundResult, moment: Moment) -> Result<()> {
        // It has had no part in a round that ended before it could think.
        if self.new_rules.is_none() {
            let result = serde_json::to_value(OwnResult::new(result, self.seat))?;
            self.hand_over(Box::new(move |connection| {
                connection.end_round(result, moment).map(Reply::RoundEnded)
            }));
        }
        Ok(())
    }

    fn options(&self) -> RuleValues {
        self.options.clone()
    }

    fn take_readings(&mut self) -> Vec<Reading> {
        std::mem::take(&mut self.readings)
    }

    fn inspect(&self) -> Inspection {
        Inspection {
            overlay: self.latest.act.overlay.clone(),
            prints: self.log.console().latest().map(str::to_owned).collect(),
            spent: self.latest.spent,
            peak: self.peak,
            longest_think: Some(self.longest),
        }
    }
}

impl Drop for ProgramBot {
    fn drop(&mut self) {
        match self.is_busy(LAST_WAIT) {
            true => self.clock.call_off(),
            false => self.connection.lock().into_iter().for_each(|mut connection| connection.stop()),
        }
    }
}

fn read_answer(connection: &mut Connection, round: &dyn Round) -> Result<Reply> {
    let started = Instant::now();
    let (act, time, spent) = (connection.answer(round)?, started.elapsed(), connection.spent());
    // Every ask costs something.
    Ok(Reply::Thought(Thought { act, spent, time, is_brisk: time < BRISK && spent == 0 }))
}

fn lock(connection: &Mutex<Connection>) -> MutexGuard<'_, Connection> {
    connection.lock().expect("talking to a program doesn't panic")
}
