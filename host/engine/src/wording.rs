//! Phrases that every floor's messages share.

use std::ffi::OsStr;
use std::path::MAIN_SEPARATOR;

use anyhow::anyhow;
use cabinet_sdk::Font;

/// What messages call a path. Scripts see it in their errors, so it has `/` on every system.
pub fn label_of(path: impl AsRef<OsStr>) -> String {
    path.as_ref().to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// The error for a wrong name, which lists the right ones.
pub fn unknown<S: AsRef<str>>(what: &str, name: &str, valid: impl IntoIterator<Item = S>) -> anyhow::Error {
    let valid: Vec<String> = valid.into_iter().map(|name| name.as_ref().to_owned()).collect();
    let name = shortened(name, 80);
    if valid.is_empty() {
        anyhow!("unknown {what} '{name}'; there are none")
    } else {
        anyhow!("unknown {what} '{name}'; valid: {}", valid.join(", "))
    }
}

/// Somebody's text, cut to `most` characters and unable to steer a terminal.
pub fn shortened(text: &str, most: usize) -> String {
    let printable = |letter: char| {
        if letter.is_control() && !matches!(letter, '\n' | '\t') { '\u{fffd}' } else { letter }
    };
    let mut letters = text.chars().map(printable);
    let mut short: String = letters.by_ref().take(most).collect();
    short.extend(letters.next().map(|_| '…'));
    short
}

/// A name, made fit for a row of a table.
pub fn one_line(name: &str, most: usize) -> String {
    shortened(&name.replace(['\n', '\t'], " "), most)
}

/// A name of at most `most` characters. A longer one loses its middle, since either end may tell it apart.
pub fn abridged(name: &str, most: usize) -> String {
    let letters: Vec<_> = one_line(name, usize::MAX).chars().collect();
    if letters.len() <= most {
        return String::from_iter(letters);
    }
    let (start, end) = (&letters[..(most - 1) / 2], &letters[letters.len() - most / 2..]);
    start.iter().chain(&['…']).chain(end).collect()
}

/// A word as it would be typed into a shell, in quotes that Windows's take too wherever that is safe.
pub fn quoted(word: impl AsRef<OsStr>) -> String {
    let word = label_of(word);
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-+=.,:/".contains(letter);
    let is_live_in_quotes = |letter: char| "$`\\\"!".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        word
    } else if word.contains(is_live_in_quotes) {
        format!("'{}'", word.replace('\'', r"'\''"))
    } else {
        format!("\"{word}\"")
    }
}

/// A count with its noun: "1 round", "2 rounds".
pub fn counted(count: usize, noun: &str) -> String {
    let ending = if noun.ends_with("ch") || noun.ends_with('s') { "es" } else { "s" };
    format!("{count} {noun}{}", if count == 1 { "" } else { ending })
}

/// How many may play: "2 to 8 players", "1 player".
pub fn players(least: u16, most: u16) -> String {
    if least == most { counted(most.into(), "player") } else { format!("{least} to {most} players") }
}

/// Buttons by name: "up + bomb", "no button".
pub fn held_in_words(names: &[impl std::borrow::Borrow<str>]) -> String {
    if names.is_empty() { "no button".to_owned() } else { names.join(" + ") }
}

/// `sudden_death` as `Sudden death`.
pub fn readable(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A warning that names the letters of a text that the board's typeface lacks, if there are any.
pub fn missing_letters(text: &str) -> Option<String> {
    let mut letters = Vec::from_iter(text.chars().map(String::from).filter(|letter| !Font::covers(letter)));
    letters.sort();
    letters.dedup();
    (!letters.is_empty())
        .then(|| format!("the typeface lacks {}, so ? is drawn; use a sprite or an icon", letters.join(" ")))
}

/// A number to about three figures, or whole: 0.0123, 45.7, 1234.
pub fn rounded(number: f64) -> String {
    let size = number.abs();
    if size >= 1e9 || (size < 1e-4 && size > 0.0) {
        return format!("{number:.2e}");
    }
    let decimals = [100.0, 10.0, 1.0, 0.1, 0.01, 0.001].iter().take_while(|&&it| size < it).count();
    let text = format!("{:.decimals$}", number + 0.0);
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').to_owned() }
}

/// "seat 1", or "seats 1, 2".
pub fn listed(noun: &str, items: &[impl ToString]) -> String {
    let words = Vec::from_iter(items.iter().map(ToString::to_string));
    format!("{noun}{} {}", if items.len() == 1 { "" } else { "s" }, words.join(", "))
}
