//! `--roster`: the sheet that a course system gave out, to be taken back with one column filled in.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use cabinet_engine::wording::{one_line, unknown};

use crate::cells::Cells;
use crate::file_names::GRADES;
use crate::grades::{Grades, Student};
use crate::submissions::MOODLE_MARK;
use cabinet_system::stderr::{note, warn};

/// In percentage points: a little more than 100 matches give.
const WIDE_INTERVAL: u32 = 35;
const USUAL_MAXIMUM: f64 = 100.0;
/// What Blackboard and Brightspace put before the maximum, in the column's heading.
const MAXIMUM_IN_HEADING: [&str; 2] = ["Total Pts:", "MaxPoints:"];
/// Moodle's, and Canvas's. Other columns may hold numbers that happen to be the same.
const ID_HEADINGS: [&str; 2] = ["Identifier", "ID"];

pub struct Gradebook {
    name: String,
    cells: Cells,
    column: Option<String>,
}

/// Where the marks go.
struct Layout {
    column: usize,
    /// By row, the index of its student.
    rows: BTreeMap<usize, usize>,
    /// The one that Canvas calls `Points Possible`.
    maxima: Option<usize>,
    is_worksheet: bool,
}

impl Gradebook {
    pub fn read(path: &Path, column: Option<String>) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        ensure!(
            !name.eq_ignore_ascii_case(GRADES),
            "Cabinet writes a {GRADES} of its own; give the roster another name"
        );
        Ok(Self { name, cells: Cells::read(path)?, column })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Fails as [`filled`](Self::filled) would, before any match is played.
    pub(crate) fn check(&self, grades: &Grades) -> Result<()> {
        let layout = self.layout(&grades.students)?;
        layout.rows.keys().try_for_each(|&row| self.maximum(&layout, row).map(drop))
    }

    /// Names whoever is only in the sheet, or only in the class. A refused submission has no points.
    pub(crate) fn filled(&self, Grades { students, .. }: &Grades) -> Result<Vec<u8>> {
        let (layout, mut marks, mut has_row) =
            (self.layout(students)?, Vec::new(), vec![false; students.len()]);
        let mut lacks_maximum = false;
        for (&row, &index) in &layout.rows {
            let (results, maximum) = (&students[index].results, self.maximum(&layout, row)?);
            let percent =
                results.iter().fold(0.0, |sum, mark| sum + mark.percent) / results.len().max(1) as f64;
            let (most, separator) = maximum.unwrap_or((USUAL_MAXIMUM, "."));
            let (mark, before) = ((percent * most).round() / 100.0, self.cells.get(row, layout.column));
            if !before.is_empty() && number(&before) != Some(mark) {
                warn(format_args!(
                    "in {}, {mark} takes the place of {} for {}",
                    self.name,
                    one_line(&before, 40),
                    students[index].name
                ));
            }
            // Moodle's numbers start again in each assignment.
            if layout.is_worksheet && !self.is_named_in(row, &students[index].name) {
                let (other, name) = (one_line(&self.cells.get(row, 1), 100), &students[index].name);
                warn(format_args!(
                    "the mark of {name} goes to {other}: is {} of another assignment?",
                    self.name
                ));
            }
            marks.push((row, mark.to_string().replace('.', separator)));
            (has_row[index], lacks_maximum) = (true, lacks_maximum || maximum.is_none());
        }
        let all_marks = || students.iter().flat_map(|student| &student.results);
        let idle = all_marks().filter(|it| it.percent > 0.0 && it.idle_percent >= Some(it.percent)).count();
        if idle > 0 {
            warn(format_args!(
                "{} has the points of {idle} that did no better than a bot that presses nothing",
                self.name
            ));
        }
        if let Some(widest) =
            all_marks().map(|it| (it.high - it.low) as u32).max().filter(|&it| it > WIDE_INTERVAL)
        {
            note(format_args!(
                "the marks in {} have intervals up to {widest} points wide; --matches 100 narrows them",
                self.name
            ));
        }
        if lacks_maximum {
            note(format_args!("{} gives no maximum, so its marks are out of {USUAL_MAXIMUM}", self.name));
        }
        let lack =
            if has_row.contains(&false) { "no submission is surely theirs" } else { "has handed in nothing" };
        for (student, _) in students.iter().zip(has_row).filter(|(_, has_row)| !has_row) {
            let id = student
                .id
                .as_ref()
                .filter(|id| !student.name.contains(*id))
                .map(|id| format!(" ({id})"))
                .unwrap_or_default();
            warn(format_args!(
                "{}{id} has a mark, but no row of {} is surely theirs",
                student.name, self.name
            ));
        }
        for row in self.rows().filter(|row| !layout.rows.contains_key(row) && !self.is_about_columns(*row)) {
            let who: Vec<_> =
                (0..2).map(|column| self.cells.get(row, column)).filter(|it| !it.is_empty()).collect();
            warn(format_args!("{} is in {}, but {lack}", one_line(&who.join(", "), 100), self.name));
        }
        Ok(self.cells.with(layout.column, marks))
    }

