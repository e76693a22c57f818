//! A command that needs no building: finding its program, and the files that it names.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf, is_separator};

use walkdir::WalkDir;

use super::fingerprint::Fingerprint;
use super::runnable::{NOT_A_PROGRAM, Runnable, Start, cannot_start};
use super::{Secrets, language, shim};
use crate::error::{Result, error};
use crate::exec::ensure_executable;
use crate::fs::{self, Blob, Digest};
use crate::model::Program;

/// Flags of interpreters after which the next word is not the script.
const FLAGS_WITH_A_VALUE: &str = "-cp -classpath --class-path -p --module-path --add-modules \
    --add-opens -X -W -r --require --import -I -o";
/// Flags after which there is no script.
const FLAGS_WITH_CODE: &str = "-c -e -m -ec -lc --eval --module";

/// Catches, before any case runs, most reasons why it would not start. `later_arguments` are those
/// that it is given apart from its command, and `secrets` are for a program that is confined.
pub fn locate(
    program: &Program,
    later_arguments: &[String],
    secrets: Option<&Secrets>,
) -> Result<Runnable> {
    let executable = executable(program).map_err(|error| {
        let whole = Vec::from_iter(program.words()).join(" ");
        let is_split = !program.arguments.is_empty() && program.path_of(&whole).exists();
        let help =
            || format!("a command is split at spaces, so write \"{}\"", shell_words::quote(&whole));
        error.with_optional_help(is_split.then(help))
    })?;
    let python = python_for(&executable);
    let tool = shim::resolve(python.clone().unwrap_or(executable.clone()), &program.path_of("."));
    let script = python.map(|_| executable.clone());
    let mut files = Vec::from_iter(script.iter().chain([&tool.path]).cloned());
    files.extend(script_file(program)?);
    files.extend(named_files(program, later_arguments));
    // Where a file lies is no part of it, so that the same program on another machine is the same.
    let words = program.words().map(|word| match Path::new(word).file_name() {
        Some(name) if Path::new(word).is_absolute() => name.as_encoded_bytes(),
        _ => word.as_bytes(),
    });
    let fingerprint = Fingerprint::take(words.map(Digest::of).collect(), files);
    let tools: Vec<_> = [executable.clone(), tool.path.clone()]
        .into_iter()
        .chain(shebang_of(&executable).and_then(|name| find_on_path(&name)))
        .collect();
    let confinement = secrets.map(|secrets| {
        let mut confinement = secrets.confinement(&tools, fingerprint.files());
        if program.build.uses_shell {
            secrets.allow_commands(&mut confinement);
        }
        confinement
    });
    let (start, environment) = (Start::Command { executable: tool.path, script }, tool.environment);
    let (program, log) = (program.clone(), String::new());
    Ok(Runnable { program, start, environment, fingerprint, log, confinement })
}

/// The Python that the system would start for `script`, if its `#!` line has no flags.
fn python_for(script: &Path) -> Option<PathBuf> {
    let start = fs::read_start(Blob::File(script), 256).ok().filter(|_| cfg!(unix))?;
    let line =
        str::from_utf8(start.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?).ok()?;
    let name = line.strip_prefix("/usr/bin/env ").unwrap_or(line);
    find_on_path(name).filter(|path| !name.contains(' ') && shim::is_python(path))
}

/// The program that a script's `#!` line names, also by way of `env`.
fn shebang_of(script: &Path) -> Option<String> {
    let start = fs::read_start(Blob::File(script), 256).ok()?;
    let start = String::from_utf8_lossy(&start);
    let mut words =
        start.trim_start_matches('\u{FEFF}').strip_prefix("#!")?.lines().next()?.split_whitespace();
    let is_for_env =
        |word: &&str| word.ends_with("/env") || word.starts_with('-') || word.contains('=');
    words.find(|word| !is_for_env(word)).map(str::to_owned)
}

/// The same without its folder and its minor version: `pypy3` for `/usr/bin/pypy3.10`.
pub fn interpreter_of(script: &Path) -> Option<String> {
    Some(shebang_of(script)?.rsplit('/').next()?.split('.').next()?.to_owned())
}

/// `word` as it must read in another working directory.
pub(super) fn with_absolute_paths(program: &Program, word: &str, known: &Fingerprint) -> OsString {
    let absolute = |piece: &str| {
        let path = program.path_of(piece);
        let is_folder =
            || (family(program) == "java" || piece.contains(is_separator)) && path.is_dir();
        let is_path = !piece.is_empty() && (known.covers(&path) || is_folder());
        std::path::absolute(&path).ok().filter(|_| is_path).map(OsString::from)
    };
    // As in `--key=FILE`, or in a class path.
    let in_pieces = || {
        let mut whole = OsString::new();
        let breaks = ['=', if cfg!(windows) { ';' } else { ':' }];
        for piece in word.split_inclusive(breaks) {
            let bare = piece.trim_end_matches(breaks);
            whole.push(absolute(bare).unwrap_or(bare.into()));
            whole.push(&piece[bare.len()..]);
        }
        whole
    };
    absolute(word).unwrap_or_else(in_pieces)
}

/// The variable by which an interpreter finds what it would have found in the working directory. `known`
/// are the variables that it is given anyway.
pub(super) fn search_path(
    program: &Program,
    known: &[(String, OsString)],
) -> Option<(String, OsString)> {
    let name = match family(program) {
        "java" => "CLASSPATH",
        "python" | "pypy" => "PYTHONPATH",
        _ => return None,
    };
    let folder = std::path::absolute(program.path_of(".")).ok()?;
    let given = known.iter().find(|(own, _)| own == name).map(|(_, value)| value.clone());
    let others =
        given.or(env::var_os(name)).map(|paths| env::split_paths(&paths).collect::<Vec<_>>());
    let paths = env::join_paths([folder].into_iter().chain(others.unwrap_or_default())).ok()?;
    Some((name.to_owned(), paths))
}

