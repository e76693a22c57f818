//! Does ahead what every run of a compiler would repeat: compiling a large standard header for C++, and loading
//! the classes of `javac`.
//!
//! That takes longer than a build does. So it happens in the background after a run, unless there are enough
//! builds waiting to pay for it.

use std::ffi::OsString;
use std::fs;
use std::io::sink;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

use super::recipe::COMPILER_LIMITS;
use crate::error::{Context, Error, Result};
use crate::exec::{self, Executor, Failure, Host, Launch, Processes, Purpose};
use crate::fs::Digest;
use crate::store::{Cache, Lifetime};

/// The argument that makes the caserun program precompile what its next argument describes.
pub const PRECOMPILE: &str = concat!("--precompile-", env!("CARGO_PKG_VERSION"));
const CLASS_ARCHIVE: &str = "javac.jsa";
/// It makes `javac` load the classes that the usual program needs.
const JAVA_SAMPLE: &str = "import java.util.*; class Sample { public static void main(String[] words) throws Exception { \
    List<Long> all = new ArrayList<>(); for (int i = 0; i < 2; i++) all.add(new Scanner(System.in).nextLong()); \
    all.sort((a, b) -> a < b ? -1 : 1); System.out.println(\"all: \" + all); } }";

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Precompiled {
    pub(super) part: Part,
    pub(super) compiler: PathBuf,
    /// Stands for the compiler's version and its environment.
    pub(super) toolchain: String,
    pub(super) flags: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Part {
    Header(String),
    /// A class-data archive, which Java 13 and later can write.
    JavacClasses,
}

/// Whether including the header `name` is the first thing that `text` does. Otherwise what comes before
/// could change its meaning.
pub(super) fn opens_with(text: &[u8], name: &str) -> bool {
    let text = String::from_utf8_lossy(text);
    let mut lines = text.lines().map(|line| line.replace([' ', '\t', '\u{FEFF}'], ""));
    let directives = [format!("#include<{name}>"), format!("#include\"{name}\"")];
    let first = lines.find(|line| line.starts_with('#'));
    first.is_some_and(|line| directives.iter().any(|start| line.starts_with(start)))
}

impl Precompiled {
    pub fn title(&self) -> &'static str {
        match self.part {
            Part::Header(_) => "the standard header",
            Part::JavacClasses => "the classes of javac",
        }
    }

    /// The compiler's flags for using what lies in `folder`.
    pub(super) fn flags_to_use(&self, folder: &Path) -> Vec<OsString> {
        let archive = folder.join(CLASS_ARCHIVE);
        match self.part {
            Part::Header(_) => vec!["-I".into(), folder.into()],
            // An archive that no longer fits is passed over, and no student needs to hear of it.
            Part::JavacClasses if archive.is_file() => {
                vec![with_path("-J-XX:SharedArchiveFile=", &archive), "-J-Xlog:disable".into()]
            }
            Part::JavacClasses => Vec::new(),
        }
    }

    fn key(&self) -> Digest {
        Digest::of_value(self)
    }

    /// `None` until it has been compiled.
    pub fn folder(&self, cache: &Cache) -> Option<PathBuf> {
        cache.existing_folder(self.key()).ok()?
    }

    /// If the compiler refuses, the folder stays empty, so that it is not asked again.
    pub fn compile(&self, cache: &Cache, executor: &mut dyn Executor) -> Result<()> {
        let Some(_reservation) = cache.reserve(self.key()) else { return Ok(()) };
        cache.folder(self.key(), |folder| self.compile_in(folder, executor)).map(drop)
    }

    fn compile_in(&self, folder: &Path, executor: &mut dyn Executor) -> Result<()> {
        let write = |name: &str, text: &str| {
            let file = folder.join(name);
            let written = fs::create_dir_all(crate::fs::folder_of(&file))
                .and_then(|()| fs::write(&file, text));
            written.or_cannot("write", &file).map(|()| file)
        };
        let (rest, products): (Vec<OsString>, _) = match &self.part {
            Part::Header(name) => {
                // The compiler falls back on this, if the compiled form does not suit a source.
                let stand_in = write(name, &format!("#include_next <{name}>\n"))?;
                let source = write("source.h", &format!("#include <{name}>\n"))?;
                let compiled = stand_in.with_added_extension("gch");
                let words = [
                    "-x".into(),
                    "c++-header".into(),
                    source.into(),
                    "-o".into(),
                    compiled.clone().into(),
                ];
                (words.into(), vec![stand_in, compiled])
            }
            Part::JavacClasses => {
                let (source, archive) =
                    (write("Sample.java", JAVA_SAMPLE)?, folder.join(CLASS_ARCHIVE));
                (
                    vec![with_path("-J-XX:ArchiveClassesAtExit=", &archive), source.into()],
                    vec![archive],
                )
            }
        };
        let launch = Launch {
            program: self.compiler.clone().into(),
            arguments: self.flags.iter().map(OsString::from).chain(rest).collect(),
            folder: Some(folder.into()),
            environment: super::runnable::temporary_folder(folder),
            limits: COMPILER_LIMITS,
            largest_file: None,
            stderr_kept: 0,
            confinement: None,
            purpose: Purpose::Helping,
        };
        match executor.run(&launch, None, &mut sink()) {
            Ok(finish) if finish.is_success() => {}
            Err(Failure::Stopped) => return Err(Error::new("interrupted")),
            _ => products.iter().for_each(|file| _ = fs::remove_file(file)),
        }
        Ok(())
    }

    pub fn compile_in_background(&self, host: Host<'_>) {
        let Ok(description) = serde_json::to_string(self) else { return };
        // Without it, builds are only slower.
        let _ = exec::start_in_background(
            Command::new(host.supervisor).args([PRECOMPILE, &description]),
        );
    }
}

fn with_path(flag: &str, path: &Path) -> OsString {
    OsString::from_iter([flag.as_ref(), path.as_os_str()])
}

/// The whole life of a caserun that was started with [`PRECOMPILE`].
pub fn precompile(description: &str) -> Option<()> {
    let precompiled: Precompiled = serde_json::from_str(description).ok()?;
    let host =
        Host { supervisor: &std::env::current_exe().ok()?, cancel: &exec::Cancel::default() };
    precompiled.compile(&Cache::new(Lifetime::Lasting), &mut Processes::new(host)).ok()
}
