//! What the teacher adds to each solution of a problem: files, a build, and a way to start it.

use std::path::{Path, PathBuf};

use super::mentions::{Mentions, searched_text};
use super::{project, repository};
use crate::build::{self, BuildContext, Project, anchored, files_in, has_main, is_source_name};
use crate::error::{Context, Result, error};
use crate::fs;
use crate::model::{BuildOptions, Method, Placed, Program, Script, Solver};
use crate::open::cases::ListedCase;
use crate::open::kinds;
use crate::open::overlap::Overlap;
use crate::open::package::{Harness, Included};
use crate::open::settings::Settings;
use crate::text::show;

#[derive(Default)]
pub struct Scaffold {
    problem: String,
    /// They are laid over a solution.
    pub files: Vec<Placed>,
    /// The paths of those, and of the files that the cases bring.
    provided: Vec<PathBuf>,
    build: Option<String>,
    start: Option<String>,
    pub has_scripts: bool,
    /// Some case starts the solution, or there is none yet.
    needs_program: bool,
    pub mentions: Mentions,
    /// The GitHub Classroom assignment that the cases are from.
    repository: Option<PathBuf>,
}

impl Scaffold {
    /// `left_out` are the paths in a `repository` that are not the teacher's.
    pub fn new(
        problem: &str,
        settings: &Settings<'_>,
        cases: &[&ListedCase],
        repository: Option<&Path>,
        left_out: &[PathBuf],
    ) -> Result<Self> {
        let [build, start] = settings.build_and_start();
        let scripts = || cases.iter().filter_map(|case| case.extra.script());
        let lines =
            || scripts().flat_map(Script::lines).chain(&build).chain(&start).map(String::as_str);
        let files = match (settings.with(), repository) {
            (Some(paths), _) => laid_over(&paths)?,
            (None, Some(root)) => {
                repository::teachers_files(root, left_out, &Vec::from_iter(lines()))
            }
            (None, None) => Vec::new(),
        };
        let has_scripts = scripts().next().is_some();
        if files.is_empty() && !has_scripts && lines().next().is_none() {
            return Ok(Self { needs_program: true, ..Self::default() });
        }
        let of_cases = cases
            .iter()
            .filter(|case| case.extra.script().is_some())
            .flat_map(|case| &case.extra.terms);
        let of_cases = Vec::from_iter(of_cases.flat_map(|terms| &terms.files).flat_map(each_file));
        let all = || files.iter().chain(&of_cases);
        let texts =
            Vec::from_iter(all().filter(is_telling).map(|file| searched_text(&file.original)));
        let provided = Vec::from_iter(all().map(|file| file.place.clone()));
        let mentions =
            Mentions::new(lines().chain(texts.iter().map(String::as_str)), provided.clone());
        let starts_it = |case: &&ListedCase| {
            let is_given = |name: &String| provided.iter().any(|file| file == Path::new(name));
            case.extra.script().is_none_or(|script| {
                script.has_placeholder()
                    || (script.needs_program()
                        && build.is_none()
                        && !script.solution_names.iter().all(is_given))
            })
        };
        let needs_program = cases.is_empty() || cases.iter().any(starts_it);
        let (problem, repository) = (problem.to_owned(), repository.map(Path::to_owned));
        Ok(Self {
            problem,
            files,
            provided,
            build,
            start,
            has_scripts,
            needs_program,
            mentions,
            repository,
        })
    }

    /// Whether a solution is a whole folder, which its language's compiler does not build.
    pub fn is_project(&self) -> bool {
        self.build.is_some() || self.start.is_some() || !self.needs_program
    }

    /// `left_out` are the paths in a solution's folder that are no part of it.
    pub fn fit(
        &self,
        mut solver: Solver,
        left_out: &[PathBuf],
        context: BuildContext<'_>,
    ) -> Result<Solver> {
        let Method::Program(program) = &mut solver.method else { return Ok(solver) };
        program.build.uses_shell = self.has_scripts || self.is_project();
        let is_source = build::is_source(program, context.languages);
        if !is_source && self.needs_program && self.files.is_empty() && !self.is_project() {
            return Ok(solver);
        }
        if !is_source {
            let error =
                error!("`{}` is a command, and these tests need a solution's files", program.name);
            return Err(error.with_help("name a source, or a folder with --source"));
        }
        if !self.is_project() && self.files.is_empty() {
            return Ok(solver);
        }
        if !program.build.is_hand_in {
            let flags = program.build.flags.iter().map(|flag| anchored(flag, Path::new("")));
            program.build.flags = flags.collect();
        }
        if !self.is_project() {
            return self.harness_for(program).fit(solver, context);
        }
        Ok(Solver { method: self.project_of(program, left_out, context)?, ..solver })
    }

    /// For a program that its language's compiler builds.
    fn harness_for(&self, program: &Program) -> Harness {
        let included = |file: &Placed| Included {
            language: None,
            name: file.place.clone(),
            file: file.original.clone(),
        };
        let drives = |file: &&Placed| {
            let text = searched_text(&file.original);
            let is_called_so = ["driver", "run"].contains(&&*fs::stem_of(&file.place))
                || kinds::is_test(&fs::name_of(&file.place));
            is_source_name(&file.place)
                && (is_called_so || has_main(text.as_bytes()) || text.contains("__main__"))
        };
        let name = self.mentions.name_for(
            fs::name_of(program.name.as_ref()).as_ref().as_ref(),
            &[],
            &self.problem,
        );
        Harness {
            files: self.files.iter().map(included).collect(),
            driver: self
                .files
                .iter()
                .find(drives)
                .map(|file| fs::stem_of(&file.place).into_owned()),
            solution_stem: name.map(|name| fs::stem_of(&name).into_owned()),
            ..Harness::default()
        }
    }

