//! A task's list of cases and subtasks, and `gen/GEN`, which is the older way to write one.

use std::collections::{BTreeMap, BTreeSet};

use super::generator::TaskGenerator;
use crate::error::{Error, Result};
use crate::fs;
use crate::model::{Generator, Program, Score, Subject, Validator};
use crate::open::cases::Input;
use crate::open::package::contents::Package;
use crate::open::package::tree::Tree;

const FILE: &str = "gen/GEN";

pub struct Listing {
    pub file: &'static str,
    pub inputs: Vec<Input>,
    pub subtasks: Vec<ListedSubtask>,
    /// For the cases that are in no subtask.
    pub validator: Option<ValidatorCall>,
}

/// A validator with its arguments.
pub type ValidatorCall = (Program, Vec<String>);

#[derive(Default)]
pub struct ListedSubtask {
    pub points: Score,
    pub name: Option<String>,
    pub cases: BTreeSet<usize>,
    /// The names of the subtasks whose cases it has too, each with the number of its line.
    pub dependencies: Vec<(String, usize)>,
    pub validator: Option<ValidatorCall>,
}

impl Listing {
    pub fn new(file: &'static str) -> Self {
        Self { file, inputs: Vec::new(), subtasks: Vec::new(), validator: None }
    }

    /// Reads `gen/GEN`. Without one, the list is empty.
    pub fn read(tree: &Tree<'_>) -> Result<Self> {
        let generator = TaskGenerator::find(tree);
        // One that is a link to `/bin/true` is as good as none.
        let validator = tree.source_named(&["gen/validator", "gen/valida"]).unwrap_or_default();
        let validator_of = |subtask: usize| {
            let arguments = vec![Validator::INPUT_FILE.to_owned(), subtask.to_string()];
            Some((validator.clone()?, arguments))
        };
        let mut listing = Self { validator: validator_of(1), ..Self::new(FILE) };
        for (number, line) in (1..).zip(tree.text(FILE)?.unwrap_or_default().lines()) {
            let (command, comment) = line.split_once('#').unwrap_or((line, ""));
            let (keyword, rest) = comment.trim().split_once(':').unwrap_or_default();
            let rest = rest.split('#').next().unwrap_or_default().trim();
            match (keyword, listing.subtasks.last_mut()) {
                ("ST", _) => {
                    let rule = "`ST:` must be followed by the subtask's points";
                    let points =
                        Score::parse(rest).ok_or_else(|| listing.error(tree, number, rule))?;
                    let validator = validator_of(listing.subtasks.len() + 1);
                    listing.subtasks.push(ListedSubtask { points, validator, ..<_>::default() });
                }
                _ if !command.trim().is_empty() => {
                    let arguments = command.split_whitespace().map(str::to_owned).collect();
                    listing.add(generator.input(tree, arguments)?);
                }
                ("COPY", _) => listing.add_copy(tree, number, rest),
                ("STNAME", Some(subtask)) => subtask.name = Some(rest.to_owned()),
                ("STDEP", Some(subtask)) => subtask.depend_on(rest, number),
                _ => {}
            }
        }
        listing.with_dependencies(tree)
    }

    pub fn error(&self, tree: &Tree<'_>, line: usize, rule: &str) -> Error {
        tree.error(format!("{}:{line}", self.file), rule)
    }

    /// Adds a case to the last subtask.
    pub fn add(&mut self, input: Input) {
        if let Some(subtask) = self.subtasks.last_mut() {
            subtask.cases.insert(self.inputs.len());
        }
        self.inputs.push(input);
    }

    pub fn add_copy(&mut self, tree: &Tree<'_>, line: usize, path: &str) {
        let missing =
            |cause| Input::Made(Generator::Missing(format!("{}:{line}: {cause}", self.file)));
        self.add(match tree.existing(path) {
            Ok(Some(file)) => Input::File(file),
            Ok(None) => missing(format!("there is no file {path}")),
            Err(error) => missing(error.to_string()),
        });
    }

    /// Gives each subtask the cases of those that it depends on, directly or not.
    pub fn with_dependencies(mut self, tree: &Tree<'_>) -> Result<Self> {
        let count = self.subtasks.len();
        let named = |(name, line): &(String, usize)| match self
            .subtasks
            .iter()
            .position(|other| other.name.as_ref() == Some(name))
        {
            _ if name == "*" => Ok(0..count),
            Some(position) => Ok(position..position + 1),
            None => Err(self.error(tree, *line, &format!("no subtask is called `{name}`"))),
        };
        let direct =
            self.subtasks.iter().map(|subtask| subtask.dependencies.iter().map(named).collect());
        let direct: Vec<Vec<_>> = direct.collect::<Result<_>>()?;
        let own = Vec::from_iter(self.subtasks.iter().map(|subtask| subtask.cases.clone()));
        for (position, subtask) in self.subtasks.iter_mut().enumerate() {
            let (mut reached, mut waiting) = (BTreeSet::from([position]), vec![position]);
            while let Some(next) = waiting.pop() {
                subtask.cases.extend(&own[next]);
                waiting.extend(
                    direct[next].iter().cloned().flatten().filter(|&other| reached.insert(other)),
                );
            }
        }
        Ok(self)
    }

    /// Each case is read by the validator of every subtask that it is in. CMS runs none, and the stored
    /// inputs are all that it needs, so for those a rejection is only a warning.
    pub fn add_validators(&self, package: &mut Package) {
        let whole = ListedSubtask {
            cases: (0..package.cases.len()).collect(),
            validator: self.validator.clone(),
            ..ListedSubtask::default()
        };
        let subtasks =
            if self.subtasks.is_empty() { std::slice::from_ref(&whole) } else { &self.subtasks };
        let mut of_cases = vec![BTreeMap::new(); package.cases.len()];
        for (position, subtask) in subtasks.iter().enumerate() {
            let Some((program, arguments)) = &subtask.validator else { continue };
            let name =
                format!("{} for subtask {}", fs::name_of(program.name.as_ref()), position + 1);
            for &case in &subtask.cases {
                of_cases[case].insert(name.clone(), arguments.clone());
            }
            let mut environment = vec![("TM_SUBTASK".to_owned(), position.to_string())];
            environment
                .extend(subtask.name.clone().map(|name| ("TM_SUBTASK_NAME".to_owned(), name)));
            let validator = Validator::new(name, program.clone(), &[0]);
            package.problem.validators.push(Validator {
                subject: Subject::InputFile,
                environment,
                ..validator
            });
        }
        for (case, mut validators) in package.cases.iter_mut().zip(of_cases) {
            if case.place.exists() {
                case.advisory_validators = std::mem::take(&mut validators);
            }
            case.extra.validators = Some(validators);
        }
    }
}

impl ListedSubtask {
    pub fn depend_on(&mut self, names: &str, line: usize) {
        self.dependencies.extend(names.split_whitespace().map(|name| (name.to_owned(), line)));
    }
}
