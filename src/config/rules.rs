//! The rules that give each case its problem.

use super::document::Document;
use super::file::{self, ConfigFile};
use super::globs::{Glob, Globs};
use super::tasks::Problems;
use super::values;
use crate::error::{Error, Result};
use crate::model::ProblemName;

#[derive(Clone)]
pub struct Rules {
    rules: Vec<Rule>,
    /// The config's globs that name an extension, and so make such files cases. They count even
    /// when `--problem` replaces the rules.
    pub named_extensions: Globs,
}

#[derive(Clone)]
pub struct Rule {
    /// `None` matches every case.
    globs: Option<Globs>,
    pub problem: ProblemName,
    /// Its place in the config and its globs, to name it in a warning.
    label: String,
}

impl Rules {
    pub(super) fn read(
        document: &Document,
        file: &ConfigFile,
        flag: Option<&str>,
        problems: &mut Problems,
    ) -> Result<Self> {
        let mut rules = Vec::new();
        let mut extensions = Vec::new();
        for table in &file.rule {
            let globs = document.globs(&table.globs)?;
            let named = document.value(&table.problem, |name| Ok(values::problem_name(name)))?;
            let problem = problems
                .choose(named)
                .map_err(|rule| document.error(table.problem.span(), rule))?;
            let patterns: Vec<_> =
                file::items(&table.globs).into_iter().map(|p| p.into_inner()).collect();
            let label = format!(
                "{}: the rule for {}",
                document.place(table.globs.span()),
                patterns.join(", ")
            );
            let matches_all = globs.iter().any(Glob::matches_everything);
            rules.push(Rule {
                globs: (!matches_all).then(|| Globs::new(&globs)).transpose()?,
                problem,
                label,
            });
            extensions.extend(globs.into_iter().filter(Glob::names_an_extension));
        }
        let only = flag.map(values::problem_name).or(rules.is_empty().then_some(ProblemName::Auto));
        if let Some(named) = only {
            let problem = problems.choose(named).map_err(Error::new)?;
            rules = vec![Rule { globs: None, problem, label: String::new() }];
        }
        Ok(Self { rules, named_extensions: Globs::new(&extensions)? })
    }

    /// Every case is of `problem`.
    pub fn replaced_by(&self, problem: ProblemName) -> Self {
        Self { rules: vec![Rule { globs: None, problem, label: String::new() }], ..self.clone() }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter()
    }

    /// The position of the first rule that matches.
    pub fn first_match(&self, case: &str) -> Option<usize> {
        self.rules
            .iter()
            .position(|rule| rule.globs.as_ref().is_none_or(|globs| globs.matches(case)))
    }

    fn first_catch_all(&self) -> usize {
        self.rules.iter().position(|rule| rule.globs.is_none()).unwrap_or(self.rules.len())
    }

    pub(super) fn unreachable(&self) -> impl Iterator<Item = String> {
        let shadowed = self.rules.iter().skip(self.first_catch_all() + 1);
        shadowed
            .map(|rule| format!("{} can never match: an earlier rule takes every case", rule.label))
    }

    /// A warning for each rule that has no case, given the positions that have one.
    pub fn idle(&self, has_case: impl Fn(usize) -> bool) -> impl Iterator<Item = String> {
        let idle = (0..self.first_catch_all()).filter(move |&position| !has_case(position));
        idle.map(|position| format!("{} is the first to match no case", self.rules[position].label))
    }
}
