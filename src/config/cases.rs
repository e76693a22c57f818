//! The `[[problem.NAME.case]]` tables. Their paths are as written, since `each` may fill parts of them in.

use std::ops::Range;
use std::path::{Component, Path};
use std::time::Duration;

use super::value::Value;
use super::values;
use crate::error::Result;
use crate::model::{Comparison, Score};

const KEYS: &str = "name each run setup args input input_file output output_file stderr exit files writes \
    checker results points hidden time_limit";

pub struct CaseTable {
    pub span: Range<usize>,
    /// Without it, there is `each`.
    pub name: Option<String>,
    /// A path with placeholders, such as `data/{n}.txt`. Each file that fits it is a case.
    pub each: Option<String>,
    pub run: Option<String>,
    pub setup: Option<String>,
    pub args: Vec<String>,
    pub input: Option<Content>,
    pub output: Option<Content>,
    pub stderr: Option<String>,
    pub exit: Option<i32>,
    pub files: Vec<String>,
    /// Each file that is to be written, with the file that it is to equal.
    pub writes: Vec<(String, String)>,
    pub checker: Option<Comparison>,
    pub results: Option<String>,
    pub points: Option<Score>,
    pub is_hidden: bool,
    pub time_limit: Option<Duration>,
}

pub enum Content {
    Text(String),
    File(String),
}

pub(super) fn read(problem: Value<'_>) -> Result<Vec<CaseTable>> {
    problem.tables("case", KEYS)?.into_iter().map(case).collect()
}

fn case(table: Value<'_>) -> Result<CaseTable> {
    let text = |key| Ok(table.read(key, Value::string)?.map(str::to_owned));
    if table.get("name").or(table.get("each")).is_none() {
        return Err(table.error("a case needs a `name`, or `each`"));
    }
    if let (Some(setup), None) = (table.get("setup"), table.get("run")) {
        return Err(setup.error("`setup` needs `run`"));
    }
    if let Some((_, output)) =
        table.get("results").zip(table.get("output").or(table.get("output_file")))
    {
        return Err(output.error("give either `results` or an output, not both"));
    }
    let written = table.read("writes", Value::entries)?.unwrap_or_default().into_iter();
    let written =
        written.map(|(place, file)| Ok((inside(place, file)?, file.path_text()?.to_owned())));
    Ok(CaseTable {
        span: table.span(),
        name: table.get("name").map(Value::text),
        each: table.read("each", Value::path_text)?.map(str::to_owned),
        run: text("run")?,
        setup: text("setup")?,
        args: table.read("args", Value::words)?.unwrap_or_default(),
        input: content(table, "input")?,
        output: content(table, "output")?,
        stderr: text("stderr")?,
        exit: table.parse("exit", values::exit_code)?,
        files: table
            .get("files")
            .into_iter()
            .flat_map(Value::items)
            .map(place)
            .collect::<Result<_>>()?,
        writes: written.collect::<Result<_>>()?,
        checker: table.parse("checker", values::comparison)?,
        results: table.read("results", place)?,
        points: table.parse("points", values::points)?,
        is_hidden: table.is_on("hidden")?,
        time_limit: table.parse("time_limit", values::time_limit)?,
    })
}

/// The text of `key`, or the file of `key_file`.
fn content(table: Value<'_>, key: &str) -> Result<Option<Content>> {
    match (table.get(key), table.get(&format!("{key}_file"))) {
        (text, None) => Ok(text.map(|text| Content::Text(text.text()))),
        (None, Some(file)) => Ok(Some(Content::File(file.path_text()?.to_owned()))),
        (Some(_), Some(file)) => {
            Err(file.error(format!("give either `{key}` or `{key}_file`, not both")))
        }
    }
}

fn place(path: Value<'_>) -> Result<String> {
    inside(path.path_text()?, path)
}

/// `path`, once it is known to lead to something in the working folder. An error points `at` a value.
fn inside(path: &str, at: Value<'_>) -> Result<String> {
    let mut parts =
        Path::new(path).components().filter(|part| *part != Component::CurDir).peekable();
    match parts.peek().is_some() && parts.all(|part| matches!(part, Component::Normal(_))) {
        true => Ok(path.to_owned()),
        false => {
            Err(at.error(format!("{path} must be a path in the solution's folder, without `..`")))
        }
    }
}
