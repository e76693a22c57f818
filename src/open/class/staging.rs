//! The copy of a student's files that is all their compiler and their program will see.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use super::entries::HandedIn;
use crate::build::{BuildContext, files_in};
use crate::error::{Result, cause};
use crate::fs::{self, Blob};
use crate::open::stage::Stage;
use crate::text::{decode, show};

const LARGEST_FILE: u64 = 16 << 20;
const LARGEST_IN_ALL: usize = 128 << 20;

/// What the tests are written in, and so which bytes a program's strings must have.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Text {
    Ascii,
    Utf8,
    Legacy,
}

pub struct Staging<'a> {
    context: BuildContext<'a>,
    tests: LazyCell<Text, Box<dyn FnOnce() -> Text + 'a>>,
    stage: Stage,
    size: usize,
}

impl<'a> Staging<'a> {
    pub fn new(tests: &'a Path, context: BuildContext<'a>) -> Self {
        let text_of = move |file: &PathBuf| {
            let start = fs::read_start(Blob::File(&tests.join(file)), 1 << 16).unwrap_or_default();
            let is_text =
                !start.contains(&0) && !super::kinds::has_extension(&file.to_string_lossy(), "pdf");
            match str::from_utf8(&start) {
                _ if !is_text || start.is_ascii() => Text::Ascii,
                Err(error) if error.error_len().is_some() => Text::Legacy,
                _ => Text::Utf8,
            }
        };
        let find = move || files_in(tests).iter().map(text_of).max().unwrap_or(Text::Ascii);
        Self {
            context,
            tests: LazyCell::new(Box::new(find) as _),
            stage: Stage::default(),
            size: 0,
        }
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
    fn is_recoded(&self, name: &Path, content: &[u8]) -> bool {
        let states_encoding = content
            .split(|&byte| byte == b'\n')
            .take(2)
            .any(|line| memchr::memmem::find(line, b"coding").is_some());
        match self.context.languages.of_file(name) {
            Some("python" | "pypy") => !states_encoding,
            Some("java") => false,
            None if !super::kinds::is_header(&name.to_string_lossy()) => false,
            _ if content.contains(&0) => true,
            // Recoding makes a string longer, so that it may no longer fit its array.
            Some("c" | "cpp") | None if *self.tests == Text::Ascii => self.trips_compiler(content),
            _ => *self.tests != Text::Legacy,
        }
    }

    /// Whether a C source that is not UTF-8 has wide strings, or characters that end in a backslash's byte.
    fn trips_compiler(&self, content: &[u8]) -> bool {
        let text = decode::legacy(content, self.context.encoding);
        let backslashes = |bytes: &[u8]| memchr::memchr_iter(b'\\', bytes).count();
        ["L\"", "L'"].iter().any(|start| text.contains(start))
            || backslashes(text.as_bytes()) != backslashes(content)
    }

    pub fn text_of(&self, place: &Path) -> &[u8] {
        self.stage.0.get(place).map_or(&[], Vec::as_slice)
    }

    /// Writes the copy, and makes room for the next student's.
    pub fn finish(&mut self) -> Result<PathBuf> {
        self.size = 0;
        std::mem::take(&mut self.stage).folder(self.context.cache)
    }
}

/// Its path in the copy, unless another file has taken that.
fn usual_place(file: &HandedIn) -> PathBuf {
    Path::new(file.problem.as_deref().unwrap_or_default()).join(&file.name)
}
