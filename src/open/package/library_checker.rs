//! Library Checker's problems: `info.toml`, with the generators in `gen/` and the solutions in `sol/`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::contents::{NotRun, Package, PackageCase};
use super::jury::{self, Rule};
use super::tree::Tree;
use crate::build::files_in;
use crate::error::{Error, Result};
use crate::fs;
use crate::model::Verdict::{self, *};
use crate::model::{
    Checker, Generator, GeneratorCall, Helper, Limits, Program, Protocol, Validator, Worth,
};
use crate::open::cases::Input;
use crate::open::stage::Stage;
use crate::text::Mistake;

pub const FILE: &str = "info.toml";
const PARAMETERS: &str = "params.h";
const MAIN_SOLUTION: &str = "correct.cpp";

#[derive(Deserialize)]
struct Info {
    timelimit: Spanned<f64>,
    checker: Option<String>,
    verifier: Option<String>,
    tests: Vec<Tests>,
    #[serde(default)]
    solutions: Vec<Solution>,
    #[serde(default)]
    params: BTreeMap<String, Spanned<IgnoredAny>>,
}

#[derive(Deserialize)]
struct Tests {
    name: Spanned<String>,
    number: u16,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Solution {
    name: String,
    expect: Option<Failure>,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Failure {
    Ac,
    Wa,
    Re,
    Tle,
}

struct Reader<'a> {
    tree: &'a Tree<'a>,
    text: &'a str,
    /// Where the sources are built: the problem's folder, or else a copy of its code.
    folder: PathBuf,
    /// These let the compiler find `params.h` and the shared headers.
    flags: Vec<String>,
}

pub fn read(tree: &Tree<'_>) -> Result<Package> {
    let text = &tree.text(FILE)?.unwrap_or_default();
    let mut reader = Reader { tree, text, folder: tree.root.to_owned(), flags: Vec::new() };
    let info: Info = toml::from_str(text)
        .map_err(|error| reader.error(error.span().unwrap_or_default(), error.message()))?;
    let common = common_folder(tree.root);
    reader.provide_headers(&info, common.as_deref())?;

    let mut package = Package::new(tree.root, "Library Checker");
    let time = Duration::try_from_secs_f64(*info.timelimit.get_ref()).ok();
    let time = time.filter(|time| (1..1_000_000_000).contains(&time.as_millis()));
    let time =
        time.ok_or_else(|| reader.error(info.timelimit.span(), "it must be a number of seconds"))?;
    let problem = &mut package.problem;
    (problem.limits, problem.worth) =
        (Limits { time, memory: 1 << 30, output: 1 << 30 }, Worth::PassFail);
    let checker = reader.program(info.checker.as_deref().unwrap_or("checker.cpp").as_ref())?;
    problem.checker = Checker::Program(Helper::new(Protocol::Testlib, checker).into());
    let verifier = info.verifier.as_deref().unwrap_or("verifier.cpp");
    match tree.existing(verifier)? {
        Some(_) => problem.validators.push(Validator::new(
            verifier,
            reader.program(verifier.as_ref())?,
            &[0],
        )),
        None => package.warnings.push(format!("there is no {verifier}")),
    }
    for tests in &info.tests {
        for number in 0..tests.number {
            package.cases.push(reader.case(&tests.name, number)?);
        }
    }
    read_grader(tree, common.as_deref(), &mut package)?;
    reader.read_solutions(&info, &mut package)?;
    Ok(package)
}

/// The headers that all the problems of the repository share.
fn common_folder(root: &Path) -> Option<PathBuf> {
    let has_headers =
        |folder: &PathBuf| fs::entries(folder).any(|file| fs::has_extension(&file, "h"));
    fs::resolve(root).ancestors().take(4).map(|above| above.join("common")).find(has_headers)
}

/// A solution without a `main` is one function, which the problem's grader calls.
fn read_grader(tree: &Tree<'_>, common: Option<&Path>, package: &mut Package) -> Result<()> {
    let own = tree.entries("grader")?.into_iter().map(|file| tree.path(file));
    let own = own.collect::<Result<Vec<_>>>()?;
    let shared = common.filter(|_| !own.is_empty()).into_iter().flat_map(fs::entries);
    for file in shared.filter(|file| fs::has_extension(file, "h")).chain(own.clone()) {
        package.harness.include("cpp", file);
    }
    package.harness.is_optional = true;
    Ok(())
}

impl Reader<'_> {
    fn error(&self, span: Range<usize>, rule: &str) -> Error {
        Error::in_file(&self.tree.root.join(FILE), self.text.as_bytes(), *Mistake::new(span, rule))
    }

