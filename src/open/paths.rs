//! Makes sense of the paths: which are solutions, where the cases are, and where the outputs go.

use std::path::{Path, PathBuf};

use super::course::Suite;
use super::folder::{Inputs, looks_like_test_data};
use super::{kinds, package};
use crate::build::{self, Languages, files_in};
use crate::config::{Config, name_programs};
use crate::fs::{self, Blob};
use crate::model::{Command, Method, Program, Solver};
use crate::store;

pub const USUAL_FOLDERS: [&str; 4] = ["tests", "test", "testcases", "data"];

/// One of the paths of cases that a command was given.
#[derive(Clone)]
pub struct Part {
    pub inputs: Inputs,
    /// What goes before the names of its cases: with several paths, the way from their common folder.
    pub prefix: PathBuf,
    /// The folder of its cases below the config's own input folder, if it lies there. Rules, groups
    /// and expected files go by that whole path, however little of it a run covers.
    pub below_configured: Option<PathBuf>,
    /// The config was written for these very cases, so a glob that matches none is a mistake.
    pub is_configured: bool,
}

/// The paths of cases, and the solvers on the command line.
pub fn sort(config: &Config) -> (Vec<PathBuf>, Vec<Solver>) {
    let flags = &config.flags;
    let has_configured = config.problems.iter().any(|table| !table.solvers.is_empty());
    let names_solver =
        !flags.solvers.is_empty() || flags.problem.is_some() || flags.ready_outputs.is_some();
    // The input of a problem can be a program's text too.
    let is_case = |path: &Path| names_solver || (has_configured && is_case_by_config(path, config));
    let layers = config.problems.iter().map(|table| &table.settings).chain([&flags.settings]);
    let takes_headers = config.has_cases() || layers.into_iter().any(|layer| layer.has_scaffold());
    let is_solution = |path: &&PathBuf| match path.is_dir() {
        _ if !matches!(flags.command, Command::Run | Command::List | Command::Harden) => false,
        _ if flags.paths.len() == 1 && is_case(path) => false,
        true => is_folder_of_sources(path, &config.languages),
        false => {
            config.languages.is_code(path)
                || (takes_headers && kinds::is_header(&fs::name_of(path)))
        }
    };
    let (solutions, cases): (Vec<_>, Vec<_>) = flags.paths.iter().partition(is_solution);
    let sources = solutions.iter().map(|path| Program::source(path.to_string_lossy()));
    let mut solvers = name_programs(flags.solvers.iter().cloned().chain(sources).collect());
    solvers
        .extend(flags.ready_outputs.as_ref().map(|_| Solver::new("outputs", Method::ReadyOutput)));
    (cases.into_iter().cloned().collect(), solvers)
}

/// Whether a source, or one in a folder, has an answer of its own or an extension that a rule names.
fn is_case_by_config(path: &Path, config: &Config) -> bool {
    let is_case = |file: &Path| {
        let is_answer = |answer: PathBuf| answer.is_file() && !fs::is_program(Blob::File(&answer));
        let has_input = ["in", "txt"].iter().any(|end| file.with_extension(end).exists());
        let has_answer = |end: &&str| {
            is_answer(file.with_added_extension(end))
                || (!has_input && is_answer(file.with_extension(end)))
        };
        let name = fs::relative_to(&default_cases(config, None), file).unwrap_or(file.to_owned());
        config.rules.named_extensions.matches(&fs::with_slashes(&name))
            || ["ans", "out", "sol", "expected"].iter().any(has_answer)
    };
    if path.is_dir() { fs::entries(path).any(|file| is_case(&file)) } else { is_case(path) }
}

/// Where the cases are if no path names them: where the config says, or else near `source`.
pub fn default_cases(config: &Config, source: Option<&Path>) -> PathBuf {
    let default = config.document.folder().join("inputs");
    match &config.input_dir {
        Some(folder) => folder.clone(),
        None if default.exists() => default,
        None => {
            let usual = usual_cases(&default, source);
            let assignment = || {
                assignment_around(config, source)
                    .filter(|_| !usual.as_deref().is_some_and(holds_answers))
            };
            assignment().or(usual).unwrap_or(default)
        }
    }
}

/// The folder of a course's assignment, if a site's file or the config has its cases.
fn assignment_around(config: &Config, source: Option<&Path>) -> Option<PathBuf> {
    const DEEPEST_SOURCE: usize = 5;
    let own = config.document.folder();
    let folders = source.into_iter().flat_map(Path::ancestors).take(DEEPEST_SOURCE).chain([own]);
    let mut suites = folders.filter(|_| !config.flags.no_package).filter_map(Suite::at);
    suites.next().map(|suite| suite.root).or_else(|| config.has_cases().then(|| own.join(".")))
}

fn holds_answers(folder: &Path) -> bool {
    fs::entries(folder).any(|file| fs::has_extension(&file, "ans out"))
}

