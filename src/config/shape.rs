//! A shape as a flag or a key gives it: as text, or as the name of a file.

use std::path::{Path, PathBuf};

use super::value::Value;
use super::values::Parsed;
use crate::error::{Context, Error, Result};
use crate::fs::{self, Blob};
use crate::shape::Shape;
use crate::text::{Mistake, decode};

const LARGEST_FILE: u64 = 1 << 20;

#[derive(Clone, Debug)]
pub enum ShapeSource {
    /// `place` is where it was given.
    Text {
        text: String,
        place: String,
    },
    File(PathBuf),
}

impl ShapeSource {
    pub fn parse(text: &str) -> Parsed<Self> {
        Ok(Self::new(text, "--shape".to_owned(), Path::new("")))
    }

    pub(super) fn read(value: Value<'_>) -> Result<Self> {
        let place = format!("the shape at {}", value.document.place(value.span()));
        Ok(Self::new(value.string()?, place, value.document.folder()))
    }

    fn new(text: &str, place: String, folder: &Path) -> Self {
        let file = folder.join(text);
        match fs::has_extension(&file, "shape") || (!text.contains(':') && file.is_file()) {
            true => Self::File(file),
            false => Self::Text { text: text.to_owned(), place },
        }
    }

    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File(file) => Some(file),
            Self::Text { .. } => None,
        }
    }

    pub fn load(&self) -> Result<Shape> {
        let bytes = match self {
            Self::Text { text, .. } => text.clone().into_bytes(),
            Self::File(file) => {
                fs::read_start(Blob::File(file), LARGEST_FILE).or_cannot("read", file)?
            }
        };
        let text = String::from_utf8_lossy(&decode::to_plain(&bytes))
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        Shape::parse(&text).map_err(|mistake| self.error(&text, *mistake))
    }

    /// Like [`Self::load`], for a shape that must be able to generate.
    pub fn load_generator(&self) -> Result<Shape> {
        let shape = self.load()?;
        shape
            .check_as_generator()
            .map_err(|mistake| self.error(shape.text(), *mistake))
            .map(|()| shape)
    }

    fn error(&self, text: &str, mistake: Mistake) -> Error {
        let place = match self {
            Self::Text { place, .. } => Path::new(place),
            Self::File(file) => file,
        };
        Error::in_file(place, text.as_bytes(), mistake)
    }
}
