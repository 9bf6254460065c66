//! Tries out bots, mods and arenas by playing them briefly.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use cabinet_engine::content::{self, Kind};
use cabinet_engine::matches::{Audience, Match, Request, SeatRequest};
use cabinet_engine::plugin::Plugin;
use cabinet_engine::script::DEFAULT_BUDGET;
use cabinet_engine::wording::counted;

use super::Verdict;

const ROUNDS: u32 = 3;
const MOST_TICKS: u64 = 20_000;

/// A verdict on each file. A folder stands for the scripts in it, unless it is one itself.
pub fn files(plugin: &Arc<Plugin>, paths: &[PathBuf], budget: Option<u64>) -> impl Iterator<Item = Verdict> {
    paths.iter().flat_map(|path| content::scripts_at(path)).map(move |path| {
        let trial = Trial { plugin, wanted: path.to_string_lossy().into_owned(), budget };
        Verdict::on(&trial.wanted, "refused", |verdict| trial.judge(&path, verdict))
    })
}

struct Trial<'a> {
    plugin: &'a Arc<Plugin>,
    wanted: String,
    budget: Option<u64>,
}

impl Trial<'_> {
    fn judge(&self, path: &Path, verdict: &mut Verdict) -> Result<()> {
        let request = match self.kind(path)? {
            Kind::Bot => return self.judge_bot(verdict),
            Kind::Arena => Request { arena: Some(self.wanted.clone()), ..Request::default() },
            Kind::Mod | Kind::GameScript => Request { mods: vec![self.wanted.clone()], ..Request::default() },
        };
        let noun = if request.arena.is_some() { "an arena" } else { "a mod" };
        let match_ = self.play(request)?;
        verdict.summary = format!("{noun}; {} played", counted(match_.rounds().len(), "round"));
        verdict.warnings = match_.warnings().to_vec();
        Ok(())
    }

    /// A script is a mod if it uses what only a mod has, and doesn't think.
    fn kind(&self, path: &Path) -> Result<Kind> {
        let content = &self.plugin.content;
        if let Some(named) =
            [Kind::Bot, Kind::Mod].into_iter().find(|&kind| content.names(kind).contains(&self.wanted))
        {
            return Ok(named);
        }
        if !path.is_dir() && !content::is_lua(path) {
            return Ok(Kind::Arena);
        }
        let script = content.script(Kind::Bot, &self.wanted, Path::new(""))?;
        let code = script.main.text.lines().filter_map(|line| line.split("--").next());
        let words: Vec<&str> = code
            .flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
            .collect();
        let is_mod = ["on", "rules", "options", "arena", "score"].iter().any(|word| words.contains(word));
        Ok(if is_mod && !words.contains(&"think") { Kind::Mod } else { Kind::Bot })
    }

    /// Gives the bot each whole side in turn, or in a game without sides, the first chair.
    fn judge_bot(&self, verdict: &mut Verdict) -> Result<()> {
        let table = SeatRequest::default_table(self.plugin);
        let is_first_of_side =
            |&index: &usize| table[..index].iter().all(|earlier| earlier.side != table[index].side);
        let (mut decisions, mut peak) = (0, 0);
        for index in (0..table.len()).filter(is_first_of_side) {
            let mut players = table.clone();
            let is_its = |chair: usize| {
                chair == index
                    || table[chair].is_human()
                    || (table[index].side.is_some() && table[chair].side == table[index].side)
            };
            (0..table.len())
                .filter(|&chair| is_its(chair))
                .for_each(|chair| players[chair].who.clone_from(&self.wanted));
            let match_ = self.play(Request { players, ..Request::default() })?;
            let side = table[index].side.as_ref().map(|side| format!("as {side}, ")).unwrap_or_default();
            let mut faults: Vec<_> =
                match_.faults().iter().filter(|fault| is_its(fault.seat.index())).collect();
            faults.dedup_by_key(|fault| &fault.message);
            let worded = faults
                .iter()
                .map(|fault| format!("{} ({side}round {}, tick {})", fault.message, fault.round, fault.tick));
            verdict.problems.extend(worded);
            for seated in match_.bots().iter().filter(|seated| is_its(seated.seat.index())) {
                (decisions, peak) = (decisions + seated.decisions, peak.max(seated.bot.inspect().peak));
            }
        }
        let share = 100.0 * peak as f64 / self.budget.unwrap_or(DEFAULT_BUDGET).max(1) as f64;
        verdict.summary = format!(
            "a bot; {}, peak {peak} instructions ({share:.1}% of the budget)",
            counted(decisions as usize, "think")
        );
        verdict.peak = Some(peak);
        Ok(())
    }

    fn play(&self, request: Request) -> Result<Match> {
        let request = Request {
            seed: Some(1),
            rounds: Some(ROUNDS),
            ticks: Some(MOST_TICKS),
            budget: self.budget,
            ..request
        };
        let mut match_ = Match::quiet(request.plan(self.plugin.clone(), Audience::Headless)?)?;
        match_.play_out(|_| {})?;
        Ok(match_)
    }
}
