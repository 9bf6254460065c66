//! The checks that a round is a value: its course follows from its setup and its buttons alone.

use std::thread;

use anyhow::{Result, anyhow, bail, ensure};
use cabinet_engine::plugin::{Events, RandomPlay, Round, refusable};
use cabinet_sdk::description::RoundSetup;
use cabinet_sdk::{Places, Seat};

use super::subject::{Subject, draw, is_look_due, picture, some_seats, views};

const THREADS: usize = 4;

/// The hash, the events and the outcome at the start, and after each tick.
type Course = Vec<(String, Events, Option<Places>)>;

pub fn repeats(subject: &Subject, _: &mut Vec<String>) -> Result<()> {
    subject.setups().try_for_each(|setup| undisturbed(subject, &setup).map(drop))
}

pub fn ignores_threads(subject: &Subject, _: &mut Vec<String>) -> Result<()> {
    for setup in subject.setups() {
        let alone = undisturbed(subject, &setup)?;
        let together: Vec<Course> = thread::scope(|scope| {
            let threads = [(); THREADS].map(|()| scope.spawn(|| course(subject, &setup, |_| Ok(()))));
            threads.into_iter().map(joined).collect::<Result<_>>()
        })?;
        together
            .iter()
            .try_for_each(|found| compare(&setup, &alone, found, "beside others on other threads"))?;

        let (mut play, mut handed_on) = (RandomPlay::new(&subject.plugin, &setup)?, Course::new());
        while handed_on.len() < alone.len() {
            let turn = || moment(&play).and_then(|moment| play.mash().map(|_| moment));
            handed_on.push(thread::scope(|scope| joined(scope.spawn(turn)))?);
        }
        compare(
            &setup,
            &alone,
            &handed_on,
            "when each tick has a new thread: is there a thread-local in it?",
        )?;
    }
    Ok(())
}

pub fn survives_saving(subject: &Subject, _: &mut Vec<String>) -> Result<()> {
    let seats = some_seats(subject.usual.players.len());
    type Duplicate<'a> = &'a dyn Fn(&dyn Round) -> Result<Box<dyn Round>>;
    let survives = |cause: &str, duplicate: Duplicate<'_>| {
        ensure_unmoved_by(subject, cause, |play| {
            let twin = duplicate(&*play.round)?;
            let original = std::mem::replace(&mut play.round, twin);
            ensure!(views(&*play.round, &seats)? == views(&*original, &seats)?, "a view differs {cause}");
            Ok(())
        })
    };
    survives("once restored: does serde skip a field?", &|round| {
        subject.plugin.game.restore_round(&round.save()?)
    })?;
    survives("once copied: does Clone leave something out?", &|round| round.copy())
}

pub fn ignores_onlookers(subject: &Subject, _: &mut Vec<String>) -> Result<()> {
    let seats = some_seats(subject.usual.players.len());
    ensure_unmoved_by(subject, "after a view or a status", |play| views(&*play.round, &seats).map(drop))?;
    ensure_unmoved_by(subject, "after a query", |play| {
        seats.iter().try_for_each(|&seat| subject.answers(&*play.round, seat, play.ticks).map(drop))
    })?;
    ensure_unmoved_by(subject, "after an observation", |play| {
        seats.iter().try_for_each(|&seat| subject.observed(&*play.round, seat).map(drop))
    })?;
    ensure_unmoved_by(subject, "after drawing", |play| draw(&*play.round, &seats))?;
    ensure_unmoved_by(subject, "after an imagined round was played", |play| {
        let held = vec![Default::default(); subject.usual.players.len()];
        seats.iter().try_for_each(|&seat| {
            let Ok(mut imagined) = refusable(play.round.imagine(seat, 1))? else { return Ok(()) };
            if imagined.outcome()?.is_some() { Ok(()) } else { imagined.tick(&held, &mut Events::default()) }
        })
    })
}

