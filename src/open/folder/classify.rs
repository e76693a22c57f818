//! Sorts the files of a listing into cases, their expected files, and the rest.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::course_files::{self, CourseFiles};
use super::layout;
use super::listing::{FileId, Kind, Listing, Located};
use super::pairing::{Answer, Claim, Pairing};
use super::roots::{Inputs, Roots};
use super::words::{self, Name};
use crate::error::{Result, error};
use crate::open::reason::Reason;
use crate::store::MARKER;
use crate::text::show;

#[derive(Clone, Copy)]
pub struct Pair {
    pub input: FileId,
    pub answer: Option<Answer>,
}

/// What a file is, unless it turns out to be another's answer.
#[derive(Clone, Copy)]
enum Class {
    Input(Option<Answer>),
    NoCase(Reason),
}

#[derive(Default)]
pub struct Sorted {
    pub pairs: Vec<Pair>,
    pub ignored: Vec<(FileId, Reason)>,
    pub unpaired_in_mirror: Vec<FileId>,
    pub has_course_files: bool,
}

pub fn sort_out(
    settings: &Inputs,
    roots: &Roots,
    inputs: &Listing,
    mirror: Option<&Listing>,
) -> Result<Sorted> {
    // Pairing comes first, because being an input's answer is what keeps `output0.txt` from
    // being a case. Ignored inputs pair too, so that their answers do not look lost.
    let mut pairing = Pairing::new(inputs, mirror, roots.is_mirror_named);
    let mut classes = pair_by_layout(settings, inputs, &mut pairing);
    pair_by_words(inputs, &mut classes, &mut pairing);
    pair_by_rare_layouts(inputs, &mut classes, &mut pairing);
    if let Some(file) = &roots.single_file {
        return single_case(inputs, Path::new(file), &classes, &mut pairing);
    }

    let course_stems = adopt_course_files(inputs, &mut classes, &mut pairing);

    let surroundings = Surroundings::of(inputs, &classes);
    let (unpaired_in_mirror, has_course_files) =
        (pairing.unpaired_in_mirror(), !course_stems.is_empty());
    let mut sorted = Sorted { unpaired_in_mirror, has_course_files, ..Sorted::default() };
    let is_of_a_course = |name| has_course_files && course_stems.contains(layout::stem(name));
    for (id, class) in inputs.ids().zip(classes) {
        let name = inputs.name(id);
        let reason = match (pairing.claim_on(id), class) {
            (Claim::Used, _) => continue,
            (Claim::Spare, _) => Reason::SpareAnswer,
            _ if settings.ignore.matches(name) => Reason::IgnoreSetting,
            (_, Class::NoCase(_)) if is_of_a_course(name) && course_files::is_one(name) => continue,
            (_, Class::NoCase(Reason::NoInput)) if inputs.get(id).is_program() => Reason::Program,
            (_, Class::NoCase(reason)) => reason,
            (_, Class::Input(None))
                if !is_of_a_course(name)
                    && let Some(reason) = surroundings.rule_out(name) =>
            {
                reason
            }
            (_, Class::Input(answer)) => {
                sorted.pairs.push(Pair { input: id, answer });
                continue;
            }
        };
        sorted.ignored.push((id, reason));
    }
    Ok(sorted)
}

