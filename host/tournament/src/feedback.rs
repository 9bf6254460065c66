//! A private page for each student. Nothing in it comes from a classmate, and every match on it is from practice.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cabinet_engine::SystemFault;
use cabinet_engine::replay::{FilmFormat, Timeline, Why, why};
use cabinet_system::OwnFiles;
use serde_json::{Value, json};

use crate::attempts::{self, Attempt};
use crate::clip::Clip;
use crate::command;
use crate::file_names::PAGES;
use crate::grades::{Grades, Student};
use crate::lineup::headline;
use crate::manifest::Results;
use crate::outcome::Outcome;
use crate::pages::{self, Trouble, grouped};
use crate::series::Series;
use crate::workers::{Workers, progress_bar};

/// Together these keep a page under 2 MB.
const MOST_LOSSES: usize = 3;
const MOST_FAULTS: usize = 20;
const LARGEST_REPLAY: u64 = 60_000;
const FILM: FilmFormat =
    FilmFormat { longest_side: 480, frame_time: Duration::from_millis(100), most_bytes: 350_000 };
/// How much of a round is shown before the moment that lost it.
const RUN_UP: Duration = Duration::from_secs(4);

/// Also takes away the pages of students who are no longer there.
pub fn write_pages(results: &Results, grades: &Grades, own: &OwnFiles, workers: &Workers) -> Result<()> {
    let current: HashSet<_> = grades.students.iter().map(|student| Path::new(&student.page)).collect();
    own.list(PAGES)
        .iter()
        .filter(|page| !current.contains(page.as_path()))
        .try_for_each(|page| own.remove(page))?;
    let practice = attempts::by_bot(results, Series::Practice);
    let written = workers.map(&grades.students, &progress_bar(current.len(), "pages"), |student| {
        let practice = student.bot.map_or(&[][..], |bot| &practice[bot]);
        let page = Feedback { student, practice, results, own }.render()?;
        let failure = || SystemFault::writing(own.path(&student.page));
        own.put(&student.page, |draft| fs::write(draft, &page).with_context(failure))
    });
    written.map(drop)
}

struct Feedback<'a> {
    student: &'a Student,
    practice: &'a [Attempt],
    results: &'a Results,
    own: &'a OwnFiles,
}

