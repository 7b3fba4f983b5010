//! JSON objects whose keys are taken one by one, so that each error can name its key.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde::ser::{self, Serializer};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use serde_json::value::RawValue;

use super::key::{Key, Scope};
use super::options::Options;
use super::value::from_json;
use crate::error::Error;
use crate::text::excerpt;

/// A JSON object, such as a line of a request file, with the keys that are not yet taken.
///
/// A key whose value is null counts as left out: a data frame gives every row the keys of all.
#[derive(Debug)]
pub struct JsonObject<'a>(Vec<(Name<'a>, &'a RawValue)>);

#[derive(Debug, Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> JsonObject<'a> {
    /// Reads the keys of an object. Their values are read when they are taken.
    pub fn parse(text: &'a str) -> Result<Self, Error> {
        let mut parser = serde_json::Deserializer::from_str(text);
        let object = parser.deserialize_map(Entries).and_then(|it| parser.end().map(|()| it));
        object.map_err(|error| {
            // The parser's line number counts from the start of this text, and not of its file.
            let message = error.to_string().replace(" at line 1 column ", " at column ");
            Error::Unusable(format!("{message}; this must be one JSON object"))
        })
    }

    /// Whether it has `key`.
    pub fn has(&self, key: &str) -> bool {
        self.given().any(|name| name == key)
    }

    fn given(&self) -> impl Iterator<Item = &str> {
        self.rest().filter(|&(_, json)| json != "null").map(|(name, _)| name)
    }

    /// The keys not yet taken, and their values as JSON, nulls too.
    pub fn rest(&self) -> impl Iterator<Item = (&str, &'a str)> {
        self.0.iter().map(|(name, value)| (&*name.0, value.get()))
    }

    /// Removes `key` and reads its value. `expected` says what a `T` looks like, in words that
    /// follow "must be".
    pub fn take<T: Deserialize<'a>>(
        &mut self,
        key: &'static str,
        expected: &'static str,
    ) -> Result<Option<T>, Error> {
        let read = |json| from_json(json).ok_or_else(|| Error::value(key, expected, json));
        self.take_json(key)?.map(read).transpose()
    }

    /// Removes `key`, and gives its value as it was written.
    pub fn take_json(&mut self, key: &str) -> Result<Option<&'a str>, Error> {
        let at = self.0.iter().position(|(name, value)| name.0 == key && value.get() != "null");
        match at.map(|at| self.0.remove(at).1.get()) {
            Some(_) if self.has(key) => Err(Error::Unusable(format!("`{key}` is given twice"))),
            json => Ok(json),
        }
    }

    /// Like [`take`](Self::take), for a key that an object with the key `verb` must have.
    pub fn need<T: Deserialize<'a>>(
        &mut self,
        verb: &str,
        key: &'static str,
        expected: &'static str,
    ) -> Result<T, Error> {
        self.take(key, expected)?
            .ok_or_else(|| Error::Unusable(format!("`{verb}` needs a `{key}`")))
    }

    /// The keys that are left, which must be options of these scopes, with their values as JSON.
    /// `others` says which other keys there are.
    pub fn options(
        &self,
        scopes: &[Scope],
        others: &str,
    ) -> Result<Vec<(&'static Key, &'a str)>, Error> {
        let belongs = |key: &&Key| scopes.contains(&key.scope());
        let mut given = Vec::<(&Key, &str)>::new();
        for (name, json) in self.rest() {
            let key = Key::named(name).ok().filter(belongs);
            // Null switches off an option that can be off, and otherwise says nothing.
            if json == "null" && (key.is_none() || Options::new().set_json(name, json).is_err()) {
                continue;
            }
            let key = key.ok_or_else(|| {
                let known: Vec<_> = Key::all().iter().filter(belongs).map(Key::name).collect();
                Error::UnknownKey {
                    given: excerpt(name),
                    known: format!("{others}, {}", known.join(", ")),
                }
            })?;
            if given.iter().any(|(other, _)| other.name() == key.name()) {
                return Err(Error::Unusable(format!("`{}` is given twice", key.name())));
            }
            given.push((key, json));
        }
        Ok(given)
    }

    /// Refuses any key that was not taken. `known` says which keys there are.
    pub fn refuse_rest(&self, known: impl fmt::Display) -> Result<(), Error> {
        self.given().next().map_or(Ok(()), |_| Err(self.refusal(known)))
    }

    /// The error for an object that has none of the keys that `known` tells of.
    pub fn refusal(&self, known: impl fmt::Display) -> Error {
        match self.given().next() {
            Some(name) => Error::UnknownKey { given: excerpt(name), known: known.to_string() },
            None => Error::Unusable(format!("the object is empty; {known}")),
        }
    }
}

struct Entries;

impl<'de> Visitor<'de> for Entries {
    type Value = JsonObject<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(JsonObject)
    }
}

/// The text of a JSON object, with its keys in the order that they are given.
pub(crate) struct JsonLine(String);

impl JsonLine {
    pub fn new(verb: &str, value: &impl Serialize) -> Self {
        Self(String::new()).with(verb, value)
    }

    pub fn with(self, key: &str, value: &impl Serialize) -> Self {
        self.with_json(key, &serde_json::to_string(value).expect("plain values have a JSON form"))
    }

    pub fn with_json(self, key: &str, value: &str) -> Self {
        let comma = if self.0.is_empty() { "" } else { "," };
        Self(format!("{}{comma}\"{key}\":{value}", self.0))
    }

    pub fn with_some(self, key: &str, value: Option<impl Serialize>) -> Self {
        value.iter().fold(self, |line, value| line.with(key, value))
    }
}

impl fmt::Display for JsonLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{{}}}", self.0)
    }
}

/// Serializes a value that displays as a JSON object: as that object in a format for people, and as
/// its text in a binary one, which may have no way to tell what keys there are.
pub(crate) fn serialize_line<S: Serializer>(
    value: &dyn fmt::Display,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let line = value.to_string();
    if !serializer.is_human_readable() {
        return serializer.serialize_str(&line);
    }
    let object = JsonObject::parse(&line).map_err(ser::Error::custom)?;
    serializer.collect_map(object.rest().map(|(key, json)| (key, from_json::<Json>(json))))
}

/// Reads what [`serialize_line`] writes.
pub(crate) fn deserialize_line<'de, T: FromStr<Err = Error>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    let line = match deserializer.is_human_readable() {
        true => Json::deserialize(deserializer)?.to_string(),
        false => String::deserialize(deserializer)?,
    };
    line.parse().map_err(de::Error::custom)
}
