//! From the entrants that were named to those that play, and those that can't.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use cabinet_engine::SystemFault;
use cabinet_engine::bot::BotSource;
use cabinet_engine::content::OffLimits;
use cabinet_engine::matches::{Loader, Match, Plan, SeatRequest, find_bot};
use cabinet_engine::options;
use cabinet_engine::plugin::Plugin;
use cabinet_engine::wording::counted;
use cabinet_sdk::description::RuleValues;
use cabinet_system::Native;
use serde::{Deserialize, Serialize};

use crate::handouts::as_handed_out;
use crate::names::{self, NamedBot};
use crate::submissions::Submission;
use crate::table::Slot;
use crate::workers::{Workers, progress_bar};
use crate::{digest, lineup};

/// A league's matches grow with the square of its entrants, and a class's don't.
const MOST_ENTRANTS: usize = 500;
const MOST_STUDENTS: usize = 10_000;
const IDLE: &str = "(presses nothing)";

#[derive(Default)]
pub struct Field {
    pub slots: Vec<Slot>,
    /// When graded: the students, then the idle bot, and then the opponents.
    pub entrants: Vec<Entrant>,
    /// Each entrant's. The idle one needs none.
    pub bots: Vec<Option<Arc<dyn BotSource>>>,
    /// Of each one's code and data.
    pub digests: Vec<String>,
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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    pub id: Option<String>,
    pub file: String,
    /// What a student would write after `-p` for it.
    pub own_path: String,
    /// Only an opponent has one.
    pub pass_mark: Option<f64>,
    /// What messages call its main file. Version 2 lacks this and all that follows.
    #[serde(default)]
    pub label: String,
    /// The student whose matches count for this one too, since they handed in the same.
    #[serde(default)]
    pub twin_of: Option<usize>,
    /// Whether it is the bot that presses nothing, which students have to beat.
    #[serde(default)]
    pub is_idle: bool,
    /// The values that its options were given.
    #[serde(default, skip_serializing_if = "RuleValues::is_empty")]
    pub set: RuleValues,
}

/// What has a rating: an entrant on one side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Competitor {
    pub name: Arc<str>,
    pub side: Option<Arc<str>>,
    /// Which of the entrants it is.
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
    /// As an entrant's, for a student whose bot was found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub own_path: Option<String>,
}

impl Entrant {
    /// A message about the same code in a twin's files, as it would be about this one's.
    pub fn reworded(&self, twin: &Self, message: &str) -> String {
        let [own, other] =
            [self, twin].map(|it| it.label.trim_end_matches(|it| !std::path::is_separator(it)));
        let moved = |part: &str| if other.is_empty() { part.to_owned() } else { part.replace(other, own) };
        match twin.label == self.label {
            true => message.to_owned(),
            false => message.split(&twin.label).map(moved).collect::<Vec<_>>().join(&self.label),
        }
    }
}

impl Competitor {
    pub fn plays(&self, slot: &Slot) -> bool {
        self.side.as_deref() == slot.side.as_deref()
    }
}

