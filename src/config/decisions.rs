//! The `[[decision]]` tables: what a teacher has settled about a student's work.

use std::ops::Range;

use super::value::Value;
use super::values;
use crate::error::Result;
use crate::model::Score;

pub struct Decision {
    pub span: Range<usize>,
    /// A name or an id.
    pub student: String,
    /// `None` stands for every problem.
    pub problem: Option<String>,
    /// As it is written: one of the student's own files or folders, or else a path from the config's folder.
    pub file: Option<String>,
    pub mark: Option<Score>,
    pub factor: Option<Score>,
    pub reason: String,
}

pub(super) fn read(file: Value<'_>) -> Result<Vec<Decision>> {
    file.tables("decision", "student problem file mark factor reason")?
        .into_iter()
        .map(decision)
        .collect()
}

fn decision(table: Value<'_>) -> Result<Decision> {
    if ["file", "mark", "factor"].iter().all(|key| table.get(key).is_none()) {
        return Err(table.error("a decision needs `file`, `mark` or `factor`"));
    }
    Ok(Decision {
        span: table.span(),
        student: table.required("student")?.text(),
        problem: table.get("problem").map(Value::text),
        file: table.read("file", Value::path_text)?.map(str::to_owned),
        mark: table.parse("mark", values::points)?,
        factor: table.parse("factor", values::factor)?,
        reason: table.read("reason", Value::string)?.unwrap_or_default().trim().to_owned(),
    })
}
