//! Sounds as scripts write them. Playing them is left to a front end.

use std::ops::RangeInclusive;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use cabinet_sdk::description::Description;
use serde_json::Value;

use crate::wording::{shortened, unknown};

/// The effect for the end of a round.
pub const ROUND_END: &str = "round_end";
/// The effect for a banner.
pub const BANNER: &str = "banner";

/// The most parts in an effect or a tune.
const MOST_PARTS: usize = 8;

const FIELDS: [&str; 7] = ["notes", "wave", "volume", "slide", "attack", "fade", "seconds"];

/// Parts that play together: an effect or a tune.
pub type Sound = Arc<[Arc<Part>]>;

/// The shape of a tone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Wave {
    Sine,
    Triangle,
    Square,
    Saw,
    Noise,
}

impl Wave {
    const NAMED: [(&str, Self); 5] = [
        ("sine", Self::Sine),
        ("triangle", Self::Triangle),
        ("square", Self::Square),
        ("saw", Self::Saw),
        ("noise", Self::Noise),
    ];

    fn named(name: &str) -> Result<Self> {
        let found = Self::NAMED.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
        found.map(|(_, wave)| *wave).ok_or_else(|| unknown("wave", name, Self::NAMED.map(|(name, _)| name)))
    }
}

/// A pitch or a rest, and its length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Note {
    /// `None` is a rest.
    pub hertz: Option<f32>,
    /// How long it is held.
    pub steps: u32,
}

/// One line of notes on one instrument.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// Never empty.
    pub notes: Vec<Note>,
    /// The instrument.
    pub wave: Wave,
    /// From 0 to 1.
    pub volume: f32,
    /// The semitones that each note moves by.
    pub slide: f32,
    /// The seconds that each note takes to swell.
    pub attack: f32,
    /// How steeply each note dies away: 0 not at all, 1 evenly.
    pub fade: f32,
    /// The length of a step in an effect. In a tune, the tempo decides.
    pub seconds: f32,
}

/// The names that a game's `sounds.lua` can give an effect to.
pub fn cue_names(game: &Description) -> impl Iterator<Item = &str> {
    game.events.iter().map(|event| event.name.as_str()).chain([ROUND_END, BANNER])
}

/// Reads one part, or a list of them.
pub fn read_sound(written: &Value) -> Result<Sound> {
    let Some(parts) = written.as_array() else { return Ok([Arc::new(Part::read(written)?)].into()) };
    ensure!(parts.len() <= MOST_PARTS, "it has {} parts, and the limit is {MOST_PARTS}", parts.len());
    let read = |(part, number)| Part::read(part).map(Arc::new).with_context(|| format!("part {number}"));
    parts.iter().zip(1..).map(read).collect()
}

impl Part {
    /// Reads a table such as `{notes = "C4 E4"}`.
    pub fn read(written: &Value) -> Result<Self> {
        let fields = written.as_object().context("a part must be a table such as {notes = \"C4 E4\"}")?;
        if let Some(stray) = fields.keys().find(|name| !FIELDS.contains(&name.as_str())) {
            return Err(unknown("field", stray, FIELDS));
        }
        let text = |name: &str| {
            let text = fields.get(name).map(|value| value.as_str());
            text.map(|text| text.with_context(|| format!("{name} must be a string"))).transpose()
        };
        let number = |name: &str, default: f32, range: RangeInclusive<f32>| {
            let number = fields.get(name).map_or(Some(default), |value| Some(value.as_f64()? as f32));
            number
                .filter(|number| range.contains(number))
                .with_context(|| format!("{name} must be a number from {} to {}", range.start(), range.end()))
        };
        Ok(Self {
            notes: read_notes(text("notes")?.unwrap_or_default())?,
            wave: text("wave")?.map_or(Ok(Wave::Triangle), Wave::named)?,
            volume: number("volume", 0.5, 0.0..=1.0)?,
            slide: number("slide", 0.0, -96.0..=96.0)?,
            attack: number("attack", 0.0, 0.0..=5.0)?,
            fade: number("fade", 1.0, 0.0..=10.0)?,
            seconds: number("seconds", 0.1, 0.01..=5.0)?,
        })
    }
}

fn read_notes(text: &str) -> Result<Vec<Note>> {
    let mut notes: Vec<Note> = Vec::new();
    for word in text.split_whitespace() {
        match (word, notes.last_mut()) {
            ("|", _) => {}
            ("-", Some(held)) => held.steps += 1,
            (".", _) => notes.push(Note { hertz: None, steps: 1 }),
            _ => match hertz(word) {
                None => bail!(
                    "'{}' is not a note; write one such as C4, F#3 or Bb5, '-' to hold it, or '.' to rest",
                    shortened(word, 20)
                ),
                hertz => notes.push(Note { hertz, steps: 1 }),
            },
        }
    }
    ensure!(!notes.is_empty(), "it needs notes, such as notes = \"C4 E4\"");
    Ok(notes)
}

fn hertz(name: &str) -> Option<f32> {
    let (letter, accidental, octave) = match *name.to_ascii_lowercase().as_bytes() {
        [letter, octave] => (letter, 0.0, octave),
        [letter, b'#', octave] => (letter, 1.0, octave),
        [letter, b'b', octave] => (letter, -1.0, octave),
        _ => return None,
    };
    let semitone = ["c", "", "d", "", "e", "f", "", "g", "", "a", "", "b"]
        .iter()
        .position(|natural| natural.as_bytes() == [letter])?;
    let octave = char::from(octave).to_digit(9)?;
    let above_a4 = (octave as f32 - 4.0) * 12.0 + semitone as f32 + accidental - 9.0;
    Some(440.0 * (above_a4 / 12.0).exp2())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_are_read_with_their_holds_and_rests() {
        let notes = read_notes(" A4 - - |\r\n\t. a5 C4 Bb3 a#3 b3").unwrap();
        let read: Vec<_> =
            notes.iter().map(|note| (note.hertz.map_or(0, |hz| hz as u32), note.steps)).collect();
        assert_eq!(read, [(440, 3), (0, 1), (880, 1), (261, 1), (233, 1), (233, 1), (246, 1)]);
    }

    #[test]
    fn other_words_are_refused() {
        for text in ["", "|", "- C4", "H4", "C", "C9", "C44", "é4", "C#"] {
            assert!(read_notes(text).is_err(), "{text}");
        }
    }
}
