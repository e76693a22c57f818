//! What a package holds, whatever its format.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::harness::Harness;
use crate::build::{self, BuildContext};
use crate::fs;
use crate::model::{CaseExtra, Problem, ProblemName, Program, Solver, Verdict};
use crate::open::cases::{Input, ListedCase};
use crate::text::show;

#[derive(Clone)]
pub struct Package {
    pub name: String,
    pub root: PathBuf,
    /// The format, as people call it.
    pub format: String,
    /// With the user's settings applied.
    pub problem: Problem,
    /// As the package itself has it.
    pub own_problem: Problem,
    /// In the order of judging. Never empty.
    pub cases: Vec<PackageCase>,
    pub jury: Vec<Solver>,
    /// The solution that the format says the answers come from.
    pub main_solution: Option<Program>,
    /// The inputs and outputs that test the package's own validators, each with the verdict that it
    /// must get. `Accepted` stands for a valid input too.
    pub self_tests: Vec<(PackageCase, Verdict)>,
    pub not_run: Vec<NotRun>,
    /// What its format allows, but is likely a slip.
    pub warnings: Vec<String>,
    /// What it may have been meant to say, which every command warns of.
    pub doubts: Vec<String>,
    pub harness: Harness,
    /// Contestants hand in outputs, and no programs.
    pub is_output_only: bool,
    /// It may have tests that caserun does not know of.
    pub may_lack_tests: bool,
    /// The files of settings that are made together with its tests, each with its path among them.
    pub made_settings: Vec<(PathBuf, String)>,
}

#[derive(Clone)]
pub struct PackageCase {
    /// What `verify` and `grade` call it.
    pub path: PathBuf,
    /// Where the package has its input, or would have if the input is generated.
    pub place: PathBuf,
    pub input: Input,
    pub answer: Option<PathBuf>,
    pub extra: CaseExtra,
    /// The group by which a claim can name it, whether or not that is scored.
    pub group: String,
    /// How the package would make the case anew, if it has both that and the stored files.
    pub recipe: Option<Recipe>,
    /// The validators, with their arguments, whose rejection of it is only a warning.
    pub advisory_validators: BTreeMap<String, Vec<String>>,
    /// It is another case again, on purpose.
    pub is_link: bool,
}

#[derive(Clone)]
pub struct Recipe {
    /// The name that it gives the case.
    pub path: PathBuf,
    pub input: Input,
    pub answer: Option<PathBuf>,
    /// The solution that the package names for making the answer.
    pub reference: Option<Program>,
}

/// Something that a package holds and caserun leaves out, with its name and the reason.
#[derive(Clone)]
pub enum NotRun {
    Validator(String),
    Other(String),
}

impl NotRun {
    pub fn text(&self) -> &str {
        let (Self::Validator(text) | Self::Other(text)) = self;
        text
    }
}

pub fn name_of(root: &Path) -> String {
    show::path(fs::resolve(root).file_name().unwrap_or_default().as_ref()).into_owned()
}

impl Package {
    /// With nothing in it yet.
    pub(super) fn new(root: &Path, format: impl Into<String>) -> Self {
        let problem = Problem::new(ProblemName::Named(name_of(root)));
        Self {
            name: name_of(root),
            root: root.to_owned(),
            format: format.into(),
            problem: problem.clone(),
            own_problem: problem,
            cases: Vec::new(),
            jury: Vec::new(),
            main_solution: None,
            self_tests: Vec::new(),
            not_run: Vec::new(),
            warnings: Vec::new(),
            doubts: Vec::new(),
            harness: Harness::default(),
            is_output_only: false,
            may_lack_tests: false,
            made_settings: Vec::new(),
        }
    }

    /// Names the solution that makes all the answers.
    pub(super) fn set_main_solution(&mut self, solution: Option<Program>) {
        let recipes = self.cases.iter_mut().filter_map(|case| case.recipe.as_mut());
        recipes.for_each(|recipe| recipe.reference.clone_from(&solution));
        self.main_solution = solution;
    }

    pub fn extras_mut(&mut self) -> impl Iterator<Item = &mut CaseExtra> {
        let tests = self.self_tests.iter_mut().map(|(case, _)| case);
        self.cases.iter_mut().chain(tests).map(|case| &mut case.extra)
    }

    /// The cases at or below `path`, or else below the nearest folder above it that has some.
    fn cases_at(&self, path: Option<&Path>) -> Vec<&PackageCase> {
        let below = path.and_then(|path| fs::relative_to(&self.root, path)).unwrap_or_default();
        let cases_in = |folder: &Path| {
            let place = self.root.join(folder);
            Vec::from_iter(self.cases.iter().filter(|case| case.place.starts_with(&place)))
        };
        below
            .ancestors()
            .map(cases_in)
            .find(|found| !found.is_empty())
            .unwrap_or_else(|| self.cases.iter().collect())
    }

