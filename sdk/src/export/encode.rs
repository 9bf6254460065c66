//! Values as MessagePack, with named fields. It gives the same bytes as `rmp_serde`, whose calls for
//! each key don't inline, in a quarter of the time. Views are most of a simple bot's cost.
#![expect(unsafe_code)]

use std::fmt::Display;

use rmp::encode;
use serde::Serialize;
use serde::ser::{self, Serializer};

use crate::{Error, Result};

/// It appends. Writing to a vector can't fail, so those results are dropped.
#[derive(Default)]
pub struct Encoder(pub Vec<u8>);

impl ser::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message)
    }
}

impl Encoder {
    /// As two appends, with one check for room.
    #[inline(always)]
    fn put(&mut self, marker: u8, bytes: &[u8]) {
        let start = self.0.len();
        if self.0.capacity() - start <= bytes.len() {
            self.rarely(move |out| out.reserve(1 + bytes.len()));
        }
        // SAFETY: there is room for both, and they are counted only once they are written.
        unsafe {
            let end = self.0.as_mut_ptr().add(start);
            end.write(marker);
            end.add(1).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            self.0.set_len(start + 1 + bytes.len());
        }
    }

    #[cold]
    #[inline(never)]
    fn rarely<T>(&mut self, write: impl FnOnce(&mut Vec<u8>) -> T) {
        write(&mut self.0);
    }

    /// Once inlined, a key is a constant.
    #[inline(always)]
    fn text(&mut self, text: &str) {
        match text.len() {
            length @ ..32 => self.put(0xa0 | length as u8, text.as_bytes()),
            _ => self.rarely(|out| encode::write_str(out, text)),
        }
    }

    #[inline(always)]
    fn integer(&mut self, number: i64) {
        match number {
            0..128 => self.put(number as u8, &[]),
            _ => self.rarely(move |out| encode::write_sint(out, number)),
        }
    }

    #[inline(always)]
    fn header(&mut self, is_map: bool, count: usize) {
        match (is_map, count) {
            (true, ..16) => self.put(0x80 | count as u8, &[]),
            (false, ..16) => self.put(0x90 | count as u8, &[]),
            (true, _) => self.rarely(move |out| encode::write_map_len(out, count as u32)),
            (false, _) => self.rarely(move |out| encode::write_array_len(out, count as u32)),
        }
    }

    /// A variant with fields is a map with one entry.
    #[inline(always)]
    fn variant(&mut self, name: &'static str) -> &mut Self {
        self.header(true, 1);
        self.text(name);
        self
    }

    #[inline(always)]
    fn collection(&mut self, is_map: bool, count: Option<usize>) -> Result<Collection<'_>> {
        count.into_iter().for_each(|count| self.header(is_map, count));
        Ok(Collection {
            owed_header: count.is_none().then_some(self.0.len()),
            encoder: self,
            is_map,
            count: 0,
        })
    }
}

macro_rules! scalars {
    ($($method:ident($encoder:ident $(, $name:tt: $type:ty)*) $write:expr;)*) => {$(
        #[inline(always)]
        fn $method(self $(, $name: $type)*) -> Result<()> {
            let $encoder = self;
            let _ = $write;
            Ok(())
        }
    )*};
}

impl<'a> Serializer for &'a mut Encoder {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Collection<'a>;
    type SerializeMap = Collection<'a>;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    scalars! {
        serialize_bool(out, value: bool) out.put(0xc2 | u8::from(value), &[]);
        serialize_i8(out, value: i8) out.integer(value.into());
        serialize_i16(out, value: i16) out.integer(value.into());
        serialize_i32(out, value: i32) out.integer(value.into());
        serialize_i64(out, value: i64) out.integer(value);
        serialize_i128(out, value: i128) encode::write_bin(&mut out.0, &value.to_be_bytes());
        serialize_u8(out, value: u8) out.integer(value.into());
        serialize_u16(out, value: u16) out.integer(value.into());
        serialize_u32(out, value: u32) out.integer(value.into());
        serialize_u64(out, value: u64) encode::write_uint(&mut out.0, value);
        serialize_u128(out, value: u128) encode::write_bin(&mut out.0, &value.to_be_bytes());
        serialize_f32(out, value: f32) encode::write_f32(&mut out.0, value);
        serialize_f64(out, value: f64) out.put(0xcb, &value.to_be_bytes());
        serialize_char(out, value: char) out.serialize_str(value.encode_utf8(&mut [0; 4]));
        serialize_str(out, value: &str) out.text(value);
        serialize_bytes(out, value: &[u8]) encode::write_bin(&mut out.0, value);
        serialize_none(out) out.put(0xc0, &[]);
        serialize_unit(out) out.put(0xc0, &[]);
        serialize_unit_struct(out, _: &'static str) out.header(false, 0);
        serialize_unit_variant(out, _: &'static str, _: u32, name: &'static str) out.text(name);
    }