impl Field {
    pub fn new(
        base: &Plan,
        slots: Vec<Slot>,
        entrants: &[SeatRequest],
        (against, may_be_alone): (&[Opponent], bool),
        workers: &Workers,
        loader: &dyn Loader,
    ) -> Result<Self> {
        // A student reads why their bot doesn't load, which must tell nothing of the secret seed.
        let (base, is_graded) = (&Plan { seed: 1, ..base.clone() }, !against.is_empty());
        let rivals = OffLimits::new(
            &Native,
            entrants.iter().chain(against.iter().map(|it| &it.request)).map(|it| &it.who),
        );
        let (mut entries, most) = (Vec::new(), if is_graded { MOST_STUDENTS } else { MOST_ENTRANTS });
        for entrant in entrants {
            for entry in enter(&base.plugin, entrant, &rivals, loader)? {
                ensure!(
                    entries.len() < most,
                    "{} takes at most {most} entrants",
                    if is_graded { "grading" } else { "a tournament" }
                );
                entries.push(entry);
            }
        }
        names::settle(&mut entries);
        lineup::rehearse(base, &slots)?;
        let mut field = Self { slots, ..Self::default() };
        let mut opponents = against
            .iter()
            .map(|it| opponent(&base.plugin, &it.request, loader))
            .collect::<Result<Vec<_>>>()?;
        names::tell_apart(&mut opponents);
        for (opponent, _) in opponents.iter_mut().filter(|(it, _)| it.file.exists()) {
            let folder = opponent.name.split_once('/').map(|(folder, _)| format!("./{folder}/"));
            opponent.own_path = opponent
                .own_path
                .take()
                .map(|path| path.replacen("./", folder.as_deref().unwrap_or("./"), 1));
        }
        let load = |entry| {
            field
                .try_out(base, entry, loader)?
                .map_err(|reason| anyhow!("an opponent doesn't load: {reason}"))
        };
        let sources: Vec<_> = opponents.iter().map(load).collect::<Result<_>>()?;
        let progress = progress_bar(entries.len(), "bots tried out");
        let trials = workers.map(&entries, &progress, |entry| field.try_out(base, entry, loader))?;
        for (entry, trial) in entries.into_iter().zip(trials) {
            match trial {
                Ok(source) => field.admit(entry, source, None)?,
                Err(reason) => {
                    let Submission { name, id, file, own_path, .. } = entry.0;
                    let (file, own_path) = (file.display().to_string(), own_path.filter(|_| is_graded));
                    field.disqualified.push(Disqualified { name, reason, id, file, own_path });
                }
            }
        }
        if may_be_alone && field.slots.len() == 1 {
            return Ok(field);
        } else if !is_graded {
            return field.fit_table(&base.plugin).map(|()| field);
        }
        field.find_twins();
        field.admit_idle();
        for ((entry, source), opponent) in opponents.into_iter().zip(sources).zip(against) {
            field.admit(entry, source, Some(opponent.pass_mark))?;
        }
        Ok(field)
    }

    /// The competitors that can take a slot.
    pub fn candidates(&self, slot: &Slot) -> Vec<usize> {
        (0..self.competitors.len()).filter(|&id| self.competitors[id].plays(slot)).collect()
    }

    /// The outer error is the organiser's or the computer's, and the inner one the entrant's.
    fn try_out(
        &self,
        base: &Plan,
        (submission, side): &NamedBot,
        loader: &dyn Loader,
    ) -> Result<Result<Arc<dyn BotSource>, String>> {
        let name = submission.name.as_str();
        let first_slot = self.slots.iter().position(|slot| slot.is_open_to(side));
        let first_slot = first_slot.with_context(|| {
            format!("{name} is entered as {}, which has no seats", side.as_deref().unwrap_or_default())
        })?;
        let loaded = submission.bot.clone().map_err(anyhow::Error::msg).and_then(|request| {
            let source = find_bot(&base.plugin, &request, Path::new(""), loader)?;
            let seated = |slot| (name, (slot == first_slot).then_some(&source));
            Match::new(lineup::plan(base, &self.slots, seated))?;
            Ok(source)
        });
        let loaded = SystemFault::sift(loaded).with_context(|| {
            format!("this computer can't run the bot of {name}; mend that, or take their submission out")
        })?;
        Ok(loaded.map_err(|error| lineup::worded(&error)))
    }

    fn admit(
        &mut self,
        (submission, side): NamedBot,
        source: Arc<dyn BotSource>,
        pass_mark: Option<f64>,
    ) -> Result<()> {
        let Submission { name, id, file, own_path, .. } = submission;
        let (file, label) = (file.display().to_string(), source.main().label.clone());
        let entrant = Entrant {
            name,
            id,
            file,
            own_path: own_path.unwrap_or_default(),
            pass_mark,
            label,
            set: source.options(),
            ..Entrant::default()
        };
        let open = self.slots.iter().filter(|it| it.is_open_to(&side)).cloned().collect();
        self.digests.push(digest::of_code_and_data(&*source)?);
        self.add(entrant, Some(source), open);
        Ok(())
    }

    /// It plays only where students do, since an opponent may know only the other side.
    fn admit_idle(&mut self) {
        let open = self.slots.iter().filter(|slot| !self.candidates(slot).is_empty()).cloned().collect();
        self.digests.push(String::new());
        self.add(Entrant { name: IDLE.to_owned(), is_idle: true, ..Entrant::default() }, None, open);
    }

