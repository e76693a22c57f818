//! task-maker's `gen/cases.gen`: a list with several generators and validators, and with constraints.

use std::collections::HashMap;
use std::path::Path;

use regex_lite::Regex;

use super::listing::{ListedSubtask, Listing, ValidatorCall};
use crate::config::values::Parsed;
use crate::error::Result;
use crate::model::{Generator, GeneratorCall, Program, Score, Validator};
use crate::open::cases::Input;
use crate::open::package::tree::Tree;

pub const FILE: &str = "gen/cases.gen";

struct Reader<'a> {
    tree: &'a Tree<'a>,
    listing: Listing,
    generators: Programs,
    validators: Programs,
    /// The name of the generator for a line that names none.
    generator: Option<String>,
    /// Each with the number of subtasks before it. The first hold for all, and the others for one.
    constraints: Vec<(usize, Constraint)>,
}

/// The generators or the validators, by their names.
#[derive(Default)]
struct Programs {
    /// Each with the names of its arguments, and without the program if its file is missing.
    all: HashMap<String, (Option<Program>, Vec<String>)>,
    default: Option<String>,
}

/// Such as `1 <= $N < $M`: operands and comparisons in turn.
struct Constraint(Vec<String>);

pub fn read(tree: &Tree<'_>, text: &str) -> Result<Listing> {
    let (generators, validators, generator, constraints) = Default::default();
    let listing = Listing::new(FILE);
    let mut reader = Reader { tree, listing, generators, validators, generator, constraints };
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.split('#').next().unwrap_or_default().trim();
        reader.line(line, number).map_err(|rule| reader.listing.error(tree, number, &rule))?;
    }
    reader.listing.with_dependencies(tree)
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once([' ', '\t']).unwrap_or((text.trim(), ""));
    (word, rest.trim())
}

impl Reader<'_> {
    fn line(&mut self, line: &str, number: usize) -> Parsed<()> {
        let Some((command, rest)) = line.strip_prefix(':').map(first_word) else {
            let generator = self.generator.clone().unwrap_or("default".to_owned());
            return if line.is_empty() { Ok(()) } else { self.run(&generator, line, number) };
        };
        match (command, first_word(rest)) {
            ("GEN", (name, "")) => self.generator = Some(name.to_owned()),
            ("GEN", (name, rest)) => self.generators.define(self.tree, name, rest)?,
            ("VAL", (name, "")) => self.subtask()?.validator = self.validator_call(name)?,
            ("VAL", (name, rest)) => self.validators.define(self.tree, name, rest)?,
            ("CONSTRAINT", _) => {
                self.constraints.push((self.listing.subtasks.len(), Constraint::parse(rest)?));
            }
            ("SUBTASK", (points, name)) => self.start_subtask(points, name)?,
            ("STDEP", _) => self.subtask()?.depend_on(rest, number),
            ("COPY", _) => {
                self.subtask()?;
                self.listing.add_copy(self.tree, number, rest);
            }
            ("RUN", (name, arguments)) => self.run(name, arguments, number)?,
            _ => return Err(format!("caserun does not know the command `{command}`")),
        }
        Ok(())
    }

    fn subtask(&mut self) -> Parsed<&mut ListedSubtask> {
        self.listing.subtasks.last_mut().ok_or("this must come after a `: SUBTASK`".to_owned())
    }

    fn start_subtask(&mut self, points: &str, name: &str) -> Parsed<()> {
        let points = Score::parse(points).ok_or("`SUBTASK` must be followed by its points")?;
        let name = Some(name.replace([' ', '\t'], "")).filter(|name| !name.is_empty());
        self.listing.subtasks.push(ListedSubtask { points, name, ..ListedSubtask::default() });
        self.generator.clone_from(&self.generators.default);
        if let Some(name) = &self.validators.default {
            self.subtask()?.validator = self.validator_call(name)?;
        }
        Ok(())
    }

    /// The variables that the last subtask gives its constraints and its validator.
    fn variables(&self) -> HashMap<String, String> {
        let subtasks = &self.listing.subtasks;
        let number = ("ST_NUM", subtasks.len().saturating_sub(1).to_string());
        let name = subtasks.last().and_then(|subtask| Some(("ST_NAME", subtask.name.clone()?)));
        let all = [("INPUT", Validator::INPUT_FILE.to_owned()), number].into_iter().chain(name);
        all.map(|(name, value)| (name.to_owned(), value)).collect()
    }

    fn validator_call(&self, name: &str) -> Parsed<Option<ValidatorCall>> {
        let (program, names) = self.validators.get(name, "validator")?;
        let usual = ["INPUT", "ST_NUM"].map(str::to_owned);
        let variables = self.variables();
        let value = |name: &String| {
            let name = name.trim_start_matches('$');
            variables.get(name).cloned().ok_or(format!("there is no variable ${name}"))
        };
        let arguments = if names.is_empty() { &usual[..] } else { names }.iter().map(value);
        Ok(program.clone().zip(Some(arguments.collect::<Parsed<_>>()?)))
    }

    fn run(&mut self, name: &str, line: &str, number: usize) -> Parsed<()> {
        self.subtask()?;
        let (program, names) = self.generators.get(name, "generator")?;
        let arguments = shell_words::split(line).map_err(|error| error.to_string())?;
        let mut variables = self.variables();
        variables.extend(names.iter().cloned().zip(arguments.iter().cloned()));
        let applies =
            |(subtask, _): &&(usize, _)| [0, self.listing.subtasks.len()].contains(subtask);
        let mut constraints = self.constraints.iter().filter(applies).map(|(_, rule)| rule);
        if let Some(Constraint(words)) = constraints.find(|rule| rule.is_broken_by(&variables)) {
            return Err(format!("`{line}` breaks the constraint {}", words.join(" ")));
        }
        let lack = format!("{FILE}:{number}: the file of the generator `{name}` is missing");
        let call = program.clone().map(|program| GeneratorCall::new(program, arguments));
        self.listing.add(Input::Made(call.map_or(Generator::Missing(lack), Into::into)));
        Ok(())
    }
}

