//! Whose a file is, by the way in which a course site, or the user's pattern, has named it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::{Captures, Regex, RegexBuilder, escape};

use crate::error::{Context, Result, bail, error};
use crate::fs::{self, Blob};
use crate::open::yaml::Yaml;
use crate::text::decode::{composed, to_utf8};

pub const GRADESCOPE_METADATA: &str = "submission_metadata.yml";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Moodle,
    Blackboard,
    Brightspace,
    Canvas,
    Folder,
    LoneFile,
    Pattern,
}

/// The first that fits a path is its layout.
const LAYOUTS: [(Layout, &str); 10] = [
    (
        Layout::Moodle,
        r"(?<student>[^/]+)_(?<id>[0-9]+)_assignsubmission_(?:file|onlinetext)_?/?(?<rest>.*)",
    ),
    (
        Layout::Blackboard,
        r"(?<student>[^/]+)_attempt_(?<time>[0-9]{4}(?:-[0-9]{2}){5})(?:\.txt|_(?<rest>.+))",
    ),
    (
        Layout::Brightspace,
        r"(?<id>[0-9]+)-[0-9]+ - (?<student>[^/]+?) - (?<time>[^/]*?[0-9]{4}[^/]*?)(?:/| - )(?<rest>.*)",
    ),
    (
        Layout::Canvas,
        r"(?<late>late_)?(?<student>anon_[^_/]+)_(?:[0-9]+_(?<rest>[^/]+)|text\.html|link\.html)",
    ),
    // A quiz has the user's id right after their name, of which only the ASCII letters are left.
    (
        Layout::Canvas,
        r"(?<student>[^/]*[^/0-9])(?<id>[0-9]+)_question_[0-9]+_[0-9]+_(?<rest>[^/]+)",
    ),
    (Layout::Canvas, r"(?<student>[0-9]+)_question_[0-9]+_[0-9]+_(?<rest>[^/]+)"),
    (Layout::Canvas, r"(?<student>[^/]+?)_(?<late>late_)?(?<id>[0-9]+)_[0-9]+_(?<rest>[^/]+)"),
    (
        Layout::Canvas,
        r"(?<student>[^/]+?)_(?<late>late_)?(?<id>[0-9]+)_(?<rest>text\.html|link\.html)",
    ),
    (Layout::Folder, r"(?<student>[^/]+)/(?<rest>.*)"),
    (Layout::LoneFile, r"(?<rest>(?<student>[^/]+?)(?:\.tar)?\.[^./]+)"),
];

static COMPILED: LazyLock<[(Layout, Regex); LAYOUTS.len()]> = LazyLock::new(|| {
    LAYOUTS.map(|(layout, text)| (layout, whole(text).expect("the pattern is well formed")))
});

/// What a path says about a file.
#[derive(Clone)]
pub struct Owner {
    pub layout: Layout,
    pub student: String,
    pub id: String,
    /// The file as the student called it, with its folders. It is empty if the path does not say.
    pub name: String,
    pub problem: Option<String>,
    /// When it was handed in, as figures from the year down. It is empty if the path does not say.
    pub time: Vec<u32>,
    /// The same as the path has it, which tells two uploads apart even in a language that is not read.
    pub upload: String,
    pub is_late: bool,
    /// What a site has put before the student's own name for the file.
    pub prefix: String,
}

impl Owner {
    /// Of a file that the teacher has named.
    pub fn of_any(name: String, problem: Option<String>) -> Self {
        let (student, id, time, upload, prefix) = Default::default();
        Self {
            layout: Layout::Folder,
            student,
            id,
            name,
            problem,
            time,
            upload,
            is_late: false,
            prefix,
        }
    }

    /// `pattern` replaces the known layouts.
    pub fn of(path: &str, pattern: Option<&Regex>) -> Option<Self> {
        match pattern {
            Some(pattern) => Some(Self::new(Layout::Pattern, &pattern.captures(path)?)),
            None => COMPILED
                .iter()
                .find_map(|(layout, regex)| Some(Self::new(*layout, &regex.captures(path)?))),
        }
    }

    fn new(layout: Layout, parts: &Captures<'_>) -> Self {
        let part = |group| parts.name(group).map(|found| found.as_str().trim().to_owned());
        let [student, id, name, upload] =
            ["student", "id", "rest", "time"].map(|group| part(group).unwrap_or_default());
        let time = if layout == Layout::Brightspace {
            english_time(&upload).unwrap_or_default()
        } else {
            numbers_in(&upload)
        };
        let prefix = parts[0][..parts.name("rest").map_or(0, |rest| rest.start())].to_owned();
        let is_late = parts.name("late").is_some();
        Self { layout, student, id, name, problem: part("problem"), time, upload, is_late, prefix }
    }

    pub fn is_exported(&self) -> bool {
        !matches!(self.layout, Layout::Folder | Layout::LoneFile | Layout::Pattern)
    }
}

fn numbers_in(text: &str) -> Vec<u32> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

