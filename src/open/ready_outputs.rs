//! Finds each case's output among the files that were handed in for an output-only task.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::draft::Draft;
use super::read_from::ReadFrom;
use crate::build::files_in;
use crate::error::{Context, Result, bail, error};
use crate::fs;
use crate::model::LimitOrigin;
use crate::store::output_name;
use crate::text::show;

/// Those of an output, the likeliest first.
const EXTENSIONS: [&str; 5] = ["out", "output", "txt", "ans", ""];

pub fn assign(folder: &Path, draft: &mut Draft<'_>, read_from: &ReadFrom) -> Result<()> {
    read_from.add(folder);
    folder.read_dir().or_cannot("read the outputs in", folder)?;
    for problem in &mut draft.set.problems {
        if problem.partner().is_some() || problem.passes > Some(1) {
            bail!(
                "--judge-outputs cannot judge a problem that is interactive or has several passes"
            );
        }
        // Nothing runs, so no time limit need be inferred.
        problem.timing.origin = LimitOrigin::Stated;
    }
    let mut files = files_in(folder);
    files.retain(|file| extension_rank(file).is_some() && !fs::name_of(file).starts_with("input"));
    let mut by_key = HashMap::<_, Vec<_>>::new();
    files.iter().for_each(|file| by_key.entry(key_of(file)).or_default().push(file));

    let mut owners = BTreeMap::<&PathBuf, String>::new();
    for case in &mut draft.cases {
        let mut fitting = by_key.get(&key_of(&case.path)).cloned().unwrap_or_default();
        fitting.retain(|file| shared_folders(file, &case.path).is_some());
        let rank = |file: &PathBuf| {
            let is_exact = file.file_stem() == case.path.file_stem();
            (Reverse(shared_folders(file, &case.path)), !is_exact, extension_rank(file))
        };
        fitting.sort_by_cached_key(|file| rank(file));
        if let [first, second, ..] = fitting[..]
            && rank(first) == rank(second)
        {
            let [first, second] = [first, second].map(|file| show::path(file));
            bail!("both {first} and {second} could be the output for {}", case.name);
        }
        if let Some(&file) = fitting.first()
            && let Some(other) = owners.insert(file, case.name.clone())
        {
            let error =
                error!("{} could be the output for {other} or for {}", show::path(file), case.name);
            return Err(error.with_help("put the outputs in folders as the cases are"));
        }
        let usual =
            PathBuf::from(fs::with_slashes(&output_name(&case.path)).replace("input", "output"));
        let file = folder.join(fitting.first().copied().unwrap_or(&usual));
        read_from.add(&file);
        Arc::make_mut(&mut case.extra).ready_output = Some(file);
    }
    let unused = files.iter().filter(|file| !owners.contains_key(file));
    let unused = Vec::from_iter(unused.map(|file| fs::with_slashes(file)));
    if !unused.is_empty() && !draft.set.is_partial {
        draft
            .set
            .warnings
            .push(format!("these files are the output for no case: {}", show::some_of(&unused)));
    }
    Ok(())
}

fn extension_rank(file: &Path) -> Option<usize> {
    let extension = file.extension().unwrap_or_default();
    EXTENSIONS.iter().position(|known| extension.eq_ignore_ascii_case(known))
}

/// What the names of an input and of its output have in common: `input7.txt` and `output_007.txt` give `7`.
fn key_of(file: &Path) -> String {
    let stem = fs::stem_of(file).to_lowercase();
    let bare = ["input", "output"].iter().find_map(|word| stem.strip_prefix(word)).unwrap_or(&stem);
    bare.trim_start_matches(['_', '-', '.', '0']).to_owned()
}

/// How many folders at the ends of their paths two files share. `None` if they are in different groups. A
/// folder such as `output`, or the one at the top of a zip, is no group.
fn shared_folders(output: &Path, input: &Path) -> Option<usize> {
    let [outputs, inputs] = [output, input].map(|file| Vec::from_iter(file.iter().rev().skip(1)));
    let shared = outputs.iter().zip(&inputs).take_while(|(left, right)| left == right).count();
    let is_container =
        |name: &&OsStr| ["input", "in", "tests", "testdata", "data"].iter().any(|it| name == it);
    let is_other_group =
        shared == 0 && !outputs.is_empty() && !inputs.first().is_none_or(is_container);
    (!is_other_group).then_some(shared)
}
