//! The configs in the folders on the way down to a problem. Each fills the gaps of those below it.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::places::homes_of;
use crate::config::{Config, DEFAULT_FILE};
use crate::error::Result;
use crate::fs;

pub struct Configs<'a> {
    of_command: &'a Config,
    /// No config above this folder is read. The working directory is the empty path.
    top: &'a Path,
    known: HashMap<PathBuf, Option<Rc<Config>>>,
}

impl<'a> Configs<'a> {
    pub fn new(of_command: &'a Config, top: &'a Path) -> Self {
        Self { of_command, top, known: HashMap::new() }
    }

    /// `None` if the command's own config counts. For `a.cpp`, the problem's folder can be `a/` beside it.
    pub fn of_source(&mut self, source: &Path) -> Result<Option<Rc<Config>>> {
        let (homes, stem) = (homes_of(source), fs::stem_of(source));
        let named = [stem.to_lowercase(), stem.into_owned()].map(|name| homes[0].join(name));
        let mut folders = named.iter().chain(&homes);
        let with_config = folders.find(|folder| folder.join(DEFAULT_FILE).is_file());
        self.of_folder(with_config.unwrap_or(&homes[0]))
    }

    pub fn of_folder(&mut self, folder: &Path) -> Result<Option<Rc<Config>>> {
        if let Some(known) = self.known.get(folder) {
            return Ok(known.clone());
        }
        let is_below_top = |parent: &&Path| {
            let way = parent.strip_prefix(self.top);
            way.is_ok_and(|way| {
                way.components()
                    .all(|step| matches!(step, Component::Normal(_) | Component::CurDir))
            })
        };
        let parent = folder.parent().filter(is_below_top).filter(|_| folder.file_name().is_some());
        let above = parent.map(|parent| self.of_folder(parent)).transpose()?.flatten();
        let own = above.as_deref().unwrap_or(self.of_command).of_folder(folder)?;
        let config = own.map(Rc::new).or(above);
        self.known.insert(folder.to_owned(), config.clone());
        Ok(config)
    }
}