/// `Mar 2, 2026 1100 AM`.
fn english_time(text: &str) -> Option<Vec<u32>> {
    let month = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
        .split(' ')
        .position(|name| text.contains(name))?;
    let (day, year, clock) = match numbers_in(text)[..] {
        [day, year, clock] => (day, year, clock),
        [day, year, hour @ ..24, minute @ ..60] => (day, year, hour * 100 + minute),
        _ => return None,
    };
    let ending = text.rsplit(|c: char| c.is_ascii_digit()).next()?.replace(['.', ' '], "");
    let clock = match ending.trim().to_lowercase().as_str() {
        "am" => clock % 1200,
        "pm" => clock % 1200 + 1200,
        // `오후 105` has its half of the day before the clock.
        "" if text.is_ascii() => clock,
        _ => return None,
    };
    Some(vec![year, month as u32, day, clock])
}

/// Whether one of Blackboard's receipts shows that its text box was used.
pub fn has_typed_text(receipt: &Path) -> bool {
    let text = fs::read_start(Blob::File(receipt), 1 << 16).unwrap_or_default();
    let text = String::from_utf8_lossy(&text);
    let field = text.split_once("Submission Field:").map_or("", |(_, rest)| rest.trim_start());
    let is_unused =
        ["There is no", "Comments:", "Files:"].iter().any(|start| field.starts_with(start));
    !field.is_empty() && !is_unused
}

/// Blackboard puts the assignment's name before each user name, and either may hold a `_`.
pub fn drop_assignment_name(owners: Vec<&mut Owner>) {
    let Some(first) = owners.first().map(|owner| owner.student.clone()) else { return };
    let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    let length = starts
        .find(|start| owners.iter().all(|owner| owner.student.starts_with(start)))
        .map_or(0, str::len);
    owners.into_iter().for_each(|owner| owner.student.replace_range(..length, ""));
}

/// `main.c` for `main-1.c`, and `a.tar.gz` for `a.tar-1.gz`, as Canvas numbers a file that it has seen before.
pub fn without_canvas_number(name: &str) -> Option<String> {
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let (bare, number) = stem.rsplit_once('-')?;
    (matches!(number.parse(), Ok(1..100_u8)) && !number.starts_with('0') && !bare.is_empty())
        .then(|| format!("{bare}{extension}"))
}

/// For each folder of Gradescope's export at `root`, the names and ids of those who handed it in.
pub fn gradescope_students(root: &Path) -> Result<HashMap<String, Vec<(String, String)>>> {
    let file = root.join(GRADESCOPE_METADATA);
    if !file.exists() {
        return Ok(HashMap::new());
    }
    let bytes = fs::read_start(Blob::File(&file), 256 << 20).or_cannot("read", &file)?;
    // The rest of each entry is its results and its history, which can be very long.
    let mut is_wanted = false;
    let text = String::from_utf8_lossy(&to_utf8(&bytes)).into_owned();
    let lines = text.lines().map(|line| {
        is_wanted =
            if line.starts_with("  :") { line.starts_with("  :submitters:") } else { is_wanted };
        if is_wanted || !line.starts_with(' ') { line } else { "" }
    });
    let yaml = Yaml::parse(&file, &Vec::from_iter(lines).join("\n"))?;
    let student = |person: &Yaml| {
        let text = |key| {
            person
                .get(key)
                .and_then(|value| value.text().ok())
                .map(|text| composed(text).into_owned())
        };
        Some((text(":name")?, text(":sid").or(text(":email")).unwrap_or_default()))
    };
    let students = |entry: &Yaml| {
        entry.get(":submitters").iter().flat_map(|all| all.items()).filter_map(student).collect()
    };
    Ok(yaml.entries()?.iter().map(|entry| (entry.key().to_owned(), students(entry))).collect())
}

fn whole(text: &str) -> std::result::Result<Regex, regex_lite::Error> {
    // The library ignores letter case only in ASCII.
    let in_either_case = |c: char| match c.is_ascii() || !(c.is_lowercase() || c.is_uppercase()) {
        true => c.to_string(),
        false => format!("(?:{}|{})", c.to_lowercase(), c.to_uppercase()),
    };
    let text: String = text.chars().map(in_either_case).collect();
    RegexBuilder::new(&format!("^{text}$")).case_insensitive(true).build()
}

/// The folder before the first placeholder, and the rest as a regular expression.
pub fn split_pattern(submissions: &Path) -> Result<(PathBuf, Option<Regex>)> {
    let text = submissions.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let (Some(first), false) = (text.find(['{', '*']), submissions.exists()) else {
        return Ok((submissions.to_owned(), None));
    };
    if !text.contains("{student}") {
        bail!("the pattern {text} has no {{student}}");
    }
    let (base, rest) =
        text[..first].rfind('/').map_or((".", &*text), |at| (&text[..=at], &text[at + 1..]));
    let mut expression = escape(&composed(rest.trim_end_matches('/'))).replace(r"\*", "[^/]*");
    // A name is far more likely to hold a `_` than an id is.
    for (name, shape) in [("student", "[^/]+?"), ("problem", "[^/]+?"), ("id", "[^/_]+?")] {
        let placeholder = escape(&format!("{{{name}}}"));
        let group = format!("(?<{name}>{shape})");
        expression = expression.replacen(&placeholder, &group, 1).replace(&placeholder, shape);
    }
    if expression.contains(r"\{") {
        bail!("the pattern {text} may have only {{student}}, {{problem}}, {{id}} and *");
    }
    let expression = whole(&format!("{expression}(?:/(?<rest>.*))?"));
    let base = Path::new(base).components().collect();
    Ok((base, Some(expression.map_err(|error| error!("bad pattern {text}: {error}"))?)))
}