fn pair_by_layout(settings: &Inputs, inputs: &Listing, pairing: &mut Pairing<'_>) -> Vec<Class> {
    let marked = inputs.ids().filter_map(|id| inputs.name(id).strip_suffix(MARKER));
    let other_outputs: Vec<_> =
        marked.filter(|folder| folder.is_empty() || folder.ends_with('/')).collect();
    let find = |id| match (inputs.kind(id), inputs.name(id)) {
        (Kind::SkippedFolder(reason), _) => Class::NoCase(reason),
        (_, name) if layout::is_hidden(name) => Class::NoCase(Reason::Hidden),
        (_, name) if other_outputs.iter().any(|folder| name.starts_with(folder)) => {
            Class::NoCase(Reason::OtherOutput)
        }
        (Kind::BrokenFolder, _) => Class::Input(None),
        (_, name) if layout::is_plainly_answer(name) => Class::NoCase(Reason::NoInput),
        _ => as_input(inputs.get(id), settings, pairing),
    };
    let classes: Vec<_> = inputs.ids().map(find).collect();

    // Spare answers are rare, and looking for them would be most of the cost of pairing.
    let lacks_input = |id: FileId| matches!(classes[id.index()], Class::NoCase(Reason::NoInput));
    let is_left_over = |id: FileId| pairing.claim_on(id) == Claim::None && lacks_input(id);
    if pairing.mirror.is_some() || inputs.ids().any(is_left_over) {
        let cases = inputs.ids().filter(|id| matches!(classes[id.index()], Class::Input(_)));
        cases.for_each(|id| pairing.note_spares(inputs.name(id)));
    }
    classes
}

fn as_input(file: Located<'_>, settings: &Inputs, pairing: &mut Pairing<'_>) -> Class {
    let name = file.name();
    let fits_a_layout = layout::is_input_name(name);
    if !fits_a_layout && layout::is_answer_name(name) {
        return Class::NoCase(Reason::NoInput);
    }
    if !fits_a_layout && !settings.include.matches(name) {
        return Class::NoCase(layout::reason_by_extension(name));
    }
    if file.is_program() {
        return Class::NoCase(Reason::Program);
    }
    let answer = if fits_a_layout { pairing.by_layout(name) } else { pairing.by_any_name(name) };
    // `license.in` with its `license.ans` is a case after all.
    match answer {
        None if layout::is_answer_name(name) => Class::NoCase(Reason::NoInput),
        None if layout::is_project_file(name) => Class::NoCase(Reason::Companion),
        answer => Class::Input(answer),
    }
}

/// Pairs what the layouts have left over.
fn pair_by_words(inputs: &Listing, classes: &mut [Class], pairing: &mut Pairing<'_>) {
    let is_loose = |id: FileId| match classes[id.index()] {
        Class::Input(answer) => answer.is_none(),
        Class::NoCase(reason) => matches!(reason, Reason::NoInput | Reason::UnknownExtension),
    };
    let loose = pairing.loose_answers(is_loose);
    // An input that has no answer yet has the first claim: `ans1.txt` is for `in1.txt`, and not for
    // an `input1.txt` that has its `output1.txt`.
    let is_answered = |id: &FileId| matches!(classes[id.index()], Class::Input(Some(_)));
    let (answered, unanswered): (Vec<_>, Vec<_>) = inputs.ids().partition(is_answered);
    for id in unanswered.into_iter().chain(answered) {
        let class = &mut classes[id.index()];
        let (chosen, is_unknown) = match *class {
            Class::Input(_) if loose.is_empty() => continue,
            Class::Input(chosen) => (chosen, false),
            Class::NoCase(Reason::UnknownExtension) => (None, true),
            Class::NoCase(_) => continue,
        };
        let name = Name::of(inputs.name(id));
        let answer = pairing.by_words(&name, chosen, &loose);
        if !is_unknown || answer.is_some() {
            *class = Class::Input(answer);
        } else if name.has_input_extension() {
            *class = Class::Input(pairing.by_any_name(inputs.name(id)));
        }
    }
}

fn pair_by_rare_layouts(inputs: &Listing, classes: &mut [Class], pairing: &mut Pairing<'_>) {
    if !classes.iter().any(|class| matches!(class, Class::NoCase(Reason::UnknownExtension))) {
        return;
    }
    for (id, class) in inputs.ids().zip(classes) {
        let chosen = match *class {
            Class::Input(chosen) => chosen,
            Class::NoCase(Reason::UnknownExtension) => None,
            Class::NoCase(_) => continue,
        };
        if let Some(answer) = pairing.by_rare_layout(inputs.name(id), chosen) {
            *class = Class::Input(Some(answer));
        }
    }
}

