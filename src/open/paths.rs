//! Makes sense of the paths: which are solutions, where the cases are, and where the outputs go.

use std::path::{Path, PathBuf};

use super::folder::{Inputs, looks_like_test_data};
use super::package;
use crate::build::{self, Languages, files_in};
use crate::config::{Config, name_programs};
use crate::model::{Command, Method, Program, Solver};
use crate::{fs, store};

const USUAL_FOLDERS: [&str; 4] = ["tests", "test", "testcases", "data"];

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
    let names_solver = !flags.solvers.is_empty()
        || flags.problem.is_some()
        || has_configured
        || flags.ready_outputs.is_some();
    let may_be_solutions = matches!(flags.command, Command::Run | Command::List)
        && !(flags.paths.len() == 1 && names_solver);
    let is_solution = |path: &&PathBuf| match path.is_dir() {
        _ if !may_be_solutions => false,
        true => is_folder_of_sources(path, &config.languages),
        false => config.languages.is_code(path),
    };
    let (solutions, cases): (Vec<_>, Vec<_>) = flags.paths.iter().partition(is_solution);
    let sources = solutions.iter().map(|path| Program::source(path.to_string_lossy()));
    let mut solvers = name_programs(flags.solvers.iter().cloned().chain(sources).collect());
    solvers
        .extend(flags.ready_outputs.as_ref().map(|_| Solver::new("outputs", Method::ReadyOutput)));
    (cases.into_iter().cloned().collect(), solvers)
}

/// A part for each of `paths`. With none, the cases are where the config says, or near a `solution`.
pub fn parts(config: &Config, paths: &[PathBuf], solutions: &[&Program]) -> Vec<Part> {
    let mut configured =
        config.input_dir.clone().unwrap_or(config.document.folder().join("inputs"));
    if paths.is_empty() && config.input_dir.is_none() && !configured.exists() {
        let source = solutions.iter().find(|program| build::is_source(program, &config.languages));
        let source = source.map(|program| program.path_of(&program.name));
        configured = usual_cases(&configured, source.as_deref()).unwrap_or(configured);
    }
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

fn part(config: &Config, path: &Path, configured: &Path) -> Part {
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
    let inputs =
        Inputs { path: path.to_owned(), expected_is_part, expected, ignore, include, only: None };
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
        && package::Unread::at(folder).is_none()
}

/// Where the cases are, when nothing names them and `default` is not there.
fn usual_cases(default: &Path, solution: Option<&Path>) -> Option<PathBuf> {
    let own_folder = solution.map(|path| path.parent().unwrap_or(Path::new("")));
    let places = own_folder.into_iter().chain(default.parent()).chain([Path::new("")]);
    let candidates = places.flat_map(|place| USUAL_FOLDERS.map(|name| place.join(name)));
    let is_empty =
        |folder: &PathBuf| fs::entries(folder).all(|entry| fs::name_of(&entry).starts_with('.'));
    let usual = candidates.filter(|folder| folder.is_dir()).min_by_key(is_empty);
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

/// The way to the folder of each of `paths`, from the deepest folder that holds them all.
fn ways_from_common_folder(paths: &[PathBuf]) -> Vec<PathBuf> {
    let folder_of = |path: &PathBuf| match path.is_dir() {
        true => fs::resolve(path),
        false => fs::resolve(fs::folder_of(path)),
    };
    let folders: Vec<_> = paths.iter().map(folder_of).collect();
    let holds_all = |above: &&Path| folders.iter().all(|folder| folder.starts_with(above));
    let common = folders.first().and_then(|first| first.ancestors().find(holds_all));
    let common = common.unwrap_or(Path::new(""));
    folders.iter().map(|folder| folder.strip_prefix(common).unwrap_or(folder).to_owned()).collect()
}
