//! A tournament on disk, which a kill at any moment leaves fit to go on with.

use std::fs::{self, File, TryLockError};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cabinet_engine::SystemFault;
use cabinet_engine::journal::SIGNATURE;
use cabinet_engine::wording::counted;
use serde_json::Value;

use crate::file_names::{EARLIER, GRADES, MANIFEST, PAGES, REPORT, STANDINGS, SWEEP};
use crate::manifest::{Manifest, Results, VERSION};
use crate::schedule::Schedule;
use crate::series::Series;
use crate::{Out, logs, update};
use cabinet_system::OwnFiles;
use cabinet_system::stderr::{note, warn};

const LOCK: &str = ".lock";
/// Where an update is put together. Once it has its manifest, it takes the place of what was there.
const UPDATE: &str = ".update";

pub struct Folder {
    pub(crate) own: OwnFiles,
    /// Where this run puts what it replaces: the first of `earlier`, `earlier-2` and so on that wasn't there.
    earlier: PathBuf,
    /// So that two runs never write to one folder.
    _lock: File,
}

impl Folder {
    /// The seed of the tournament that was begun here, if that can be gone on with.
    pub fn seed(path: &Path) -> Result<Option<u64>> {
        let manifest = path.join(MANIFEST).exists().then(|| read_manifest(path)).transpose()?;
        Ok(manifest.filter(|it| !it.is_of_earlier_method()).map(|it| it.seed))
    }

    /// Makes the folder, or adds what it already holds to `results`. An update keeps what is on the schedule.
    pub(crate) fn open(out: Out<'_>, results: &mut Results, schedule: Option<&Schedule>) -> Result<Self> {
        let (_lock, path) = (lock(out.path)?, out.path);
        let mut names =
            [EARLIER.to_owned()].into_iter().chain((2..).map(|number| format!("{EARLIER}-{number}")));
        let earlier = names.find(|name| !path.join(name).exists()).expect("the numbers never end").into();
        let folder = Self { own: OwnFiles::open(path)?, earlier, _lock };
        folder.finish_update()?;
        if path.join(MANIFEST).exists() {
            folder.go_on(out, results, schedule)?;
        } else if let Some(name) =
            [Series::Counted.log(), STANDINGS, REPORT, GRADES, SWEEP].iter().find(|it| path.join(it).exists())
        {
            let shown = path.display();
            bail!("{shown} has no {MANIFEST}, and its {name} would be overwritten; choose another --out");
        }
        folder.write_manifest("".as_ref(), &results.manifest)?;
        folder.write_logs(results).map(|()| folder)
    }

    /// Puts the results in order.
    pub(crate) fn write_logs(&self, results: &Results) -> Result<()> {
        logs::write(&self.own, "".as_ref(), results)
    }

    /// If this fails too, the next run only has to be told to update.
    pub(crate) fn note_stop(&self, manifest: &Manifest) {
        _ = self.write_manifest("".as_ref(), &Manifest { was_stopped: true, ..manifest.clone() });
    }

    /// Thousands of replays are too many to wait for the disk after each.
    pub(crate) fn copy(&self, source: &Path, name: impl AsRef<Path>) -> Result<()> {
        let failure = || SystemFault::writing(self.own.path(&name));
        self.own.put(&name, |draft| fs::copy(source, draft).map(drop).with_context(failure))
    }

