//! The rules that give each case its problem.

use super::globs::{Glob, Globs};
use super::problems::{self, ProblemConfig};
use super::value::Value;
use super::values;
use crate::error::Result;
use crate::model::ProblemName;

pub struct Rules {
    pub all: Vec<Rule>,
    /// The globs of all the rules, and the position of each one's rule.
    globs: Globs,
    owners: Vec<usize>,
    /// The position of the first rule that takes every case, or else the number of rules.
    catch_all: usize,
    /// The config's globs that name an extension, and so make such files cases. They count even
    /// when `--problem` replaces the rules.
    pub named_extensions: Globs,
}

pub struct Rule {
    pub problem: ProblemName,
    /// Its place in the config and its globs, to name it in a warning.
    label: String,
}

impl Rules {
    pub(super) fn read(file: Value<'_>, tables: &[ProblemConfig]) -> Result<Self> {
        let mut rules = Vec::new();
        let mut extensions = Vec::new();
        let (mut all, mut owners, mut catch_all) = (Vec::new(), Vec::new(), None);
        for table in file.tables("rule", "match problem")? {
            let (patterns, name) = (table.required("match")?, table.required("problem")?);
            let (globs, problem) = (patterns.globs()?, values::problem_name(&name.text()));
            name.checked(problems::ensure_known(&problem, tables))?;
            let written = Vec::from_iter(patterns.items().into_iter().map(Value::text)).join(", ");
            let label = format!("{}: the rule for {written}", file.document.place(patterns.span()));
            if globs.iter().any(Glob::matches_everything) {
                catch_all.get_or_insert(rules.len());
            }
            all.extend_from_slice(&globs);
            owners.resize(all.len(), rules.len());
            rules.push(Rule { problem, label });
            extensions.extend(globs.into_iter().filter(Glob::names_an_extension));
        }

        let (globs, named_extensions) = (Globs(all), Globs(extensions));
        let catch_all = catch_all.unwrap_or(rules.len());
        Ok(Self { all: rules, globs, owners, catch_all, named_extensions })
    }

    /// The position of the first rule that matches.
    pub fn first_match(&self, case: &str) -> Option<usize> {
        self.globs.first_match(case).map(|glob| self.owners[glob])
    }

    /// A warning for each rule that comes after one which takes every case.
    pub fn unreachable(&self) -> impl Iterator<Item = String> {
        let shadowed = self.all.iter().skip(self.catch_all + 1);
        shadowed
            .map(|rule| format!("{} can never match: an earlier rule takes every case", rule.label))
    }

    /// A warning for each rule that has no case, given the positions that have one.
    pub fn idle(&self, has_case: impl Fn(usize) -> bool) -> impl Iterator<Item = String> {
        let idle = (0..self.catch_all).filter(move |&position| !has_case(position));
        idle.map(|position| format!("{} is the first to match no case", self.all[position].label))
    }
}
