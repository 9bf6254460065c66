//! Reading YAML that somebody else may have written.

use anyhow::Context;
use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer};

const MOST_VALUES: usize = 100_000;
const MOST_TEXT: usize = 1 << 20;

/// Refuses a key that is given twice, and a text whose aliases would unfold to fill the memory.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, serde_yaml::Error> {
    Size::default().deserialize(serde_yaml::Deserializer::from_str(text))?;
    // A map would let the second of two keys win in silence, and a `Value` doesn't.
    serde_yaml::from_str::<serde_yaml::Value>(text)?;
    serde_yaml::from_str(text)
}

/// Measures a document as it unfolds, and keeps none of it.
#[derive(Default)]
struct Size {
    values: Cell<usize>,
    text: Cell<usize>,
}

impl<'de> DeserializeSeed<'de> for &Size {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.values.update(|values| values + 1);
        if self.values.get() > MOST_VALUES || self.text.get() > MOST_TEXT {
            return Err(de::Error::custom(
                "with its aliases written out, it is over the limit of 100,000 values or 1 MiB",
            ));
        }
        deserializer.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($visit:ident($($type:ty)?)),*) => {$(
        fn $visit<E>(self $(, _: $type)?) -> Result<(), E> {
            Ok(())
        }
    )*};
}

impl<'de> de::Visitor<'de> for &Size {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    scalars!(visit_unit(), visit_none(), visit_bool(bool), visit_f64(f64));
    scalars!(visit_i64(i64), visit_u64(u64), visit_i128(i128), visit_u128(u128));

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.text.update(|bytes| bytes + text.len());
        Ok(())
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while map.next_entry_seed(self, self)?.is_some() {}
        Ok(())
    }

    fn visit_enum<A: de::EnumAccess<'de>>(self, tagged: A) -> Result<(), A::Error> {
        de::VariantAccess::newtype_variant_seed(tagged.variant_seed(self)?.1, self)
    }
}

/// Reads what follows `--set`.
pub fn setting(text: &str) -> anyhow::Result<(String, serde_json::Value)> {
    let (name, value) = text.split_once('=').context("write it as RULE=VALUE")?;
    Ok((name.trim().to_owned(), parse(value)?))
}
