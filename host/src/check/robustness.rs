//! The checks that a game stands up to any play, and refuses what is wrong without breaking.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use cabinet_engine::content::{Document, Kind};
use cabinet_engine::plugin::{Events, Packed, RandomPlay, Round, refusable};
use cabinet_engine::wording::counted;
use cabinet_sdk::description::{RoundSetup, RuleValues};
use cabinet_sdk::{Error, Places, Rng, Seat};
use serde_json::{Value, json};

use super::samples;
use super::subject::{Subject, draw, is_look_due, some_seats, views};

const LONGEST_ROUND: u64 = 30_000;
const LEAVING_TICK: u64 = 10;
const RETURNING_TICK: u64 = 20;

pub fn survives_play(subject: &Subject, warnings: &mut Vec<String>) -> Result<()> {
    let seats = subject.plugin.info.max_seats;
    for arena in arenas(subject)? {
        let (most, refusal) = play_at_both_ends(subject, &arena.text).context(arena.label.clone())?;
        if let Some(refusal) = refusal {
            warnings
                .push(format!("{} takes only {most} of the game's {seats} seats: {refusal}", arena.label));
        }
    }
    let mut long = RandomPlay::new(&subject.plugin, &subject.usual)?;
    while long.ticks < LONGEST_ROUND && long.mash()? {}
    if long.round.outcome()?.is_none() {
        warnings.push(format!(
            "a round of random play hasn't ended after {LONGEST_ROUND} ticks; with no limit, bots that are stuck hold up a match for ever"
        ));
    }
    warnings.extend(unanswered_queries(subject)?);
    let Some(player) = subject.usual.players.last() else { return Ok(()) };
    let last = Seat::from_index(subject.usual.players.len() - 1);
    let left = subject.play(&subject.usual, |RandomPlay { round, ticks, .. }| match *ticks {
        _ if round.outcome()?.is_some() => Ok(()),
        LEAVING_TICK => round.leave(last),
        RETURNING_TICK => refusable(round.join(last, player)).map(drop),
        _ => Ok(()),
    });
    left.with_context(|| format!("when seat {last} leaves and asks to come back"))
}

/// A query's error goes to the bot that asks, so a slip in one would pass for the bot's.
fn unanswered_queries(subject: &Subject) -> Result<Vec<String>> {
    let (seats, mut refusals) = (some_seats(subject.usual.players.len()), BTreeMap::new());
    subject.play(&subject.usual, |RandomPlay { round, ticks, .. }| {
        for &seat in seats.iter().filter(|_| is_look_due(*ticks)) {
            for (name, answer) in subject.answers(round.as_ref(), seat, *ticks)? {
                let is_answered = answer.is_ok();
                refusals.entry(name).or_insert(answer.err()).take_if(|_| is_answered);
            }
        }
        Ok(())
    })?;
    Ok(refusals
        .into_iter()
        .filter_map(|(name, it)| Some(format!("the query {name} was never answered: {}", it?)))
        .collect())
}

pub fn refuses_bad_rules(subject: &Subject, _: &mut Vec<String>) -> Result<()> {
    let (plugin, rules) = (&subject.plugin, &subject.plugin.info.rules);
    let with = |name: &str, value: Value| RoundSetup {
        rules: RuleValues::from_iter([(name.to_owned(), value)]),
        ..subject.usual.clone()
    };
    let wrong =
        rules.iter().flat_map(|rule| samples::wrong(rule).into_iter().map(|value| with(&rule.name, value)));
    for setup in wrong.chain([with(samples::UNKNOWN_NAME, json!(1))]) {
        let is_refused = refusable(plugin.game.complete_rules(&setup.rules))?.is_err()
            && refusable(plugin.new_round(&setup))?.is_err();
        ensure!(is_refused, "{} is not refused", Value::from(setup.rules));
    }
    for setup in
        rules.iter().flat_map(|rule| samples::limits(rule).into_iter().map(|value| with(&rule.name, value)))
    {
        play_unless_refused(subject, &setup)
            .with_context(|| format!("with {}", Value::from(setup.rules.clone())))?;
    }
    Ok(())
}

pub fn refuses_bad_commands(subject: &Subject, _: &mut Vec<String>) -> Result<()> {
    let (commands, mut rng) = (&subject.plugin.info.commands, Rng::new(1));
    let (mut round, _) = subject.plugin.new_round(&subject.usual)?;
    let mut wrong = vec![json!({ samples::UNKNOWN_NAME: {} }), json!("nonsense")];
    for (command, field) in commands.iter().flat_map(|it| it.fields.iter().map(move |field| (it, field))) {
        for value in samples::wrong(field) {
            let mut message = samples::message(command, &mut rng);
            message[&command.name][&field.name] = value;
            wrong.push(message);
        }
    }
    for command in &wrong {
        ensure!(!obeys(&mut *round, command)?, "{command} is not refused");
    }
    let seats = some_seats(subject.usual.players.len());
    subject.setups().try_for_each(|setup| {
        subject.play(&setup, |RandomPlay { round, ticks, .. }| {
            let round = round.as_mut();
            if is_look_due(*ticks) && round.outcome()?.is_none() {
                commands.iter().try_for_each(|it| obeys(round, &samples::message(it, &mut rng)).map(drop))?;
                views(round, &seats)?;
            }
            Ok(())
        })
    })
}