    #[inline(always)]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        value.serialize(self)
    }

    #[inline(always)]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Result<()> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        value: &T,
    ) -> Result<()> {
        value.serialize(self.variant(name))
    }

    #[inline(always)]
    fn serialize_seq(self, count: Option<usize>) -> Result<Collection<'a>> {
        self.collection(false, count)
    }

    fn serialize_map(self, count: Option<usize>) -> Result<Collection<'a>> {
        self.collection(true, count)
    }

    #[inline(always)]
    fn serialize_tuple(self, count: usize) -> Result<Self> {
        self.header(false, count);
        Ok(self)
    }

    fn serialize_tuple_struct(self, _: &'static str, count: usize) -> Result<Self> {
        self.serialize_tuple(count)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        count: usize,
    ) -> Result<Self> {
        self.variant(name).serialize_tuple(count)
    }

    #[inline(always)]
    fn serialize_struct(self, _: &'static str, count: usize) -> Result<Self> {
        self.header(true, count);
        Ok(self)
    }

    #[inline(always)]
    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        count: usize,
    ) -> Result<Self> {
        self.variant(name).serialize_struct(name, count)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! fields {
    ($($part:ident::$method:ident($($key:ident)?);)*) => {$(
        impl ser::$part for &mut Encoder {
            type Ok = ();
            type Error = Error;

            #[inline(always)]
            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Result<()> {
                $(self.text($key);)?
                value.serialize(&mut **self)
            }

            #[inline(always)]
            fn end(self) -> Result<()> {
                Ok(())
            }
        }
    )*};
}

fields! {
    SerializeTuple::serialize_element();
    SerializeTupleStruct::serialize_field();
    SerializeTupleVariant::serialize_field();
    SerializeStruct::serialize_field(key);
    SerializeStructVariant::serialize_field(key);
}

/// A list or a map, whose length may be known only at its end.
pub struct Collection<'a> {
    encoder: &'a mut Encoder,
    owed_header: Option<usize>,
    is_map: bool,
    count: usize,
}

impl ser::SerializeSeq for Collection<'_> {
    type Ok = ();
    type Error = Error;

    #[inline(always)]
    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.count += 1;
        value.serialize(&mut *self.encoder)
    }

    #[inline(always)]
    fn end(self) -> Result<()> {
        if let Some(start) = self.owed_header {
            let items = self.encoder.0.split_off(start);
            self.encoder.header(self.is_map, self.count);
            self.encoder.0.extend(items);
        }
        Ok(())
    }
}

impl ser::SerializeMap for Collection<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        ser::SerializeSeq::serialize_element(self, key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        value.serialize(&mut *self.encoder)
    }

    fn end(self) -> Result<()> {
        ser::SerializeSeq::end(self)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[derive(Serialize)]
    struct Unit;

    #[derive(Serialize)]
    struct Pair(i8, Option<char>);

    #[derive(Serialize)]
    enum Variant {
        Plain,
        Wraps(Unit),
        Tuple(f32, f64),
        Fields {
            a_key_that_is_too_long_for_one_marker: (),
            #[serde(flatten)]
            more: BTreeMap<String, u128>,
        },
        Pairs {
            pair: Pair,
        },
    }

    #[test]
    fn it_writes_what_the_library_does() {
        let numbers = (0..64).flat_map(|shift| [1 << shift, (1u64 << shift) - 1]);
        let value = (
            Vec::from_iter(numbers.map(|number| (number, number as i64, (number as i64).wrapping_neg()))),
            [0, 15, 16, 31, 32, 256]
                .map(|length| ("é".repeat(length / 2) + &"x".repeat(length % 2), vec![true; length])),
            [0, 15, 16].map(|count| Variant::Fields {
                a_key_that_is_too_long_for_one_marker: (),
                more: (0..count).map(|number| (number.to_string(), number)).collect(),
            }),
            [Variant::Plain, Variant::Wraps(Unit), Variant::Tuple(0.5, -1e300)],
            [None, Some('é')].map(|letter| Variant::Pairs { pair: Pair(-3, letter) }),
        );
        let mut encoder = Encoder::default();
        value.serialize(&mut encoder).unwrap();
        assert_eq!(encoder.0, rmp_serde::to_vec_named(&value).unwrap());
    }
}
