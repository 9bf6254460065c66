//! Tries out bots, mods, arenas, match files and packs by playing them briefly.

use std::path::{Path, PathBuf};

use anyhow::Result;
use cabinet_engine::content::{self, Kind};
use cabinet_engine::matches::{Audience, Match, MatchFile, Plan, Playable, Request, SeatRequest};
use cabinet_engine::script::DEFAULT_BUDGET;
use cabinet_engine::wording::counted;
use cabinet_engine::wording::label_of;
use cabinet_sdk::{Look, Stage};

use super::Verdict;
use crate::installation::CATALOGUE;
use cabinet_system::Catalogue;
use cabinet_system::bot_files;
use cabinet_system::files::save_png;
use cabinet_tournament::Submission;

const ROUNDS: u32 = 3;
const MOST_TICKS: u64 = 20_000;

/// What every trial is played with.
pub struct Conditions {
    /// The table, mods, settings and budget.
    pub request: Request,
    /// Where to save the picture of a trial's first moment.
    pub screenshot: Option<PathBuf>,
}

impl Conditions {
    /// A verdict on each submission, which may be a mod or an arena too.
    pub fn files(&self, playable: &Playable, submissions: Vec<Submission>) -> impl Iterator<Item = Verdict> {
        submissions.into_iter().map(move |Submission { file, bot, .. }| {
            Verdict::on(&label_of(file), "refused", |verdict| {
                let trial = Trial { playable, wanted: bot.map_err(anyhow::Error::msg)?, conditions: self };
                trial.judge(trial.kind()?, verdict)
            })
        })
    }

    /// A verdict on what the game finds by this name.
    pub(super) fn named(&self, playable: &Playable, kind: Kind, wanted: &str) -> Verdict {
        let request = SeatRequest { who: PathBuf::from(wanted), ..SeatRequest::default() };
        let trial = Trial { playable, wanted: request, conditions: self };
        Verdict::on(wanted, "refused", |verdict| trial.judge(kind, verdict))
    }

    /// A verdict on the conditions alone, in which bots play for any humans.
    pub fn table(&self, playable: &Playable, subject: &str) -> Verdict {
        Verdict::on(subject, "refused", |verdict| {
            self.judge_match(
                "a match",
                self.request.plan(playable.clone(), Audience::Headless, &*CATALOGUE)?,
                verdict,
            )
        })
    }

    /// The same for a match file.
    pub fn match_file(&self, path: &Path, file: Result<MatchFile>, catalogue: &Catalogue) -> Verdict {
        let subject = label_of(path);
        match file.and_then(|file| Playable::of_file(file, |game| catalogue.find(game))) {
            Ok(playable) => self.table(&playable, &subject),
            Err(error) => Verdict::on(&subject, "refused", |_| Err(error)),
        }
    }

    fn judge_match(&self, noun: &str, plan: Plan, verdict: &mut Verdict) -> Result<()> {
        let match_ = self.play(plan)?;
        verdict.summary = format!("{noun}; {} played", counted(match_.rounds().len(), "round"));
        verdict.warnings = match_.warnings().to_vec();
        if match_.rounds().len() < ROUNDS as usize {
            verdict.summary += &format!(", up to the trial's limit of {MOST_TICKS} ticks");
        }
        if match_.rounds().iter().all(|round| round.places.is_none()) {
            verdict.warnings.push("no round came to an end".to_owned());
        }
        verdict.warnings.extend(match_.faults().first().map(|fault| format!("a bot failed: {fault}")));
        Ok(())
    }

    fn play(&self, plan: Plan) -> Result<Match> {
        let mut match_ =
            Match::quiet(Plan { seed: 1, rounds: Some(ROUNDS), ticks: Some(MOST_TICKS), ..plan })?;
        match_.start_round()?;
        if let Some(path) = &self.screenshot {
            save_png(&match_.state().picture(Stage::MAX_SIDE, Look::SPECTATOR)?, path)?;
        }
        match_.play_out(|_| {}).map(|()| match_)
    }
}

struct Trial<'a> {
    playable: &'a Playable,
    wanted: SeatRequest,
    conditions: &'a Conditions,
}

