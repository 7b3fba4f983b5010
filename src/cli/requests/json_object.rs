//! A JSON object whose keys are taken one by one, so that each error can name its key.

use std::borrow::Cow;
use std::fmt;

use anyhow::{Result, anyhow, bail};
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::{RawValue, Value};

use crate::cli::text::excerpt;

pub struct JsonObject<'a> {
    /// Those not yet taken.
    entries: Vec<(Key<'a>, &'a RawValue)>,
}

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> JsonObject<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        serde_json::from_str(text).map_err(|error| {
            // The text is one line of a file, so the parser's own line number would mislead.
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            anyhow!(
                "{cause} at column {}; each line must be one JSON object",
                error.column().max(1)
            )
        })
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.iter().any(|(name, _)| name.0 == key)
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Removes `key` and reads its value. `expected` says in words what a `T` looks like.
    pub fn take<T: Deserialize<'a>>(&mut self, key: &str, expected: &str) -> Result<Option<T>> {
        let Some(at) = self.entries.iter().position(|(name, _)| name.0 == key) else {
            return Ok(None);
        };
        let text = self.entries.remove(at).1.get();
        if self.has(key) {
            bail!("`{key}` is given twice");
        }
        match read_value(text) {
            Some(value) => Ok(Some(value)),
            None => bail!("`{key}` must be {expected}, not {}", excerpt(text)),
        }
    }

    /// Like `take`, but puts the value in `place`, which keeps what it has if the key is absent.
    pub fn take_into<T: Deserialize<'a>>(
        &mut self,
        place: &mut T,
        key: &str,
        expected: &str,
    ) -> Result<()> {
        if let Some(value) = self.take(key, expected)? {
            *place = value;
        }
        Ok(())
    }

    /// Refuses any key that was not taken. `known` says which keys there are.
    pub fn refuse_rest(&self, known: &str) -> Result<()> {
        match self.entries.first() {
            Some((key, _)) => bail!("unknown key `{}`; {known}", excerpt(&key.0)),
            None => Ok(()),
        }
    }
}

/// Reads a JSON value. Whole numbers may be written `3.0` or `1e6`, as some languages must.
pub fn read_value<'a, T: Deserialize<'a>>(text: &'a str) -> Option<T> {
    let with_integers = || T::deserialize(integers(serde_json::from_str(text).ok()?)).ok();
    serde_json::from_str(text).ok().or_else(with_integers)
}

fn integers(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(integers).collect(),
        _ if let Some(number) = value.as_f64().filter(|number| number.fract() == 0.0) => {
            (number as i64).into()
        }
        _ => value,
    }
}

impl<'de> Deserialize<'de> for JsonObject<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entries)
    }
}

struct Entries;

impl<'de> Visitor<'de> for Entries {
    type Value = JsonObject<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let entries =
            std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>()?;
        Ok(JsonObject { entries })
    }
}
