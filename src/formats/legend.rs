//! What each symbol or colour of a map means.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::str::FromStr;

use super::MapOptions;
use super::error::{FormatError, FormatErrorKind, malformed, quoted};
use super::lines::Lines;
use crate::{MAX_WEIGHT, Tile};

/// The meanings of a map's symbols, written as `F=1.5,W=solid`.
///
/// Unless a legend says otherwise, `.`, `G` and `S` weigh 1, and `@`, `O`, `T` and `W` are solid.
/// A symbol is one visible ASCII character.
///
/// For a PNG map the entries are colours, as in `#40a040=1.5,#2050c0=solid`. White weighs 1 and
/// black is solid, unless the legend says otherwise.
///
/// A `#` that is neither a symbol nor part of a colour begins a comment, which ends with its line.
///
/// ```
/// use gridswarm::{Tile, formats::Legend};
///
/// let legend: Legend = "F=1.5, S=solid".parse()?;
/// assert_eq!(legend.tile('F'), Some(Tile::weighted(1.5)));
/// assert_eq!(legend.tile('@'), Some(Tile::SOLID));
/// assert_eq!(legend.tile('x'), None);
/// # Ok::<(), gridswarm::formats::FormatError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Legend {
    given: BTreeMap<Key, Tile>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Symbol(char),
    Colour(Colour),
}

/// Red, green and blue. It displays as `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Colour(pub [u8; 3]);

/// A legend as a look-up by byte.
pub(super) type SymbolTable = [Option<Tile>; 256];

impl Legend {
    /// The standard symbols alone.
    pub fn new() -> Self {
        Self::default()
    }

    /// The tile that `symbol` stands for, if it has a meaning.
    pub fn tile(&self, symbol: char) -> Option<Tile> {
        self.given.get(&Key::Symbol(symbol)).copied().or(match symbol {
            '.' | 'G' | 'S' => Some(Tile::OPEN),
            '@' | 'O' | 'T' | 'W' => Some(Tile::SOLID),
            _ => None,
        })
    }

    pub(super) fn colour_tile(&self, colour: Colour) -> Option<Tile> {
        self.given.get(&Key::Colour(colour)).copied().or(match colour.0 {
            [255, 255, 255] => Some(Tile::OPEN),
            [0, 0, 0] => Some(Tile::SOLID),
            _ => None,
        })
    }

    /// The colours that it names.
    pub(super) fn colours(&self) -> impl Iterator<Item = Colour> {
        self.given.keys().filter_map(|key| match *key {
            Key::Colour(colour) => Some(colour),
            Key::Symbol(_) => None,
        })
    }

    pub(super) fn names_symbols(&self) -> bool {
        self.given.keys().any(|key| matches!(key, Key::Symbol(_)))
    }

    /// The legend of `options`, over that in the file `NAME.legend` beside `NAME.map`.
    pub(super) fn of_map(map: &Path, options: &MapOptions) -> Result<Self, FormatError> {
        let path = map.with_extension("legend");
        let mut legend = Self::new();
        if path.is_file() {
            let mut lines = Lines::open(&path, options)?;
            while lines.advance()? {
                legend.read_entries(lines.text()).map_err(|kind| lines.error(kind))?;
            }
        }
        legend.given.extend(&options.legend.given);
        Ok(legend)
    }

    pub(super) fn table(&self) -> SymbolTable {
        std::array::from_fn(|byte| self.tile(char::from(byte as u8)))
    }

    /// The symbol is taken before any separator is looked for, so `,` and `=` can be symbols.
    fn read_entries(&mut self, mut text: &str) -> Result<(), FormatErrorKind> {
        while let Some((key, rest)) = Key::split_from(text).filter(|_| !is_comment(text)) {
            let Some(rest) = rest.trim_start().strip_prefix('=') else {
                let found = quoted(text);
                return Err(malformed!(
                    "expected one symbol or a colour (#rrggbb), `=` and a weight or `solid` at {found}"
                ));
            };
            if let Key::Symbol(symbol) = key
                && !symbol.is_ascii_graphic()
            {
                return Err(malformed!("the symbol {symbol:?} is no visible ASCII character"));
            }
            let (meaning, rest) = rest.split_at(rest.find([',', '#']).unwrap_or(rest.len()));
            let tile = read_meaning(key, meaning.trim())?;
            if self.given.insert(key, tile).is_some_and(|earlier| earlier != tile) {
                return Err(malformed!("'{key}' is given two meanings"));
            }
            text = rest.strip_prefix(',').unwrap_or(rest).trim_start();
        }
        Ok(())
    }
}

/// Whether `text` opens with a `#` that is neither the symbol, as in `#=solid`, nor the start of a
/// colour. A mistyped colour, as in `#4a4=2`, is no comment, so that it is refused.
fn is_comment(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('#') else { return false };
    let after_word = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    let (word, next) = (&rest[..rest.len() - after_word.len()], after_word.trim_start());
    let is_colour = word.len() == 6 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_entry = word.len() != 1 && next.starts_with('=') && !next.starts_with("==");
    !is_colour && !is_entry
}

impl Key {
    /// The key that `text` begins with, and the rest of it.
    fn split_from(text: &str) -> Option<(Self, &str)> {
        let digits = text.strip_prefix('#').and_then(|rest| rest.get(..6));
        if let Some(digits) = digits.filter(|digits| digits.bytes().all(|b| b.is_ascii_hexdigit()))
        {
            let [_, colour @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
            return Some((Self::Colour(Colour(colour)), &text[7..]));
        }
        let symbol = text.chars().next()?;
        Some((Self::Symbol(symbol), &text[symbol.len_utf8()..]))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Symbol(symbol) => symbol.fmt(f),
            Self::Colour(colour) => colour.fmt(f),
        }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

fn read_meaning(key: Key, meaning: &str) -> Result<Tile, FormatErrorKind> {
    match meaning.parse::<f32>() {
        Ok(weight) if (0.0..=MAX_WEIGHT).contains(&weight) => Ok(Tile::weighted(weight)),
        _ if meaning.eq_ignore_ascii_case("solid") => Ok(Tile::SOLID),
        _ => Err(malformed!(
            "'{key}' must be `solid` or a weight from 0 to {MAX_WEIGHT}, not {}",
            quoted(meaning)
        )),
    }
}

impl FromStr for Legend {
    type Err = FormatError;

    /// Entries are separated by commas or line ends.
    fn from_str(text: &str) -> Result<Self, FormatError> {
        let mut legend = Self::new();
        for line in text.lines() {
            legend.read_entries(line.trim())?;
        }
        Ok(legend)
    }
}

/// The text that parses back to this legend: empty for the standard symbols alone.
impl fmt::Display for Legend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (key, tile)) in self.given.iter().enumerate() {
            let separator = if index == 0 { "" } else { "," };
            if tile.solid {
                write!(f, "{separator}{key}=solid")?;
            } else {
                write!(f, "{separator}{key}={}", tile.weight)?;
            }
        }
        Ok(())
    }
}