    fn go_on(&self, out: Out<'_>, results: &mut Results, schedule: Option<&Schedule>) -> Result<()> {
        let (stored, shown) = (read_manifest(out.path)?, out.path.display());
        let is_outdated = stored.is_of_earlier_method() && !results.manifest.is_of_earlier_method();
        let [settings, field] = [Manifest::check_same_settings, Manifest::check_same_field]
            .map(|check| check(&stored, &results.manifest));
        let replaced = if is_outdated && stored.game == results.manifest.game {
            let what = "an earlier Cabinet's tournament, whose matches were drawn another way";
            ensure!(
                out.may_update,
                "{shown} holds {what}; `cabinet report` reads it, and --update plays it anew"
            );
            Some(what)
        } else {
            (stored.was_stopped && settings.is_err()).then_some("a tournament that an error had stopped")
        };
        let needs_update = field.is_err();
        if replaced.is_none() {
            settings.with_context(|| format!("{shown} holds another tournament; choose another --out"))?;
            let advice = || format!("{shown} holds another tournament; add --update to bring it up to date");
            field
                .or_else(|change| if out.may_update || stored.was_stopped { Ok(()) } else { Err(change) })
                .with_context(advice)?;
        }
        if self.own.is_blank() {
            self.start_ledger(&stored)?;
        }
        match replaced {
            Some(what) => self
                .put_away()
                .map(|now| note(format_args!("{shown} held {what}; that is now in {}", now.display()))),
            None if needs_update => self.update(Results::new(stored), results, schedule),
            None => logs::take_in(out.path, results),
        }
    }

    /// For a folder from before version 3. Nothing tells whether its pages and sheets were edited, so they are kept.
    fn start_ledger(&self, stored: &Manifest) -> Result<()> {
        let (own, mut adopted) = (&self.own, vec![PathBuf::from(MANIFEST)]);
        let pages = own.list(PAGES).into_iter().filter(|it| it.extension().is_some_and(|it| it == "html"));
        let mut published = if stored.is_graded() {
            pages.chain([GRADES.into()]).collect()
        } else {
            vec![STANDINGS.into(), REPORT.into()]
        };
        published.retain(|name: &PathBuf| own.path(name).is_file());
        for name in &published {
            let place = own.path(self.earlier.join(name));
            let moved = fs::create_dir_all(place.with_file_name(""))
                .and_then(|()| fs::rename(own.path(name), &place));
            moved.with_context(|| SystemFault::writing(&place))?;
        }
        if !published.is_empty() {
            note(format_args!(
                "the pages and sheets may have been edited, and are kept in {}",
                own.path(&self.earlier).display()
            ));
        }
        for series in Series::ALL {
            let is_replay = |name: &PathBuf| {
                let (number, mut start) =
                    (name.file_stem().and_then(|stem| stem.to_str()?.parse().ok()), [0; SIGNATURE.len()]);
                _ = File::open(own.path(name)).and_then(|mut file| file.read_exact(&mut start));
                number.is_some_and(|it| name == Path::new(&series.replay(it))) && start == SIGNATURE
            };
            adopted.extend(own.list(series.replays()).into_iter().filter(is_replay));
        }
        own.adopt(adopted)
    }

    fn update(&self, mut stored: Results, results: &mut Results, schedule: Option<&Schedule>) -> Result<()> {
        let (path, draft) = (self.own.path(""), Path::new(UPDATE));
        logs::take_in(&path, &mut stored)?;
        let loss = update::loss(&stored, &results.manifest, schedule);
        let (played, mut still_counted) = (stored.outcomes.len(), 0);
        for series in Series::ALL {
            let kept = schedule
                .map(|schedule| update::still_valid(&mut stored, series, &results.manifest, schedule));
            for (old_number, outcome) in kept.into_iter().flatten() {
                let (old, new) = (series.replay(old_number), series.replay(outcome.number));
                if self.own.is_own(&old) {
                    self.own.check_free(&new)?;
                    self.copy(&self.own.path(old), draft.join(new))?;
                }
                still_counted += usize::from(series == Series::Counted);
                results.of_mut(series).insert(outcome.number, outcome);
            }
        }
        note(format_args!(
            "{}: kept {still_counted} of {}",
            path.components().as_path().display(),
            counted(played, "match")
        ));
        logs::write(&self.own, draft, results)?;
        // Naming only the latecomer must not cost the rest their results.
        if let Some(loss) = loss {
            warn(format_args!("{loss}; the earlier results are in {}", self.put_away()?.display()));
        }
        self.write_manifest(draft, &results.manifest)?;
        self.finish_update()
    }

