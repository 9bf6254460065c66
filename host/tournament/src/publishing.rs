//! What is written for people to read, once the matches are played.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use cabinet_engine::matches::Loader;
use cabinet_engine::plugin::is_game_name;

use crate::file_names::{GRADES, REPORT, STANDINGS, SWEEP};
use crate::folder::{self, Folder};
use crate::gradebook::Gradebook;
use crate::grades::Grades;
use crate::manifest::Results;
use crate::series::Series;
use crate::standings::Standings;
use crate::sweep::Sweep;
use crate::varied::Experiment;
use crate::workers::Workers;
use crate::{Out, feedback, report};
use cabinet_system::OwnFiles;
use cabinet_system::stderr::warn;

/// A shard's share of the matches gives nobody a grade.
pub fn publish(
    folder: Folder,
    results: &mut Results,
    gradebook: Option<&Gradebook>,
    workers: &Workers,
) -> Result<()> {
    let (own, path) = (&folder.own, folder.own.path(""));
    folder.write_logs(results)?;
    let mut files = Vec::new();
    if let Some(sweep) = Sweep::new(results) {
        files.extend([(SWEEP, sweep.csv()?), (REPORT, sweep.page()?.into())]);
    } else if !results.manifest.is_graded() {
        let standings = Standings::new(results);
        files.push((STANDINGS, standings.csv()?));
        files.push((REPORT, report::render(results, &standings, &path)?.into()));
    } else if let mut grades = Grades::new(results)
        && grades.is_complete
    {
        for student in &mut grades.students {
            let free = own.name_beside(&student.page);
            results.renamed.insert(std::mem::replace(&mut student.page, free.clone()), free);
        }
        feedback::write_pages(results, &grades, own, workers)?;
        files.push((GRADES, grades.csv()?));
        files.extend(
            gradebook.map(|book| book.filled(&grades).map(|sheet| (book.name(), sheet))).transpose()?,
        );
    }
    let is_other_sheet = |name: &String| name.to_lowercase().ends_with(".csv") && own.is_own(name);
    let names = path.read_dir().into_iter().flatten().flatten().flat_map(|it| it.file_name().into_string());
    for name in names
        .filter(|name| files.iter().all(|it| !OwnFiles::names_beside(it.0).take(10).any(|it| it == *name)))
        .filter(is_other_sheet)
    {
        warn(format_args!("{name} has the marks of an earlier run; --roster fills it in anew"));
    }
    write(own, results, files)
}

/// Under another name, where a file of the user's has its own.
pub fn write(own: &OwnFiles, results: &mut Results, files: Vec<(&str, Vec<u8>)>) -> Result<()> {
    for (name, bytes) in files {
        let free = own.name_beside(name);
        own.write(&free, bytes)?;
        // An earlier run's would now pass for the newer.
        OwnFiles::names_beside(name)
            .take(10)
            .filter(|other| *other != free)
            .try_for_each(|other| own.remove(other))?;
        results.renamed.insert(name.to_owned(), free);
    }
    Ok(())
}

/// The shards of one tournament as a whole, which is also written to `out` as one run would have.
pub fn merge(shards: &[PathBuf], out: Option<Out<'_>>, loader: &dyn Loader) -> Result<Results> {
    let mut results = folder::read_all(shards)?;
    let is_tuning = matches!(results.manifest.experiment, Some(Experiment::Tune(_)));
    ensure!(!is_tuning, "that is a tuning's folder; run its `cabinet tune` again, which plays nothing twice");
    let Some(out) = out else { return Ok(results) };
    results.plugin = Some(&results.manifest.game)
        .filter(|name| is_game_name(name))
        .and_then(|name| loader.game(name.as_ref()).ok());
    if let Some(book) = out.gradebook {
        ensure!(results.manifest.is_graded(), "--roster is for grades, and this is a tournament's folder");
        book.check(&Grades::new(&results))?;
    }
    let folder = Folder::open(out, &mut results, None)?;
    for name in
        Series::ALL.iter().flat_map(|&series| results.of(series).keys().map(move |&it| series.replay(it)))
    {
        let mut sources = shards.iter().map(|shard| shard.join(&name));
        if let Some(source) =
            sources.find(|source| source.exists()).filter(|_| !folder.own.path(&name).exists())
        {
            folder.copy(&source, name)?;
        }
    }
    publish(folder, &mut results, out.gradebook, &Workers::new(None)?).map(|()| results)
}
