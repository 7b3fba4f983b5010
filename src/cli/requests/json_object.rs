//! A JSON object whose keys are taken one by one, so that each error can name its key.

use std::borrow::Cow;
use std::fmt;

use anyhow::{Context, Result, anyhow, bail};
use gridswarm::vocabulary::from_json;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::cli::text::excerpt;

pub const BOOL: &str = "true or false";
pub const NUMBER: &str = "a number";

pub struct JsonObject<'a> {
    /// Those not yet taken.
    entries: Vec<(Key<'a>, &'a RawValue)>,
}

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> JsonObject<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        serde_json::from_str(text)
            .map_err(|error| anyhow!("{}; each line must be one JSON object", cause(&error)))
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.iter().any(|(name, _)| name.0 == key)
    }

    /// The keys not yet taken, and their values as JSON.
    pub fn rest(&self) -> impl Iterator<Item = (&str, &'a str)> {
        self.entries.iter().map(|(key, value)| (&*key.0, value.get()))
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
        match from_json(text) {
            Some(value) => Ok(Some(value)),
            None => bail!("`{key}` must be {expected}, not {}", excerpt(text)),
        }
    }

    /// Like `take`, for a key that a line with the key `verb` must have.
    pub fn need<T: Deserialize<'a>>(&mut self, verb: &str, key: &str, expected: &str) -> Result<T> {
        self.take(key, expected)?.with_context(|| format!("`{verb}` needs a `{key}`"))
    }

    /// Refuses any key that was not taken. `known` says which keys there are.
    pub fn refuse_rest(&self, known: impl fmt::Display) -> Result<()> {
        match self.entries.first() {
            Some((key, _)) => bail!("unknown key `{}`; {known}", excerpt(&key.0)),
            None => Ok(()),
        }
    }
}

/// The parser's message without its line number, which counts from the start of what it was given.
pub fn cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    match message.rsplit_once(" at line ") {
        Some((cause, _)) => format!("{cause} at column {}", error.column().max(1)),
        None => message,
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