    /// By any word of the name.
    fn is_named_in(&self, row: usize, name: &str) -> bool {
        let cells =
            plain_name(&Vec::from_iter(self.columns().map(|column| self.cells.get(row, column))).join(" "));
        plain_name(name).split(' ').any(|word| cells.split(' ').any(|it| it == word))
    }

    fn rows(&self) -> std::ops::Range<usize> {
        1..self.cells.rows()
    }

    fn columns(&self) -> std::ops::Range<usize> {
        0..self.cells.columns()
    }

    fn heading(&self, wanted: &str) -> Option<usize> {
        self.columns().find(|&column| {
            // Canvas puts a number after each assignment's name.
            let heading = self.cells.get(0, column).to_lowercase();
            let numbered = heading
                .strip_suffix(')')
                .and_then(|it| it.rsplit_once(" ("))
                .filter(|it| number(it.1).is_some());
            [Some(&*heading), numbered.map(|it| it.0)].contains(&Some(&wanted.trim().to_lowercase()))
        })
    }

    /// Canvas has a few such rows before the first id.
    fn is_about_columns(&self, row: usize) -> bool {
        self.heading(ID_HEADINGS[1]).is_some_and(|id| (1..=row).all(|row| self.cells.get(row, id).is_empty()))
    }

    fn layout(&self, students: &[Student]) -> Result<Layout> {
        let rows = self.rows_of(students);
        ensure!(
            !rows.is_empty(),
            "no row of {} has the id or the name of anybody who has handed in",
            self.name
        );
        let has_number = |row: usize, column: usize| number(&self.cells.get(row, column)).is_some();
        let maxima = self
            .rows()
            .take_while(|&row| self.is_about_columns(row))
            .find(|&row| self.columns().any(|it| has_number(row, it)));
        let is_worksheet = students.iter().any(is_moodles)
            && self.rows().all(|row| participant(&self.cells.get(row, 0)).is_some());
        let headings = || self.columns().map(|column| self.cells.get(0, column));
        let exact = self.column.as_ref().and_then(|name| self.heading(name));
        let is_wanted = |&column: &usize| {
            let heading = self.cells.get(0, column);
            match (&self.column, exact) {
                (_, Some(exact)) => column == exact,
                (Some(start), None) => heading.to_lowercase().starts_with(&start.trim().to_lowercase()),
                (None, None) => {
                    heading.eq_ignore_ascii_case("Grade")
                        || maxima.is_some_and(|row| has_number(row, column))
                        || in_heading(&heading).is_some()
                }
            }
        };
        let advice =
            if self.column.is_some() { "give more of its heading" } else { "name one with --column" };
        match (&self.columns().filter(is_wanted).collect::<Vec<_>>()[..], &self.column) {
            (&[column], _) => Ok(Layout { column, rows, maxima, is_worksheet }),
            ([], Some(name)) => Err(unknown("column", name, headings()).context(self.name.clone())),
            (found, _) => {
                let choice: Vec<_> = headings()
                    .enumerate()
                    .filter(|(it, _)| found.is_empty() || found.contains(it))
                    .map(|it| it.1)
                    .collect();
                bail!(
                    "which column of {} takes the marks is not plain; {advice}: {}",
                    self.name,
                    one_line(&choice.join(", "), 2000)
                )
            }
        }
    }