    /// `params.h` is made from `info.toml`. Sources include it from the problem's folder or from one below.
    fn provide_headers(&mut self, info: &Info, common: Option<&Path>) -> Result<()> {
        let definitions =
            info.params.iter().map(|(name, value)| definition(name, &self.text[value.span()]));
        let mut stage =
            Stage([(PARAMETERS.into(), definitions.collect::<String>().into_bytes())].into());
        stage.0.insert(Path::new("below").join("deeper").join("empty"), Vec::new());
        // The compiler would prefer one that `generate.py` has left, however old that is.
        let is_hidden = self.tree.existing(PARAMETERS)?.is_some();
        let is_code =
            |file: &&PathBuf| *file != Path::new(PARAMETERS) && !fs::has_extension(file, "in out");
        let code = if is_hidden { files_in(self.tree.root) } else { Vec::new() };
        for file in code.iter().filter(is_code).filter(|file| file.extension().is_some()) {
            stage.add(file, &self.tree.path(file)?)?;
        }
        let folder = stage.folder(self.tree.context.cache)?;
        let searched = [folder.clone(), folder.join("below"), folder.join("below").join("deeper")];
        let searched = searched.iter().map(PathBuf::as_path).chain(common);
        self.flags.extend(searched.map(|folder| format!("-I{}", folder.display())));
        self.flags.extend(
            self.tree.context.languages.is_standard("cpp").then(|| "-std=c++17".to_owned()),
        );
        if is_hidden {
            self.folder = folder;
        }
        Ok(())
    }

    fn program(&self, file: &Path) -> Result<Program> {
        let mut program = self.tree.program(file)?.in_folder(&self.folder);
        if self.tree.context.languages.of_file(file) == Some("cpp") {
            program.build.flags.extend_from_slice(&self.flags);
        }
        Ok(program)
    }

    /// `source` is a generator, which gets the number, or else it stands for files such as `example_00.in`.
    fn case(&self, source: &Spanned<String>, number: u16) -> Result<PackageCase> {
        let generator = Path::new("gen").join(source.get_ref());
        let name = format!("{}_{number:02}.in", fs::stem_of(&generator));
        let is_copied = fs::has_extension(&generator, "in");
        let file = if is_copied { generator.with_file_name(&name) } else { generator };
        let found = self
            .tree
            .existing(&file)
            .map_err(|error| self.error(source.span(), &error.to_string()));
        let input = match found? {
            None => Input::Made(Generator::Missing(format!(
                "there is no file {}",
                fs::with_slashes(&file)
            ))),
            Some(file) if is_copied => Input::File(file),
            Some(_) => Input::Made(
                GeneratorCall::new(self.program(&file)?, vec![number.to_string()]).into(),
            ),
        };
        Ok(PackageCase::at(self.tree.root.join("in").join(&name), name, input, None))
    }

    fn read_solutions(&self, info: &Info, package: &mut Package) -> Result<()> {
        let main = Solution { name: MAIN_SOLUTION.to_owned(), ..Solution::default() };
        for solution in [&main].into_iter().chain(&info.solutions) {
            let (name, file) = (&solution.name, Path::new("sol").join(&solution.name));
            if package.jury.iter().any(|other| other.name == *name) {
                continue;
            }
            if name.contains("..") || !self.tree.existing(&file)?.is_some_and(|file| file.is_file())
            {
                package.not_run.push(NotRun::Other(format!("{name}: it is not in sol/")));
                continue;
            }
            let solver = jury::solver(name.clone(), self.program(&file)?, &[solution.rule()], &[]);
            package.jury.push(package.harness.fit(solver, self.tree.context)?);
        }
        let main = package.jury.first().filter(|solver| solver.name == MAIN_SOLUTION);
        package.set_main_solution(main.and_then(|solver| solver.program().cloned()));
        Ok(())
    }
}

/// A line of `params.h`, for a value as TOML writes it.
fn definition(name: &str, value: &str) -> String {
    let number = value.replace('_', "");
    match value.chars().next() {
        Some('"' | '\'') => format!("#define {name} \"{}\"\n", value.trim_matches(['"', '\''])),
        _ if number.contains(['.', 'e', 'E']) && !number.starts_with("0x") => {
            format!("#define {name} {number}\n")
        }
        _ => format!("#define {name} (long long){number}\n"),
    }
}

impl Solution {
    fn rule(&self) -> Rule {
        let required = self.expect.map_or(&[][..], Failure::verdicts);
        let allowed = [
            (self.allow_wa, Failure::Wa),
            (self.allow_re, Failure::Re),
            (self.allow_tle, Failure::Tle),
        ];
        let allowed = allowed.into_iter().filter(|(is_allowed, _)| *is_allowed);
        let permitted = allowed.flat_map(|(_, failure)| failure.verdicts()).chain(required);
        Rule::new(&Vec::from_iter(permitted.copied()), required)
    }
}

impl Failure {
    fn verdicts(self) -> &'static [Verdict] {
        match self {
            Self::Ac => &[],
            Self::Wa => &[WrongAnswer],
            Self::Re => &[RuntimeError, MemoryLimit],
            Self::Tle => &[TimeLimit],
        }
    }
}
