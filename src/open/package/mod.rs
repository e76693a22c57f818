//! Problem packages: each format's reader fills in one [`Package`].

mod cms;
mod harness;
mod jury;
mod kattis;
mod polygon;
#[cfg(test)]
mod tests;
mod tree;
mod yaml;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use jury::{Bound, JurySolution};

use self::harness::Harness;
use self::tree::Tree;
use super::{Collection, InferLimit};
use crate::build::BuildContext;
use crate::config::{Inputs, Wishes};
use crate::error::{Error, Result};
use crate::fs::{self, Blob};
use crate::model::{Solver, Task, Verdict};
use crate::text::show;

/// For the runs from which a time limit is inferred.
pub const GENEROUS_TIME: Duration = Duration::from_secs(60);

pub const PARTS: &str =
    "a package has problem.yaml and data/, or problem.xml, or task.yaml and input/";

pub struct Package {
    pub name: String,
    pub root: PathBuf,
    /// As people call it.
    pub format: String,
    /// In the order of judging. Never empty.
    pub cases: Vec<PackageCase>,
    pub timing: Timing,
    pub jury: Vec<JurySolution>,
    pub self_tests: Vec<SelfTest>,
    /// What it holds and caserun leaves out.
    pub not_run: Vec<String>,
    /// What its format allows, but is likely a slip.
    pub warnings: Vec<String>,
    harness: Harness,
}

pub struct PackageCase {
    /// What `verify` and `grade` call it.
    pub path: PathBuf,
    /// Where the package has it, or would have if it is generated.
    pub place: PathBuf,
    /// That, or a copy with Unix line ends.
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// Its solvers are for the caller to set.
    pub task: Task,
}

/// How the time limit relates to the jury's solutions.
#[derive(Clone, Copy)]
pub struct Timing {
    pub is_stated: bool,
    /// The limit is at least this many times the slowest run that must fit.
    pub above_accepted: f64,
    /// A slow solution should take at least this many times the limit.
    pub below_slow: f64,
    /// An inferred limit is a multiple of this.
    pub resolution: Duration,
}

impl Timing {
    const STATED: Self = Self {
        is_stated: true,
        above_accepted: 1.0,
        below_slow: 1.5,
        resolution: Duration::from_secs(1),
    };

    pub fn limit_for(&self, slowest: Duration) -> Duration {
        // In seconds, 0.1 × 3 / 0.1 would come out a hair above 3.
        let least = (slowest.as_nanos() as f64 * self.above_accepted).round();
        let steps = (least / self.resolution.as_nanos() as f64).ceil();
        self.resolution.saturating_mul(steps.max(1.0) as u32)
    }
}

/// An input or an output that the package's own validators must accept, or must reject.
pub struct SelfTest {
    pub case: PackageCase,
    /// `None` if it is about the input.
    pub output: Option<PathBuf>,
    /// `Accepted` stands for a valid input too.
    pub verdict: Verdict,
}

pub const MAIN_FILES: [&str; 5] =
    ["problem.yaml", "problem.yml", "domjudge-problem.ini", "problem.xml", "task.yaml"];

#[derive(Clone, Copy)]
enum Format {
    Kattis,
    Polygon,
    Cms,
}

fn format_of(folder: &Path) -> Option<Format> {
    let has = |name| folder.join(name).exists();
    let is_polygons = || {
        let start = fs::read_start(Blob::File(&folder.join("problem.xml")), 1 << 20);
        start.is_ok_and(|text| memchr::memmem::find(&text, b"<judging").is_some())
    };
    if (has("problem.yaml") || has("domjudge-problem.ini")) && has("data") {
        Some(Format::Kattis)
    } else if is_polygons() {
        Some(Format::Polygon)
    } else {
        (has("task.yaml") && (has("input") || has("gen") || has("sol"))).then_some(Format::Cms)
    }
}

pub fn is_package(folder: &Path) -> bool {
    format_of(folder).is_some()
}

/// Also one that lacks a part, and so cannot be read.
pub fn is_meant_as_package(folder: &Path) -> bool {
    let has = |name: &&str| folder.join(name).exists();
    is_package(folder)
        || MAIN_FILES.iter().any(has)
        || ["data/secret", "submissions"].iter().all(has)
}

/// The package that `path` is or lies in.
pub fn root_of(path: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(path).ok().filter(|path| path.exists())?;
    let mut written = path.ancestors().filter(|above| !above.as_os_str().is_empty());
    let found = written
        .find(|above| is_package(above))
        .filter(|above| fs::relative_to(above, path).is_some());
    found.map(Path::to_owned).or_else(|| {
        fs::resolve(&absolute).ancestors().find(|above| is_package(above)).map(Path::to_owned)
    })
}

pub fn root_around(inputs: &Inputs) -> Option<PathBuf> {
    root_of(&inputs.path).filter(|_| inputs.may_be_package)
}

pub fn name_of(root: &Path) -> String {
    show::path(fs::resolve(root).file_name().unwrap_or_default().as_ref()).into_owned()
}

