//! Phrases that every floor's messages share.

use anyhow::anyhow;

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

/// A count with its noun: "1 round", "2 rounds".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// How many may play: "2 to 8 players", "1 player".
pub fn players(least: u16, most: u16) -> String {
    if least == most { counted(most.into(), "player") } else { format!("{least} to {most} players") }
}

/// Buttons by name: "up + bomb", "no button".
pub fn held_in_words(names: &[impl std::borrow::Borrow<str>]) -> String {
    if names.is_empty() { "no button".to_owned() } else { names.join(" + ") }
}
