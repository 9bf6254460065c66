//! The protocol, from the host's side. Every call waits for the program, as long as the watchdog lets it.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use cabinet_sdk::description::RuleValues;
use serde_json::{Value, json};

use super::clock::{Clock, Task};
use super::launch::Launch;
use super::log::Log;
use super::messages::{Act, Message};
use super::process::Process;
use super::watchdog::Watchdog;
use cabinet_engine::bot::{BotSetup, CALL_COST, Moment, Queries};
use cabinet_engine::options::Options;
use cabinet_engine::plots::Reading;
use cabinet_engine::plugin::{Packed, Plugin, Round};
use cabinet_engine::state::Additions;
use cabinet_engine::wording::shortened;

const PROTOCOL: u32 = 1;
const LONGEST_LINE: u64 = 1 << 20;

/// Says how to start the program, and builds it if need be.
pub type Launcher = Box<dyn Fn() -> Result<Launch> + Send>;

/// What a program is asked.
pub struct Think {
    pub view: Packed,
    pub moment: Moment,
    pub additions: Additions,
    /// At its first think in a round, the round's rules.
    pub new_rules: Option<RuleValues>,
}

/// One seat's dealings with its program, over as many processes as it takes.
pub struct Connection {
    label: String,
    launcher: Launcher,
    plugin: Arc<Plugin>,
    hello: Value,
    options: Options,
    clock: Arc<Clock>,
    log: Log,
    queries: Queries,
    link: Option<Link>,
    id: u64,
}

struct Link {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    process: Arc<Process>,
    confirms_round_end: bool,
    _watchdog: Watchdog,
}

/// The program has gone, or has said itself what went wrong. It needs no stopping.
#[derive(Debug)]
enum Ending {
    Gone,
    Fault(String),
}

impl std::fmt::Display for Ending {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if let Self::Fault(message) = self { message } else { "ended before it had answered" })
    }
}

impl Connection {
    pub fn new(
        label: &str,
        launcher: Launcher,
        (clock, log): (Arc<Clock>, Log),
        setup: &BotSetup<'_>,
    ) -> Self {
        let info = &setup.plugin.info;
        // Every language's generator takes a seed of 32 bits.
        let hello = json!({
            "type": "hello", "protocol": PROTOCOL, "game": info.name, "seat": setup.seat,
            "buttons": info.buttons, "rules": setup.rules, "options": setup.options, "seed": setup.seed >> 32,
            "actions": Vec::from_iter(info.actions.iter().map(|&held| info.button_names(held))),
        });
        let (label, plugin, queries) = (
            label.to_owned(),
            setup.plugin.clone(),
            Queries::new(setup.plugin.clone(), setup.seat, setup.seed, setup.budget),
        );
        let options = Options::of_bot(setup.options.clone());
        Self { label, launcher, plugin, hello, options, clock, log, queries, link: None, id: 0 }
    }

    pub fn is_running(&self) -> bool {
        self.link.is_some()
    }

    /// What its latest think has cost of its budget.
    pub fn spent(&self) -> u64 {
        self.queries.budget.spent.get()
    }

    /// Starts a process, waits until it is ready, and gives its options.
    pub fn start(&mut self) -> Result<RuleValues> {
        let started = (self.launcher)().and_then(|launch| Process::start(&launch, self.log.clone()));
        let (process, input, output) = started.with_context(|| self.label.clone())?;
        let (_watchdog, output) =
            (Watchdog::watch(process.clone(), self.clock.clone())?, BufReader::new(output));
        self.link = Some(Link { input, output, process, confirms_round_end: false, _watchdog });
        self.queries.begin_think(Moment::default());
        let (hello, mut options, label) = (line(&self.hello), self.options.clone(), self.label.clone());
        self.take_turn(Task::GetReady, |link, queries| {
            // One that has ended already may have left a line that says why.
            let _ = link.write(&hello);
            let ready = link.expect(&["ready"], queries)?;
            link.confirms_round_end = ready.get("confirm") == true;
            let declared = options.declare(ready.get("options").clone()).and_then(|_| options.close());
            declared.map_err(|slip| anyhow!(Ending::Fault(format!("{label}: {slip:#}"))))?;
            Ok(options.declared().clone())
        })
    }