impl Programs {
    /// `definition` is a path, and then the names of the arguments.
    fn define(&mut self, tree: &Tree<'_>, name: &str, definition: &str) -> Parsed<()> {
        let (path, names) = first_word(definition);
        let program = tree
            .existing(path)
            .and_then(|file| file.map(|_| tree.script(Path::new(path))).transpose());
        let names = names.split_whitespace().map(str::to_owned).collect();
        let known = (program.map_err(|error| error.to_string())?, names);
        if self.all.insert(name.to_owned(), known).is_some() {
            return Err(format!("`{name}` is defined already"));
        }
        if self.default.is_none() || name == "default" {
            self.default = Some(name.to_owned());
        }
        Ok(())
    }

    fn get(&self, name: &str, kind: &str) -> Parsed<&(Option<Program>, Vec<String>)> {
        self.all.get(name).ok_or(format!("no {kind} is called `{name}`"))
    }
}

impl Constraint {
    fn parse(text: &str) -> Parsed<Self> {
        let token = Regex::new(r"[<>]=?|=|[^\s<>=]+").map_err(|error| error.to_string())?;
        let words = Vec::from_iter(token.find_iter(text).map(|word| word.as_str().to_owned()));
        let fits = |(position, word): (usize, &String)| match position % 2 {
            0 => word.starts_with('$') || word.parse::<i128>().is_ok(),
            _ => word.starts_with(['<', '>', '=']),
        };
        let is_whole =
            words.len() >= 3 && words.len() % 2 == 1 && words.iter().enumerate().all(fits);
        is_whole.then_some(Self(words)).ok_or("a constraint is such as `1 <= $N <= 100`".to_owned())
    }

    /// As in task-maker, it says nothing of a case that lacks a number for one of its variables.
    fn is_broken_by(&self, variables: &HashMap<String, String>) -> bool {
        let value = |word: &String| {
            word.strip_prefix('$')
                .map_or(Some(word), |name| variables.get(name))?
                .parse::<i128>()
                .ok()
        };
        let Some(values) = self.0.iter().step_by(2).map(value).collect::<Option<Vec<_>>>() else {
            return false;
        };
        let signs = self.0.iter().skip(1).step_by(2);
        values.windows(2).zip(signs).any(|(pair, sign)| {
            !sign.contains(match pair[0].cmp(&pair[1]) {
                std::cmp::Ordering::Less => '<',
                std::cmp::Ordering::Equal => '=',
                std::cmp::Ordering::Greater => '>',
            })
        })
    }
}
