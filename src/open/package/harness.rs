//! What a package adds to a program before it is built: graders, included files and constants.

use std::path::{Path, PathBuf};

use crate::build::{
    BuildContext, Fingerprint, files_in, has_main, is_driver, is_source, main_language,
};
use crate::error::Result;
use crate::fs::{self, Digest};
use crate::model::{BuildOptions, Method, Program, Solver};
use crate::open::overlap::Overlap;
use crate::open::stage::Stage;
use crate::text::decode;

/// The stems of the included files at which a program starts.
const DRIVERS: [&str; 4] = ["main", "__main__", "grader", "stub"];
/// Students often keep the `main` with which they tried their work. These lines rename it, so that the driver's starts.
const OWN_MAIN_ASIDE: &[u8] = b"#define main own_main\n#line 1\n";

#[derive(Clone, Default)]
pub struct Harness {
    pub files: Vec<Included>,
    /// The files make the program what it is, so a language without them cannot be used.
    pub are_graders: bool,
    /// The files are only for a solution that has no `main` of its own.
    pub is_optional: bool,
    /// The stem of the file at which a program starts, if it is none of the usual ones.
    pub driver: Option<String>,
    /// The stem that a grader expects a solution's file to have.
    pub solution_stem: Option<String>,
    /// For the compiler of a solution in C or C++.
    pub c_flags: Vec<String>,
    /// Each as `{{name}}`, with its value.
    pub constants: Vec<(String, String)>,
}

/// A file that is laid over a solution.
#[derive(Clone)]
pub struct Included {
    /// `None` is for every language that has no files of its own.
    pub language: Option<String>,
    pub name: PathBuf,
    pub file: PathBuf,
}

impl Harness {
    /// Lays `file` over the solutions in `language`, under its own name.
    pub fn include(&mut self, language: &str, file: PathBuf) {
        let name = file.file_name().unwrap_or_default().into();
        self.files.push(Included { language: Some(language.to_owned()), name, file });
    }

    /// Digest of all that it adds to a solution.
    pub fn digest(&self) -> Digest {
        let names = Vec::from_iter(self.files.iter().map(|file| (&file.language, &file.name)));
        let settings = (names, &self.solution_stem, &self.c_flags, &self.constants);
        let files = self.files.iter().map(|included| included.file.clone()).collect();
        Fingerprint::take(Digest::of_value(&settings), files).digest()
    }

    /// `solver`, with the included files of its language.
    pub fn fit(&self, mut solver: Solver, context: BuildContext<'_>) -> Result<Solver> {
        if let Method::Program(program) = &mut solver.method
            && !self.c_flags.is_empty()
            && is_source(program, context.languages)
        {
            let names =
                Vec::from_iter(own_files(program, context).into_iter().map(|(name, _)| name));
            if matches!(
                program.build.language.as_deref().or(main_language(&names, context.languages)),
                Some("c" | "cpp")
            ) {
                program.build.flags.extend_from_slice(&self.c_flags);
            }
        }
        let Some(program) =
            solver.program().filter(|program| is_source(program, context.languages))
        else {
            return Ok(solver);
        };
        let files = own_files(program, context);
        let is_single = files.len() == 1 || program.build.sources.len() == 1;
        let names: Vec<_> = files.iter().map(|(name, _)| name.clone()).collect();
        let language = program
            .build
            .language
            .as_deref()
            .or(main_language(&names, context.languages))
            .or_else(|| self.language_of_headers(context));
        let family = language.map(|name| if name == "pypy" { "python" } else { name });
        let for_language =
            |language| self.files.iter().filter(move |file| file.language.as_deref() == language);
        let mut included: Vec<_> = for_language(family).collect();
        if included.is_empty() {
            included.extend(for_language(None));
        }
        let starts_itself =
            |(_, file): &(_, PathBuf)| std::fs::read(file).is_ok_and(|text| has_main(&text));
        if self.is_optional && files.iter().any(starts_itself) {
            included.clear();
        }
        if included.is_empty() && self.are_graders && program.build.is_hand_in {
            let lack = "the package has no grader for its language".to_owned();
            return Ok(Solver { method: Method::Unknown(lack), ..solver });
        }
        if included.is_empty() {
            let method = Method::Program(self.with_constants(program.clone(), context)?);
            return Ok(Solver { method, ..solver });
        }

        let taken = Vec::from_iter(included.iter().map(|file| &*file.name));
        match Overlap::of(names.iter().map(PathBuf::as_path), &taken) {
            Overlap::Headers => included.retain(|file| !names.contains(&file.name)),
            Overlap::All if program.build.is_hand_in => {
                return Ok(Solver { method: Overlap::unknown(), ..solver });
            }
            Overlap::All | Overlap::Partial => {}
        }

        let mut stage = Stage::default();
        let mut entry = program.build.entry.clone();
        for (position, (name, file)) in files.iter().enumerate() {
            let is_the_solution = is_single && position == 0;
            let renamed = if is_the_solution { self.solution_stem.as_ref() } else { None };
            let extension = name.extension().unwrap_or_default();
            let renamed = renamed.map(|stem| Path::new(stem).with_added_extension(extension));
            let name = renamed.unwrap_or(name.clone());
            if is_the_solution && (entry.is_none() || self.solution_stem.is_some()) {
                entry = Some(fs::stem_of(&name).into_owned());
            }
            stage.add(name, file)?;
        }
        let has_driver = |file: &&Included| {
            is_c(&file.name, context) && starts_itself(&(PathBuf::new(), file.file.clone()))
        };
        if program.build.is_hand_in && included.iter().any(has_driver) {
            let own =
                stage.0.iter_mut().filter(|(name, text)| is_c(name, context) && has_main(text));
            own.for_each(|(_, text)| *text = [OWN_MAIN_ASIDE, &decode::to_utf8(text)].concat());
        }
        let solution = Vec::from_iter(stage.0.values().cloned());
        let starts_it = |file: &&&Included| match context.languages.of_file(&file.name) {
            None => false,
            Some("java")
                if is_driver(&std::fs::read(&file.file).unwrap_or_default(), &solution) =>
            {
                true
            }
            Some(_) if self.driver.as_deref() == Some(&fs::stem_of(&file.name)) => true,
            Some(_) => DRIVERS.contains(&&*fs::stem_of(&file.name).to_lowercase()),
        };
        let driver =
            included.iter().find(starts_it).map(|file| fs::stem_of(&file.name).into_owned());
        included.iter().try_for_each(|file| stage.add(&file.name, &file.file))?;
        let entry = driver.or(entry);
        let is_code = |file: &&Included| {
            language.is_some_and(|name| context.languages.can_include(name, &file.name))
                || context.languages.of_file(&file.name).is_some()
        };
        let brings_files = program.build.brings_files || !included.iter().all(is_code);
        let build = BuildOptions {
            entry,
            language: language.map(str::to_owned),
            brings_files,
            ..program.build.clone()
        };
        let staged = self.staged(stage, Program { build, ..program.clone() }, ".", context)?;
        Ok(Solver { method: Method::Program(staged), ..solver })
    }