    /// Sends a think, to a fresh process if the last has failed.
    pub fn ask(&mut self, Think { view, moment, additions, new_rules }: Think) -> Result<()> {
        self.log.console().set_moment(Some((moment.round, moment.tick)));
        let mut lines = Vec::with_capacity(2 * view.0.len() + 64);
        if let Some(rules) = new_rules {
            self.hello["rules"] = rules.into();
            lines =
                line(&json!({"type": "round_start", "round": moment.round, "rules": self.hello["rules"]}));
            self.link.iter().for_each(|link| link.process.drain.start_round());
        }
        if !self.is_running() {
            self.start()?;
        }
        self.id += 1;
        self.queries.begin_think(moment);
        self.queries.additions = additions;
        write!(lines, r#"{{"type":"think","id":{},"view":"#, self.id)?;
        view.write_json(&mut lines).context("its view can't be written as JSON")?;
        lines.extend(b"}\n");
        self.take_turn(Task::Think, |link, _| link.write(&lines))
    }

    /// Answers its queries until it acts.
    pub fn answer(&mut self, round: &dyn Round) -> Result<Act> {
        let (plugin, id) = (self.plugin.clone(), self.id);
        self.take_turn(Task::Think, |link, queries| {
            loop {
                let (message, mut reply) = (link.expect(&["act", "ask"], queries)?, Vec::new());
                if message.kind == "act" {
                    return message.act(&plugin, id);
                }
                message.answer(queries, round, &mut reply)?;
                link.write(&reply)?;
            }
        })
    }

    /// Gives what it plots in answer.
    pub fn end_round(&mut self, mut result: Value, moment: Moment) -> Result<Vec<Reading>> {
        self.log.console().set_moment(Some((moment.round, moment.tick)));
        if !self.is_running() {
            return Ok(Vec::new());
        }
        self.queries.begin_think(moment);
        result.as_object_mut().map(|fields| fields.shift_insert(0, "type".into(), "round_end".into()));
        self.take_turn(Task::Think, |link, queries| {
            // Whether one that has just ended is missed here or at its next think must not be a race.
            let _ = link.write(&line(&result));
            if link.confirms_round_end {
                link.expect(&["ready"], queries)?.readings()
            } else {
                Ok(Vec::new())
            }
        })
    }

    /// Ends its input, which asks it to stop, and then sees to it.
    pub fn stop(&mut self) {
        if let Some(Link { input, process, .. }) = self.link.take() {
            drop(input);
            process.end();
        }
    }

    /// Any error ends the process, and comes back with all that is known of its cause.
    fn take_turn<T>(
        &mut self,
        task: Task,
        talk: impl FnOnce(&mut Link, &mut Queries) -> Result<T>,
    ) -> Result<T> {
        let link = self.link.as_mut().with_context(|| format!("{}: it has stopped", self.label))?;
        link.process.set_between_turns(false);
        let talked = self.clock.time(task, || talk(link, &mut self.queries));
        link.process.set_between_turns(true);
        // An answer that comes after the watchdog's notice is too late.
        let talked =
            talked.and_then(|it| if link.process.is_stopped() { bail!(Ending::Gone) } else { Ok(it) });
        link.process.drain.catch_up();
        talked.map_err(|error| {
            let process = self.link.take().expect("it has just been talked to").process;
            match error.downcast_ref() {
                Some(Ending::Fault(message)) => {
                    process.end();
                    return process.blame(process.drain.shown(message));
                }
                Some(Ending::Gone) => {}
                None => process.stop(format!("{error:#}")),
            }
            process.failure(&error.to_string()).context(self.label.clone())
        })
    }
}

impl Link {
    fn write(&mut self, lines: &[u8]) -> Result<()> {
        self.input.write_all(lines).map_err(|_| anyhow!(Ending::Gone))
    }

    /// The next message of a type that the protocol has, which must be one of these.
    fn expect(&mut self, kinds: &[&str], queries: &Queries) -> Result<Message> {
        let mut line = Vec::new();
        loop {
            line.clear();
            let length = (&mut self.output).take(LONGEST_LINE + 1).read_until(b'\n', &mut line)? as u64;
            ensure!(length > 0, Ending::Gone);
            ensure!(length <= LONGEST_LINE, "wrote a line that is over the limit of 1 MiB");
            let message = (!line.trim_ascii().is_empty()).then(|| Message::parse(&line)).transpose()?;
            let kind = message.as_ref().map_or("", |message| &message.kind);
            if kind == "fault" {
                let message = message.as_ref().and_then(|it| it.get("message").as_str());
                bail!(Ending::Fault(shortened(message.unwrap_or("it gave up, and didn't say why"), 4000)));
            }
            let is_known = ["ready", "ask", "act"].contains(&kind);
            ensure!(!is_known || kinds.contains(&kind), "wrote '{kind}' where '{}' was due", kinds[0]);
            // Only the last line of a turn is free, so that no turn goes on for ever.
            if !is_known || kind == "ask" {
                queries.budget.charge(CALL_COST + length / 4)?;
            }
            if let Some(message) = message.filter(|_| is_known) {
                return Ok(message);
            }
        }
    }
}

fn line(message: &Value) -> Vec<u8> {
    format!("{message}\n").into_bytes()
}
