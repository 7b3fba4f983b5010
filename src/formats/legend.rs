//! What each symbol of a map means.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::str::FromStr;

use super::error::{FormatError, FormatErrorKind, malformed, quoted};
use super::lines::Lines;
use crate::{MAX_WEIGHT, Tile};

/// The meanings of a map's symbols, written as `F=1.5,W=solid`.
///
/// Unless a legend says otherwise, `.`, `G` and `S` weigh 1, and `@`, `O`, `T` and `W` are solid.
/// A symbol is one visible ASCII character.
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
    given: BTreeMap<char, Tile>,
}

/// A legend as a look-up by byte.
pub(super) type SymbolTable = [Option<Tile>; 256];

impl Legend {
    /// The standard symbols alone.
    pub fn new() -> Self {
        Self::default()
    }

    /// The tile that `symbol` stands for, if it has a meaning.
    pub fn tile(&self, symbol: char) -> Option<Tile> {
        self.given.get(&symbol).copied().or(match symbol {
            '.' | 'G' | 'S' => Some(Tile::OPEN),
            '@' | 'O' | 'T' | 'W' => Some(Tile::SOLID),
            _ => None,
        })
    }

    /// The legend in the file `NAME.legend` beside `NAME.map`, if there is one, under this one.
    pub(super) fn over_file_beside(&self, map: &Path) -> Result<Self, FormatError> {
        let path = map.with_extension("legend");
        let mut legend = Self::new();
        if path.is_file() {
            let mut lines = Lines::open(&path)?;
            while lines.advance()? {
                legend.read_entries(lines.text()).map_err(|kind| lines.error(kind))?;
            }
        }
        legend.given.extend(&self.given);
        Ok(legend)
    }

    pub(super) fn table(&self) -> SymbolTable {
        std::array::from_fn(|byte| self.tile(char::from(byte as u8)))
    }

    /// The symbol is taken before any separator is looked for, so `,` and `=` can be symbols.
    fn read_entries(&mut self, mut text: &str) -> Result<(), FormatErrorKind> {
        while let Some(symbol) = text.chars().next() {
            let Some(rest) = text[symbol.len_utf8()..].trim_start().strip_prefix('=') else {
                let found = quoted(text);
                return Err(malformed!(
                    "expected one symbol, `=` and a weight or `solid` at {found}"
                ));
            };
            if !symbol.is_ascii_graphic() {
                return Err(malformed!("the symbol {symbol:?} is no visible ASCII character"));
            }
            let (meaning, rest) = rest.split_once(',').unwrap_or((rest, ""));
            let tile = read_meaning(symbol, meaning.trim())?;
            if self.given.insert(symbol, tile).is_some_and(|earlier| earlier != tile) {
                return Err(malformed!("the symbol {symbol:?} is given two meanings"));
            }
            text = rest.trim_start();
        }
        Ok(())
    }
}

fn read_meaning(symbol: char, meaning: &str) -> Result<Tile, FormatErrorKind> {
    match meaning.parse::<f32>() {
        Ok(weight) if (0.0..=MAX_WEIGHT).contains(&weight) => Ok(Tile::weighted(weight)),
        _ if meaning.eq_ignore_ascii_case("solid") => Ok(Tile::SOLID),
        _ => Err(malformed!(
            "{symbol:?} must be `solid` or a weight from 0 to {MAX_WEIGHT}, not {}",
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
        for (index, (symbol, tile)) in self.given.iter().enumerate() {
            let separator = if index == 0 { "" } else { "," };
            if tile.solid {
                write!(f, "{separator}{symbol}=solid")?;
            } else {
                write!(f, "{separator}{symbol}={}", tile.weight)?;
            }
        }
        Ok(())
    }
}