impl Trial<'_> {
    fn judge(&self, kind: Kind, verdict: &mut Verdict) -> Result<()> {
        let mut request = self.conditions.request.clone();
        match kind {
            Kind::Bot => return self.judge_bot(verdict),
            _ if self.playable.file.names(kind, &self.wanted.who.to_string_lossy()) => {}
            Kind::Arena => request.arena = Some(self.wanted.who.clone()),
            Kind::Mod | Kind::GameScript => request.mods.push(self.wanted.who.clone()),
        }
        let noun = if kind == Kind::Arena { "an arena" } else { "a mod" };
        self.conditions.judge_match(
            noun,
            request.plan(self.playable.clone(), Audience::Headless, &*CATALOGUE)?,
            verdict,
        )
    }

    /// A script is a mod if it uses what only a mod has, and doesn't think.
    fn kind(&self) -> Result<Kind> {
        let (content, path) = (&self.playable.game.content, &self.wanted.who);
        if let Some(named) = [Kind::Bot, Kind::Mod]
            .into_iter()
            .find(|&kind| content.names(kind).iter().any(|name| path == name))
        {
            return Ok(named);
        }
        if bot_files::is_program(path)? || bot_files::defines_think(path) {
            return Ok(Kind::Bot);
        }
        if !path.is_dir() && !content::is_meant_as_lua(path) {
            return Ok(Kind::Arena);
        }
        let script = content.script(Kind::Bot, path, Path::new(""))?;
        let code = script.main.text.lines().filter_map(|line| line.split("--").next());
        let words: Vec<&str> = code
            .flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
            .collect();
        let is_mod = ["on", "rules", "options", "arena", "score", "replace_scoring"]
            .iter()
            .any(|word| words.contains(word));
        Ok(if is_mod && !words.contains(&"think") { Kind::Mod } else { Kind::Bot })
    }

    /// Gives the bot each whole side in turn, or in a game without sides, the first chair.
    fn judge_bot(&self, verdict: &mut Verdict) -> Result<()> {
        let table = match &self.conditions.request.players[..] {
            [] => self.playable.file.table_of_bots(&self.playable.game),
            given => given.iter().flat_map(SeatRequest::one_by_one).collect(),
        };
        let is_first_of_side =
            |&index: &usize| table[..index].iter().all(|earlier| earlier.side != table[index].side);
        // A mode's own bot need suit only the sides that it has there.
        let is_named = |chair: &SeatRequest| {
            self.playable.is_mode() && chair.who.file_stem() == Some(self.wanted.who.as_os_str())
        };
        let is_suited = |&index: &usize| {
            !table.iter().any(is_named) || table.iter().any(|it| is_named(it) && it.side == table[index].side)
        };
        let (mut decisions, mut peak, mut longest) = (0, 0, None);
        for index in (0..table.len()).filter(is_first_of_side).filter(is_suited) {
            let mut players = table.clone();
            let is_its = |chair: usize| {
                chair == index
                    || table[chair].is_human()
                    || (table[index].side.is_some() && table[chair].side == table[index].side)
            };
            for (_, player) in players.iter_mut().enumerate().filter(|(chair, _)| is_its(*chair)) {
                let SeatRequest { side, team, name, .. } = player.clone();
                *player = SeatRequest { side, team, name, ..self.wanted.clone() };
            }
            let request = Request { players, ..self.conditions.request.clone() };
            let match_ = self.conditions.play(request.plan(
                self.playable.clone(),
                Audience::Headless,
                &*CATALOGUE,
            )?)?;
            let side = table[index].side.as_ref().map(|side| format!("as {side}, ")).unwrap_or_default();
            let mut faults: Vec<_> =
                match_.faults().iter().filter(|fault| is_its(fault.seat.index())).collect();
            faults.dedup_by_key(|fault| &fault.message);
            let worded = faults.iter().map(|fault| {
                let (cause, traceback) =
                    fault.message.split_at(fault.message.find('\n').unwrap_or(fault.message.len()));
                format!("{cause} ({side}round {}, tick {}){traceback}", fault.round, fault.tick)
            });
            verdict.problems.extend(worded);
            for seated in match_.bots().iter().filter(|seated| is_its(seated.seat.index())) {
                let seen = seated.bot.inspect();
                (decisions, peak) = (decisions + seated.decisions, peak.max(seen.peak));
                longest = longest.max(seen.longest_think);
            }
        }
        let share =
            100.0 * peak as f64 / self.conditions.request.budget.unwrap_or(DEFAULT_BUDGET).max(1) as f64;
        let thinks = counted(decisions as usize, "think");
        verdict.summary = match longest {
            Some(time) => {
                format!("a bot; {thinks}, the longest {time:.1?}, queries {share:.1}% of the budget")
            }
            None => format!("a bot; {thinks}, peak {peak} instructions ({share:.1}% of the budget)"),
        };
        verdict.peak = Some(peak);
        Ok(())
    }
}
