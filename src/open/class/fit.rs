//! Which problem a student's file is for, going by its name and its folders.

use super::entries::HandedIn;

/// How well a file fits a problem, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Name,
    Folder,
    PartOfName,
    PartOfFolder,
    OnlyProblem,
    /// It fits no problem, or several equally.
    Nothing,
}

/// How well `file` fits the problem that it fits best, and that problem's position.
pub fn best(file: &HandedIn, problems: &[&str]) -> (Fit, Option<usize>) {
    let stated = file.problem.as_deref();
    let by_default = (problems.len() == 1 && stated.is_none()).then_some(Fit::OnlyProblem);
    let fits = Vec::from_iter(
        problems.iter().map(|problem| fit(&file.name, stated, problem).or(by_default)),
    );
    let best = fits.iter().flatten().min();
    let mut positions = (0..fits.len()).filter(|&at| fits[at].as_ref() == best);
    match (best, positions.next(), positions.next()) {
        (Some(&best), position, None) => (best, position),
        _ => (Fit::Nothing, None),
    }
}

/// Whether the path `name` leads through a folder of `problem`, whatever the file itself is called.
pub fn is_in_folder_of(name: &str, problem: &str) -> bool {
    let folders = name.rsplit_once('/').map_or("", |(folders, _)| folders);
    fit(&format!("{folders}/"), None, problem) == Some(Fit::Folder)
}

/// `stated` is the problem that the user's pattern gives the file.
fn fit(path: &str, stated: Option<&str>, problem: &str) -> Option<Fit> {
    let wanted = words(problem);
    // `hw_1` is `hw1`, but `1-2` is not `12`.
    let numbers = |text: &str| {
        text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).count()
    };
    let has_the_letters = |text: &str| {
        !wanted.is_empty()
            && words(text).concat() == wanted.concat()
            && numbers(text) == numbers(problem)
    };
    let is = |text: &str| text.eq_ignore_ascii_case(problem) || has_the_letters(text);
    let holds = |text: &str| {
        let text = without_copy_number(text);
        let has_run = |words: Vec<String>| words.windows(wanted.len()).any(|run| run == wanted);
        !wanted.is_empty() && (has_run(words(text)) || has_run(words(&split_camel_case(text))))
    };
    if let Some(named) = stated {
        return is(named).then_some(Fit::Folder);
    }
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let folders = || {
        folders.split('/').map(|folder| {
            [".zip", ".tar.gz", ".tgz", ".tar"]
                .iter()
                .fold(folder, |name, end| name.trim_end_matches(end))
        })
    };
    let fits = [
        (is(stem), Fit::Name),
        (folders().any(is), Fit::Folder),
        (holds(stem), Fit::PartOfName),
        (folders().any(holds), Fit::PartOfFolder),
    ];
    fits.into_iter().find_map(|(fits, how)| fits.then_some(how))
}

/// `q1` for `q1 (2)` and `q1 2`, as a browser and macOS name a copy.
fn without_copy_number(name: &str) -> &str {
    let is_digit = |c: char| c.is_ascii_digit();
    let in_brackets = || name.strip_suffix(')')?.trim_end_matches(is_digit).strip_suffix('(');
    let after_number = || {
        name.trim_end_matches(is_digit).strip_suffix(' ').filter(|rest| rest.ends_with(is_digit))
    };
    in_brackets().or_else(after_number).unwrap_or(name)
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// `Reverse String` for `ReverseString`.
fn split_camel_case(text: &str) -> String {
    let mut split = String::new();
    for letter in text.chars() {
        if letter.is_uppercase()
            && split.ends_with(|last: char| last.is_lowercase() || last.is_numeric())
        {
            split.push(' ');
        }
        split.push(letter);
    }
    split
}