    fn add(&mut self, entrant: Entrant, source: Option<Arc<dyn BotSource>>, mut open: Vec<Slot>) {
        let (name, bot) = (Arc::<str>::from(&*entrant.name), self.entrants.len());
        open.dedup_by(|one, next| one.side == next.side);
        let competitor = |slot: Slot| Competitor { name: name.clone(), side: slot.side.map(Into::into), bot };
        self.competitors.extend(open.into_iter().map(competitor));
        self.entrants.push(entrant);
        self.bots.push(source);
    }

    /// The same code is played once, so that it has one mark even if it reads the clock.
    fn find_twins(&mut self) {
        let mut firsts = HashMap::new();
        for own in self.competitors.chunk_by(|one, next| one.bot == next.bot) {
            let (bot, sides) = (own[0].bot, Vec::from_iter(own.iter().map(|it| &it.side)));
            let first = *firsts.entry((&self.digests[bot], sides)).or_insert(bot);
            self.entrants[bot].twin_of = (first != bot).then_some(first);
        }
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
                "{} cannot fill {seats} seats; enter more, or copies with ,count=N, or give --seats{reasons}",
                counted(fit, "entrant")
            );
            self.slots.truncate(fit);
        }
        Ok(())
    }
}

/// The bot that an entrant names, or each submission in its folder or zip.
fn enter(
    plugin: &Plugin,
    entrant: &SeatRequest,
    rivals: &OffLimits,
    loader: &dyn Loader,
) -> Result<impl Iterator<Item = NamedBot>> {
    ensure!(!entrant.is_human() && entrant.keys.is_none(), "a tournament is for bots only");
    ensure!(entrant.team.is_none(), "an entrant fills a whole side or team; for teams, write --seats 2v2");
    ensure!(entrant.count != Some(0), "a count is at least 1");
    let side = entrant.side.as_deref().map(|side| plugin.side(side).map(str::to_owned)).transpose()?;
    let mut submissions = Submission::read_all(&entrant.who)?;
    for submission in &mut submissions {
        if let Some(request) = submission.bot.as_mut().ok().filter(|it| it.own_folder.is_none()) {
            [rivals, &entrant.apart_from].into_iter().for_each(|it| request.apart_from.extend(it));
            if request.is_named
                && let Some(name) = check_named(plugin, request, loader)?
            {
                submission.name = name;
            }
        }
        enter_as(submission, entrant);
    }
    let count = entrant.count.unwrap_or(1) as usize;
    Ok(submissions.into_iter().flat_map(move |it| std::iter::repeat_n((it, side.clone()), count)))
}

fn opponent(plugin: &Plugin, request: &SeatRequest, loader: &dyn Loader) -> Result<NamedBot> {
    let is_plain = (&request.side, request.team, request.count) == (&None, None, None) && !request.is_human();
    ensure!(is_plain, "an opponent is a bot, which takes all the seats that the student's doesn't");
    let (name, file) =
        (find_bot(plugin, request, Path::new(""), loader)?.name().to_owned(), request.who.clone());
    let mut submission =
        Submission { name, id: None, own_path: Some(as_handed_out(&file)), file, bot: Ok(request.clone()) };
    enter_as(&mut submission, request);
    Ok((submission, None))
}

/// Gives it the name and the options that it was entered with. With no name, the options tell it apart.
fn enter_as(submission: &mut Submission, SeatRequest { name, set, .. }: &SeatRequest) {
    submission.bot.iter_mut().for_each(|bot| bot.set.clone_from(set));
    if !set.is_empty() {
        submission.name += &format!(" {}", options::in_words(set, " "));
    }
    name.iter().for_each(|name| submission.name.clone_from(name));
}

/// Refuses the organiser's slips, which are no entrant's fault. Gives the name of a bot that is a folder.
fn check_named(plugin: &Plugin, request: &SeatRequest, loader: &dyn Loader) -> Result<Option<String>> {
    let source = match find_bot(plugin, request, Path::new(""), loader) {
        Ok(source) => source,
        Err(error) => return if request.who.exists() { Ok(None) } else { Err(error) },
    };
    let is_in_folder =
        request.who.is_file() && request.who.file_stem().is_some_and(|stem| stem != source.name());
    Ok((is_in_folder || !request.who.exists()).then(|| source.name().to_owned()))
}
