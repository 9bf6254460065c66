//! Turns what the host sent into a game's own types, with errors that name the field.

use std::any::TypeId;
use std::collections::HashMap;
use std::marker::PhantomData;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Error, Result, remembered, schema};

pub fn plain<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    rmp_serde::from_slice(bytes).map_err(Error::new)
}

/// Decodes quickly, and takes the slow way only to explain a failure.
pub fn explained<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    plain(bytes).or_else(|_| worded(plain(bytes)?))
}

/// Decodes a value whose keys and ranges the type's schema allows.
pub fn checked<T: DeserializeOwned + JsonSchema + 'static>(what: &str, value: Value) -> Result<T> {
    schema::check(what, &value, &cached_schema::<T>())?;
    worded(value)
}

/// The same for rules, which are mostly those of the round before.
pub fn rules<T: DeserializeOwned + JsonSchema + 'static>(value: Value) -> Result<T> {
    let check = || schema::check("rule", &value, &cached_schema::<T>()).map(|()| PhantomData::<T>);
    remembered(&value, check).and_then(|_| worded(value))
}

fn worded<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let mut message = error.to_string();
        for (rust, plain) in [("f64", "a number"), ("f32", "a number"), ("a sequence", "a list")] {
            message = message.replace(&format!("expected {rust}"), &format!("expected {plain}"));
        }
        for rust in ["u8", "u16", "u32", "u64", "usize", "i16", "i32", "i64", "a nonzero u16"] {
            message = message.replace(&format!("expected {rust}"), "expected a whole number in range");
        }
        Error::new(message.replace("unknown variant", "unknown value"))
    })
}

fn cached_schema<T: JsonSchema + 'static>() -> Arc<Value> {
    static SCHEMAS: LazyLock<Mutex<HashMap<TypeId, Arc<Value>>>> = LazyLock::new(Mutex::default);
    let mut schemas = SCHEMAS.lock().unwrap_or_else(PoisonError::into_inner);
    schemas.entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(schema::of::<T>())).clone()
}
