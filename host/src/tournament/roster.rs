//! From the entrants that were named to those that play, and those that can't.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::bout;
use super::seats::Post;
use crate::content::{self, Kind, Script};
use crate::matches::{Match, Plan, SeatRequest};
use crate::plugin::Plugin;
use crate::wording::{counted, one_line, shortened};

const MOST_ENTRANTS: usize = 500;
/// Leaves room for a number within the longest name that a player may have.
const LONGEST_NAME: usize = 56;

pub struct Roster {
    pub posts: Vec<Post>,
    pub bots: Vec<Script>,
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
    script: Result<Script, String>,
}

impl Roster {
    pub fn new(base: &Plan, posts: Vec<Post>, entrants: &[SeatRequest]) -> Result<Self> {
        let mut applicants = Vec::new();
        for entrant in entrants {
            apply(&base.plugin, entrant, &mut applicants)?;
        }
        tell_files_apart(&mut applicants);
        // The order of naming, which may be a shell's, must not change the draw.
        applicants.sort_by(|one, other| (&one.name, &one.side).cmp(&(&other.name, &other.side)));
        number_namesakes(&mut applicants);
        bout::rehearse(base, &posts)?;
        let mut roster = Self { posts, bots: Vec::new(), competitors: Vec::new(), disqualified: Vec::new() };
        for applicant in applicants {
            roster.admit(base, applicant)?;
        }
        roster.fit_table(&base.plugin)?;
        Ok(roster)
    }

    /// The competitors that can take a post.
    pub fn candidates(&self, post: &Post) -> Vec<usize> {
        (0..self.competitors.len()).filter(|&id| self.competitors[id].side == post.side).collect()
    }

    fn admit(&mut self, base: &Plan, Applicant { name, side, script }: Applicant) -> Result<()> {
        let is_its = |post: &Post| side.is_none() || post.side == side;
        let Some(first_post) = self.posts.iter().position(is_its) else {
            bail!("{name} is entered as {}, which has no seats", side.unwrap_or_default());
        };
        let loaded = script.and_then(|script| {
            let seated = |post| (post == first_post).then_some(&script);
            let trial = Match::new(bout::plan(base, &self.posts, |post| (name.as_str(), seated(post))));
            trial.map(|_| script).map_err(|error| bout::worded(&error))
        });
        match loaded {
            Ok(script) => {
                let mut sides: Vec<_> = self.posts.iter().filter(|post| is_its(post)).collect();
                sides.dedup_by_key(|post| post.side.clone());
                let bot = self.bots.len();
                let competitor =
                    |post: &Post| Competitor { name: name.clone(), side: post.side.clone(), bot };
                self.competitors.extend(sides.into_iter().map(competitor));
                self.bots.push(script);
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
        for post in &self.posts {
            let side = post.side.as_deref().unwrap_or_default();
            ensure!(!self.candidates(post).is_empty(), "no entrant plays {side}{reasons}");
        }
        if plugin.info.sides.is_empty() {
            let seats = self.posts.len();
            ensure!(
                fit + self.disqualified.len() >= seats && fit >= plugin.info.min_seats.into(),
                "{} cannot fill {seats} seats; enter more, or copies with ,count=N{reasons}",
                counted(fit, "entrant")
            );
            self.posts.truncate(fit);
        }
        Ok(())
    }
}

/// Adds the bot that an entrant names, or each bot of its folder.
fn apply(plugin: &Plugin, entrant: &SeatRequest, applicants: &mut Vec<Applicant>) -> Result<()> {
    ensure!(!entrant.is_human() && entrant.keys.is_none(), "a tournament is for bots only");
    ensure!(entrant.team.is_none(), "an entrant fills a whole side, so it has no team");
    ensure!(entrant.count != Some(0), "a count is at least 1");
    let side = entrant.side.as_deref().map(|side| plugin.side(side).map(str::to_owned)).transpose()?;
    for path in content::scripts_at(Path::new(&entrant.who)) {
        let script = match plugin.content.script(Kind::Bot, &path.to_string_lossy(), Path::new("")) {
            // A slip in typing is the organiser's to mend, and no entrant's fault.
            Err(error) if path == Path::new(&entrant.who) && !path.exists() => return Err(error),
            read => read.map_err(|error| bout::worded(&error)),
        };
        let thinkers = script.iter().flat_map(|script| script.modules.values());
        ensure!(
            path != Path::new(&entrant.who)
                || thinkers.filter(|file| file.text.contains("function think")).count() < 2,
            "{} holds several bots, but its main.lua makes it one; rename that file",
            entrant.who
        );
        let own_name = match &script {
            Ok(script) => script.name.clone(),
            Err(_) => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        };
        let name = one_line(entrant.name.as_ref().unwrap_or(&own_name), LONGEST_NAME);
        for _ in 0..entrant.count.unwrap_or(1) {
            ensure!(applicants.len() < MOST_ENTRANTS, "a tournament takes at most {MOST_ENTRANTS} entrants");
            applicants.push(Applicant { name: name.clone(), side: side.clone(), script: script.clone() });
        }
    }
    Ok(())
}

/// Calls `old/bot.lua` and `new/bot.lua` `old/bot` and `new/bot`.
fn tell_files_apart(applicants: &mut [Applicant]) {
    let file = |applicant: &Applicant| applicant.script.as_ref().ok()?.main.path.clone();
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
