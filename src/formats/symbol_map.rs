//! Moving AI maps: a short header, then one symbol a cell.

use std::fmt;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::error::{FormatError, FormatErrorKind, malformed, quoted, unsupported};
use super::header::{Header, checked_side};
use super::legend::{Legend, SymbolTable};
use super::lines::Lines;
use super::{MapFormat, MapOptions};
use crate::{Cell, Error, Grid, Rect, Tile};

/// The side of the squares in which a layer is built. The count of a row's cells fits a byte.
const PIECE: u32 = 64;
const HEADER_KEYS: [&str; 3] = ["type", "height", "width"];

/// A Moving AI map: a rectangle of symbols, each with a meaning in a [`Legend`].
///
/// It displays as the text of a `.map` file.
///
/// ```
/// use gridswarm::formats::{Legend, SymbolMap};
///
/// let text = "type octile\nheight 2\nwidth 3\nmap\n.T.\n...\n";
/// let map = SymbolMap::from_reader(text.as_bytes(), &Legend::new())?;
/// assert!(map.to_grid()?.is_solid((1, 0)));
/// assert_eq!(map.to_string(), text);
/// # Ok::<(), gridswarm::formats::FormatError>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct SymbolMap {
    width: u32,
    height: u32,
    /// Row by row. Each is ASCII and has a tile in `table`.
    symbols: String,
    table: Arc<SymbolTable>,
}

impl SymbolMap {
    /// Reads the text of a map file.
    pub fn from_reader(reader: impl Read, legend: &Legend) -> Result<Self, FormatError> {
        Self::read(Lines::new(reader, None), legend)
    }

    /// The map whose cells, from `(0, 0)`, hold what `symbol` gives for them.
    pub fn from_fn(
        width: u32,
        height: u32,
        legend: &Legend,
        symbol: impl FnMut(Cell) -> char,
    ) -> Result<Self, FormatError> {
        checked_side("width", width.into())?;
        checked_side("height", height.into())?;
        let table = Arc::new(legend.table());
        let symbols: String = Rect::new(0, 0, width, height).cells().map(symbol).collect();
        match first_unknown(&symbols, &table) {
            Some((at, symbol)) => {
                Err(FormatErrorKind::UnknownSymbol { symbol, x: at % width as usize }.into())
            }
            None => Ok(Self { width, height, symbols, table }),
        }
    }