    /// Whether a header alone can be a solution.
    pub fn takes_headers(&self, context: BuildContext<'_>) -> bool {
        self.language_of_headers(context).is_some()
    }

    /// That of its sources, if they can include a header.
    fn language_of_headers(&self, context: BuildContext<'_>) -> Option<&'static str> {
        let has_source = |language| {
            self.files.iter().any(|file| context.languages.of_file(&file.name) == Some(language))
        };
        ["cpp", "c"].into_iter().find(|language| has_source(language))
    }

    /// `program`, or a copy of it if it uses a constant.
    pub fn with_constants(&self, program: Program, context: BuildContext<'_>) -> Result<Program> {
        if self.constants.is_empty() {
            return Ok(program);
        }
        let mut stage = Stage::default();
        let path = program.path_of(&program.name);
        let name = if path.is_dir() || !program.build.sources.is_empty() {
            ".".into()
        } else {
            fs::name_of(&path)
        };
        own_files(&program, context).iter().try_for_each(|(name, file)| stage.add(name, file))?;
        if stage.0.values().all(|content| self.substituted(content) == *content) {
            return Ok(program);
        }
        self.staged(stage, program, &name, context)
    }

    fn staged(
        &self,
        mut stage: Stage,
        program: Program,
        name: &str,
        context: BuildContext<'_>,
    ) -> Result<Program> {
        stage.0.values_mut().for_each(|content| *content = self.substituted(content));
        let (sources, spare_sources) = Default::default();
        let build = BuildOptions { is_source: true, sources, spare_sources, ..program.build };
        let folder = Some(stage.folder(context.cache)?);
        Ok(Program { name: name.to_owned(), folder, build, ..program })
    }

    pub fn substituted(&self, content: &[u8]) -> Vec<u8> {
        let Ok(text) = str::from_utf8(content) else { return content.to_vec() };
        let replace = |text: String, (name, value): &(String, String)| text.replace(name, value);
        self.constants.iter().fold(text.to_owned(), replace).into_bytes()
    }
}

fn is_c(file: &Path, context: BuildContext<'_>) -> bool {
    matches!(context.languages.of_file(file), Some("c" | "cpp"))
}

/// Each with its name within the program. If it is known where the program starts, that file is first.
fn own_files(program: &Program, context: BuildContext<'_>) -> Vec<(PathBuf, PathBuf)> {
    let path = program.path_of(&program.name);
    let within = |folder: &Path| {
        Vec::from_iter(files_in(folder).into_iter().map(|name| (name.clone(), folder.join(name))))
    };
    let alone = |file: PathBuf| (file.file_name().unwrap_or_default().into(), file);
    if program.build.sources.is_empty() {
        return if path.is_dir() { within(&path) } else { vec![alone(path)] };
    }
    // A student's other programs must not be compiled into this one.
    let is_compiled = |name: &Path| {
        context
            .languages
            .of_file(name)
            .is_some_and(|language| context.languages.links_all(language))
    };
    let others = within(fs::folder_of(&path))
        .into_iter()
        .filter(|(name, file)| !is_compiled(name) && *file != path);
    program
        .build
        .sources
        .iter()
        .map(|file| alone(program.path_of("").join(file)))
        .chain(others)
        .collect()
}
