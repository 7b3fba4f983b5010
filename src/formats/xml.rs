//! An XML element that knows its line.

use std::str::FromStr;

use roxmltree::{Document, Node, ParsingOptions};

use super::error::{FormatError, malformed};
use super::header::whole;

/// Keeps the tree of a file within about 600 MB.
const MAX_NODES: u32 = 1 << 23;

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    node: Node<'a, 'a>,
    /// `roxmltree` would count the lines anew for each element.
    line_ends: &'a [u32],
}

/// What `read` makes of the root of `text`.
pub(super) fn parse<T>(
    text: &str,
    read: impl FnOnce(Element) -> Result<T, FormatError>,
) -> Result<T, FormatError> {
    // Tiled once wrote a DOCTYPE line.
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES, ..Default::default() };
    let document = Document::parse_with_options(text.trim_ascii_start(), options)
        .map_err(|error| malformed!("the XML cannot be read: {error}"))?;
    let line_ends: Vec<_> =
        document.input_text().match_indices('\n').map(|(at, _)| at as u32).collect();
    read(Element { node: document.root_element(), line_ends: &line_ends })
}

impl<'a> Element<'a> {
    pub fn name(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub fn line(self) -> u64 {
        1 + self.line_ends.partition_point(|&end| (end as usize) < self.node.range().start) as u64
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.node.children().filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    pub fn all(self, name: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    pub fn first(self, name: &str) -> Option<Self> {
        self.all(name).next()
    }

    pub fn text(self) -> String {
        self.node.children().filter(Node::is_text).filter_map(|node| node.text()).collect()
    }

    pub fn get(self, attribute: &str) -> Option<&'a str> {
        self.node.attribute(attribute)
    }

    pub fn text_of(self, attribute: &str) -> String {
        self.get(attribute).unwrap_or_default().to_owned()
    }

    pub fn whole<T: FromStr>(self, attribute: &str) -> Result<T, FormatError> {
        whole(attribute, self.get(attribute).unwrap_or("0").trim())
            .map_err(|kind| kind.at_line(self.line()))
    }

    #[cfg(feature = "tiled")]
    pub fn number(self, attribute: &str) -> f64 {
        self.get(attribute).map_or(0.0, number_or_nan)
    }
}

/// A bad number is refused only where it is used, so one in a layer of spawn points does no harm.
#[cfg(feature = "tiled")]
pub(super) fn number_or_nan(text: &str) -> f64 {
    text.trim().parse().unwrap_or(f64::NAN)
}
