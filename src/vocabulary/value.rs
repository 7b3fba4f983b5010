//! The kinds of value that options have, as JSON and as typed text.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::sorting::inserted;
use crate::{Cell, Charge, Corners, Method, Metric, Rect};

/// Reads JSON as option values are read: a whole number may be written `3.0` or `1e6`, as some
/// languages must.
pub fn from_json<'a, T: Deserialize<'a>>(json: &'a str) -> Option<T> {
    let with_integers = || T::deserialize(integers(serde_json::from_str(json).ok()?)).ok();
    serde_json::from_str(json).ok().or_else(with_integers)
}

fn integers(value: Json) -> Json {
    match value {
        Json::Array(items) => items.into_iter().map(integers).collect(),
        _ if let Some(number) = value.as_f64().filter(|number| number.fract() == 0.0) => {
            (number as i64).into()
        }
        _ => value,
    }
}

pub(super) trait Value: Serialize + DeserializeOwned {
    /// What it looks like, in words that follow "must be".
    const JSON: &'static str;
    const TEXT: &'static str = Self::JSON;

    /// From one text for each time that its flag is given.
    fn from_texts(texts: &[&str]) -> Option<Self>;

    fn from_json(json: &str) -> Option<Self> {
        from_json(json)
    }

    fn to_json(&self) -> Json {
        json!(self)
    }
}

fn only<'a>(texts: &[&'a str]) -> Option<&'a str> {
    if let [text] = texts { Some(text.trim()) } else { None }
}

/// Null switches an option off.
impl<T: Value> Value for Option<T> {
    const JSON: &'static str = T::JSON;
    const TEXT: &'static str = T::TEXT;

    fn from_json(json: &str) -> Option<Self> {
        if json.trim() == "null" { Some(None) } else { T::from_json(json).map(Some) }
    }

    fn from_texts(texts: &[&str]) -> Option<Self> {
        T::from_texts(texts).map(Some)
    }
}

/// A kind whose values are words, which it parses and displays.
macro_rules! word {
    ($kind:ty, $words:expr) => {
        impl Value for $kind {
            const JSON: &'static str = $words;

            fn from_json(json: &str) -> Option<Self> {
                from_json::<String>(json)?.parse().ok()
            }

            fn from_texts(texts: &[&str]) -> Option<Self> {
                only(texts)?.parse().ok()
            }

            fn to_json(&self) -> Json {
                self.to_string().into()
            }
        }
    };
}

word!(Charge, Charge::CHOICES);
word!(Corners, Corners::CHOICES);
word!(Metric, Metric::CHOICES);
word!(Method, Method::CHOICES);

impl Value for bool {
    const JSON: &'static str = "true or false";

    fn from_texts(texts: &[&str]) -> Option<Self> {
        boolean(only(texts)?)
    }
}

impl Value for u64 {
    const JSON: &'static str = "a whole number from 0 up";

    fn from_texts(texts: &[&str]) -> Option<Self> {
        whole(only(texts)?)
    }
}

/// The mark in a number such as `1.250` or `12,500`, which may as well stand between thousands.
pub fn doubtful_mark(text: &str) -> Option<char> {
    let digits = text.trim().trim_start_matches(['-', '+']);
    let (before, after) = digits.split_once(['.', ','])?;
    let are_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let leads = (1..=3).contains(&before.len()) && !before.starts_with('0');
    let is_doubtful = leads && after.len() == 3 && are_digits(before) && are_digits(after);
    digits[before.len()..].chars().next().filter(|_| is_doubtful)
}

/// A whole number. Data frames write `3.00` or `3e+06`, but `1.000` may mean a thousand.
pub fn whole<T: TryFrom<i128>>(text: &str) -> Option<T> {
    let text = text.trim();
    let as_float = || {
        let number = text.parse().ok().filter(|number: &f64| number.fract() == 0.0)?;
        doubtful_mark(text).is_none().then_some(i128::from(number as i64))
    };
    text.parse().ok().or_else(as_float)?.try_into().ok()
}

