//! A private page for each student. Nothing in it comes from a classmate, nor gives away the seed.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use cabinet_engine::content::{CannotWrite, replace_with};
use cabinet_engine::replay::{Camera, Timeline, why};
use cabinet_engine::wording::quoted;
use serde_json::{Value, json};

use super::clip::{Clip, replay_command};
use super::folder::PAGES;
use super::grades::{Attempt, Grades, Student};
use super::manifest::Results;
use super::pages::{self, Trouble, grouped};
use super::workers::{Workers, progress_bar};

/// Together these keep a page under 2 MB.
const MOST_LOSSES: usize = 3;
const MOST_FAULTS: usize = 20;
const CAMERA: Camera =
    Camera { longest_side: 480, frame_time: Duration::from_millis(100), most_bytes: 350_000 };
/// How much of a round is shown before the moment that lost it.
const RUN_UP: Duration = Duration::from_secs(4);

/// Also takes away the pages of students who are no longer there.
pub fn write_pages(results: &Results, grades: &Grades, folder: &Path, workers: &Workers) -> Result<()> {
    let current: HashSet<_> = grades.students.iter().map(|student| folder.join(&student.page)).collect();
    for page in folder.join(PAGES).read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        if page.extension().is_some_and(|ending| ending == "html") && !current.contains(&page) {
            fs::remove_file(&page).with_context(|| CannotWrite(page))?;
        }
    }
    let written = workers.map(&grades.students, &progress_bar(current.len(), "pages"), |student| {
        let page = Feedback { student, results, folder }.render()?;
        replace_with(&folder.join(&student.page), |draft| fs::write(draft, &page))
    });
    written.map(drop)
}

struct Feedback<'a> {
    student: &'a Student,
    results: &'a Results,
    folder: &'a Path,
}

