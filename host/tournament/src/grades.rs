//! Each student's marks, in the shape of `--json`.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use crate::field::{Disqualified, Entrant};
use crate::file_names::PAGES;
use crate::lineup::headline;
use crate::manifest::Results;
use crate::marks::{Mark, Meeting};
use cabinet_engine::sheet;
use cabinet_system::archive::portable;

/// Half a class may hand in the starter as it was.
const MOST_SAME_AS: usize = 20;

#[derive(Debug, Serialize)]
pub struct Grades {
    pub game: String,
    pub seed: u64,
    /// By name.
    pub students: Vec<Student>,
    /// Whether every match that counts has been played.
    #[serde(skip)]
    pub is_complete: bool,
    #[serde(skip)]
    opponents: Vec<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct Student {
    pub name: String,
    pub id: Option<String>,
    pub file: String,
    /// Against every opponent, with all the matches played.
    pub passed: bool,
    /// Whether luck may have decided that.
    pub too_close: bool,
    pub refused: Option<String>,
    /// One for each opponent, unless they were refused.
    pub results: Vec<Mark>,
    /// The matches in which their bot had any.
    pub faults: usize,
    /// Others who handed in the same code.
    pub same_as: Vec<String>,
    /// Within the folder.
    pub page: String,
    #[serde(skip)]
    pub is_finished: bool,
    /// Which of the entrants they are, unless they were refused.
    #[serde(skip)]
    pub(crate) bot: Option<usize>,
    #[serde(skip)]
    pub(crate) own_path: Option<String>,
    /// The number and their slot, of each match that had a fault.
    #[serde(skip)]
    pub(crate) faulted: BTreeMap<usize, usize>,
}

impl Grades {
    pub fn new(results: &Results) -> Self {
        let (manifest, meetings) = (&results.manifest, Meeting::all(results));
        let opponents: Vec<_> = manifest.opponents().iter().map(|it| it.name.clone()).collect();
        let groups: HashMap<_, _> =
            manifest.identical.iter().flat_map(|group| group.iter().map(move |name| (name, group))).collect();
        let graded = manifest.students().iter().enumerate().map(|(bot, entrant)| {
            let Entrant { name, id, file, own_path, twin_of, .. } = entrant.clone();
            let own = &meetings[twin_of.unwrap_or(bot)];
            let marks: Vec<_> =
                own.iter().zip(&opponents).map(|(meeting, name)| meeting.mark(name)).collect();
            let attempts = own.iter().flat_map(|meeting| &meeting.attempts);
            let faulted: BTreeMap<_, _> =
                attempts.filter(|it| it.has_fault).map(|it| (it.number, it.slot)).collect();
            let same = groups.get(&name).into_iter().copied().flatten().filter(|other| **other != name);
            Student {
                passed: marks.iter().all(|mark| mark.passed),
                too_close: marks.iter().any(|it| it.too_close)
                    && marks.iter().all(|it| it.passed || it.too_close),
                results: marks,
                faults: faulted.len(),
                same_as: same.take(MOST_SAME_AS).cloned().collect(),
                is_finished: own.iter().all(|meeting| meeting.is_done),
                name,
                id,
                file,
                bot: Some(bot),
                own_path: Some(own_path),
                faulted,
                ..Student::default()
            }
        });
        let refused =
            manifest.disqualified.iter().cloned().map(|Disqualified { name, reason, id, file, own_path }| {
                Student {
                    name,
                    id,
                    file,
                    own_path,
                    refused: Some(reason),
                    is_finished: true,
                    ..Student::default()
                }
            });
        let mut students: Vec<_> = graded.chain(refused).collect();
        students.sort_by_cached_key(|student| student.name.to_lowercase());
        name_pages(&mut students);
        students.iter_mut().for_each(|student| student.page = results.name_of(&student.page).to_owned());
        let is_complete = students.iter().all(|student| student.is_finished);
        Self { game: manifest.game.clone(), seed: manifest.seed, students, is_complete, opponents }
    }

    pub(crate) fn csv(&self) -> Result<Vec<u8>> {
        let own = |fields: &'static [&'static str]| fields.iter().map(|&field| (None, field));
        let each = |fields: &'static [&'static str]| {
            (0..self.opponents.len())
                .flat_map(move |index| fields.iter().map(move |&field| (Some(index), field)))
        };
        let columns: Vec<_> = own(&["name", "id", "file", "passed", "refused"])
            .chain(each(&["percent", "wins", "draws", "losses", "passed"]))
            .chain(own(&["faults", "same_as", "page", "too_close"]))
            .chain(each(&["low", "high", "idle_percent"]))
            .collect();
        let heading = |&(against, field): &(Option<usize>, &str)| {
            json!(against.map_or(field.to_owned(), |index| format!("{} {field}", self.opponents[index])))
        };
        let row = |student: &Student| {
            let mut own = json!(student);
            own["same_as"] = json!(student.same_as.join("; "));
            own["refused"] = json!(student.refused.as_deref().map(headline));
            let cell = |&(against, field): &(Option<usize>, &str)| {
                against.map_or(&own, |it| &own["results"][it])[field].clone()
            };
            columns.iter().map(cell).collect::<Vec<Value>>()
        };
        sheet::csv(
            sheet::BYTE_ORDER_MARK,
            [columns.iter().map(heading).collect()].into_iter().chain(self.students.iter().map(row)),
        )
    }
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
