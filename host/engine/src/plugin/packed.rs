//! Structured data as it crosses the ABI, left encoded until somebody needs it.

use anyhow::{Context, Result};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

/// The marker of a map whose length has four bytes.
const LONG_MAP: u8 = 0xdf;
const NO_MAP: &str = "a view is not a struct or a map";

/// One MessagePack value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Packed(#[serde(with = "serde_bytes")] pub Vec<u8>);

impl Packed {
    /// Encodes a value, with its fields by name.
    pub fn of(value: &impl Serialize) -> Result<Self> {
        Ok(Self(rmp_serde::to_vec_named(value)?))
    }

    /// Reads it as any type that it fits.
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(rmp_serde::from_slice(&self.0)?)
    }

    /// This map, and then the entries of the one that `write` appends. Neither is decoded.
    #[inline]
    pub fn with_entries_of(mut self, write: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> Result<Self> {
        if self.0.first() != Some(&LONG_MAP) {
            let count = self.take_header(0)?;
            self.0.splice(..0, [LONG_MAP].into_iter().chain(count.to_be_bytes()));
        }
        let start = self.0.len();
        write(&mut self.0)?;
        let more = self.take_header(start)?;
        let count = self.0[1..].first_chunk_mut().context(NO_MAP)?;
        *count = u32::from_be_bytes(*count).saturating_add(more).to_be_bytes();
        Ok(self)
    }

    #[inline]
    fn take_header(&mut self, start: usize) -> Result<u32> {
        let mut rest = &self.0[start..];
        let count = rmp::decode::read_map_len(&mut rest).ok().context(NO_MAP)?;
        self.0.drain(start..self.0.len() - rest.len());
        Ok(count)
    }

    /// `None` unless it is a map, or the empty list that an empty table of Lua's becomes.
    pub(crate) fn into_map(self) -> Option<Self> {
        match rmp::Marker::from_u8(*self.0.first()?) {
            rmp::Marker::FixArray(0) => Some(Self(vec![rmp::Marker::FixMap(0).into()])),
            rmp::Marker::FixMap(_) | rmp::Marker::Map16 | rmp::Marker::Map32 => Some(self),
            _ => None,
        }
    }

    /// One list of all of these, which aren't decoded.
    pub fn list(values: &[Self]) -> Self {
        let header = [rmp::Marker::Array32.to_u8()].into_iter().chain((values.len() as u32).to_be_bytes());
        Self(header.chain(values.iter().flat_map(|value| &value.0).copied()).collect())
    }

    /// Appends it as JSON text, with no tree in between.
    pub fn write_json(&self, out: &mut Vec<u8>) -> Result<()> {
        let (mut packed, mut json) =
            (rmp_serde::Deserializer::from_read_ref(&self.0), serde_json::Serializer::new(out));
        Ok(serde_transcode::transcode(&mut packed, &mut json)?)
    }

    /// Reads it as JSON, in which a key that is a number becomes a string.
    pub fn to_json(&self) -> Result<serde_json::Value> {
        let mut packed = rmp_serde::Deserializer::from_read_ref(&self.0);
        Ok(serde_transcode::transcode(&mut packed, serde_json::value::Serializer)?)
    }

    /// The same, but refuses a string that isn't UTF-8, which would become a list of its bytes.
    pub fn to_text_json(&self) -> Result<serde_json::Value> {
        self.decode::<serde_yaml::Value>().and_then(|_| self.to_json())
    }
}

/// Events, one after another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Events(#[serde(with = "serde_bytes")] pub(super) Vec<u8>);

impl Events {
    /// A command, which has the form of an event, read as one.
    pub(crate) fn of_message(message: Packed) -> Self {
        Self(message.0)
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.len()
    }

    /// Drops them all.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Adds some that came later.
    pub fn extend(&mut self, other: &Self) {
        self.0.extend(&other.0);
    }

    /// In order. A malformed one ends it with an error.
    pub fn iter(&self) -> impl Iterator<Item = Result<Event<'_>>> {
        let mut rest = self.0.as_slice();
        std::iter::from_fn(move || {
            let unread = std::mem::take(&mut rest);
            (!unread.is_empty()).then(|| {
                let (event, after) = split_first(unread).context("the game sent a malformed event")?;
                rest = after;
                Ok(event)
            })
        })
    }
}

/// Something that happened in a game.
#[derive(Clone, Copy, Debug)]
pub struct Event<'a> {
    /// Its kind.
    pub name: &'a str,
    /// A MessagePack map.
    pub fields: &'a [u8],
}

impl Event<'_> {
    /// The event as traces show it: its name, then its fields.
    pub fn to_json(self) -> Result<serde_json::Value> {
        let mut entries = serde_json::Map::from_iter([("name".to_owned(), self.name.into())]);
        entries.extend(serde_json::from_value::<serde_json::Map<_, _>>(
            Packed(self.fields.to_vec()).to_json()?,
        )?);
        Ok(entries.into())
    }
}

fn split_first(mut bytes: &[u8]) -> Option<(Event<'_>, &[u8])> {
    rmp::decode::read_map_len(&mut bytes).ok().filter(|&entries| entries == 1)?;
    let (name, fields) = rmp::decode::read_str_from_slice(bytes).ok()?;
    let mut after = fields;
    rmp_serde::from_read::<_, IgnoredAny>(&mut after).ok()?;
    Some((Event { name, fields: &fields[..fields.len() - after.len()] }, after))
}
