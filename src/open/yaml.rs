//! YAML whose values know their file, line and key, so that a complaint can name them.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::{Scanner, TScalarStyle};

use crate::error::{Error, Result, error};
use crate::model::{Communication, Score};
use crate::text::{closest, near_miss, show};

const DEEPEST: usize = 32;
const MARGIN: &str = "                ";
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
    Text(String, TScalarStyle),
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
                if ["", "~", "null", "Null", "NULL"].contains(&&*text) =>
            {
                (Value::Nothing, anchor)
            }
            // Ruby writes a text that is not ASCII like this, if it does not know its encoding.
            Event::Scalar(text, style, anchor, Some(tag)) if tag.suffix == "binary" => {
                let bytes = BASE64_STANDARD.decode(String::from_iter(text.split_whitespace()));
                let bytes = bytes.map_err(|_| self.complain(line, "this is not Base64"))?;
                (Value::Text(String::from_utf8_lossy(&bytes).into_owned(), style), anchor)
            }
            Event::Scalar(text, style, anchor, _) => (Value::Text(text, style), anchor),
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
        let mut positions = HashMap::new();
        while let Some(key) = self.next("", depth)? {
            let name = if key.is_nothing() { "" } else { key.text()? };
            let Some(value) = self.next(name, depth)? else { break };
            if name == "<<" {
                for map in value.items() {
                    merged.extend_from_slice(map.entries()?);
                }
            } else {
                // As in PyYAML, the last of two equal keys counts.
                let entry = Yaml { line: key.line, ..value };
                let position = *positions.entry(name.to_owned()).or_insert(entries.len());
                entries.splice(position..entries.len().min(position + 1), [entry]);
            }
        }
        entries.extend(merged.into_iter().filter(|entry| !positions.contains_key(&entry.key)));
        Ok(entries)
    }
}

impl Yaml {
    /// The text must be a map, or empty.
    pub fn parse(file: &Path, text: &str) -> Result<Self> {
        let file: Rc<Path> = file.into();
        let text = with_indented_continuations(text);
        let parser = Parser::new_from_str(&text);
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

    pub fn is_nothing(&self) -> bool {
        matches!(self.value, Value::Nothing)
    }

    pub fn is_quoted(&self) -> bool {
        matches!(self.value, Value::Text(_, style) if style != TScalarStyle::Plain)
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }

    pub fn line(&self) -> usize {
        self.line
    }

    /// The same value as YAML on one line.
    pub fn to_line(&self) -> String {
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        let joined = |parts: Vec<String>| parts.join(", ");
        match &self.value {
            Value::Nothing => "null".to_owned(),
            Value::Text(text, TScalarStyle::Plain)
                if !text.contains([',', '[', ']', '{', '}', '\n']) =>
            {
                text.clone()
            }
            Value::Text(text, _) => quoted(text),
            Value::List(items) => {
                format!("[{}]", joined(items.iter().map(Self::to_line).collect()))
            }
            Value::Map(entries) => {
                let pair = |entry: &Self| format!("{}: {}", quoted(&entry.key), entry.to_line());
                format!("{{{}}}", joined(entries.iter().map(pair).collect()))
            }
        }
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

    pub fn required(&self, key: &str) -> Result<&Self> {
        self.get(key).ok_or_else(|| self.error(format!("`{key}` is missing")))
    }

    /// Refuses a key that is not among `known`, since it may be one of them misspelt.
    pub fn ensure_keys(&self, known: &str) -> Result<()> {
        let is_unknown = |entry: &&Self| !known.split_whitespace().any(|key| key == entry.key);
        let Some(entry) = self.entries()?.iter().find(is_unknown) else { return Ok(()) };
        let help = near_miss(&entry.key, known.split_whitespace());
        Err(entry.error("caserun does not know this key").with_help(help))
    }

    /// A warning for each key that is not among `known`.
    pub fn unknown_keys(&self, known: &str) -> Vec<String> {
        let unknown = self
            .entries()
            .unwrap_or_default()
            .iter()
            .filter(|entry| !known.split_whitespace().any(|key| key == entry.key));
        let warning = |entry: &Self| {
            let guess = closest(&entry.key, known.split_whitespace())
                .map(|key| format!("; did you mean `{key}`?"));
            entry
                .error(format!(
                    "this key is not known, and has no effect{}",
                    guess.unwrap_or_default()
                ))
                .to_string()
        };
        unknown.map(warning).collect()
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
            Value::Text(text, _) => Ok(text),
            _ => Err(self.error("one value must come here")),
        }
    }

    /// A list of words, or a text that is split into them.
    pub fn words(&self) -> Result<Vec<String>> {
        match &self.value {
            Value::Text(text, _) => Ok(text.split_whitespace().map(str::to_owned).collect()),
            _ => self.items().iter().map(|item| item.text().map(str::to_owned)).collect(),
        }
    }

    pub fn flag(&self) -> Result<bool> {
        match self.text()?.to_lowercase().as_str() {
            "true" | "yes" | "on" => Ok(true),
            "false" | "no" | "off" => Ok(false),
            _ => Err(self.error("it must be true or false")),
        }
    }

    /// In decimal. YAML 1.1 also has `0x400` and `1_024`.
    fn number(&self) -> Result<String> {
        let text = self.text()?.replace('_', "");
        let hex = text.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok());
        Ok(hex.map_or(text, |number| number.to_string()))
    }

    pub fn score(&self) -> Result<Score> {
        Score::parse(&self.number()?).ok_or_else(|| self.error("it must be a number"))
    }

    pub fn positive(&self) -> Result<f64> {
        let number = self.number()?.parse().ok().filter(|number| (1e-6..1e6).contains(number));
        number.ok_or_else(|| self.error("it must be a number above 0 and below a million"))
    }

    pub fn count(&self) -> Result<usize> {
        let count = self.number()?.parse().ok().filter(|&count| count <= 1_000_000);
        count.ok_or_else(|| self.error("it must be a whole number of at most a million"))
    }

    /// A number of processes that talk to a manager.
    pub fn processes(&self) -> Result<usize> {
        let most = Communication::MOST_PROCESSES;
        let count = self.count().ok().filter(|count| (1..=most).contains(count));
        count.ok_or_else(|| self.error(format!("it must be a whole number from 1 to {most}")))
    }

    pub fn seconds(&self) -> Result<Duration> {
        self.positive().map(Duration::from_secs_f64)
    }

    pub fn mebibytes(&self) -> Result<u64> {
        self.positive().map(|size| (size * f64::from(1 << 20)) as u64)
    }
}

/// PyYAML lets a list in brackets or a quoted text go on at any indentation, and the standard does not.
/// So where the scanner objects, the following lines are indented until it is content.
fn with_indented_continuations(text: &str) -> String {
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    // Each try reads the text again, so a long one gets few.
    for _ in 0..(1 << 20) / (text.len() + 4096) {
        let whole = lines.join("\n");
        let mut scanner = Scanner::new(whole.chars());
        scanner.by_ref().for_each(drop);
        let Some(error) =
            scanner.get_error().filter(|error| error.info().starts_with("invalid indentation"))
        else {
            break;
        };
        let first = error.marker().line() - usize::from(!error.info().contains("quoted"));
        let Some(line) = lines.iter_mut().skip(first).find(|line| !line.starts_with(MARGIN)) else {
            break;
        };
        line.insert_str(0, MARGIN);
    }
    lines.join("\n") + "\n"
}
