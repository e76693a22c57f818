//! The shape of the TOML file. Values keep their place, so that errors can point at them.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::value::MapDeserializer;
use serde::de::{DeserializeOwned, Deserializer, SeqAccess, Visitor};
use toml::{Spanned, Value};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ConfigFile {
    pub input_dir: Option<Spanned<String>>,
    pub output_dir: Option<Spanned<String>>,
    pub expected_dir: Option<Spanned<String>>,
    pub reports: Option<Spanned<Strings>>,
    pub jobs: Option<Spanned<Value>>,
    pub ignore: Option<Spanned<Strings>>,
    pub relaxed: bool,
    pub require_expected: bool,
    pub csv_bom: bool,
    pub rule: Vec<RuleTable>,
    pub problem: BTreeMap<Spanned<String>, ProblemTable>,
    pub language: BTreeMap<Spanned<String>, LanguageTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [language.NAME] table")]
pub struct LanguageTable {
    pub extensions: Option<Spanned<Strings>>,
    pub compile: Option<Spanned<Strings>>,
    pub run: Option<Spanned<Strings>>,
    pub flags: Option<Spanned<Strings>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[problem.NAME.group]] table")]
pub struct GroupTable {
    pub name: Spanned<Value>,
    #[serde(rename = "match")]
    pub globs: Spanned<Strings>,
    pub points: Option<Spanned<Value>>,
    pub scoring: Option<Spanned<Value>>,
    pub needs: Option<Spanned<Strings>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[rule]] table")]
pub struct RuleTable {
    #[serde(rename = "match")]
    pub globs: Spanned<Strings>,
    /// A name, or a BOJ number with or without quotes.
    pub problem: Spanned<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a [problem.NAME] table")]
pub struct ProblemTable {
    pub command: Option<Spanned<Strings>>,
    pub source: Option<Spanned<String>>,
    pub solver: Vec<Spanned<SolverTable>>,
    pub group: Vec<GroupTable>,
    pub time_limit: Option<Spanned<Value>>,
    pub memory_limit: Option<Spanned<Value>>,
    pub output_limit: Option<Spanned<Value>>,
    pub checker: Option<Spanned<Value>>,
    pub float_tolerance: Option<Spanned<Value>>,
    pub checker_command: Option<Spanned<Strings>>,
    pub checker_args: Option<Spanned<Strings>>,
    pub checker_time_limit: Option<Spanned<Value>>,
    pub reference: Option<Spanned<Strings>>,
    pub validator: Option<Spanned<Strings>>,
    pub compile_flags: Option<Spanned<Strings>>,
    pub sanitize: bool,
    pub file_io: Option<Spanned<Value>>,
    pub private_dir: bool,
    pub confine: Option<bool>,
    pub interactor: Option<Spanned<Strings>>,
    pub passes: Option<Spanned<Value>>,
    pub answers: Option<bool>,
    pub max_score: Option<Spanned<Value>>,
    pub maximize: bool,
    pub minimize: bool,
}

/// The keys of a table, which serde lists when it meets one that it does not know.
pub fn keys<Table: DeserializeOwned>() -> &'static [&'static str] {
    #[derive(Debug)]
    struct Known(&'static [&'static str]);

    impl fmt::Display for Known {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str(&self.0.join(", "))
        }
    }

    impl std::error::Error for Known {}

    impl serde::de::Error for Known {
        fn custom<T>(_message: T) -> Self {
            Self(&[])
        }

        fn unknown_field(_key: &str, known: &'static [&'static str]) -> Self {
            Self(known)
        }
    }

    let stranger = MapDeserializer::<_, Known>::new([("", "")].into_iter());
    Table::deserialize(stranger).err().map_or(&[], |Known(keys)| keys)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[problem.NAME.solver]] table")]
pub struct SolverTable {
    pub name: Option<Spanned<String>>,
    pub command: Option<Spanned<Strings>>,
    pub source: Option<Spanned<String>>,
    pub expect: Option<Spanned<Strings>>,
    pub permitted: Option<Spanned<Strings>>,
    pub required: Option<Spanned<Strings>>,
}

/// A string or a list of them. By hand, because `Spanned` does not work in an untagged enum.
pub enum Strings {
    One(String),
    Many(Vec<Spanned<String>>),
}

pub fn items(strings: &Spanned<Strings>) -> Vec<Spanned<String>> {
    match strings.get_ref() {
        Strings::One(text) => vec![Spanned::new(strings.span(), text.clone())],
        Strings::Many(items) => items.clone(),
    }
}

impl<'de> Deserialize<'de> for Strings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(StringsVisitor)
    }
}

struct StringsVisitor;

impl<'de> Visitor<'de> for StringsVisitor {
    type Value = Strings;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string or a list of strings")
    }

    fn visit_str<E>(self, text: &str) -> Result<Strings, E> {
        Ok(Strings::One(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Strings, A::Error> {
        let items = std::iter::from_fn(|| list.next_element().transpose());
        items.collect::<Result<_, _>>().map(Strings::Many)
    }
}