    /// Students are found by id, and those who have none, or one that this sheet doesn't use, by name.
    fn rows_of(&self, students: &[Student]) -> BTreeMap<usize, usize> {
        // Moodle's number is a participant's. In any other sheet of its, it would be somebody else's.
        let ids = index(students, |it| {
            Some(format!("{}{}", if is_moodles(it) { " " } else { "" }, it.id.as_ref()?.to_lowercase()))
        });
        let by_id = |column: usize| {
            self.matches(|row| {
                let cell = self.cells.get(row, column).to_lowercase();
                let in_moodle =
                    participant(&cell).filter(|_| column == 0).and_then(|id| ids.get(&format!(" {id}")));
                *in_moodle.or(ids.get(cell.trim_start_matches('#')))?
            })
        };
        let usual = ID_HEADINGS
            .iter()
            .filter_map(|heading| self.heading(heading))
            .map(by_id)
            .find(|it| !it.is_empty());
        let mut rows = usual.unwrap_or_else(|| most(self.columns().map(by_id)));

        let uses_ids = !rows.is_empty();
        let names = index(students, |it| (it.id.is_none() || !uses_ids).then(|| plain_name(&it.name)));
        let by_name = |columns: [usize; 2]| {
            self.matches(|row| {
                let cells = (columns[0]..=columns[1]).map(|column| self.cells.get(row, column));
                *names.get(&plain_name(&cells.collect::<Vec<_>>().join(" ")))?
            })
        };
        let named =
            most(self.columns().flat_map(|column| [[column, column], [column, column + 1]]).map(by_name));
        let mut bearers = vec![0; students.len()];
        named.values().for_each(|&student| bearers[student] += 1);
        // Only a group's name may stand in several rows.
        let is_certain = |&student: &usize| {
            bearers[student] == 1 || (is_moodles(&students[student]) && students[student].id.is_none())
        };
        for (row, student) in named.into_iter().filter(|(_, student)| is_certain(student)) {
            rows.entry(row).or_insert(student);
        }
        rows
    }

    fn matches(&self, student_in: impl Fn(usize) -> Option<usize>) -> BTreeMap<usize, usize> {
        self.rows().filter_map(|row| Some((row, student_in(row)?))).collect()
    }

    /// With the sign that it has before its decimals.
    fn maximum(&self, layout: &Layout, row: usize) -> Result<Option<(f64, &'static str)>> {
        // In any language, Moodle's worksheet has it just after the grade.
        let next = Some(layout.column + 1)
            .filter(|&next| layout.is_worksheet && number(&self.cells.get(row, next)).is_some());
        let written = match (self.heading("Maximum Grade").or(self.heading("Scale")).or(next), layout.maxima)
        {
            (Some(column), _) => self.cells.get(row, column),
            (None, Some(maxima)) => self.cells.get(maxima, layout.column),
            (None, None) => match in_heading(&self.cells.get(0, layout.column)) {
                Some(written) => written,
                None => return Ok(None),
            },
        };
        let most = number(&written).with_context(|| {
            format!("{}: the maximum '{}' is not a number", self.name, one_line(&written, 80))
        })?;
        Ok(Some((most, if decimals(&written).1.starts_with(',') { "," } else { "." })))
    }
}

fn is_moodles(student: &Student) -> bool {
    student.file.contains(MOODLE_MARK)
}

/// The number in `Participant 4711`, in any language.
fn participant(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(|it: char| it.is_ascii_digit());
    Some(&cell[word.len()..]).filter(|number| !word.is_empty() && !number.is_empty())
}

/// Each key's student, or none if two share it.
fn index(students: &[Student], key: impl Fn(&Student) -> Option<String>) -> HashMap<String, Option<usize>> {
    let mut index = HashMap::new();
    for (at, key) in students.iter().enumerate().filter_map(|(at, student)| Some((at, key(student)?))) {
        index.entry(key).and_modify(|shared| *shared = None).or_insert(Some(at));
    }
    index.retain(|key, _| !key.trim().is_empty());
    index
}

/// The first of those that match the most rows.
fn most(choices: impl Iterator<Item = BTreeMap<usize, usize>>) -> BTreeMap<usize, usize> {
    choices.fold(BTreeMap::new(), |best, next| if next.len() > best.len() { next } else { best })
}

/// The same for `Silva, Ana` and `ana_silva`.
fn plain_name(name: &str) -> String {
    let lower = name.to_lowercase();
    let mut words: Vec<_> =
        lower.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    words.sort_unstable();
    words.join(" ")
}

fn in_heading(heading: &str) -> Option<String> {
    let (_, rest) = MAXIMUM_IN_HEADING.iter().find_map(|sign| heading.split_once(sign))?;
    rest.split(|it: char| !it.is_ascii_digit() && !".,".contains(it))
        .find(|it| !it.is_empty())
        .map(str::to_owned)
}

fn number(text: &str) -> Option<f64> {
    let (whole, decimals) = decimals(text);
    (whole.replace(['.', ','], "") + &decimals.replace(',', "."))
        .parse()
        .ok()
        .filter(|it: &f64| it.is_finite())
}

/// Parts a number before its last point or comma, unless that marks the thousands, as in `1,000`.
fn decimals(text: &str) -> (&str, &str) {
    let is_of_thousands =
        |&at: &usize| text.len() - at == 4 && text[at..].starts_with(',') && !text.contains('.');
    text.split_at(text.rfind(['.', ',']).filter(|at| !is_of_thousands(at)).unwrap_or(text.len()))
}
