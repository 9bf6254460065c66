//! Lua's patterns, matched by code that counts its steps.
//!
//! Lua's own matcher can backtrack for years inside one instruction, where nothing can stop it.

mod syntax;

use std::rc::Rc;

use mlua::{Function, IntoLua, Lua, LuaString, MultiValue, Value};

use syntax::{Item, Pattern, Repeat};

use super::meter::Meter;

/// Steps of the matcher that cost as much as one instruction.
const STEPS_PER_INSTRUCTION: u64 = 4;
/// Bytes that a plain search passes for the cost of one instruction.
const BYTES_PER_INSTRUCTION: usize = 16;
const MAX_DEPTH: u32 = 200;

/// The two functions that `patterns.lua` builds on.
pub fn scanners(lua: &Lua, meter: &Rc<Meter>) -> mlua::Result<(Function, Function)> {
    let (for_patterns, for_plain) = (meter.clone(), meter.clone());
    let scan =
        lua.create_function(move |lua, (text, pattern, from, avoided): (LuaString, LuaString, usize, _)| {
            scan(lua, &for_patterns, &text.as_bytes(), &pattern.as_bytes(), from.saturating_sub(1), avoided)
        })?;
    let scan_plain = lua.create_function(move |_, (text, wanted, from): (LuaString, LuaString, usize)| {
        let (text, wanted, from) = (text.as_bytes(), wanted.as_bytes(), from.saturating_sub(1));
        let found = text.get(from..).and_then(|rest| memchr::memmem::find(rest, &wanted));
        let passed = found.unwrap_or(text.len().saturating_sub(from)) + wanted.len();
        for_plain.charge((passed / BYTES_PER_INSTRUCTION) as u64)?;
        let span =
            found.map(|at| [from + at + 1, from + at + wanted.len()].map(|end| Value::Integer(end as i64)));
        Ok(span.map_or_else(no_match, MultiValue::from_iter))
    })?;
    Ok((scan, scan_plain))
}

fn no_match() -> MultiValue {
    MultiValue::from_iter([Value::Nil])
}

fn scan(
    lua: &Lua,
    meter: &Meter,
    text: &[u8],
    pattern: &[u8],
    from: usize,
    avoided_end: Option<usize>,
) -> mlua::Result<MultiValue> {
    meter.charge(pattern.len() as u64)?;
    let pattern = Pattern::parse(pattern).map_err(mlua::Error::runtime)?;
    let most_steps = (meter.left() + 1).saturating_mul(STEPS_PER_INSTRUCTION);
    let mut matcher =
        Matcher { text, captures: vec![Capture::default(); pattern.captures], steps: 0, most_steps };
    let found = matcher.search(&pattern, from, avoided_end);
    meter.charge(matcher.steps / STEPS_PER_INSTRUCTION)?;
    let Some((start, end)) = found.map_err(|GaveUp| mlua::Error::runtime("pattern too complex"))? else {
        return Ok(no_match());
    };
    let captures = matcher.captures.iter().map(|capture| match capture.end {
        Some(end) => lua.create_string(&text[capture.start..end]).map(Value::String),
        None => (capture.start + 1).into_lua(lua),
    });
    [(start + 1).into_lua(lua), end.into_lua(lua)].into_iter().chain(captures).collect()
}

/// A stretch of the text, or with no end, just a position.
#[derive(Clone, Default)]
struct Capture {
    start: usize,
    end: Option<usize>,
}

/// Out of steps, or nested too deep.
struct GaveUp;

struct Matcher<'a> {
    text: &'a [u8],
    captures: Vec<Capture>,
    steps: u64,
    most_steps: u64,
}

impl Matcher<'_> {
    fn search(
        &mut self,
        pattern: &Pattern,
        from: usize,
        avoided_end: Option<usize>,
    ) -> Result<Option<(usize, usize)>, GaveUp> {
        for start in (from..=self.text.len()).take(if pattern.anchored { 1 } else { usize::MAX }) {
            match self.matches(&pattern.items, start, 0)? {
                Some(end) if Some(end) != avoided_end => return Ok(Some((start, end))),
                _ => {}
            }
        }
        Ok(None)
    }

    /// Where a match of all the items that starts at `at` ends.
    fn matches(&mut self, mut items: &[Item], mut at: usize, depth: u32) -> Result<Option<usize>, GaveUp> {
        if depth > MAX_DEPTH {
            return Err(GaveUp);
        }
        while let Some((item, rest)) = items.split_first() {
            self.step(1)?;
            let ahead = &self.text[at..];
            let length = match item {
                Item::Class(class, Repeat::Once) => {
                    ahead.first().filter(|&&byte| class.contains(byte)).map(|_| 1)
                }
                Item::Class(class, repeat) => {
                    let most = if *repeat == Repeat::Optional { 1 } else { usize::MAX };
                    let run = ahead.iter().take(most).take_while(|&&byte| class.contains(byte));
                    return match repeat {
                        Repeat::Fewest => self.first_fit(
                            rest,
                            (at..=at).chain(run.zip(at + 1..).map(|(_, end)| end)),
                            depth,
                        ),
                        _ => {
                            let longest = run.count();
                            self.step(longest)?;
                            let least = usize::from(*repeat == Repeat::AtLeastOnce);
                            self.first_fit(rest, (at + least..=at + longest).rev(), depth)
                        }
                    };
                }
                Item::Open(index) => {
                    self.captures[*index].start = at;
                    Some(0)
                }
                Item::Close(index) => {
                    self.captures[*index].end = Some(at);
                    Some(0)
                }
                Item::Again(index) => {
                    let Capture { start, end } = self.captures[*index];
                    let earlier = end.map(|end| &self.text[start..end]);
                    self.step(earlier.map_or(0, <[u8]>::len) / BYTES_PER_INSTRUCTION)?;
                    earlier.filter(|earlier| ahead.starts_with(earlier)).map(<[u8]>::len)
                }
                Item::Balanced(open, close) => self.balanced(ahead, *open, *close)?,
                Item::Frontier(class) => {
                    let before = at.checked_sub(1).map_or(0, |before| self.text[before]);
                    (!class.contains(before) && class.contains(ahead.first().copied().unwrap_or(0)))
                        .then_some(0)
                }
                Item::End => ahead.is_empty().then_some(0),
            };
            let Some(length) = length else { return Ok(None) };
            (items, at) = (rest, at + length);
        }
        Ok(Some(at))
    }

    fn first_fit(
        &mut self,
        items: &[Item],
        starts: impl Iterator<Item = usize>,
        depth: u32,
    ) -> Result<Option<usize>, GaveUp> {
        starts.map(|start| self.matches(items, start, depth + 1)).find_map(Result::transpose).transpose()
    }

    fn balanced(&mut self, ahead: &[u8], open: u8, close: u8) -> Result<Option<usize>, GaveUp> {
        if ahead.first() != Some(&open) {
            return Ok(None);
        }
        let mut unclosed = 1;
        let closing = ahead[1..].iter().position(|&byte| {
            unclosed += if byte == close { -1 } else { i32::from(byte == open) };
            unclosed == 0
        });
        self.step(closing.unwrap_or(ahead.len()))?;
        Ok(closing.map(|closing| closing + 2))
    }

    fn step(&mut self, steps: usize) -> Result<(), GaveUp> {
        self.steps += steps as u64;
        if self.steps > self.most_steps { Err(GaveUp) } else { Ok(()) }
    }
}