/// A part for each of `paths`. With none, the cases are where the config says, or near a `solution`.
pub fn parts(config: &Config, paths: &[PathBuf], solutions: &[&Program]) -> Vec<Part> {
    let configured = match (paths, &config.input_dir) {
        ([], _) => {
            let source =
                solutions.iter().find(|program| build::is_source(program, &config.languages));
            default_cases(config, source.map(|program| program.path_of(&program.name)).as_deref())
        }
        (_, folder) => folder.clone().unwrap_or(config.document.folder().join("inputs")),
    };
    if paths.len() < 2 {
        return vec![part(config, paths.first().unwrap_or(&configured), &configured)];
    }
    let among_several = |(path, prefix): (&PathBuf, PathBuf)| {
        let mut part = Part { is_configured: false, ..part(config, path, &configured) };
        if !prefix.as_os_str().is_empty() {
            part.below_configured.get_or_insert(prefix.clone());
            // `--expected` mirrors the common folder.
            if let Some(mirror) = &config.flags.expected {
                part.inputs.expected = Some(mirror.join(&prefix));
                part.inputs.expected_is_part = true;
            }
        }
        Part { prefix, ..part }
    };
    paths.iter().zip(ways_from_common_folder(paths)).map(among_several).collect()
}

/// `configured` is the folder that the config was written for.
pub fn part(config: &Config, path: &Path, configured: &Path) -> Part {
    let folder = if path.is_file() { fs::folder_of(path) } else { path };
    let below = if config.document.exists() { fs::relative_to(configured, folder) } else { None };
    let is_configured = path.is_dir()
        && below.as_ref().map_or(config.input_dir.is_none(), |below| below.as_os_str().is_empty());
    let below_configured = below.filter(|below| !below.as_os_str().is_empty());
    let mirror = config.expected_dir.as_ref();
    let mirrored = mirror.zip(below_configured.as_ref()).map(|(mirror, below)| mirror.join(below));
    let expected_is_part = config.flags.expected.is_none() && mirrored.is_some();
    let expected = config.flags.expected.clone().or(mirrored).or(config.expected_dir.clone());
    let ignore = config.ignore.clone();
    let include = config.rules.named_extensions.clone();
    let inputs = Inputs {
        path: path.to_owned(),
        expected_is_part,
        expected,
        ignore,
        include,
        ..Inputs::default()
    };
    Part { inputs, prefix: PathBuf::new(), below_configured, is_configured }
}

/// The output folder. If nobody has chosen it, and it would lie in one of the folders that are
/// `only_read`, it goes beside the cache instead.
pub fn output_folder(config: &Config, only_read: &[PathBuf]) -> PathBuf {
    let default = config.document.folder().join("outputs");
    let mut roots = only_read.iter().map(|root| fs::resolve(root));
    let holding = roots.find(|root| fs::resolve(&default).starts_with(root));
    match (&config.output, holding) {
        (Some(chosen), _) => chosen.clone(),
        (None, Some(root)) if !store::is_marked(&default) => {
            let cache = store::Cache::place().unwrap_or_else(std::env::temp_dir);
            let digest = fs::Digest::of(root.as_os_str().as_encoded_bytes()).short() as u32;
            let name = format!("{}-{digest:08x}", package::name_of(&root));
            cache.with_file_name("caserun-outputs").join(name)
        }
        (None, _) => default,
    }
}

fn is_folder_of_sources(folder: &Path, languages: &Languages) -> bool {
    const LOOKED_AT: usize = 200;

    let could_be_data = |file: &PathBuf| {
        let name = file.to_string_lossy().to_lowercase();
        let is_text = name.ends_with(".txt")
            && !["readme", "cmakelists", "requirements"].iter().any(|n| name.contains(n));
        let is_numbered = name.contains(|c: char| c.is_ascii_digit());
        let is_code = languages.of_file(file).is_some()
            || [".h", ".hpp", ".class", ".o"].iter().any(|end| name.ends_with(end));
        let is_named_as_case = name.ends_with(".in") || (is_numbered && !is_code);
        is_text || is_named_as_case || package::is_main_file(&name)
    };
    fs::entries(folder).take(LOOKED_AT).any(|file| languages.of_file(&file).is_some())
        && !files_in(folder).iter().any(could_be_data)
        && !package::is_package(folder)
        && Suite::at(folder).is_none()
        && package::Unread::at(folder).is_none()
}

/// Where the cases are, when nothing names them and `default` is not there.
fn usual_cases(default: &Path, solution: Option<&Path>) -> Option<PathBuf> {
    let own_folder = solution.map(|path| path.parent().unwrap_or(Path::new("")));
    let places = own_folder.into_iter().chain(default.parent()).chain([Path::new("")]);
    let candidates = places.flat_map(|place| USUAL_FOLDERS.map(|name| place.join(name)));
    let usual = candidates.filter(|folder| folder.is_dir()).min_by_key(|folder| is_empty(folder));
    // Beside a folder of sources there may be only other problems' folders.
    let holds_cases = |folder: &Path| {
        fs::entries(folder).any(|file| {
            file.is_file()
                && (looks_like_test_data(&fs::name_of(&file)) || fs::has_extension(&file, "txt"))
        })
    };
    let beside = |path: &Path| {
        if path.is_dir() && !holds_cases(fs::folder_of(path)) {
            path.to_owned()
        } else {
            fs::folder_of(path).to_owned()
        }
    };
    usual.or(solution.map(beside))
}

pub fn is_empty(folder: &Path) -> bool {
    fs::entries(folder).all(|entry| fs::name_of(&entry).starts_with('.'))
}

/// The way to the folder of each of `paths`, from their common folder.
pub fn ways_from_common_folder(paths: &[PathBuf]) -> Vec<PathBuf> {
    let common = fs::common_folder(paths);
    let way = |folder: PathBuf| folder.strip_prefix(&common).map(Path::to_owned).unwrap_or(folder);
    paths.iter().map(|path| way(fs::folder_at(path))).collect()
}
