//! A problem from Competitive Companion becomes a folder with `tests/` and a `config.toml`.
//!
//! Anyone may have sent it. So its text decides only a plain name, some numbers and the content of new files.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::one::as_test_text;
use crate::config::DEFAULT_FILE;
use crate::error::{Context, Result};
use crate::fs::{self, Blob, PendingFile};
use crate::open::contest::{Samples, is_common_word};
use crate::open::folder::holds_cases;
use crate::store::is_marked;
use crate::text::{decode, show};

const LONGEST_NAME: usize = 40;
/// A folder with one of these names would change what a command means.
const RESERVED_NAMES: [&str; 9] =
    ["add", "exec", "harden", "verify", "grade", "src", "bin", "sols", "solutions"];

#[derive(Deserialize)]
pub struct SentProblem {
    pub name: String,
    url: Option<String>,
    input: Option<Stream>,
    output: Option<Stream>,
    pub batch: Option<Batch>,
    #[serde(flatten)]
    pub samples: Samples,
}

#[derive(Deserialize)]
struct Stream {
    #[serde(rename = "fileName")]
    file_name: Option<String>,
}

/// The problems that one click has sent.
#[derive(Deserialize)]
pub struct Batch {
    pub id: String,
    pub size: usize,
}

impl SentProblem {
    /// Writes it below the working directory, and gives its folder. A folder that has just these files
    /// already is left as it is.
    pub fn save(&self) -> Result<PathBuf> {
        let (name, files) = (self.folder_name(), self.files());
        let names =
            (1..).map(|number| if number == 1 { name.clone() } else { format!("{name}-{number}") });
        let folder =
            names.map(PathBuf::from).find(|folder| can_take(folder, &files)).unwrap_or_default();
        let tests = folder.join("tests");
        std::fs::create_dir_all(&tests).or_cannot("create", &tests)?;
        for (name, content) in &files {
            let file = folder.join(name);
            if !file.exists() {
                PendingFile::add_new(&file, content).or_cannot("write", &file)?;
            }
        }
        Ok(folder)
    }

    /// `a` for `A. Watermelon` or `A - Watermelon`, and otherwise the words of the title.
    fn folder_name(&self) -> String {
        let title = decode::composed(&self.name).to_lowercase();
        let label = [". ", " - "]
            .iter()
            .filter_map(|mark| Some(title.split_once(mark)?.0))
            .min_by_key(|label| label.len());
        let label = label
            .map(|label| label.trim_start_matches("problem "))
            .filter(|label| (1..=3).contains(&label.len()));
        let words = label
            .unwrap_or(&title)
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty());
        let name = Vec::from_iter(words).join("-");
        match show::cut(&name, LONGEST_NAME).trim_end_matches('-') {
            "" => "problem".to_owned(),
            name if is_common_word(name)
                || RESERVED_NAMES.contains(&name)
                || fs::is_reserved_name(name) =>
            {
                format!("problem-{name}")
            }
            name => name.to_owned(),
        }
    }

    /// Each with its path in the problem's folder. The config is first, since it says whose folder that is.
    fn files(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let mut files = vec![(PathBuf::from(DEFAULT_FILE), self.config().into_bytes())];
        for (test, number) in self.samples.tests.iter().zip(1..) {
            // An answer comes before its input, so that no run finds the input alone.
            for (extension, text) in
                [("ans", self.samples.answer_of(test)), ("in", Some(&*test.input))]
            {
                let name = Path::new("tests").join(format!("sample-{number}.{extension}"));
                files.extend(text.map(|text| (name, as_test_text(text.as_bytes()))));
            }
        }
        files
    }

    fn config(&self) -> String {
        let comment = |text: &str| format!("# {}\n", show::one_line(text.as_bytes(), 200));
        let mut config: String =
            [&self.name].into_iter().chain(&self.url).map(|text| comment(text)).collect();
        config += "\n[problem.custom]\n";
        let file_name = |stream: &Option<Stream>| {
            let is_plain = |name: &&str| {
                let is_allowed = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
                name.len() <= LONGEST_NAME
                    && name.starts_with(char::is_alphanumeric)
                    && name.chars().all(is_allowed)
            };
            stream
                .as_ref()
                .and_then(|stream| stream.file_name.as_deref())
                .filter(is_plain)
                .unwrap_or_default()
                .to_owned()
        };
        let (input, output) = (file_name(&self.input), file_name(&self.output));
        let settings = [
            (
                "time_limit",
                self.samples.time_limit().map(|limit| format!("{}ms", limit.as_millis())),
            ),
            ("memory_limit", self.samples.memory_limit_mib().map(|size| format!("{size}MiB"))),
            ("file_io", (input != output).then(|| format!("{input}:{output}"))),
        ];
        for (key, value) in settings.into_iter().filter_map(|(key, value)| Some((key, value?))) {
            let _ = writeln!(config, "{key} = \"{value}\"");
        }
        if self.samples.is_interactive() {
            config += "# This problem is interactive, so its samples have no answers. Judging it takes an interactor.\n";
        }
        config
    }
}

/// Whether `folder` is new, holds only the user's sources so far, or has been given these very files before.
fn can_take(folder: &Path, files: &[(PathBuf, Vec<u8>)]) -> bool {
    let is_free = |path: &Path| path.symlink_metadata().is_err();
    let is_plain_folder =
        |path: &Path| is_free(path) || path.symlink_metadata().is_ok_and(|found| found.is_dir());
    let is_there = |(name, content): &(PathBuf, Vec<u8>)| {
        let start = fs::read_start(Blob::File(&folder.join(name)), content.len() as u64 + 1);
        start.is_ok_and(|start| start == *content)
    };
    let has_only_sources = || {
        let has_only_files =
            fs::entries(folder).all(|entry| entry.is_file() && !entry.ends_with(DEFAULT_FILE));
        has_only_files && !is_marked(folder) && !holds_cases(folder)
    };
    let is_same_problem = || {
        is_there(&files[0])
            && files.iter().all(|file| is_free(&folder.join(&file.0)) || is_there(file))
    };
    is_plain_folder(folder)
        && is_plain_folder(&folder.join("tests"))
        && (has_only_sources() || is_same_problem())
}
