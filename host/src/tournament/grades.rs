//! Each student's marks, in the shape of `--json`.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use super::folder::PAGES;
use super::manifest::Results;
use super::outcome::Tally;
use super::roster::{Disqualified, Entrant};
use super::sheet;
use crate::archive::portable;

#[derive(Debug, Serialize)]
pub struct Grades {
    pub game: String,
    pub seed: u64,
    /// By name.
    pub students: Vec<Student>,
    #[serde(skip)]
    pub opponents: Vec<Entrant>,
}

#[derive(Debug, Default, Serialize)]
pub struct Student {
    pub name: String,
    pub id: Option<String>,
    pub file: String,
    /// Against every opponent, with all the matches played.
    pub passed: bool,
    pub refused: Option<String>,
    /// One for each opponent, unless they were refused.
    pub results: Vec<Mark>,
    /// The matches in which their bot had any.
    pub faults: usize,
    /// The others who handed in the same code.
    pub same_as: Vec<String>,
    /// Within the folder.
    pub page: String,
    #[serde(skip)]
    pub(super) matches: Vec<Attempt>,
}

#[derive(Debug, Serialize)]
pub struct Mark {
    pub against: String,
    #[serde(flatten)]
    pub tally: Tally,
    /// Of the points, rounded down to a tenth so that a fail never looks like a pass.
    pub percent: f64,
    pub pass_mark: f64,
    pub passed: bool,
}

/// One of a student's matches.
#[derive(Clone, Copy, Debug)]
pub(super) struct Attempt {
    pub number: usize,
    /// Where their bot sat.
    pub slot: usize,
    /// Which of the opponents it counts against.
    pub against: usize,
    pub result: Ordering,
    /// In a game that is played alone, the opponent's on the same seed.
    pub score_to_beat: Option<f64>,
}

impl Grades {
    pub fn new(results: &Results) -> Self {
        let manifest = &results.manifest;
        let (students, opponents) =
            manifest.entrants.split_at(manifest.entrants.partition_point(|it| it.pass_mark.is_none()));
        let is_complete = results.outcomes.len() == manifest.matches;
        let graded = students.iter().zip(attempts(results, students.len())).map(|(entrant, matches)| {
            let Entrant { name, id, file, .. } = entrant.clone();
            let marks: Vec<_> = opponents
                .iter()
                .enumerate()
                .map(|(index, it)| mark(it, index, &matches, is_complete))
                .collect();
            let faulted =
                matches.iter().filter(|it| results.outcomes[&it.number].players[it.slot].fault.is_some());
            let twins = manifest.identical.iter().filter(|group| group.contains(&name)).flatten();
            Student {
                passed: marks.iter().all(|mark| mark.passed),
                results: marks,
                faults: faulted.map(|attempt| attempt.number).collect::<HashSet<_>>().len(),
                same_as: twins.filter(|other| **other != name).cloned().collect(),
                name,
                id,
                file,
                matches,
                ..Student::default()
            }
        });
        let refused = manifest.disqualified.iter().cloned().map(|Disqualified { name, reason, id, file }| {
            Student { name, id, file, refused: Some(reason), ..Student::default() }
        });
        let mut students: Vec<_> = graded.chain(refused).collect();
        students.sort_by_cached_key(|student| student.name.to_lowercase());
        name_pages(&mut students);
        Self { game: manifest.game.clone(), seed: manifest.seed, students, opponents: opponents.to_vec() }
    }

    pub(super) fn csv(&self) -> Result<Vec<u8>> {
        const MARK: [&str; 5] = ["percent", "wins", "draws", "losses", "passed"];
        const BEFORE: [&str; 5] = ["name", "id", "file", "passed", "refused"];
        const AFTER: [&str; 3] = ["faults", "same_as", "page"];
        let marks = self
            .opponents
            .iter()
            .flat_map(|opponent| MARK.map(|field| json!(format!("{} {field}", opponent.name))));
        let heading =
            BEFORE.map(Value::from).into_iter().chain(marks).chain(AFTER.map(Value::from)).collect();
        let row = |student: &Student| {
            let mut own = json!(student);
            own["same_as"] = json!(student.same_as.join("; "));
            let marks =
                (0..self.opponents.len()).flat_map(|index| MARK.map(|field| &own["results"][index][field]));
            BEFORE
                .map(|field| &own[field])
                .into_iter()
                .chain(marks)
                .chain(AFTER.map(|field| &own[field]))
                .cloned()
                .collect()
        };
        let sheet = sheet::csv([heading].into_iter().chain(self.students.iter().map(row)))?;
        // Without a byte-order mark, Excel takes it for the local code page.
        Ok(["\u{feff}".as_bytes(), &sheet].concat())
    }
}

/// Each student's matches that count. The bots after the students' are the opponents.
fn attempts(Results { manifest, outcomes, .. }: &Results, students: usize) -> Vec<Vec<Attempt>> {
    let bot = |id: usize| manifest.competitors[id].bot;
    let mut scores_alone = BTreeMap::<_, Vec<_>>::new();
    for outcome in outcomes.values().filter(|outcome| outcome.players.len() == 1) {
        let opponents =
            outcome.results().filter_map(|(it, _)| Some((bot(it.id).checked_sub(students)?, it.score.0)));
        scores_alone.entry(outcome.lap).or_default().extend(opponents);
    }
    let mut attempts = vec![Vec::new(); students];
    for outcome in outcomes.values() {
        for (slot, (player, result)) in
            outcome.results().enumerate().filter(|(_, (it, _))| bot(it.id) < students)
        {
            let (number, own) = (outcome.number, &mut attempts[bot(player.id)]);
            let against = outcome.players.iter().find_map(|other| bot(other.id).checked_sub(students));
            own.extend(against.map(|against| Attempt { number, slot, against, result, score_to_beat: None }));
            for &(against, score) in scores_alone.get(&outcome.lap).into_iter().flatten() {
                let by_score = player.score.0.partial_cmp(&score).filter(|_| player.fault.is_none());
                let result = by_score.unwrap_or(Ordering::Less);
                own.push(Attempt { number, slot, against, result, score_to_beat: Some(score) });
            }
        }
    }
    attempts
}

fn mark(opponent: &Entrant, index: usize, matches: &[Attempt], is_complete: bool) -> Mark {
    let (mut tally, pass_mark) = (Tally::default(), opponent.pass_mark.unwrap_or_default());
    matches.iter().filter(|attempt| attempt.against == index).for_each(|attempt| tally.add(attempt.result));
    let passed = is_complete && tally.played() > 0 && tally.percent() >= pass_mark;
    let percent = f64::from(500 * tally.half_points() / tally.played().max(1)) / 10.0;
    Mark { against: opponent.name.clone(), tally, percent, pass_mark, passed }
}

/// Names that any system takes, and that stay distinct where case counts for nothing.
fn name_pages(students: &mut [Student]) {
    let mut taken = HashSet::new();
    for student in students {
        let plain = portable(&student.name);
        let stem = Some(plain.trim_matches(['.', ' '])).filter(|stem| !stem.is_empty()).unwrap_or("_");
        let mut stems = [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem} ({number})")));
        let free = stems.find(|stem| taken.insert(stem.to_lowercase())).expect("the numbers never end");
        student.page = format!("{PAGES}/{free}.html");
    }
}
