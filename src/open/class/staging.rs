//! The copy of a student's files that is all their compiler and their program will see.

use std::path::{Path, PathBuf};

use super::entries::HandedIn;
use crate::build::BuildContext;
use crate::error::{Result, cause};
use crate::fs::{self, Blob};
use crate::open::kinds;
use crate::open::stage::Stage;
use crate::text::{decode, show};

const LARGEST_FILE: u64 = 16 << 20;
const LARGEST_IN_ALL: usize = 128 << 20;

/// What becomes of a source that is not UTF-8, in a language that would take it as it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OldText {
    Recoded,
    Kept,
}

pub struct Staging<'a> {
    context: BuildContext<'a>,
    old_text: OldText,
    /// A source has strings that would differ with the other kind of `old_text`.
    pub has_old_strings: bool,
    stage: Stage,
    size: usize,
}

impl<'a> Staging<'a> {
    pub fn new(old_text: OldText, context: BuildContext<'a>) -> Self {
        Self { context, old_text, has_old_strings: false, stage: Stage::default(), size: 0 }
    }

    /// Gives the file's path in the copy, or why it cannot be there.
    pub fn add(&mut self, file: &HandedIn) -> std::result::Result<PathBuf, String> {
        let mut content = fs::read_start(Blob::File(&file.path), LARGEST_FILE + 1)
            .map_err(|error| cause(&error))?;
        if content.len() as u64 > LARGEST_FILE || self.size + content.len() > LARGEST_IN_ALL {
            return Err(format!(
                "it is larger than {}, or too much with the other files",
                show::size(LARGEST_FILE)
            ));
        }
        if str::from_utf8(&content).is_err() && self.is_recoded(file.name.as_ref(), &content) {
            content = decode::legacy(&content, self.context.encoding).into_bytes();
        }
        self.size += content.len();
        let name = usual_place(file);
        let mut places = [name.clone()]
            .into_iter()
            .chain((2..).map(|copy: u32| Path::new(&format!("({copy})")).join(&name)));
        let place = places.find(|place| self.stage.has_room_for(place)).unwrap_or_default();
        self.stage.0.extend(
            file.alias.as_ref().map(|alias| (place.with_file_name(alias), content.clone())),
        );
        self.stage.0.insert(place.clone(), content);
        Ok(place)
    }

    /// Gives the path of an empty folder in the copy. A hidden file keeps it there.
    pub fn add_folder(&mut self, folder: &HandedIn) -> PathBuf {
        let place = usual_place(folder);
        let keeper = place.join(".keep");
        if self.stage.has_room_for(&keeper) {
            self.stage.0.insert(keeper, Vec::new());
        }
        place
    }

    /// Java sources are recoded when they are built, and a Python source may state its own encoding.
    fn is_recoded(&mut self, name: &Path, content: &[u8]) -> bool {
        let states_encoding = content
            .split(|&byte| byte == b'\n')
            .take(2)
            .any(|line| memchr::memmem::find(line, b"coding").is_some());
        match self.context.languages.of_file(name) {
            Some("python" | "pypy") => !states_encoding,
            Some("java") => false,
            None if !kinds::is_header(&name.to_string_lossy()) => false,
            _ if content.contains(&0) => true,
            _ => {
                let has_string = |line: &[u8]| line.iter().any(|byte| b"\"'`".contains(byte));
                let mut lines = content.split(|&byte| byte == b'\n');
                self.has_old_strings |= lines.any(|line| !line.is_ascii() && has_string(line));
                self.old_text == OldText::Recoded
            }
        }
    }

    pub fn text_of(&self, place: &Path) -> &[u8] {
        self.stage.0.get(place).map_or(&[], Vec::as_slice)
    }

    /// Writes the copy.
    pub fn finish(&mut self) -> Result<PathBuf> {
        std::mem::take(&mut self.stage).folder(self.context.cache)
    }
}

/// Its path in the copy, unless another file has taken that.
fn usual_place(file: &HandedIn) -> PathBuf {
    Path::new(file.problem.as_deref().unwrap_or_default()).join(&file.name)
}