pub fn imagines_faithfully(subject: &Subject, warnings: &mut Vec<String>) -> Result<()> {
    if let Err(refusal) = refusable(subject.plugin.new_round(&subject.usual)?.0.imagine(Seat::FIRST, 1))? {
        warnings.push(format!("{refusal}; if it hides nothing, set has_secrets = false in info"));
        return Ok(());
    }
    let mut redraws_anything = false;
    for setup in subject.setups() {
        subject.play(&setup, |RandomPlay { round, ticks, .. }| {
            for seat in some_seats(setup.players.len()).into_iter().filter(|_| is_look_due(*ticks)) {
                redraws_anything |= compare_with_imagined(subject, round.as_ref(), seat, *ticks)?;
            }
            Ok(())
        })?;
    }
    if !redraws_anything && subject.plugin.info.has_secrets != Some(false) {
        warnings.push(
            match subject.plugin.game.files() {
                Some(_) => {
                    "imagine changes nothing, so look-ahead gives away all that view hides; \
                            if that is nothing, set has_secrets = false in info"
                }
                None => {
                    "imagine gives an exact copy, which is right only if the round has no Rng and no secret; \
                         if so, set has_secrets: false in INFO"
                }
            }
            .to_owned(),
        );
    }
    Ok(())
}

/// Says whether the imagined round differs from the real one at all.
fn compare_with_imagined(subject: &Subject, round: &dyn Round, seat: Seat, seed: u64) -> Result<bool> {
    const LEAK: &str = "does it give away something hidden?";
    let imagined = round.imagine(seat, seed)?;
    ensure!(imagined.view(Some(seat))? == round.view(Some(seat))?, "the view of seat {seat} differs: {LEAK}");
    ensure!(imagined.hash()? == round.imagine(seat, seed)?.hash()?, "one seed gives two imagined rounds");
    let mut pairs =
        subject.answers(round, seat, seed)?.into_iter().zip(subject.answers(&*imagined, seat, seed)?);
    if let Some(((query, _), _)) = pairs.find(|(real, imagined)| real != imagined) {
        bail!("the answer to {query}, or its cost, differs for seat {seat}: {LEAK}");
    }
    // An imagined round may lose touches that the view lacks, so its picture is held against another's.
    let is_alike = picture(&*imagined, &[seat])? == picture(&*round.imagine(seat, !seed)?, &[seat])?;
    ensure!(is_alike, "the picture of seat {seat} differs: {LEAK}");
    let shows_all = round.has_fog()? != Some(false) || picture(round, &[seat])? == picture(round, &[])?;
    ensure!(shows_all, "has_fog is false, but the picture of seat {seat} is not a spectator's");
    Ok(imagined.own_state()? != round.own_state()?)
}

/// Fails if a round goes another way when `meddle` is let at it now and again.
fn ensure_unmoved_by(
    subject: &Subject,
    cause: &str,
    meddle: impl Fn(&mut RandomPlay) -> Result<()>,
) -> Result<()> {
    subject.setups().try_for_each(|setup| {
        compare(&setup, &undisturbed(subject, &setup)?, &course(subject, &setup, &meddle)?, cause)
    })
}

/// The course to hold others against. If it doesn't even repeat, nothing else is to blame.
fn undisturbed(subject: &Subject, setup: &RoundSetup) -> Result<Course> {
    let [first, second] = [(); 2].map(|()| course(subject, setup, |_| Ok(())));
    let first = first?;
    compare(setup, &first, &second?, "when played again: is there a HashMap, a clock or a static in it?")
        .map(|()| first)
}

fn course(
    subject: &Subject,
    setup: &RoundSetup,
    meddle: impl Fn(&mut RandomPlay) -> Result<()>,
) -> Result<Course> {
    let mut course = Course::new();
    subject.play(setup, |play| {
        if is_look_due(play.ticks) {
            meddle(play)?;
        }
        moment(play).map(|moment| course.push(moment))
    })?;
    Ok(course)
}

fn moment(play: &RandomPlay) -> Result<(String, Events, Option<Places>)> {
    Ok((play.round.hash()?, play.events.clone(), play.round.outcome()?))
}

fn compare(setup: &RoundSetup, expected: &Course, found: &Course, cause: &str) -> Result<()> {
    // The outcome is part of each moment, so one course can't just be the start of the other.
    match expected.iter().zip(found).position(|(expected, found)| expected != found) {
        Some(tick) => bail!("seed {}, tick {tick}: the round differs {cause}", setup.seed),
        None => Ok(()),
    }
}

fn joined<T>(thread: thread::ScopedJoinHandle<'_, Result<T>>) -> Result<T> {
    thread.join().map_err(|_| anyhow!("a thread panicked"))?
}