/// Makes a case of each `NAME.args` or the like that has no input. Gives the stems of all cases with such files.
fn adopt_course_files<'a>(
    inputs: &'a Listing,
    classes: &mut [Class],
    pairing: &mut Pairing<'_>,
) -> FxHashSet<&'a str> {
    let is_other = |id: &FileId| {
        matches!(
            classes[id.index()],
            Class::NoCase(Reason::UnknownExtension | Reason::NotForSolving)
        )
    };
    let is_input = |id: &FileId| {
        matches!(classes[id.index()], Class::Input(_)) && pairing.claim_on(*id) == Claim::None
    };
    let others = inputs.ids().filter(is_other).map(|id| (id, inputs.get(id)));
    let found = CourseFiles::among(others, inputs.ids().filter(is_input).map(|id| inputs.name(id)));
    for id in found.in_place_of_inputs {
        classes[id.index()] = Class::Input(pairing.by_any_name(inputs.name(id)));
    }
    found.stems
}

/// Where the cases of a tree are, which tells a stray note or script from an input without an answer.
struct Surroundings<'a> {
    /// The folders that hold a folder of cases called `in` or the like, each with its final `/`.
    task_folders: FxHashSet<&'a str>,
}

impl<'a> Surroundings<'a> {
    /// What lies beside the tests in a task's folder, in the layouts that have an input folder.
    const TOOL_FOLDERS: &'static str =
        "gen sol att check cor statement testo files scripts solutions";

    fn of(inputs: &'a Listing, classes: &[Class]) -> Self {
        let cases = inputs.ids().filter(|id| matches!(classes[id.index()], Class::Input(_)));
        let folders = cases.filter_map(|id| layout::split(inputs.name(id)).0.strip_suffix('/'));
        let holding = folders.map(layout::split).filter(|(_, name)| words::is_input_word(name));
        Self { task_folders: holding.map(|(above, _)| above).collect() }
    }

    /// Why a file that has no answer is no case after all.
    fn rule_out(&self, path: &str) -> Option<Reason> {
        if path.ends_with(".in") {
            return None;
        }
        // ProgTest gives each answer twice, and this one has the line ends of Windows.
        if layout::stem(path).ends_with("_out_win") {
            return Some(Reason::SpareAnswer);
        }
        if words::is_plainly_answer(path) {
            return Some(Reason::NoInput);
        }
        let (folder, file) = layout::split(path);
        let (above, folder_name) = layout::split(folder.trim_end_matches('/'));
        let is_tool = Self::TOOL_FOLDERS.split(' ').any(|name| name == folder_name)
            && self.task_folders.contains(above);
        let is_note = self.task_folders.contains(folder)
            && !file.contains(|c: char| c.is_ascii_digit())
            && !Name::of(file).says_input();
        (is_tool || is_note).then_some(Reason::BesideCases)
    }
}

/// A file that the user names is a case whatever it is called, unless it is plainly something else.
fn single_case(
    inputs: &Listing,
    file: &Path,
    classes: &[Class],
    pairing: &mut Pairing<'_>,
) -> Result<Sorted> {
    let name = show::distinct_path(file);
    let found = inputs.named_like(&name).max_by_key(|&id| inputs.name(id) == name);
    let refuse = |what: &str| error!("{name} is {what}, not a case");
    let id = found.ok_or_else(|| refuse("gone"))?;
    if inputs.get(id).is_program() {
        return Err(refuse("a program").with_help("a solver goes after --cmd"));
    }
    if layout::reason_by_extension(&name) == Reason::Archive {
        return Err(refuse("an archive").with_help("unpack it first"));
    }
    if layout::is_answer_name(&name) && !layout::is_input_name(&name) {
        return Err(refuse("an expected file"));
    }
    let answer = match classes[id.index()] {
        Class::Input(Some(answer)) => Some(answer),
        _ if layout::is_answer_name(&name) => pairing.by_layout(inputs.name(id)),
        _ => pairing.by_any_name(inputs.name(id)),
    };
    let has_course_files = course_files::are_beside(&inputs.get(id).path());
    Ok(Sorted { pairs: vec![Pair { input: id, answer }], has_course_files, ..Sorted::default() })
}