    /// The extra for an input at `path`, apart from groups. It is that of the last case there, which
    /// is usually the least restricted.
    pub fn extra_of(&self, path: Option<&Path>) -> CaseExtra {
        let extra = self.cases_at(path).last().map(|case| case.extra_with_all_validators());
        CaseExtra { grouping: None, ..extra.unwrap_or_default() }
    }

    /// A warning, if the cases at `path` are not all checked as a new input there would be.
    pub fn differing_settings(&self, path: &Path) -> Option<String> {
        let cases = self.cases_at(Some(path));
        let settings = |PackageCase { extra, .. }: &PackageCase| {
            (extra.token_rules, extra.checker_arguments.clone(), extra.validators.clone())
        };
        let last = cases.last()?;
        cases.iter().any(|case| settings(case) != settings(last)).then(|| {
            let (name, model) = (&self.name, show::path(&last.path));
            format!("the cases of {name} differ in their settings, so new inputs are judged like {model}; --tests can name another group's folder")
        })
    }

    /// Lets the main solution make the answers that are missing, unless `problem` has a reference.
    pub fn lend_main_solution(&self, problem: &mut Problem) {
        problem.reference = problem.reference.take().or(self.main_solution.clone());
    }

    /// The cases in the package's folder `below`. They are named from its folder `top` if that is
    /// given, and otherwise as the format names them.
    pub fn cases_below(&self, below: &Path, top: Option<&Path>) -> Vec<ListedCase> {
        let listed = |case: &PackageCase| {
            let place = case.place.strip_prefix(&self.root).ok();
            let place = place.filter(|place| place.starts_with(below))?;
            let path = top.map_or(Some(&*case.path), |top| place.strip_prefix(top).ok())?;
            let aliases = vec![fs::with_slashes(place), fs::with_slashes(&case.path)];
            Some(ListedCase { aliases, ..case.listed_as(path) })
        };
        self.cases.iter().filter_map(listed).collect()
    }

    pub fn drop_validators_that_cannot_run(&mut self, context: BuildContext<'_>) {
        self.problem.validators.retain(|validator| {
            let obstacle = build::obstacle(&validator.program, context);
            let sentence =
                |reason| NotRun::Validator(format!("{}: {reason}", validator.program.name));
            let new = |part: &NotRun| self.not_run.iter().all(|known| known.text() != part.text());
            let part = obstacle.as_ref().map(sentence).filter(new);
            self.not_run.extend(part);
            obstacle.is_none()
        });
    }
}

impl PackageCase {
    pub(super) fn new(
        path: impl Into<PathBuf>,
        input: PathBuf,
        answer: Option<PathBuf>,
        extra: CaseExtra,
    ) -> Self {
        Self { extra, ..Self::at(input.clone(), path, Input::File(input), answer) }
    }

    /// A case whose input belongs at `place`, wherever it comes from.
    pub(super) fn at(
        place: PathBuf,
        path: impl Into<PathBuf>,
        input: Input,
        answer: Option<PathBuf>,
    ) -> Self {
        let (extra, group, recipe, advisory_validators) = Default::default();
        let path = path.into();
        Self {
            path,
            place,
            input,
            answer,
            extra,
            group,
            recipe,
            advisory_validators,
            is_link: false,
        }
    }

    /// The same case with its stored files, if it has an input. Those are what its setter has tested, so
    /// they are judged, and what would make them becomes the recipe.
    pub(super) fn or_stored(self, input: Option<PathBuf>, answer: Option<PathBuf>) -> Self {
        let Some(input) = input else { return self };
        let (path, made) = (self.path.clone(), self.answer.clone());
        let recipe = Some(Recipe { path, input: self.input, answer: made, reference: None });
        Self { input: Input::File(input), answer: answer.or(self.answer), recipe, ..self }
    }

    /// The case as its recipe would make it, if it has one.
    pub fn made_anew(&self) -> Option<ListedCase> {
        let Recipe { path, input, answer, reference } = self.recipe.clone()?;
        let extra = CaseExtra { reference, ..self.extra.clone() };
        Some(ListedCase { answer, ..ListedCase::new(&path, input, extra.into()) })
    }

    /// The case as its recipe would make it, or else as it is.
    pub fn made_anew_or_as_is(&self) -> ListedCase {
        self.made_anew().unwrap_or_else(|| self.listed_as(&self.path))
    }

    pub fn extra_with_all_validators(&self) -> CaseExtra {
        let mut extra = self.extra.clone();
        extra
            .validators
            .iter_mut()
            .for_each(|named| named.extend(self.advisory_validators.clone()));
        extra
    }

    pub fn listed_as(&self, path: &Path) -> ListedCase {
        let listed = ListedCase::new(path, self.input.clone(), self.extra.clone().into());
        ListedCase { answer: self.answer.clone(), ..listed }
    }

    /// As the package's own files call it: `secret/1`.
    pub(super) fn short_name(&self) -> String {
        let name = fs::with_slashes(&self.path);
        name.strip_suffix(".in").map(str::to_owned).unwrap_or(name)
    }
}