impl Feedback<'_> {
    fn render(&self) -> Result<String> {
        let (Student { name, passed, too_close, refused, results, own_path, .. }, manifest) =
            (self.student, &self.results.manifest);
        let messages = self.counted_faults();
        let in_practice = |at: &str| self.practice.iter().find(|it| self.fault(it).map(place) == Some(at));
        // A bot could put what it knows of a match that counts anywhere in its message.
        let (shown, withheld): (Vec<_>, Vec<_>) =
            messages.iter().map(|message| place(message)).partition(|at| in_practice(at).is_some());
        let faults = grouped(shown.into_iter().map(|at| (at, ())));
        let fault = |it: &Trouble<'_, ()>| {
            let alike = in_practice(it.message)?;
            Some(json!({ "message": self.fault(alike), "count": it.count, "again": self.again(alike) }))
        };
        let context = json!({
            "title": format!("{name}: {}", manifest.title),
            "passed": passed,
            "too_close": too_close,
            "refused": refused,
            "check": own_path.as_ref().map(|path| command::check(manifest, path)),
            "own_file": own_path.as_ref().filter(|path| *path != ".").map(|path| path.trim_start_matches("./")),
            "played_file": self.student.bot.and_then(|bot| Path::new(&manifest.entrants[bot].label).file_name()?.to_str()),
            "marks": results,
            "is_alone": manifest.slots.len() == 1,
            "faults": faults.iter().take(MOST_FAULTS).filter_map(fault).collect::<Value>(),
            "more_faults": faults.len().saturating_sub(MOST_FAULTS),
            "withheld_faults": withheld.len(),
            "losses": self.losses_to_show().into_iter().map(|attempt| self.loss(attempt)).collect::<Value>(),
        });
        pages::render("feedback.html", &context)
    }

    fn counted_faults(&self) -> Vec<String> {
        let (entrants, Some(bot)) = (&self.results.manifest.entrants, self.student.bot) else {
            return Vec::new();
        };
        let (own, marked) = (&entrants[bot], &entrants[entrants[bot].twin_of.unwrap_or(bot)]);
        let message =
            |(number, &slot): (_, &usize)| self.results.outcomes[number].players[slot].fault.as_ref();
        self.student.faulted.iter().filter_map(message).map(|message| own.reworded(marked, message)).collect()
    }

    fn outcome(&self, attempt: &Attempt) -> &Outcome {
        &self.results.practice[&attempt.number]
    }

    fn fault(&self, attempt: &Attempt) -> Option<&str> {
        self.outcome(attempt).players[attempt.slot].fault.as_deref()
    }

    fn replay(&self, attempt: &Attempt) -> PathBuf {
        self.own.path(Series::Practice.replay(attempt.number))
    }

    /// The first against each opponent in turn, and those that a fault doesn't explain before the others.
    /// Draws come last, and only for a student who has failed.
    fn losses_to_show(&self) -> Vec<&Attempt> {
        let (mut losses, mut seen) = (Vec::new(), vec![[0; 2]; self.student.results.len()]);
        let is_shown = |it: &&Attempt| it.result.is_lt() || (it.result.is_eq() && !self.student.passed);
        for attempt in self.practice.iter().filter(is_shown) {
            let turn = &mut seen[attempt.against][usize::from(attempt.has_fault)];
            *turn += 1;
            losses.push(((attempt.result.is_eq(), attempt.has_fault, *turn), attempt));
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
        let is_small = self.replay(attempt).metadata().is_ok_and(|file| file.len() <= LARGEST_REPLAY);
        json!({
            "against": self.student.results[attempt.against].against,
            "is_draw": attempt.result.is_eq(),
            "score": self.outcome(attempt).players[attempt.slot].score,
            "score_to_beat": attempt.score_to_beat.map(|score| score.to_string()),
            "fault": self.fault(attempt),
            "clip": self.look_into(attempt).unwrap_or_else(|error| json!({ "problem": format!("{error:#}") })),
            "again": self.again(attempt),
            "replay": is_small.then(|| fs::read(self.replay(attempt)).ok().map(|bytes| STANDARD.encode(bytes))),
        })
    }

    fn again(&self, attempt: &Attempt) -> Value {
        let (manifest, outcome) = (&self.results.manifest, self.outcome(attempt));
        json!({ "command": command::run(manifest, outcome), "handouts": command::handouts(manifest, outcome) })
    }

    /// The bot's fault, or else the end of the first round that was lost, with what `why` finds of it.
    fn look_into(&self, attempt: &Attempt) -> Result<Value> {
        let clip = Clip::open(self.outcome(attempt), self.results, &self.replay(attempt))?;
        let own = clip.seats.get(attempt.slot).context("the replay is of another match")?;
        let places = clip.recording.rounds.iter().map(|round| round.result.as_ref()?.places.as_ref());
        let lost = places
            .into_iter()
            .position(|it| it.is_some_and(|it| !it.winners().iter().any(|seat| own.contains(&seat.index()))));
        let mut faults = clip.recording.rounds.iter().flat_map(|round| &round.faults);
        let fault = faults.find(|fault| own.contains(&fault.seat.index()));
        let round = fault.map(|fault| fault.round as usize - 1).or(lost);
        let timeline = Timeline::load(&clip.recording, round.unwrap_or(0))?;
        let setback = timeline.setbacks(|seat| own.contains(&seat.index()))?.pop();
        let found =
            setback.clone().filter(|_| !attempt.has_fault).map(|it| why(&timeline, it)).transpose()?;
        let ticks = |time: Duration| {
            Ok::<_, anyhow::Error>(time.div_duration_f64(timeline.state().stage()?.tick) as u64)
        };
        let end = fault.map(|fault| fault.tick).or(setback.map(|it| it.tick)).unwrap_or(timeline.length);
        let from = end.saturating_sub(ticks(RUN_UP)?).min(found.as_ref().map_or(end, Why::moment));
        let mut shown = clip.show(timeline.moment(from)?, end + ticks(RUN_UP / 8)?, FILM)?;
        shown["own_slot"] = json!(attempt.slot);
        shown["fault_at"] = json!(fault.map(|fault| fault.tick));
        shown["why"] = json!(found.map(|found| {
            json!({ "headline": found.headline, "findings": found.findings, "moment": found.moment() })
        }));
        Ok(shown)
    }
}

/// The file and the line that a message starts with.
fn place(message: &str) -> &str {
    headline(message).split(": ").next().unwrap_or_default()
}