fn executable(program: &Program) -> Result<PathBuf> {
    let name = &program.name;
    let local = program.path_of(name);
    let local =
        std::path::absolute(&local).ok().and_then(|path| which::which(path).ok()).unwrap_or(local);
    // Windows looks in the working directory first.
    if name.contains(is_separator) || (cfg!(windows) && ensure_executable(&local).is_ok()) {
        ensure_executable(&local).map_err(|cause| cannot_start(name, &local, &cause))?;
        // A relative path would be read from the program's own working directory.
        return Ok(std::path::absolute(&local).unwrap_or(local));
    }
    find_on_path(name).ok_or_else(|| {
        let runs = ensure_executable(&local).is_ok();
        let help = if runs { format!("write ./{name}") } else { NOT_A_PROGRAM.to_owned() };
        let or_file = if name.contains('.') && !local.exists() { ", and no such file" } else { "" };
        error!("cannot start `{name}`: there is no such program on PATH{or_file}")
            .with_optional_help(local.is_file().then_some(help))
    })
}

pub fn is_installed(name: &str) -> bool {
    find_on_path(name).is_some()
}

pub(super) fn find_on_path(name: &str) -> Option<PathBuf> {
    // Python's installers for Windows give it other names.
    let others = if cfg!(windows) && name == "python3" { &["py", "python"][..] } else { &[] };
    let on_path =
        |name| which::which_in_all(name, Some(search_folders()), ".").into_iter().flatten();
    let mut found = others.iter().chain([&name]).flat_map(on_path).peekable();
    // On Windows, an empty file is an alias that may only open the Store, and the system's `bash` is WSL's.
    let is_doubtful = |path: &PathBuf| {
        let is_wsl =
            name == "bash" && path.iter().any(|part| part.eq_ignore_ascii_case("System32"));
        cfg!(windows) && (is_wsl || path.metadata().is_ok_and(|file| file.len() == 0))
    };
    let first = found.peek()?.clone();
    std::path::absolute(found.find(|path| !is_doubtful(path)).unwrap_or(first)).ok()
}

fn search_folders() -> OsString {
    env::var_os("PATH").unwrap_or_else(|| "/bin:/usr/bin".into())
}

/// `python` for `/usr/bin/python3.11`.
pub(super) fn family(program: &Program) -> &str {
    let file_name = program.name.rsplit(is_separator).next().unwrap_or_default();
    file_name.trim_end_matches(".exe").trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}

/// The script or class, if the program is an interpreter that is plainly given one.
pub fn script_of(program: &Program) -> Option<&str> {
    let mut arguments = program.arguments.iter().map(String::as_str);
    let is_among = |flags: &str, word| flags.split_whitespace().any(|flag| flag == word);
    if !language::is_interpreter(family(program)) {
        return None;
    }
    loop {
        match arguments.next()? {
            flag if is_among(FLAGS_WITH_CODE, flag) => return None,
            flag if is_among(FLAGS_WITH_A_VALUE, flag) && arguments.len() > 1 => {
                _ = arguments.next()
            }
            flag if flag.starts_with('-') || flag == "run" => {}
            script => return Some(script).filter(|script| !script.contains(char::is_whitespace)),
        }
    }
}

/// A missing script would otherwise be a crash on every case. Only a sure miss is refused.
fn script_file(program: &Program) -> Result<Option<PathBuf>> {
    let is_file_name = |script: &&str| {
        let extension = script.rsplit_once('.').map_or("", |(_, extension)| extension);
        !script.contains([':', ';', '*'])
            && (language::is_script_extension(extension) || ["jar", "ts"].contains(&extension))
    };
    let Some(script) = script_of(program).filter(is_file_name) else { return Ok(None) };
    // A shell looks on PATH too.
    let folders = family(program).ends_with("sh").then(search_folders);
    let searched = folders.iter().flat_map(env::split_paths).map(|folder| folder.join(script));
    match [program.path_of(script)].into_iter().chain(searched).find(|path| path.exists()) {
        Some(path) => Ok(Some(path)),
        None => Err(error!("cannot start `{}`: there is no {script}", program.name)),
    }
}

/// Every file that an argument names, also inside `--key=FILE`, a class path or `sh -c '…'`.
pub(super) fn named_files(program: &Program, later_arguments: &[String]) -> Vec<PathBuf> {
    let is_break = |c: char| c.is_whitespace() || "=:;,|&<()'\"`@".contains(c);
    let pieces = program.arguments.iter().chain(later_arguments).flat_map(|word| {
        let quoted = shell_words::split(word).unwrap_or_default();
        let bare = word.split(is_break).map(str::to_owned);
        [word.clone()].into_iter().chain(quoted).chain(bare).filter(|piece| !piece.is_empty())
    });
    let is_java = ["java", "kotlin"].contains(&family(program));
    let mut files = Vec::new();
    for path in pieces.chain(is_java.then(|| ".".to_owned())).map(|piece| program.path_of(&piece)) {
        if is_java && path.is_dir() {
            let entries = WalkDir::new(&path).max_depth(4).sort_by_file_name().into_iter();
            let paths = entries.flatten().map(walkdir::DirEntry::into_path);
            files.extend(paths.filter(|path| fs::has_extension(path, "class")));
        }
        // `python3 -m sol` names sol.py.
        let module = (family(program) == "python").then(|| path.with_added_extension("py"));
        let is_lasting =
            |path: &PathBuf| !["/proc", "/sys", "/dev"].iter().any(|s| path.starts_with(s));
        files.extend([path].into_iter().chain(module).filter(|p| p.is_file() && is_lasting(p)));
    }
    files
}
