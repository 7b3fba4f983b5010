//! Named values in a fixed order.

use std::borrow::Cow;
use std::fmt;

use serde::{Serialize, Serializer};

/// Some columns of a row. It serializes as a map.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record(Vec<(Cow<'static, str>, Value)>);

/// What a column holds. It serializes as the plain value, and displays as a field of CSV.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    /// The column does not apply to the row.
    Null,
    /// Yes or no.
    Bool(bool),
    /// A count or a coordinate.
    Integer(i64),
    /// A cost, a share or seconds.
    Number(f64),
    /// A name or a path.
    Text(String),
}

impl Record {
    /// The value of a column, which is null if the record has none of that name.
    pub fn get(&self, name: &str) -> &Value {
        self.iter().find(|(own, _)| *own == name).map_or(&Value::Null, |(_, value)| value)
    }

    /// Each column's name and value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (&**name, value))
    }

    pub(super) fn with(
        mut self,
        name: impl Into<Cow<'static, str>>,
        value: impl IntoValue,
    ) -> Self {
        self.0.push((name.into(), value.into_value()));
        self
    }

    /// Like `and`, but a value that is not null replaces one of the same name.
    pub(super) fn overlaid(mut self, more: Self) -> Self {
        for (name, value) in more.0 {
            match self.0.iter_mut().find(|(own, _)| *own == name) {
                Some(_) if value == Value::Null => {}
                Some((_, own)) => *own = value,
                None => self.0.push((name, value)),
            }
        }
        self
    }

    pub(super) fn and(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl Value {
    /// The value, if it is an integer or a number.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Integer(integer) => Some(integer as f64),
            Self::Number(number) => Some(number),
            _ => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => Ok(()),
            Self::Text(text) => f.write_str(text),
            other => f.write_str(&serde_json::to_string(other).map_err(|_| fmt::Error)?),
        }
    }
}

pub(super) trait IntoValue {
    fn into_value(self) -> Value;
}

impl<T: IntoValue> IntoValue for Option<T> {
    fn into_value(self) -> Value {
        self.map_or(Value::Null, T::into_value)
    }
}

macro_rules! values {
    ($($($kind:ty),+ as $own:ident => $value:expr;)+) => {$($(
        impl IntoValue for $kind {
            fn into_value(self) -> Value {
                let $own = self;
                $value
            }
        }
    )+)+};
}

values! {
    bool as yes => Value::Bool(yes);
    i32, u32 as integer => Value::Integer(integer.into());
    u64, usize as count => Value::Integer(count.try_into().unwrap_or(i64::MAX));
    f64 as number => Value::Number(number);
    String as text => Value::Text(text);
    &str, Cow<'_, str> as text => Value::Text(text.into());
}