impl Package {
    /// Reads it, and lets the user's `wishes` beat what it says.
    pub fn read(root: &Path, wishes: &Wishes<'_>, context: BuildContext<'_>) -> Result<Self> {
        let tree = Tree::new(root, context);
        let mut package = match format_of(root) {
            Some(Format::Kattis) => kattis::read(&tree),
            Some(Format::Polygon) => polygon::read(&tree),
            Some(Format::Cms) => cms::read(&tree),
            None => Err(Error::new(format!("{} is no problem package", show::path(root)))
                .with_help(PARTS.to_owned())),
        }?;
        if package.cases.is_empty() {
            return Err(Error::new(format!("the package {} has no cases", show::path(root))));
        }
        let self_tests = package.self_tests.iter_mut().map(|test| &mut test.case);
        for case in package.cases.iter_mut().chain(self_tests) {
            case.task = wishes.layers.over(case.task.clone()).map_err(Error::new)?;
            if !wishes.groups.is_empty() {
                case.task.grouping =
                    Some(wishes.groups.of_case(&[&fs::with_slashes(&case.path)]).into());
            }
        }
        package.timing.is_stated |= wishes.layers.get(|layer| &layer.time_limit).is_some();
        for solution in &mut package.jury {
            solution.solver = wishes.layers.solver(solution.solver.clone());
        }
        Ok(package)
    }

    /// The same, for judging other solutions than the jury's.
    pub fn for_solutions(
        root: &Path,
        wishes: &Wishes<'_>,
        context: BuildContext<'_>,
        infer: InferLimit<'_>,
    ) -> Result<Self> {
        let mut package = Self::read(root, wishes, context).map_err(|error| {
            error.with_help("--no-package takes it as a plain folder".to_owned())
        })?;
        // Whether the package's inputs are valid is for `verify` to say.
        if wishes.layers.get(|layer| &layer.validator).is_none() {
            package.cases.iter_mut().for_each(|case| case.task.validators.clear());
        }
        if package.needs_time_limit()
            && let Some(limit) = infer(&package)?
        {
            package.set_time_limit(limit);
        }
        Ok(package)
    }

    /// Whether some input validator is among what is not run.
    pub fn has_idle_validator(&self) -> bool {
        self.not_run.iter().any(|entry| entry.starts_with("input_"))
    }

    /// With nothing in it yet.
    fn new(tree: &Tree<'_>, format: impl Into<String>) -> Self {
        Self {
            name: name_of(tree.root),
            root: tree.root.to_owned(),
            format: format.into(),
            cases: Vec::new(),
            timing: Timing::STATED,
            jury: Vec::new(),
            self_tests: Vec::new(),
            not_run: Vec::new(),
            warnings: Vec::new(),
            harness: Harness::default(),
        }
    }

    pub fn needs_time_limit(&self) -> bool {
        !self.timing.is_stated
    }

    pub fn time_limit(&self) -> Duration {
        self.cases[0].task.limits.time
    }

    pub fn set_time_limit(&mut self, limit: Duration) {
        self.cases.iter_mut().for_each(|case| case.task.limits.time = limit);
    }

    /// For a case that is not one of the package's own.
    pub fn typical_task(&self) -> Task {
        self.cases[self.cases.len() - 1].task_alone()
    }

    /// The task of the case whose input is `file`, if the package has one.
    pub fn task_of(&self, file: &Path) -> Option<Task> {
        let place = self.root.join(fs::relative_to(&self.root, file)?);
        self.cases.iter().find(|case| case.place == place).map(PackageCase::task_alone)
    }

    /// The solvers, each with the files that the package compiles into a solution.
    pub fn harnessed(
        &self,
        solvers: Vec<Solver>,
        context: BuildContext<'_>,
    ) -> Result<Vec<Solver>> {
        solvers.into_iter().map(|solver| self.harness.fit(solver, context)).collect()
    }

    /// The cases that `inputs` name, for solutions that are not the jury's. `None` if there is none.
    pub fn cases_below(&self, inputs: &Inputs, solvers: &[Solver]) -> Option<Collection> {
        let Inputs { path, ignore, .. } = inputs;
        let below = fs::relative_to(&self.root, path)?;
        let folder = if path.is_dir() { &below } else { below.parent()? };
        let mut cases = self.collection();
        let mut count = 0;
        for case in &self.cases {
            let place = case.place.strip_prefix(&self.root).ok()?;
            if place.starts_with(&below) {
                let name = place.strip_prefix(folder).ok()?;
                if ignore.matches(&fs::with_slashes(name)) {
                    continue;
                }
                let task = Task { solvers: solvers.to_vec(), ..case.task.clone() };
                cases.add_files(name, &case.input, case.answer.as_deref(), task);
                count += 1;
            }
        }
        (count > 0).then(|| if count < self.cases.len() { cases.partial() } else { cases })
    }

    /// Every case, with the solvers that `solvers_of` gives it. A case without any is left out.
    pub fn cases_for(&self, solvers_of: impl Fn(&PackageCase) -> Vec<Solver>) -> Collection {
        let mut cases = self.collection();
        for case in &self.cases {
            let task =
                Task { solvers: solvers_of(case), has_solver_folders: true, ..case.task.clone() };
            if !task.solvers.is_empty() {
                cases.add_files(&case.path, &case.input, case.answer.as_deref(), task);
            }
        }
        cases
    }

    fn collection(&self) -> Collection {
        let mut cases = Collection::default();
        cases.roots.push(self.root.clone());
        cases
    }
}

impl PackageCase {
    fn new(path: impl Into<PathBuf>, input: PathBuf, answer: Option<PathBuf>, task: Task) -> Self {
        Self { path: path.into(), place: input.clone(), input, answer, task }
    }

    /// Its task where it is judged from a file, and apart from the other cases.
    fn task_alone(&self) -> Task {
        Task { generator: None, grouping: None, ..self.task.clone() }
    }

    /// As the package's own files call it: `secret/1`.
    pub fn short_name(&self) -> String {
        let name = fs::with_slashes(&self.path);
        name.strip_suffix(".in").map(str::to_owned).unwrap_or(name)
    }
}
