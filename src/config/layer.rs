//! How a problem is judged, as far as one source says: the flags, or a table of the config.

use std::time::Duration;

use super::checker;
use super::values::{self, CheckerKind, FileNames};
use crate::model::{
    CheckerSpec, Limits, Method, Objective, ProblemName, Program, Protocol, Score, Setup, Solver,
    Task, Validator, Worth,
};

/// Under another name, so that clap takes it as one value.
type Words = Vec<String>;

const BUILDING: &str = "Building and running";
const KINDS: &str = "Other kinds of problem";

// Each field is a flag, and has a key in `file::ProblemTable`. Its comment is the flag's help.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Judging")]
pub struct TaskLayer {
    /// CPU time for each case, such as 2s [default: the statement's, or 10s]
    #[arg(long, value_name = "TIME", value_parser = values::time_limit)]
    pub time_limit: Option<Duration>,

    /// Resident memory, such as 256MiB [default: the statement's, or 1GiB]
    #[arg(long, value_name = "SIZE", value_parser = values::size)]
    pub memory_limit: Option<u64>,

    /// Size of the output [default: 64MiB]
    #[arg(long, value_name = "SIZE", value_parser = values::size, hide_short_help = true)]
    pub output_limit: Option<u64>,

    /// How outputs are compared [default: tokens]
    #[arg(long, value_name = "NAME")]
    pub checker: Option<CheckerKind>,

    /// Let numbers differ by this much, absolutely or relatively
    #[arg(long, value_name = "EPSILON", value_parser = values::tolerance)]
    pub float_tolerance: Option<f64>,

    /// A checker program, of the kind that --checker names
    #[arg(long = "checker-cmd", value_name = "PROGRAM", value_parser = values::program, hide_short_help = true)]
    pub checker_command: Option<Program>,

    /// Arguments for the kattis checker or a checker program
    #[arg(long, value_name = "WORDS", value_parser = values::words, allow_hyphen_values = true, hide_short_help = true)]
    pub checker_args: Option<Words>,

    /// CPU time for a checker program or an interactor [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = values::time_limit, hide_short_help = true)]
    pub checker_time_limit: Option<Duration>,

    /// A trusted program that makes the answers that are missing
    #[arg(long = "ref", value_name = "PROGRAM", value_parser = values::program)]
    pub reference: Option<Program>,

    /// A program that reads each input, and exits with 0 or 42 if it is valid
    #[arg(long, value_name = "PROGRAM", value_parser = values::program, hide_short_help = true)]
    pub validator: Option<Program>,

    /// More flags for the compiler of each solution
    #[arg(long, value_name = "WORDS", value_parser = values::words, allow_hyphen_values = true, hide_short_help = true, help_heading = BUILDING)]
    pub compile_flags: Option<Words>,

    /// Build solutions for debugging, so that a crash shows its cause and its line
    #[arg(long, hide_short_help = true, help_heading = BUILDING)]
    pub sanitize: bool,

    /// The solution reads NAME.in and writes NAME.out, or else the files IN:OUT
    #[arg(long, value_name = "NAME", value_parser = values::file_names, hide_short_help = true, help_heading = BUILDING)]
    pub file_io: Option<FileNames>,

    /// Run a command in an empty folder of its own, as a source always is
    #[arg(long, hide_short_help = true, help_heading = BUILDING)]
    pub private_dir: bool,

    /// Keep a solution from changing or reading what is not its own [default: only in grade]
    #[arg(long, overrides_with = "no_confine", hide_short_help = true, help_heading = BUILDING)]
    pub confine: bool,

    /// Do not confine solutions
    #[arg(long, hide_short_help = true, help_heading = BUILDING)]
    pub no_confine: bool,

    /// A program that talks to the solution, in Kattis's protocol under --checker kattis and otherwise in testlib's
    #[arg(long, value_name = "PROGRAM", value_parser = values::program, hide_short_help = true, help_heading = KINDS)]
    pub interactor: Option<Program>,

    /// The most passes that a Kattis checker or interactor may ask for [default: 2]
    #[arg(long, value_name = "N", value_parser = values::passes, hide_short_help = true, help_heading = KINDS)]
    pub passes: Option<u32>,

    /// The checker program needs no answer file
    #[arg(long, hide_short_help = true, help_heading = KINDS)]
    pub no_answers: bool,

    /// What one case is worth
    #[arg(long, value_name = "N", value_parser = values::max_score, hide_short_help = true, help_heading = KINDS)]
    pub max_score: Option<Score>,

    /// Scores have no ceiling, and higher is better
    #[arg(long, hide_short_help = true, help_heading = KINDS)]
    pub maximize: bool,

    /// Scores have no ceiling, and lower is better
    #[arg(long, hide_short_help = true, help_heading = KINDS)]
    pub minimize: bool,
}

