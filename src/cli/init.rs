//! `caserun init`: a starter config that fits the working directory.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use serde_json::Value;

use super::exit::Exit;
use super::terminal::Terminal;
use crate::build::Languages;
use crate::builtin::{self, Detail};
use crate::config::{self, Config, DEFAULT_FILE, Options};
use crate::engine::guard::{Guard, Target};
use crate::error::{Context, Result, bail};
use crate::fs::{self, Blob, PendingFile};
use crate::open::{Cases, Opener};
use crate::store;
use crate::text::{show, sort};
use crate::workflow::run;

/// Where cases usually are, most likely first.
const CASE_FOLDERS: &str =
    "inputs tests test cases testcases testdata data samples sample in input .";
const OUTPUT_FOLDERS: [&str; 3] = ["outputs", "results", "caserun-outputs"];
/// What a solution is usually called, as a source or as a program.
const SOLUTIONS: [&str; 4] = ["sol", "solution", "main", "a"];
/// How many cases of each folder are read to tell its problem.
const SAMPLE: usize = 20;

pub fn execute(terminal: &mut Terminal) -> Result<Exit> {
    let path = Path::new(DEFAULT_FILE);
    if path.symlink_metadata().is_ok() {
        bail!("{DEFAULT_FILE} already exists, and is left as it is");
    }
    let survey = CASE_FOLDERS.split(' ').find_map(Survey::of);
    PendingFile::add_new(path, starter(survey.as_ref()).as_bytes()).or_cannot("write", path)?;
    terminal.line(match survey {
        Some(Survey { cases, input, .. }) => format!(
            "Wrote {DEFAULT_FILE} for the {} in {input}/.",
            show::counted(cases.count(), "case")
        ),
        None => format!("Wrote {DEFAULT_FILE}. There are no cases yet: put them in inputs."),
    });
    terminal.line("Read it over, then run `caserun`.");
    Ok(Exit::Success)
}

/// A choice of folders with which a run would go ahead.
struct Survey {
    input: &'static str,
    output: &'static str,
    expected: Option<&'static str>,
    cases: Cases,
}

impl Survey {
    fn of(input: &'static str) -> Option<Self> {
        let survey = |output: &'static str, expected: Option<&'static str>| {
            let paths = vec![input.into()];
            let mut options = Options { paths, output: Some(output.into()), ..Options::default() };
            options.expected = expected.map(Into::into);
            let config = &Config::load(options).ok()?;
            let opener = Opener::new(config).ok().filter(|one| one.inputs().path == *input)?;
            let set = run::plan(&opener).ok()?.set;
            let guard = Guard { config, sets: &[&set], read_from: &opener.read_from };
            guard.allow(&[(Target::OutputFolder, output.into())]).ok()?;
            Some(Self { input, output, expected, cases: set.cases })
        };
        let plain = OUTPUT_FOLDERS.into_iter().find_map(|output| survey(output, None))?;
        // A folder of outputs that caserun did not write may well hold the expected ones.

        let mirrors = ["outputs", "answers", "expected"]
            .into_iter()
            .filter(|f| !store::is_marked(f.as_ref()));
        let mirrored = mirrors.filter_map(|expected| survey(plain.output, Some(expected)));
        let mirrored = mirrored.max_by_key(Self::paired);
        Some(mirrored.filter(|mirrored| mirrored.paired() > plain.paired()).unwrap_or(plain))
    }

    fn paired(&self) -> usize {
        self.cases.iter().filter(|case| case.answer.is_some()).count()
    }

    /// For each top folder, the built-in problems that its cases are. `None` is any other.
    fn builtins(&self) -> BTreeMap<&str, BTreeSet<Option<&'static str>>> {
        let mut found: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        let mut sampled = HashMap::<_, usize>::new();
        for case in self.cases.iter() {
            let top_folder = case.name.split_once('/').map_or("", |(top, _)| top);
            let count = sampled.entry(top_folder).or_default();
            *count += 1;
            if *count <= SAMPLE {
                let problem = case.input.stored().and_then(valid_builtin);
                found.entry(top_folder).or_default().insert(problem);
            }
        }
        found
    }
}

fn valid_builtin(file: Blob<'_>) -> Option<&'static str> {
    let mut buffer = Vec::new();
    let input = file.load(builtin::max_input_size(false), &mut buffer).ok()?.bytes?;
    builtin::solve(None, input, false, Detail::Answer).ok().map(|(builtin, _)| builtin.name())
}

/// A source comes first, since it cannot be out of date.
fn solver_line() -> Option<String> {
    let entries = Path::new(".").read_dir().ok()?.flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let mut names: Vec<_> = names.filter(|name| Path::new(name).is_file()).collect();
    sort::by(&mut names, Ord::cmp);
    let has_stem = |name: &str, stem: &str| {
        name.split('.').next().is_some_and(|start| start.eq_ignore_ascii_case(stem))
    };
    let mut usual =
        SOLUTIONS.iter().flat_map(|stem| names.iter().filter(|name| has_stem(name, stem)));
    let source = usual.clone().find(|name| Languages::default().of_file(name.as_ref()).is_some());
    let program = usual.find(|name| fs::is_program(Blob::File(name.as_ref())));
    (source.map(|name| format!("source = {}", Value::from(name.as_str()))))
        .or(program.map(|name| format!("command = {}", Value::from(format!("./{name}")))))
}

/// A string in JSON is one in TOML too, so `Value` quotes the names.
fn starter(survey: Option<&Survey>) -> String {
    let input = Value::from(survey.map_or("inputs", |survey| survey.input));
    let output = Value::from(survey.map_or("outputs", |survey| survey.output));
    let expected = match survey.and_then(|survey| survey.expected) {
        Some(folder) => format!("expected_dir = {}", Value::from(folder)),
        None => "# expected_dir = \"answers\"    # if the expected files are not beside the inputs"
            .to_owned(),
    };
    let mut text = format!(
        "# Paths are relative to this file, and a flag beats what is set here.\n\
         input_dir = {input}\n\
         output_dir = {output}\n\
         {expected}\n\
         # reports = [\"report.html\"]   # as well as report.csv in output_dir\n\
         # ignore = [\"drafts/**\"]\n\n\
         # The first rule that matches a case's path below input_dir picks its problem.\n\
         # `auto` recognises a built-in problem by the file's content.\n"
    );

    let builtins = survey.map(Survey::builtins).unwrap_or_default();
    let rule = |glob: &str, problem: &str| {
        format!("[[rule]]\nmatch = {}\nproblem = \"{problem}\"\n\n", Value::from(glob))
    };
    let has_glob = |folder: &str| !folder.is_empty() && !folder.contains('\\');
    for (folder, problems) in builtins.iter().filter(|(folder, _)| has_glob(folder)) {
        if let [Some(problem)] = problems.iter().collect::<Vec<_>>()[..] {
            text += &rule(&format!("{}/**", config::escape_glob(folder)), problem);
        }
    }
    let is_custom = builtins.values().any(|problems| problems.iter().all(Option::is_none));
    text += &rule("*", if is_custom { "custom" } else { "auto" });

    let solver = solver_line().unwrap_or("command = \"./a.out\"".to_owned());
    let off = if is_custom { "" } else { "# " };
    text + &format!(
        "# Your own program, for a problem that is not built in.\n\
         {off}[problem.custom]\n\
         {off}{solver}\n\
         # time_limit = \"2s\"\n\
         # memory_limit = \"256MiB\"\n\
         # float_tolerance = 1e-6\n"
    )
}