    fn project_of(
        &self,
        program: &Program,
        left_out: &[PathBuf],
        context: BuildContext<'_>,
    ) -> Result<Method> {
        let (own, mut teachers) = (self.files_of(program, left_out)?, self.files.clone());
        let taken = Vec::from_iter(self.files.iter().map(|file| &*file.place));
        let is_unchanged = |file: &&Placed| {
            let is_same =
                |other: &Placed| searched_text(&other.original) == searched_text(&file.original);
            self.files.iter().any(|other| other.place == file.place && is_same(other))
        };
        let changed = own.iter().filter(|file| !is_unchanged(file));
        match Overlap::of(changed.map(|file| &*file.place), &taken) {
            Overlap::Headers => teachers.retain(|file| {
                !kinds::is_header(&fs::name_of(&file.place))
                    || own.iter().all(|other| other.place != file.place)
            }),
            Overlap::All if program.build.is_hand_in => return Ok(Overlap::unknown()),
            Overlap::All | Overlap::Partial => {}
        }
        let mut stage = project::stage(&own, &teachers, &self.provided, &self.mentions)?;
        let is_c = |file: &PathBuf| matches!(context.languages.of_file(file), Some("c" | "cpp"));
        let has_c = stage.0.keys().chain(&self.provided).any(is_c);
        stage.0.extend(Project::files(
            self.build.as_deref(),
            &context.languages.c_flags(&program.build),
        ));
        let BuildOptions { is_hand_in, finds_leaks, .. } = program.build;
        let build = BuildOptions {
            is_source: true,
            language: Some(Project::LANGUAGE.to_owned()),
            entry: self.start.clone(),
            is_never_started: !self.needs_program,
            uses_shell: true,
            finds_leaks: finds_leaks && has_c,
            is_hand_in,
            ..BuildOptions::default()
        };
        let folder = Some(stage.folder(context.cache)?);
        Ok(Method::Program(Program { name: ".".to_owned(), folder, build, ..program.clone() }))
    }

    /// A source that the user has named stands for its folder, unless the teacher's files are all that it needs.
    fn files_of(&self, program: &Program, left_out: &[PathBuf]) -> Result<Vec<Placed>> {
        let path = program.path_of(&program.name);
        path.metadata().or_cannot("read the source", &path)?;
        if program.build.is_hand_in || path.is_dir() {
            let mut own = match program.build.is_hand_in {
                true => project::handed_in(program),
                false => project::files_below(&path, left_out),
            };
            project::rename_strangers(&mut own, &self.mentions, &self.problem);
            return Ok(own);
        }
        let repository =
            self.repository.as_deref().filter(|root| fs::relative_to(root, &path).is_some());
        let folder = repository.unwrap_or(fs::folder_of(&path));
        let is_whole = repository.is_some() || self.files.is_empty();
        let mut own = if is_whole { project::files_below(folder, left_out) } else { Vec::new() };
        let place = fs::relative_to(folder, &path).unwrap_or_default();
        own.retain(|file| file.place != place);
        let name = if self.mentions.knows(&place) { place } else { self.name_among(&own, place)? };
        own.push(Placed { place: name, original: path });
        Ok(own)
    }

    /// The name under which the tests take the file at `place`, of which the teacher does not speak. Under its
    /// own, they might pass on one of its `neighbours` without ever using it.
    fn name_among(&self, neighbours: &[Placed], place: PathBuf) -> Result<PathBuf> {
        let extension = place.extension().unwrap_or_default().to_string_lossy();
        let is_there = |name: &PathBuf| neighbours.iter().any(|file| file.place == *name);
        let rivals = Vec::from_iter(self.mentions.wanted(&extension).into_iter().filter(is_there));
        let name = if let [only] = &rivals[..] {
            Some(only.clone())
        } else {
            self.mentions.name_for(&place, &[], &self.problem)
        };
        let texts = Vec::from_iter(
            neighbours.iter().filter(is_telling).map(|file| searched_text(&file.original)),
        );
        let is_used = Mentions::new(texts.iter().map(String::as_str), Vec::new()).knows(&place)
            || self.build.iter().chain(&texts).any(|text| text.contains(&format!("*.{extension}")));
        let is_alone = !neighbours.iter().any(|file| file.place.extension() == place.extension());
        name.or((is_used || is_alone).then(|| place.clone())).ok_or_else(|| {
            error!("neither the tests nor the build name {}", show::path(&place))
                .with_help("to judge its whole folder, pass that to --source")
        })
    }
}

/// Whether a file's text may name the files of a solution.
fn is_telling(file: &&Placed) -> bool {
    let name = fs::name_of(&file.place).to_lowercase();
    is_source_name(&file.place) || kinds::is_header(&name) || name.contains("make")
}

/// Each file of `paths` under its own name, and all that each folder holds.
fn laid_over(paths: &[PathBuf]) -> Result<Vec<Placed>> {
    let mut files = Vec::new();
    for path in paths {
        match path.metadata().or_cannot("lay over the solutions", path)?.is_dir() {
            true => {
                files.extend(each_file(&Placed { place: PathBuf::new(), original: path.clone() }))
            }
            false => files
                .push(Placed { place: fs::name_of(path).as_ref().into(), original: path.clone() }),
        }
    }
    match (paths.first(), files.is_empty()) {
        (Some(path), true) => {
            Err(error!("{} holds no file to lay over the solutions", show::path(path)))
        }
        _ => Ok(files),
    }
}

fn each_file(placed: &Placed) -> Vec<Placed> {
    let Placed { place, original } = placed;
    let below = |file: PathBuf| Placed { place: place.join(&file), original: original.join(file) };
    if original.is_dir() {
        files_in(original).into_iter().map(below).collect()
    } else {
        vec![placed.clone()]
    }
}