/// True or false, in the spellings of spreadsheets and data frames too.
pub fn boolean(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "yes" => Some(true),
        "false" | "no" => Some(false),
        number => whole::<u8>(number).filter(|&number| number < 2).map(|number| number == 1),
    }
}

/// A number from `LEAST`, which is 0 or 1, up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct AtLeast<const LEAST: u8>(pub f64);

impl<const LEAST: u8> AtLeast<LEAST> {
    fn new(number: f64) -> Option<Self> {
        (number >= f64::from(LEAST)).then_some(Self(number))
    }
}

impl<const LEAST: u8> Value for AtLeast<LEAST> {
    const JSON: &'static str = ["a number from 0 up", "a number from 1 up"][LEAST as usize];

    fn from_json(json: &str) -> Option<Self> {
        Self::new(from_json(json)?)
    }

    fn from_texts(texts: &[&str]) -> Option<Self> {
        Self::new(only(texts)?.parse().ok()?)
    }
}

/// A unit's width and height.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Size(pub u32, pub u32);

impl Size {
    fn new((width, height): (u32, u32)) -> Option<Self> {
        (width > 0 && height > 0).then_some(Self(width, height))
    }
}

impl Value for Size {
    const JSON: &'static str = "[width, height] or one side, in whole numbers of at least 1";
    const TEXT: &'static str = "W,H or one side, in whole numbers of at least 1";

    fn from_json(json: &str) -> Option<Self> {
        Self::new(from_json(json).or_else(|| from_json(json).map(|side| (side, side)))?)
    }

    fn from_texts(texts: &[&str]) -> Option<Self> {
        let text = unbracketed(only(texts)?);
        let (width, height) = text.split_once([',', 'x', 'X']).unwrap_or((text, text));
        Self::new((whole(width)?, whole(height)?))
    }
}

impl Value for Rect {
    const JSON: &'static str = "[x, y, width, height] in whole numbers, with no negative side";
    const TEXT: &'static str = "x, y, width and height, such as 0,0,64,64";

    fn from_texts(texts: &[&str]) -> Option<Self> {
        let numbers: Vec<_> = unbracketed(only(texts)?).split(',').map(str::trim).collect();
        let [x, y, width, height] = numbers[..] else { return None };
        Some(Self::new(whole(x)?, whole(y)?, whole(width)?, whole(height)?))
    }
}

fn unbracketed(text: &str) -> &str {
    text.trim_matches(['(', ')', '[', ']'])
}

impl Value for Vec<Cell> {
    const JSON: &'static str = "a list of [x, y] in whole numbers of 32 bits";
    const TEXT: &'static str = "a column and a row, such as 12,7";

    /// Numbers pair up across the texts, as a CSV field is cut at every comma.
    fn from_texts(texts: &[&str]) -> Option<Self> {
        let numbers = texts.iter().flat_map(|text| text.split(','));
        let numbers = numbers.map(|text| whole(unbracketed(text.trim())));
        let numbers: Vec<i32> = numbers.collect::<Option<_>>()?;
        let (pairs, []) = numbers.as_chunks() else { return None };
        Some(pairs.iter().map(|&[x, y]| Cell::new(x, y)).collect())
    }
}

/// Names, such as those of layers.
impl Value for Vec<String> {
    const JSON: &'static str = "a name or a list of names";

    fn from_json(json: &str) -> Option<Self> {
        from_json(json).or_else(|| from_json(json).map(|name| vec![name]))
    }

    fn from_texts(texts: &[&str]) -> Option<Self> {
        Some(texts.iter().copied().map(str::to_owned).collect())
    }
}

/// A factor for each of some names. The grid checks their range.
impl Value for BTreeMap<String, f32> {
    const JSON: &'static str = r#"an object such as {"S": 2.5}"#;
    const TEXT: &'static str = "a name and a number, such as S=2.5";

    fn from_texts(texts: &[&str]) -> Option<Self> {
        let pair = |text: &&str| {
            let (name, factor) = text.rsplit_once('=')?;
            Some((name.trim().to_owned(), factor.trim().parse().ok()?))
        };
        texts.iter().map(pair).collect::<Option<Vec<_>>>().map(inserted)
    }
}