impl TaskLayer {
    fn worth(&self) -> Result<Option<Worth>, String> {
        let open = |objective| Worth::Open { objective, default: None };
        match (self.max_score, self.maximize, self.minimize) {
            (most, false, false) => Ok(most.map(Worth::UpTo)),
            (None, true, false) => Ok(Some(open(Objective::Maximize))),
            (None, false, true) => Ok(Some(open(Objective::Minimize))),
            _ => Err("give only one of --max-score, --maximize and --minimize".to_owned()),
        }
    }

    fn confinement(&self) -> Option<bool> {
        (self.confine || self.no_confine).then_some(self.confine)
    }
}

/// The layers that speak of one problem, the strongest first.
#[derive(Clone, Default)]
pub struct Layers<'a>(pub Vec<&'a TaskLayer>);

impl<'a> Layers<'a> {
    /// What the strongest layer that has this setting says.
    pub fn get<T: Clone + 'a>(&self, field: impl Fn(&'a TaskLayer) -> &'a Option<T>) -> Option<T> {
        self.0.iter().find_map(|layer| field(layer).clone())
    }

    fn any(&self, switch: impl Fn(&TaskLayer) -> bool) -> bool {
        self.0.iter().any(|layer| switch(layer))
    }

    /// The task, as yet without its solvers. The error says what does not fit together.
    pub fn task(&self, problem: ProblemName) -> Result<Task, String> {
        let mut default = Task::new(problem);
        if let Some(id) = default.builtin() {
            let statement = &crate::builtin::get(id).statement;
            default.limits.time = statement.time_limit;
            default.limits.memory = statement.memory_limit_mib << 20;
        }
        self.over(default)
    }

    /// `base`, with whatever the layers say instead.
    pub fn over(&self, base: Task) -> Result<Task, String> {
        let time_limit = self.get(|layer| &layer.time_limit);
        let limits = Limits {
            time: time_limit.unwrap_or(base.limits.time),
            memory: self.get(|layer| &layer.memory_limit).unwrap_or(base.limits.memory),
            output: self.get(|layer| &layer.output_limit).unwrap_or(base.limits.output),
        };
        let validator = self.get(|layer| &layer.validator).map(|program| {
            vec![Validator { program, arguments: Vec::new(), valid_codes: &[0, 42] }]
        });
        let worths = self.0.iter().map(|layer| layer.worth()).collect::<Result<Vec<_>, _>>()?;
        let (checker, interactor) = checker::choose(self, &base)?;
        let needs_none = match &checker {
            CheckerSpec::Comparison(_) => false,
            CheckerSpec::Program(helper) => {
                helper.protocol == Protocol::Score || interactor.is_some()
            }
            CheckerSpec::OwnScore | CheckerSpec::Interactor => true,
        };
        let task = Task {
            limits,
            builtin_time_limit: time_limit,
            setup: self.setup(base.setup),
            validators: validator.unwrap_or(base.validators),
            reference: self.get(|layer| &layer.reference).or(base.reference),
            needs_answer: base.needs_answer && !needs_none && !self.any(|layer| layer.no_answers),
            interactor,
            checker,
            passes: self.get(|layer| &layer.passes).or(base.passes),
            worth: worths.into_iter().flatten().next().unwrap_or(base.worth),
            ..base
        };
        contradiction(&task).map_or(Ok(task), |rule| Err(rule.to_owned()))
    }

    fn setup(&self, base: Setup) -> Setup {
        let files = self.get(|layer| &layer.file_io);
        Setup {
            input_file: files.clone().map_or(base.input_file, |names| names.input),
            output_file: files.map_or(base.output_file, |names| names.output),
            private_dir: base.private_dir || self.any(|layer| layer.private_dir),
            confine: self.0.iter().find_map(|layer| layer.confinement()).unwrap_or(base.confine),
            ..base
        }
    }

    /// `solver`, to be built as the layers say.
    pub fn solver(&self, mut solver: Solver) -> Solver {
        if let Method::Program(program) = &mut solver.method {
            program.build.flags.extend(self.get(|layer| &layer.compile_flags).unwrap_or_default());
            program.build.sanitize |= self.any(|layer| layer.sanitize);
        }
        solver
    }
}

fn contradiction(task: &Task) -> Option<&'static str> {
    let is_compared = matches!(task.checker, CheckerSpec::Comparison(_));
    let uses_files = task.setup.input_file.is_some() || task.setup.output_file.is_some();
    let mut helpers = task.checker.helper().into_iter().chain(&task.interactor);
    let can_ask_for_passes = helpers.any(|helper| helper.protocol == Protocol::Kattis);
    let needs_scores = matches!(task.worth, Worth::Open { default: None, .. });
    let rules = [
        (is_compared && !task.needs_answer, "only a checker program can do without answers"),
        (is_compared && needs_scores, "--maximize and --minimize need a checker that gives scores"),
        (
            uses_files && task.interactor.is_some(),
            "an interactive solution uses no files for its input and output",
        ),
        (
            task.passes > Some(1) && !can_ask_for_passes,
            "only a `kattis` checker program or interactor can ask for passes",
        ),
    ];
    rules.into_iter().find_map(|(is_broken, rule)| is_broken.then_some(rule))
}
