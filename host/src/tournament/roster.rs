//! From the entrants that were named to those that play, and those that can't.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use cabinet_engine::bot::BotSource;
use cabinet_engine::content::{CannotWrite, programs};
use cabinet_engine::matches::{Match, Plan, SeatRequest, find_bot};
use cabinet_engine::plugin::Plugin;
use cabinet_engine::wording::counted;
use serde::{Deserialize, Serialize};

use super::lineup;
use super::names::{self, Entry};
use super::seats::Slot;
use super::workers::{Workers, progress_bar};
use crate::submissions::Submission;

const MOST_ENTRANTS: usize = 500;

pub struct Roster {
    pub slots: Vec<Slot>,
    pub bots: Vec<Arc<dyn BotSource>>,
    /// Whose each of the bots is. Opponents come last.
    pub entrants: Vec<Entrant>,
    pub competitors: Vec<Competitor>,
    pub disqualified: Vec<Disqualified>,
}

/// A bot that every student meets.
#[derive(Clone, Debug)]
pub struct Opponent {
    pub request: SeatRequest,
    /// The percentage of the points that a student needs.
    pub pass_mark: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    pub id: Option<String>,
    pub file: String,
    /// What its author would write after `-p`.
    pub own_path: String,
    /// Only an opponent has one.
    pub pass_mark: Option<f64>,
}

/// What has a rating: an entrant on one side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Competitor {
    pub name: String,
    pub side: Option<String>,
    /// Which of the bots it is.
    pub bot: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Disqualified {
    pub name: String,
    pub reason: String,
    #[serde(default)]
    pub id: Option<String>,
    #[serde(default)]
    pub file: String,
}

impl Roster {
    pub fn new(
        base: &Plan,
        slots: Vec<Slot>,
        entrants: &[SeatRequest],
        against: &[Opponent],
        workers: &Workers,
    ) -> Result<Self> {
        let opponents = against.iter().map(|opponent| &opponent.request);
        let rivals: Vec<_> = entrants.iter().chain(opponents).map(|entrant| entrant.who.clone()).collect();
        let mut entries = Vec::new();
        for entrant in entrants {
            enter(&base.plugin, entrant, &rivals, &mut entries)?;
        }
        names::settle(&mut entries);
        lineup::rehearse(base, &slots)?;
        let (bots, entrants, competitors, disqualified) = Default::default();
        let mut roster = Self { slots, bots, entrants, competitors, disqualified };
        let opponents: Vec<_> =
            against.iter().map(|it| roster.try_opponent(base, it)).collect::<Result<_>>()?;
        let progress = progress_bar(entries.len(), "bots tried out");
        let trials = workers.map(&entries, &progress, |entry| roster.try_out(base, entry))?;
        for ((submission, side), trial) in entries.into_iter().zip(trials) {
            match trial {
                Ok(source) => roster.admit((submission, side), source, None),
                Err(reason) => {
                    let Submission { name, id, file, .. } = submission;
                    roster.disqualified.push(Disqualified {
                        name,
                        reason,
                        id,
                        file: file.display().to_string(),
                    });
                }
            }
        }
        for ((entry, source), opponent) in opponents.into_iter().zip(against) {
            roster.admit(entry, source, Some(opponent.pass_mark));
        }
        if against.is_empty() {
            roster.fit_table(&base.plugin)?;
        }
        Ok(roster)
    }

    /// The competitors that can take a slot.
    pub fn candidates(&self, slot: &Slot) -> Vec<usize> {
        (0..self.competitors.len()).filter(|&id| self.competitors[id].side == slot.side).collect()
    }

    /// The outer error is the organiser's or the computer's, and the inner one the entrant's.
    fn try_out(&self, base: &Plan, (submission, side): &Entry) -> Result<Result<Arc<dyn BotSource>, String>> {
        let name = submission.name.as_str();
        let first_slot = self.slots.iter().position(|slot| slot.is_open_to(side));
        let first_slot = first_slot.with_context(|| {
            format!("{name} is entered as {}, which has no seats", side.as_deref().unwrap_or_default())
        })?;
        let loaded = submission.bot.clone().map_err(anyhow::Error::msg).and_then(|request| {
            let source = find_bot(&base.plugin, &request, Path::new(""))?;
            let seated = |slot| (name, (slot == first_slot).then_some(&source));
            Match::new(lineup::plan(base, &self.slots, seated))?;
            Ok(source)
        });
        match loaded {
            Err(error) if error.is::<CannotWrite>() => Err(error),
            loaded => Ok(loaded.map_err(|error| lineup::worded(&error))),
        }
    }

