//! Finds the Python behind a shim of pyenv, asdf or mise. A shim can take longer than the solution, and that
//! time would be charged to the solution on every case.

use std::collections::{BTreeMap, HashMap};
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use crate::fs::{self, Blob};

/// A shell or Python sets these for itself.
const INCIDENTAL: [&str; 6] =
    ["_", "OLDPWD", "PWD", "SHLVL", "LC_CTYPE", "__CF_USER_TEXT_ENCODING"];

/// A program, and the variables that it is to be started with.
#[derive(Clone)]
pub struct Tool {
    pub path: PathBuf,
    pub environment: Vec<(String, OsString)>,
}

/// What starting `path` in `folder` comes to. That is `path` itself, unless it is a shim.
pub fn resolve(path: PathBuf, folder: &Path) -> Tool {
    static ANSWERS: Mutex<BTreeMap<[PathBuf; 2], Option<Tool>>> = Mutex::new(BTreeMap::new());
    let behind = may_be_shim(&path).then(|| {
        let mut answers = ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
        answers
            .entry([path.clone(), folder.to_owned()])
            .or_insert_with(|| ask(&path, folder))
            .clone()
    });
    behind.flatten().unwrap_or(Tool { path, environment: Vec::new() })
}

/// Whether a file of this name is an interpreter of Python, as `python3.12` and `pypy3` are.
pub fn is_python(path: &Path) -> bool {
    let name = fs::name_of(path);
    ["python", "pypy"].contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

/// mise's shims are links to its own program, and the others are scripts.
fn may_be_shim(path: &Path) -> bool {
    is_python(path)
        && (fs::folder_of(path).ends_with("shims")
            || fs::read_start(Blob::File(path), 2).is_ok_and(|start| start == b"#!"))
}

/// `None` if the shim does more than to set variables and become Python.
fn ask(shim: &Path, folder: &Path) -> Option<Tool> {
    let mut command = Command::new(shim);
    command.args(["-c", include_str!("shim.py")]).current_dir(folder);
    let child =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    let own_id = child.id().to_string();
    let output = String::from_utf8(child.wait_with_output().ok()?.stdout).ok()?;
    let fields = Vec::from_iter(output.strip_suffix('\0')?.split('\0'));
    let ([id, word_count, place, path], variables) = fields.split_first_chunk()?;
    let variables: HashMap<_, _> =
        variables.iter().filter_map(|pair| pair.split_once('=')).collect();
    let keeps = |name: &str| variables.contains_key(name) || INCIDENTAL.contains(&name);
    // A shell drops a name that it could not have written itself.
    let is_usual = |name: &&str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let is_plain = *id == own_id
        && *word_count == "3"
        && fs::resolve(place.as_ref()) == fs::resolve(folder)
        && Path::new(path).is_absolute()
        && env::vars_os().all(|(name, _)| name.to_str().filter(is_usual).is_none_or(keeps));
    let is_set_by_shim = |(name, value): &(&&str, &&str)| {
        !INCIDENTAL.contains(name) && env::var_os(name).is_none_or(|own| own != **value)
    };
    let environment = variables.iter().filter(is_set_by_shim);
    let environment = environment.map(|(name, value)| ((*name).to_owned(), value.into())).collect();
    is_plain.then(|| Tool { path: path.into(), environment })
}
