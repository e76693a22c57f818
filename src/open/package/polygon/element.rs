//! An element of `problem.xml`, which can name its line in a complaint.

use std::ops::Range;
use std::path::Path;

use quick_xml::events::Event;
use roxmltree::{Document, Node};

use crate::config::values::Parsed;
use crate::error::{Error, Result, error};
use crate::model::Score;
use crate::text::show;

const DEEPEST: usize = 64;

#[derive(Clone, Copy)]
pub struct Element<'a> {
    node: Node<'a, 'a>,
    file: &'a Path,
}

pub fn parse(text: &str) -> Parsed<Document<'_>> {
    // The parser recurses, so the depth is measured first by one that does not.
    let mut reader = quick_xml::Reader::from_str(text);
    let mut depth = 0_usize;
    while let Ok(event) = reader.read_event() {
        match event {
            Event::Start(_) if depth == DEEPEST => {
                return Err(format!("it is nested more than {DEEPEST} deep"));
            }
            Event::Start(_) => depth += 1,
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::Eof => break,
            _ => {}
        }
    }
    Document::parse(text).map_err(|error| error.to_string())
}

impl<'a> Element<'a> {
    pub fn root(document: &'a Document<'a>, file: &'a Path) -> Self {
        Self { node: document.root_element(), file }
    }

    pub fn error(self, rule: &str) -> Error {
        let line = self.node.document().text_pos_at(self.node.range().start).row;
        error!("{}:{line}: <{}>: {rule}", show::path(self.file), self.node.tag_name().name())
    }

    /// The elements at a path such as `tests/test`.
    pub fn all(self, path: &str) -> Vec<Self> {
        let nodes = path.split('/').fold(vec![self.node], |nodes, name| {
            nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
        });
        nodes.into_iter().map(|node| Self { node, ..self }).collect()
    }

    pub fn first(self, path: &str) -> Option<Self> {
        self.all(path).into_iter().next()
    }

    pub fn required(self, path: &str) -> Result<Self> {
        self.first(path).ok_or_else(|| self.error(&format!("it has no <{path}>")))
    }

    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name)
    }

    pub fn required_attribute(self, name: &str) -> Result<&'a str> {
        self.attribute(name).ok_or_else(|| self.error(&format!("it has no `{name}`")))
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    pub fn number(self, range: Range<u64>) -> Result<u64> {
        let number = self.text().parse().ok().filter(|number| range.contains(number));
        let Range { start, end } = range;
        let rule = format!("it must be a whole number from {start} and below {end}");
        number.ok_or_else(|| self.error(&rule))
    }

    pub fn points(self) -> Result<Option<Score>> {
        let parse = |text| Score::parse(text).filter(|&points| points >= Score::ZERO);
        let points = self.attribute("points").map(parse);
        let complain = || self.error("`points` must be a number of at least 0");
        points.map(|points| points.ok_or_else(complain)).transpose()
    }

    /// Its text is a pattern such as `tests/%02d`.
    pub fn path_for(self, number: usize) -> Result<String> {
        let parts = self.text().split_once('%');
        let parts = parts.and_then(|(before, rest)| Some((before, rest.split_once('d')?)));
        let filled = parts.and_then(|(before, (width, after))| {
            let width: usize = format!("0{width}").parse().ok().filter(|&width| width < 10)?;
            Some(format!("{before}{number:0width$}{after}"))
        });
        filled.ok_or_else(|| self.error("it must be a pattern such as tests/%02d"))
    }
}
