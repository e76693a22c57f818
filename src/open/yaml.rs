//! YAML whose values know their file, line and key, so that a complaint can name them.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use crate::error::{Error, Result, error};
use crate::model::Score;
use crate::text::{near_miss, show};

const DEEPEST: usize = 32;
/// With every alias written out.
const MOST_VALUES: usize = 200_000;
/// A longer text counts as several values.
const BYTES_PER_VALUE: usize = 256;

#[derive(Clone)]
pub struct Yaml {
    file: Rc<Path>,
    line: usize,
    /// The key that it is under, or that its list is under.
    key: String,
    value: Value,
}

#[derive(Clone)]
enum Value {
    Nothing,
    Text(String),
    List(Rc<[Yaml]>),
    Map(Rc<[Yaml]>),
}

struct Reader<'a> {
    file: Rc<Path>,
    parser: Parser<std::str::Chars<'a>>,
    /// Each with the number of values in it.
    anchors: HashMap<usize, (Value, usize)>,
    count: usize,
}

impl Reader<'_> {
    fn complain(&self, line: usize, rule: &str) -> Error {
        error!("{}:{line}: {rule}", show::path(&self.file))
    }

    /// `None` at the end of a list or a map.
    fn next(&mut self, key: &str, depth: usize) -> Result<Option<Yaml>> {
        let token = self.parser.next_token();
        let (event, mark) =
            token.map_err(|error| self.complain(error.marker().line(), error.info()))?;
        let line = mark.line();
        let before = self.count;
        let length = if let Event::Scalar(text, ..) = &event { text.len() } else { 0 };
        self.count += 1 + (key.len() + length) / BYTES_PER_VALUE;
        if depth > DEEPEST {
            return Err(self.complain(line, &format!("it is nested more than {DEEPEST} deep")));
        }
        let (value, anchor) = match event {
            Event::StreamStart | Event::DocumentStart => return self.next(key, depth),
            Event::Scalar(text, TScalarStyle::Plain, anchor, _)
                if ["", "~", "null"].contains(&&*text) =>
            {
                (Value::Nothing, anchor)
            }
            Event::Scalar(text, _, anchor, _) => (Value::Text(text), anchor),
            Event::SequenceStart(anchor, _) => {
                let items = std::iter::from_fn(|| self.next(key, depth + 1).transpose());
                (Value::List(items.collect::<Result<_>>()?), anchor)
            }
            Event::MappingStart(anchor, _) => (Value::Map(self.entries(depth + 1)?.into()), anchor),
            Event::Alias(anchor) => {
                let known = self.anchors.get(&anchor).cloned();
                let (value, size) =
                    known.ok_or_else(|| self.complain(line, "an alias holds itself"))?;
                self.count += size;
                (value, 0)
            }
            _ => return Ok(None),
        };
        if self.count > MOST_VALUES {
            let most = show::grouped(MOST_VALUES);
            let rule = format!("with its aliases, it has more than {most} values, or as much text");
            return Err(self.complain(line, &rule));
        }
        if anchor != 0 {
            self.anchors.insert(anchor, (value.clone(), self.count - before));
        }
        Ok(Some(Yaml { file: self.file.clone(), line, key: key.to_owned(), value }))
    }

    fn entries(&mut self, depth: usize) -> Result<Vec<Yaml>> {
        let mut entries = Vec::new();
        let mut merged = Vec::new();
        let mut lines = HashMap::new();
        while let Some(key) = self.next("", depth)? {
            let name = if key.is_nothing() { "" } else { key.text()? };
            let Some(value) = self.next(name, depth)? else { break };
            if name == "<<" {
                for map in value.items() {
                    merged.extend_from_slice(map.entries()?);
                }
            } else if let Some(first) = lines.insert(name.to_owned(), key.line) {
                let rule = format!("`{name}` is on line {first} already");
                return Err(self.complain(key.line, &rule));
            } else {
                entries.push(Yaml { line: key.line, ..value });
            }
        }
        entries.extend(merged.into_iter().filter(|entry| !lines.contains_key(&entry.key)));
        Ok(entries)
    }
}

impl Yaml {
    /// The text must be a map, or empty.
    pub fn parse(file: &Path, text: &str) -> Result<Self> {
        let file: Rc<Path> = file.into();
        let parser = Parser::new_from_str(text);
        let mut reader = Reader { file: file.clone(), parser, anchors: HashMap::new(), count: 0 };
        let empty = Self { file, line: 1, key: String::new(), value: Value::Nothing };
        let top = reader.next("", 0)?.unwrap_or(empty);
        top.entries()?;
        Ok(top)
    }

    pub fn error(&self, rule: impl AsRef<str>) -> Error {
        let key = if self.key.is_empty() { String::new() } else { format!("`{}`: ", self.key) };
        error!("{}:{}: {key}{}", show::path(&self.file), self.line, rule.as_ref())
    }

    pub fn unsupported(&self, what: &str) -> Error {
        self.error(format!("caserun does not support {what}"))
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    fn is_nothing(&self) -> bool {
        matches!(self.value, Value::Nothing)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn entries(&self) -> Result<&[Self]> {
        match &self.value {
            Value::Map(entries) => Ok(entries),
            Value::Nothing => Ok(&[]),
            _ => Err(self.error("keys with values must come here")),
        }
    }

    /// `None` if the key is missing or has no value.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().ok()?.iter().find(|entry| entry.key == key && !entry.is_nothing())
    }

    /// What `read` makes of the value of `key`, if it has one.
    pub fn read<'a, T>(&'a self, key: &str, read: fn(&'a Self) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// Refuses a key that is not among `known`, since it may be one of them misspelt.
    pub fn ensure_keys(&self, known: &str) -> Result<()> {
        let is_unknown = |entry: &&Self| !known.split_whitespace().any(|key| key == entry.key);
        let Some(entry) = self.entries()?.iter().find(is_unknown) else { return Ok(()) };
        let help = near_miss(&entry.key, known.split_whitespace());
        Err(entry.error("caserun does not know this key").with_help(help))
    }

    /// A single value is a list of one.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            Value::Nothing => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.error("one value must come here")),
        }
    }

    /// A list of words, or a text that is split into them.
    pub fn words(&self) -> Result<Vec<String>> {
        match &self.value {
            Value::Text(text) => Ok(text.split_whitespace().map(str::to_owned).collect()),
            _ => self.items().iter().map(|item| item.text().map(str::to_owned)).collect(),
        }
    }

    pub fn flag(&self) -> Result<bool> {
        match self.text()?.to_lowercase().as_str() {
            "true" | "yes" => Ok(true),
            "false" | "no" => Ok(false),
            _ => Err(self.error("it must be true or false")),
        }
    }

    pub fn score(&self) -> Result<Score> {
        Score::parse(self.text()?).ok_or_else(|| self.error("it must be a number"))
    }

    pub fn positive(&self) -> Result<f64> {
        let number = self.text()?.parse().ok().filter(|number| (1e-6..1e6).contains(number));
        number.ok_or_else(|| self.error("it must be a number above 0 and below a million"))
    }

    pub fn count(&self) -> Result<usize> {
        let count = self.text()?.parse().ok().filter(|&count| count <= 1_000_000);
        count.ok_or_else(|| self.error("it must be a whole number of at most a million"))
    }

    pub fn seconds(&self) -> Result<Duration> {
        self.positive().map(Duration::from_secs_f64)
    }

    pub fn mebibytes(&self) -> Result<u64> {
        self.positive().map(|size| (size * f64::from(1 << 20)) as u64)
    }
}