    /// The map's cells, from `(0, 0)`.
    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }

    /// The symbol of `cell`, or `None` outside the map.
    pub fn symbol(&self, cell: impl Into<Cell>) -> Option<char> {
        let cell = cell.into();
        self.bounds().contains(cell).then(|| char::from(self.byte(cell)))
    }

    /// A grid of these cells, with a layer for each symbol of the legend, named by that symbol.
    pub fn to_grid(&self) -> Result<Grid, FormatError> {
        let mut grid = Grid::from_fn(self.bounds(), |cell| self.tile(cell))?;
        for symbol in (0..=u8::MAX).filter(|&byte| self.table[usize::from(byte)].is_some()) {
            self.add_layer(&mut grid, symbol)?;
        }
        Ok(grid)
    }

    fn add_layer(&self, grid: &mut Grid, symbol: u8) -> Result<(), Error> {
        let name = char::from(symbol);
        let layer = grid.add_layer(&name.to_string())?;
        // Looking for a symbol is far cheaper than pasting, so only mixed pieces are pasted.
        if !self.symbols.contains(name) {
            return Ok(());
        }
        let (bytes, width) = (self.symbols.as_bytes(), self.width as usize);
        for top in (0..self.height).step_by(PIECE as usize) {
            for left in (0..self.width).step_by(PIECE as usize) {
                let piece =
                    Rect::new(left as i32, top as i32, PIECE, PIECE).intersection(self.bounds());
                let row = |y| &bytes[y as usize * width + left as usize..][..piece.width as usize];
                let count =
                    |row: &[u8]| row.iter().map(|&byte| u8::from(byte == symbol)).sum::<u8>();
                match (top..top + piece.height).map(|y| u64::from(count(row(y)))).sum() {
                    0 => {}
                    all if all == piece.area() => grid.fill_layer(layer, piece, true)?,
                    _ => grid.paste_layer(layer, piece, move |cell| {
                        bytes[cell.y as usize * width + cell.x as usize] == symbol
                    })?,
                }
            }
        }
        Ok(())
    }

    /// The tile of a cell inside the map.
    #[inline]
    pub(super) fn tile(&self, cell: Cell) -> Tile {
        self.table[usize::from(self.byte(cell))].unwrap_or(Tile::SOLID)
    }

    #[inline]
    fn byte(&self, cell: Cell) -> u8 {
        self.symbols.as_bytes()[cell.y as usize * self.width as usize + cell.x as usize]
    }

    fn read(mut lines: Lines<impl Read>, legend: &Legend) -> Result<Self, FormatError> {
        let header = Header::read_through(&mut lines, &HEADER_KEYS, "map")?;
        header.value(&lines, "type", check_type)?;
        let map = Self::read_rows(&mut lines, &header, Arc::new(legend.table()))?;
        if lines.advance()? {
            let height = map.height;
            return Err(lines.error(malformed!("more rows follow, but the height is {height}")));
        }
        Ok(map)
    }

    /// Reads the rows that `header` announces. Memory grows with the rows that are really there.
    pub(super) fn read_rows(
        lines: &mut Lines<impl Read>,
        header: &Header,
        table: Arc<SymbolTable>,
    ) -> Result<Self, FormatError> {
        let (width, height) = header.size(lines)?;
        let mut symbols = String::new();
        for y in 0..height {
            if !lines.advance()? {
                return Err(lines.error(malformed!("the file ends after {y} of {height} rows")));
            }
            let row = lines.text();
            let length = row.chars().count();
            if length != width as usize {
                return Err(
                    lines.error(malformed!("the row has {length} cells, but the width is {width}"))
                );
            }
            if let Some((x, symbol)) = first_unknown(row, &table) {
                return Err(lines.error(FormatErrorKind::UnknownSymbol { symbol, x }));
            }
            symbols.push_str(row);
        }
        Ok(Self { width, height, symbols, table })
    }

    /// Writes all but the first line of a map file, which a patch shares with it.
    pub(super) fn write_rows(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "height {}\nwidth {}\nmap", self.height, self.width)?;
        let width = self.width as usize;
        (0..self.height as usize)
            .try_for_each(|y| writeln!(f, "{}", &self.symbols[y * width..][..width]))
    }
}

/// Reads a file whose name promises no other format.
pub(super) fn load(path: &Path, options: &MapOptions) -> Result<Grid, FormatError> {
    let mut lines = Lines::open(path, options)?;
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("map")) {
        match lines.advance() {
            Ok(true) if HEADER_KEYS.contains(&lines.key_and_value().0.as_str()) => lines.hold(),
            Err(error) if error.is_read_failure() => return Err(error),
            _ => {
                let known = MapFormat::list();
                return Err(unsupported!(
                    "the file is in no known format; the formats are {known}"
                )
                .into());
            }
        }
    }
    SymbolMap::read(lines, &Legend::of_map(path, options)?)?.to_grid()
}

fn check_type(name: &str) -> Result<(), FormatErrorKind> {
    let problem = match name.to_ascii_lowercase().as_str() {
        "octile" => return Ok(()),
        "octile-corner" => "`type octile-corner` is another format, with terrain heights".into(),
        _ => format!("the map's type is {}", quoted(name)),
    };
    Err(unsupported!("{problem}; only `type octile` can be read"))
}

/// The first symbol without a meaning. All before it are ASCII, so its offset is its column.
fn first_unknown(symbols: &str, table: &SymbolTable) -> Option<(usize, char)> {
    let at = symbols.bytes().position(|byte| table[usize::from(byte)].is_none())?;
    Some((at, symbols[at..].chars().next()?))
}

impl fmt::Display for SymbolMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "type octile")?;
        self.write_rows(f)
    }
}

impl fmt::Debug for SymbolMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SymbolMap").field("bounds", &self.bounds()).finish_non_exhaustive()
    }
}