pub fn reads_any_arena(subject: &Subject, _: &mut Vec<String>) -> Result<()> {
    let on = |arena: String| RoundSetup { arena, ..subject.usual.clone() };
    let lines: Vec<&str> = subject.usual.arena.lines().collect();
    let first_view = |ending: &str| -> Result<_> {
        subject.plugin.new_round(&on(lines.iter().flat_map(|line| [line, ending]).collect()))?.0.view(None)
    };
    ensure!(
        first_view("\r\n").ok() == Some(first_view("\n")?),
        "the default arena reads differently with CRLF"
    );

    let letters: Vec<char> = subject.usual.arena.chars().collect();
    let cut = (0..8).map(|eighths| letters[..letters.len() * eighths / 8].iter().collect());
    let holed = (0..8).map(|eighths| {
        let (before, after) = letters.split_at(letters.len() * eighths / 8);
        before.iter().chain(&['é', '\n']).chain(after).collect::<String>()
    });
    for text in cut.chain(holed).chain(["\n\n".to_owned()]) {
        play_unless_refused(subject, &on(text.clone())).with_context(|| format!("on the arena {text:?}"))?;
    }
    Ok(())
}

/// Every arena that can be asked for by name, and the one that `cabinet new arena` writes.
fn arenas(Subject { plugin, .. }: &Subject) -> Result<Vec<Document>> {
    let named =
        plugin.content.names(Kind::Arena).into_iter().map(|name| plugin.content.arena(&name, Path::new("")));
    let mut arenas = named.collect::<Result<Vec<_>>>()?;
    if !plugin.info.arena_template.is_empty() {
        arenas.push(Document::decode("the arena template".to_owned(), plugin.info.arena_template.as_bytes()));
    }
    if arenas.is_empty() {
        arenas.push(Document::decode("no arena".to_owned(), &[]));
    }
    Ok(arenas)
}

/// Plays with the fewest seats and with the most, which it gives. A small arena may refuse a crowd.
fn play_at_both_ends(subject: &Subject, arena: &str) -> Result<(u16, Option<Error>)> {
    let info = &subject.plugin.info;
    let setup_for = |seats: u16| -> Result<_> {
        let players = Subject::players(&subject.plugin, seats.into())?;
        Ok(RoundSetup { seed: 1, arena: arena.to_owned(), players, ..RoundSetup::default() })
    };
    let (mut most, mut last_refusal) = (info.max_seats, None);
    while most > info.min_seats
        && let Err(refusal) = refusable(subject.plugin.new_round(&setup_for(most)?))?
    {
        (most, last_refusal) = (most - 1, Some(refusal));
    }
    for seats in [info.min_seats, most] {
        play_and_look(subject, &setup_for(seats)?).with_context(|| counted(seats.into(), "seat"))?;
    }
    Ok((most, last_refusal))
}

fn play_unless_refused(subject: &Subject, setup: &RoundSetup) -> Result<()> {
    match refusable(subject.plugin.new_round(setup))? {
        Ok(_) => play_and_look(subject, setup),
        Err(_) => Ok(()),
    }
}

/// Plays a round, and does with it all that a match might.
fn play_and_look(subject: &Subject, setup: &RoundSetup) -> Result<()> {
    let (seats, mut first_stage) = (some_seats(setup.players.len()), None);
    subject.play(setup, |RandomPlay { round, events, ticks, .. }| {
        let round = round.as_mut();
        events.iter().try_for_each(|event| event?.to_json().map(drop))?;
        let outcome = round.outcome()?;
        if outcome.is_some() || ticks.is_multiple_of(100) {
            let stage = round.stage()?;
            ensure!(*first_stage.get_or_insert(stage) == stage, "the stage has changed");
            views(round, &seats)?;
            draw(round, &seats)?;
            seats.iter().try_for_each(|&seat| subject.answers(round, seat, *ticks).map(drop))?;
        }
        outcome.map_or(Ok(()), |places| check_places(&places, setup.players.len()))
    })
}

fn check_places(Places(places): &Places, seats: usize) -> Result<()> {
    let is_place =
        |place: &Option<u32>| place.is_some_and(|place| (1..=seats.max(2) as u32).contains(&place));
    if places.len() != seats || !places.iter().all(is_place) {
        bail!("the outcome {} is not a place from 1 for each of {}", json!(places), counted(seats, "seat"));
    }
    Ok(())
}

/// Whether the game carries out a command. If it doesn't, nothing may change.
fn obeys(round: &mut dyn Round, command: &Value) -> Result<bool> {
    let before = round.hash()?;
    let given = refusable(round.command(&Packed::of(command)?, &mut Events::default()));
    let is_obeyed = given.with_context(|| format!("the command {command}"))?.is_ok();
    ensure!(is_obeyed || round.hash()? == before, "{command} is refused, but changes the round");
    Ok(is_obeyed)
}