impl Feedback<'_> {
    fn render(&self) -> Result<String> {
        let Student { name, passed, refused, results, matches, .. } = self.student;
        let mut faulted: Vec<_> = matches.iter().filter_map(|it| Some((self.fault(it)?, it))).collect();
        faulted.dedup_by_key(|(_, attempt)| attempt.number);
        let faults = grouped(faulted);
        let fault = |it: &Trouble<'_, &Attempt>| json!({ "message": it.message, "count": it.count, "command": self.run_command(it.first) });
        let context = json!({
            "title": format!("{name}: {}", self.results.manifest.title),
            "passed": passed,
            "refused": refused,
            "marks": results,
            "is_alone": self.results.manifest.slots.len() == 1,
            "faults": faults.iter().take(MOST_FAULTS).map(fault).collect::<Value>(),
            "more_faults": faults.len().saturating_sub(MOST_FAULTS),
            "lost": matches.iter().filter(|attempt| attempt.result.is_lt()).count(),
            "game": self.results.manifest.game,
            "losses": self.losses_to_show().into_iter().map(|attempt| self.loss(attempt)).collect::<Value>(),
        });
        pages::render("feedback.html", &context)
    }

    fn fault(&self, attempt: &Attempt) -> Option<&str> {
        self.results.outcomes[&attempt.number].players[attempt.slot].fault.as_deref()
    }

    /// The first against each opponent in turn, and those that a fault doesn't explain before the others.
    /// Draws come last, and only for a student who has failed.
    fn losses_to_show(&self) -> Vec<&Attempt> {
        let (mut losses, mut seen) = (Vec::new(), vec![[0; 2]; self.student.results.len()]);
        let is_shown = |it: &&Attempt| it.result.is_lt() || (it.result.is_eq() && !self.student.passed);
        for attempt in self.student.matches.iter().filter(is_shown) {
            let (has_fault, is_draw) = (self.fault(attempt).is_some(), attempt.result.is_eq());
            let turn = &mut seen[attempt.against][usize::from(has_fault)];
            *turn += 1;
            losses.push(((is_draw, has_fault, *turn), attempt));
        }
        losses.sort_by_key(|(order, _)| *order);
        let mut numbers = HashSet::new();
        losses
            .into_iter()
            .map(|(_, it)| it)
            .filter(|it| numbers.insert(it.number))
            .take(MOST_LOSSES)
            .collect()
    }

    fn loss(&self, attempt: &Attempt) -> Value {
        let outcome = &self.results.outcomes[&attempt.number];
        json!({
            "against": self.student.results[attempt.against].against,
            "is_draw": attempt.result.is_eq(),
            "score": outcome.players[attempt.slot].score,
            "score_to_beat": attempt.score_to_beat.map(|score| score.to_string()),
            "fault": self.fault(attempt),
            "clip": self.look_into(attempt).unwrap_or_else(|error| json!({ "problem": format!("{error:#}") })),
            "run": self.run_command(attempt),
            "replay": replay_command(attempt.number, self.folder),
        })
    }

    /// The bot's fault, or else the end of the first round that was lost, with what `why` finds of the bot's last death in it.
    fn look_into(&self, attempt: &Attempt) -> Result<Value> {
        let clip = Clip::open(&self.results.outcomes[&attempt.number], self.results, self.folder)?;
        let own = clip.seats().get(attempt.slot).cloned().context("the replay is of another match")?;
        let places = clip.recording.rounds.iter().map(|round| round.result.as_ref()?.places.as_ref());
        let lost = places
            .into_iter()
            .position(|it| it.is_some_and(|it| !it.winners().iter().any(|seat| own.contains(&seat.index()))));
        let mut faults = clip.recording.rounds.iter().flat_map(|round| &round.faults);
        let fault = faults.find(|fault| own.contains(&fault.seat.index()));
        let round = fault.map(|fault| fault.round as usize - 1).or(lost);
        let timeline = Timeline::load(&clip.recording, round.unwrap_or(0))?;
        let death = timeline.deaths.iter().rfind(|(_, seat)| own.contains(&seat.index())).copied();
        let found =
            death.filter(|_| self.fault(attempt).is_none()).map(|it| why(&timeline, it)).transpose()?;
        let ticks = |time: Duration| {
            Ok::<_, anyhow::Error>(time.div_duration_f64(timeline.state().stage()?.tick) as u64)
        };
        let end = fault.map(|fault| fault.tick).or(death.map(|(tick, _)| tick)).unwrap_or(timeline.length);
        let last_chance = found.as_ref().and_then(|found| found.last_chance);
        let from = end.saturating_sub(ticks(RUN_UP)?).min(last_chance.unwrap_or(end));
        let mut shown = clip.show(timeline.moment(from)?, end + ticks(RUN_UP / 8)?, CAMERA)?;
        shown["fault_at"] = json!(fault.map(|fault| fault.tick));
        shown["why"] = json!(found.map(|found| {
            json!({ "found": found, "escape": found.escape_in_words(), "verdict": found.verdict() })
        }));
        Ok(shown)
    }

    /// For the folder that holds the student's own files. The names are those that the bots saw.
    fn run_command(&self, attempt: &Attempt) -> String {
        let (manifest, outcome) = (&self.results.manifest, &self.results.outcomes[&attempt.number]);
        let mut words: Vec<_> =
            ["cabinet", "run"].map(String::from).into_iter().chain(manifest.setup.clone()).collect();
        let has_teams = manifest.slots.iter().any(|slot| slot.seats > 1);
        for (index, (player, slot)) in outcome.players.iter().zip(&manifest.slots).enumerate() {
            let who = &manifest.entrants[manifest.competitors[player.id].bot].own_path;
            let count = if slot.seats > 1 { format!(",count={}", slot.seats) } else { String::new() };
            words.push("-p".to_owned());
            words.push(match &slot.side {
                Some(side) => format!("{side}={who}{count},name={side}"),
                None if has_teams => format!("{who}{count},team={index}"),
                None => who.clone(),
            });
        }
        words.extend(["--seed", &outcome.seed.to_string(), "--record", "again.replay"].map(String::from));
        words.iter().map(quoted).collect::<Vec<_>>().join(" ")
    }
}
