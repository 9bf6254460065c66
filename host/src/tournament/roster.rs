//! From the entrants that were named to those that play, and those that can't.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use cabinet_engine::bot::BotSource;
use cabinet_engine::content;
use cabinet_engine::matches::{Match, Plan, SeatRequest, find_bot};
use cabinet_engine::plugin::Plugin;
use cabinet_engine::wording::{counted, one_line, shortened};
use serde::{Deserialize, Serialize};

use super::lineup;
use super::seats::Slot;

const MOST_ENTRANTS: usize = 500;
/// Leaves room for a number within the longest name that a player may have.
const LONGEST_NAME: usize = 56;

pub struct Roster {
    pub slots: Vec<Slot>,
    pub bots: Vec<Arc<dyn BotSource>>,
    pub competitors: Vec<Competitor>,
    pub disqualified: Vec<Disqualified>,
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
}

struct Applicant {
    name: String,
    /// With none, it plays every side.
    side: Option<String>,
    source: Result<Arc<dyn BotSource>, String>,
}

impl Roster {
    pub fn new(base: &Plan, slots: Vec<Slot>, entrants: &[SeatRequest]) -> Result<Self> {
        let mut applicants = Vec::new();
        let rivals: Vec<_> = entrants.iter().map(|entrant| entrant.who.clone()).collect();
        for entrant in entrants {
            apply(&base.plugin, entrant, &rivals, &mut applicants)?;
        }
        tell_files_apart(&mut applicants);
        // The order of naming, which may be a shell's, must not change the draw.
        applicants.sort_by(|one, other| (&one.name, &one.side).cmp(&(&other.name, &other.side)));
        number_namesakes(&mut applicants);
        lineup::rehearse(base, &slots)?;
        let mut roster = Self { slots, bots: Vec::new(), competitors: Vec::new(), disqualified: Vec::new() };
        for applicant in applicants {
            roster.admit(base, applicant)?;
        }
        roster.fit_table(&base.plugin)?;
        Ok(roster)
    }

    /// The competitors that can take a slot.
    pub fn candidates(&self, slot: &Slot) -> Vec<usize> {
        (0..self.competitors.len()).filter(|&id| self.competitors[id].side == slot.side).collect()
    }

    fn admit(&mut self, base: &Plan, Applicant { name, side, source }: Applicant) -> Result<()> {
        let is_its = |slot: &Slot| side.is_none() || slot.side == side;
        let Some(first_slot) = self.slots.iter().position(is_its) else {
            bail!("{name} is entered as {}, which has no seats", side.unwrap_or_default());
        };
        let loaded = source.and_then(|source| {
            let seated = |slot| (slot == first_slot).then_some(&source);
            let trial = Match::new(lineup::plan(base, &self.slots, |slot| (name.as_str(), seated(slot))));
            trial.map(|_| source).map_err(|error| lineup::worded(&error))
        });
        match loaded {
            Ok(source) => {
                let mut sides: Vec<_> = self.slots.iter().filter(|slot| is_its(slot)).collect();
                sides.dedup_by_key(|slot| slot.side.clone());
                let bot = self.bots.len();
                let competitor =
                    |slot: &Slot| Competitor { name: name.clone(), side: slot.side.clone(), bot };
                self.competitors.extend(sides.into_iter().map(competitor));
                self.bots.push(source);
            }
            Err(reason) => self.disqualified.push(Disqualified { name, reason }),
        }
        Ok(())
    }

    /// Refuses a table that can't be filled. Seats left empty by disqualification are taken away.
    fn fit_table(&mut self, plugin: &Plugin) -> Result<()> {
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

/// Adds the bot that an entrant names, or each bot of its folder.
fn apply(
    plugin: &Plugin,
    entrant: &SeatRequest,
    rivals: &[PathBuf],
    applicants: &mut Vec<Applicant>,
) -> Result<()> {
    ensure!(!entrant.is_human() && entrant.keys.is_none(), "a tournament is for bots only");
    ensure!(entrant.team.is_none(), "an entrant fills a whole side or team; for teams, write --seats 2v2");
    ensure!(entrant.count != Some(0), "a count is at least 1");
    let side = entrant.side.as_deref().map(|side| plugin.side(side).map(str::to_owned)).transpose()?;
    for path in content::scripts_at(&entrant.who) {
        let request = SeatRequest {
            apart_from: [rivals, &entrant.apart_from].concat(),
            is_named: entrant.is_named && path == entrant.who,
            ..SeatRequest::named(&path)
        };
        let source = match find_bot(plugin, &request, Path::new("")) {
            // A slip in typing is the organiser's to mend, and no entrant's fault.
            Err(error) if path == entrant.who && !path.exists() => return Err(error),
            read => read.map_err(|error| lineup::worded(&error)),
        };
        let thinkers = source.iter().flat_map(|source| source.modules());
        ensure!(
            path != entrant.who
                || thinkers.filter(|(_, file)| file.text.contains("function think")).count() < 2,
            "{} holds several bots, but its main.lua makes it one; rename that file",
            entrant.who.display()
        );
        let own_name = match &source {
            Ok(source) => source.name().to_owned(),
            Err(_) => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        };
        let name = one_line(entrant.name.as_ref().unwrap_or(&own_name), LONGEST_NAME);
        for _ in 0..entrant.count.unwrap_or(1) {
            ensure!(applicants.len() < MOST_ENTRANTS, "a tournament takes at most {MOST_ENTRANTS} entrants");
            applicants.push(Applicant { name: name.clone(), side: side.clone(), source: source.clone() });
        }
    }
    Ok(())
}

/// Calls `old/bot.lua` and `new/bot.lua` `old/bot` and `new/bot`.
fn tell_files_apart(applicants: &mut [Applicant]) {
    let file = |applicant: &Applicant| applicant.source.as_ref().ok()?.main().path.clone();
    let named: Vec<_> =
        applicants.iter().map(|applicant| (applicant.name.clone(), file(applicant))).collect();
    for (applicant, (name, path)) in applicants.iter_mut().zip(&named) {
        let has_namesake = named.iter().any(|other| other.0 == *name && other.1 != *path);
        let mut folders = path.iter().flat_map(|path| path.ancestors().skip(1)).filter_map(Path::file_name);
        if let Some(folder) = folders.find(|folder| has_namesake && *folder != name.as_str()) {
            applicant.name = shortened(&format!("{}/{name}", folder.display()), LONGEST_NAME);
        }
    }
}

/// Calls the second `ana` of a side `ana (2)`, or the next such name that nobody has.
fn number_namesakes(applicants: &mut [Applicant]) {
    for index in 0..applicants.len() {
        let Applicant { name, side, .. } = &applicants[index];
        let shares_side = |other: &Applicant| side.is_none() || other.side.is_none() || other.side == *side;
        if applicants[..index].iter().any(|other| other.name == *name && shares_side(other)) {
            let is_free = |name: &String| applicants.iter().all(|other| other.name != *name);
            let free = (2..).map(|number| format!("{name} ({number})")).find(is_free);
            applicants[index].name = free.expect("there are more numbers than entrants");
        }
    }
}