    /// Each step can be done again. A log goes once its old replays have, and the manifest goes last.
    fn finish_update(&self) -> Result<()> {
        let (own, draft) = (&self.own, Path::new(UPDATE));
        let take = |name: &str| own.make_way(name).and_then(|()| own.rename(draft.join(name), name));
        if own.is_own(draft.join(MANIFEST)) {
            for series in Series::ALL {
                if own.is_own(draft.join(series.log())) {
                    own.remove(series.replays())?;
                    take(series.log())?;
                }
                own.rename(draft.join(series.replays()), series.replays())?;
            }
            take(MANIFEST)?;
        }
        own.remove(draft)?;
        for folder in Series::ALL.map(Series::replays).into_iter().chain([""]) {
            _ = fs::remove_dir(own.path(draft.join(folder)));
        }
        Ok(())
    }

    /// Moves a whole tournament into a folder within its own. The manifest stays too, so that no kill loses the seed.
    fn put_away(&self) -> Result<PathBuf> {
        let (own, earlier) = (&self.own, &self.earlier);
        logs::claim(own)?;
        self.copy(&own.path(MANIFEST), earlier.join(MANIFEST))?;
        let of_series = Series::ALL.into_iter().flat_map(|series| [series.replays(), series.log()]);
        let published = [STANDINGS, REPORT, GRADES, SWEEP].map(|name| own.free_name(name));
        for name in of_series.chain(published.iter().map(String::as_str)).chain([PAGES]) {
            own.rename(name, earlier.join(name))?;
        }
        Ok(own.path(earlier))
    }

    fn write_manifest(&self, within: &Path, manifest: &Manifest) -> Result<()> {
        let name = within.join(MANIFEST);
        self.own.make_way(&name).and_then(|()| self.own.write(name, serde_json::to_vec_pretty(manifest)?))
    }
}

/// The shards of one tournament as a whole.
pub fn read_all(shards: &[PathBuf]) -> Result<Results> {
    let first = shards.first().context("name at least one folder")?;
    let mut results = Results::new(read_manifest(first)?);
    for shard in shards {
        let is_half_updated = shard.join(UPDATE).join(MANIFEST).exists();
        ensure!(!is_half_updated, "{} was stopped in an update; run that again", shard.display());
        let (manifest, own) = (read_manifest(shard)?, &results.manifest);
        ensure!(
            !manifest.was_stopped,
            "an error stopped {}; mend its cause, and run it again",
            shard.display()
        );
        manifest.check_same_settings(own).and_then(|()| manifest.check_same_field(own)).with_context(
            || format!("{} and {} are different tournaments", first.display(), shard.display()),
        )?;
        logs::take_in(shard, &mut results)?;
    }
    Ok(results)
}

fn lock(path: &Path) -> Result<File> {
    let shown = path.display();
    fs::create_dir_all(path).with_context(|| format!("cannot make the folder {shown}"))?;
    let lock = File::options().create(true).append(true).read(true).open(path.join(LOCK));
    let lock = lock.with_context(|| format!("cannot write in {shown}"))?;
    // A cluster's file system may have no locks at all, which is no reason to stop.
    ensure!(!matches!(lock.try_lock(), Err(TryLockError::WouldBlock)), "{shown} is in use by another run");
    Ok(lock)
}

fn read_manifest(folder: &Path) -> Result<Manifest> {
    let path = folder.join(MANIFEST);
    let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let damaged = || format!("{} is damaged", path.display());
    let manifest: Value = serde_json::from_slice(&bytes).with_context(damaged)?;
    let version = &manifest["version"];
    ensure!(
        (1..=VERSION).any(|known| *version == known),
        "{} is of version {version}, and this Cabinet reads up to {VERSION}",
        path.display()
    );
    serde_json::from_value(manifest).with_context(damaged)
}
