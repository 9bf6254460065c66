//! Reads a Lua pattern into a list of items.

use std::sync::LazyLock;

const MAX_CAPTURES: usize = 32;
const MAX_LENGTH: usize = 1 << 16;

/// A set of bytes.
#[derive(Clone, Copy, Default)]
pub struct Class([u64; 4]);

impl Class {
    pub fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] >> (byte % 64) & 1 == 1
    }

    fn of(bytes: impl IntoIterator<Item = u8>) -> Self {
        let mut class = Self::default();
        bytes.into_iter().for_each(|byte| class.0[usize::from(byte / 64)] |= 1 << (byte % 64));
        class
    }

    fn with(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    fn inverted(self) -> Self {
        Self(self.0.map(|word| !word))
    }

    /// What `%` and this byte stand for.
    fn escaped(letter: u8) -> Self {
        static NAMED: LazyLock<[(u8, Class); 11]> = LazyLock::new(|| {
            [
                (b'a', u8::is_ascii_alphabetic as fn(&u8) -> bool),
                (b'c', u8::is_ascii_control),
                (b'd', u8::is_ascii_digit),
                (b'g', u8::is_ascii_graphic),
                (b'l', u8::is_ascii_lowercase),
                (b'p', u8::is_ascii_punctuation),
                (b's', |byte| matches!(byte, b'\t'..=b'\r' | b' ')),
                (b'u', u8::is_ascii_uppercase),
                (b'w', u8::is_ascii_alphanumeric),
                (b'x', u8::is_ascii_hexdigit),
                (b'z', |byte| *byte == 0),
            ]
            .map(|(name, belongs)| (name, Class::of((0..=u8::MAX).filter(belongs))))
        });
        match NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(&letter)) {
            Some((_, class)) if letter.is_ascii_uppercase() => class.inverted(),
            Some((_, class)) => *class,
            None => Self::of([letter]),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repeat {
    Once,
    Optional,
    Most,
    AtLeastOnce,
    Fewest,
}

pub enum Item {
    Class(Class, Repeat),
    /// The start of a capture. One that is never closed captures its position.
    Open(usize),
    Close(usize),
    /// The text of an earlier capture.
    Again(usize),
    Balanced(u8, u8),
    Frontier(Class),
    End,
}

pub struct Pattern {
    pub anchored: bool,
    pub items: Vec<Item>,
    pub captures: usize,
}

impl Pattern {
    pub fn parse(source: &[u8]) -> Result<Self, &'static str> {
        if source.len() > MAX_LENGTH {
            return Err("a pattern is over the limit of 64 KiB");
        }
        let mut rest = source.strip_prefix(b"^").unwrap_or(source);
        let mut pattern = Self { anchored: rest.len() < source.len(), items: Vec::new(), captures: 0 };
        let mut unclosed = Vec::new();
        while !rest.is_empty() {
            let item;
            (item, rest) = pattern.item(rest, &mut unclosed)?;
            pattern.items.push(item);
        }
        if unclosed.is_empty() { Ok(pattern) } else { Err("unfinished capture") }
    }

    fn item<'a>(
        &mut self,
        source: &'a [u8],
        unclosed: &mut Vec<usize>,
    ) -> Result<(Item, &'a [u8]), &'static str> {
        Ok(match source {
            [b'(', ..] if self.captures == MAX_CAPTURES => return Err("too many captures"),
            [b'(', rest @ ..] => {
                let index = self.captures;
                self.captures += 1;
                let after_position = rest.strip_prefix(b")");
                unclosed.extend(after_position.is_none().then_some(index));
                (Item::Open(index), after_position.unwrap_or(rest))
            }
            [b')', rest @ ..] => (Item::Close(unclosed.pop().ok_or("invalid pattern capture")?), rest),
            [b'$'] => (Item::End, &[]),
            [b'%', b'b', open, close, rest @ ..] => (Item::Balanced(*open, *close), rest),
            [b'%', b'b', ..] => return Err("malformed pattern (missing arguments to '%b')"),
            [b'%', b'f', b'[', rest @ ..] => set(rest).map(|(class, rest)| (Item::Frontier(class), rest))?,
            [b'%', b'f', ..] => return Err("missing '[' after '%f' in pattern"),
            [b'%', digit @ b'0'..=b'9', rest @ ..] => {
                let index = usize::from(digit.wrapping_sub(b'1'));
                if index >= self.captures || unclosed.contains(&index) {
                    return Err("invalid capture index in pattern");
                }
                (Item::Again(index), rest)
            }
            _ => match class(source)? {
                (class, [b'?', rest @ ..]) => (Item::Class(class, Repeat::Optional), rest),
                (class, [b'*', rest @ ..]) => (Item::Class(class, Repeat::Most), rest),
                (class, [b'+', rest @ ..]) => (Item::Class(class, Repeat::AtLeastOnce), rest),
                (class, [b'-', rest @ ..]) => (Item::Class(class, Repeat::Fewest), rest),
                (class, rest) => (Item::Class(class, Repeat::Once), rest),
            },
        })
    }
}

fn class(source: &[u8]) -> Result<(Class, &[u8]), &'static str> {
    match source {
        [] | [b'%'] => Err("malformed pattern (ends with '%')"),
        [b'%', letter, rest @ ..] => Ok((Class::escaped(*letter), rest)),
        [b'.', rest @ ..] => Ok((Class::default().inverted(), rest)),
        [b'[', rest @ ..] => set(rest),
        [byte, rest @ ..] => Ok((Class::of([*byte]), rest)),
    }
}

/// Reads what follows a `[`. A `]` in first place is a member.
fn set(source: &[u8]) -> Result<(Class, &[u8]), &'static str> {
    let members = source.strip_prefix(b"^").unwrap_or(source);
    let (mut class, mut rest) = (Class::default(), members);
    loop {
        let added;
        (added, rest) = match rest {
            [] | [b'%'] => return Err("malformed pattern (missing ']')"),
            [b']', after @ ..] if rest.len() < members.len() => {
                return Ok((if members.len() < source.len() { class.inverted() } else { class }, after));
            }
            [b'%', letter, after @ ..] => (Class::escaped(*letter), after),
            [low, b'-', high, after @ ..] if *high != b']' => (Class::of(*low..=*high), after),
            [byte, after @ ..] => (Class::of([*byte]), after),
        };
        class = class.with(added);
    }
}