    fn try_opponent(
        &self,
        base: &Plan,
        Opponent { request, .. }: &Opponent,
    ) -> Result<(Entry, Arc<dyn BotSource>)> {
        let is_plain =
            (&request.side, request.team, request.count) == (&None, None, None) && !request.is_human();
        ensure!(is_plain, "an opponent is a bot, which takes all the seats that the student's doesn't");
        let own_name = find_bot(&base.plugin, request, Path::new(""))?.name().to_owned();
        let (name, file) = (request.name.clone().unwrap_or(own_name), request.who.clone());
        let entry = (Submission { name, id: None, file, bot: Ok(request.clone()) }, None);
        let source =
            self.try_out(base, &entry)?.map_err(|reason| anyhow!("an opponent doesn't load: {reason}"))?;
        Ok((entry, source))
    }

    fn admit(&mut self, (submission, side): Entry, source: Arc<dyn BotSource>, pass_mark: Option<f64>) {
        let own_path = submission.own_path().unwrap_or(&submission.file).display().to_string();
        let (Submission { name, id, file, .. }, bot) = (submission, self.bots.len());
        let mut sides: Vec<_> =
            self.slots.iter().filter(|it| it.is_open_to(&side)).map(|it| &it.side).collect();
        sides.dedup();
        self.competitors.extend(sides.into_iter().map(|side| Competitor {
            name: name.clone(),
            side: side.clone(),
            bot,
        }));
        self.entrants.push(Entrant { name, id, file: file.display().to_string(), own_path, pass_mark });
        self.bots.push(source);
    }

    /// Refuses a league's table if it can't be filled. Seats left empty by disqualification are taken away.
    fn fit_table(&mut self, plugin: &Plugin) -> Result<()> {
        ensure!(
            self.slots.len() >= 2,
            "a tournament's table needs room for two entrants; to mark bots that play alone, use `cabinet grade`"
        );
        let reasons =
            self.disqualified.iter().map(|out| format!("\ndisqualified: {}: {}", out.name, out.reason));
        let (reasons, fit) = (reasons.collect::<String>(), self.bots.len());
        ensure!(fit >= 2, "a tournament needs two entrants that load, and has {fit}{reasons}");
        for slot in &self.slots {
            let side = slot.side.as_deref().unwrap_or_default();
            ensure!(!self.candidates(slot).is_empty(), "no entrant plays {side}{reasons}");
        }
        if plugin.info.sides.is_empty() {
            let seats = self.slots.len();
            ensure!(
                fit + self.disqualified.len() >= seats && fit >= plugin.info.min_seats.into(),
                "{} cannot fill {seats} seats; enter more, or copies with ,count=N{reasons}",
                counted(fit, "entrant")
            );
            self.slots.truncate(fit);
        }
        Ok(())
    }
}

/// Adds the bot that an entrant names, or each submission in its folder or zip.
fn enter(plugin: &Plugin, entrant: &SeatRequest, rivals: &[PathBuf], entries: &mut Vec<Entry>) -> Result<()> {
    ensure!(!entrant.is_human() && entrant.keys.is_none(), "a tournament is for bots only");
    ensure!(entrant.team.is_none(), "an entrant fills a whole side or team; for teams, write --seats 2v2");
    ensure!(entrant.count != Some(0), "a count is at least 1");
    let side = entrant.side.as_deref().map(|side| plugin.side(side).map(str::to_owned)).transpose()?;
    for mut submission in Submission::read_all(&entrant.who)? {
        if let Some(request) = submission.bot.as_mut().ok().filter(|it| it.own_folder.is_none()) {
            request.apart_from.extend(rivals.iter().chain(&entrant.apart_from).cloned());
            if request.is_named {
                submission.name = check_named(plugin, request)?.unwrap_or(submission.name);
            }
        }
        submission.name = entrant.name.clone().unwrap_or(submission.name);
        for _ in 0..entrant.count.unwrap_or(1) {
            ensure!(entries.len() < MOST_ENTRANTS, "a tournament takes at most {MOST_ENTRANTS} entrants");
            entries.push((submission.clone(), side.clone()));
        }
    }
    Ok(())
}

/// Refuses the organiser's slips, which are no entrant's fault. Gives the name of a bot that is a folder.
fn check_named(plugin: &Plugin, request: &SeatRequest) -> Result<Option<String>> {
    let source = match find_bot(plugin, request, Path::new("")) {
        Ok(source) => source,
        Err(error) => return if request.who.exists() { Ok(None) } else { Err(error) },
    };
    let files = source.modules().into_iter().filter_map(|(_, file)| file.path.as_deref());
    ensure!(
        source.is_program() || files.filter(|file| programs::defines_think(file)).count() < 2,
        "{} holds several bots, but its main.lua makes it one; rename that file",
        request.who.display()
    );
    let is_in_folder =
        request.who.is_file() && request.who.file_stem().is_some_and(|stem| stem != source.name());
    Ok((is_in_folder || !request.who.exists()).then(|| source.name().to_owned()))
}
