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
    /// Only the configs below this folder or below the working directory count for the folders in theirs.
    top: &'a Path,
    known: HashMap<PathBuf, Option<Rc<Config>>>,
}

impl<'a> Configs<'a> {
    pub fn new(of_command: &'a Config, top: &'a Path) -> Self {
        Self { of_command, top, known: HashMap::new() }
    }

    /// `None` if the command's own config counts. Of the problem's folders, only those that `count` do.
    pub fn of_source(
        &mut self,
        source: &Path,
        count: impl Fn(&PathBuf) -> bool,
    ) -> Result<Option<Rc<Config>>> {
        let (homes, stem) = (homes_of(source), fs::stem_of(source));
        // For `a.cpp`, the problem's folder can be `a/` beside it.
        let named = [stem.to_string(), stem.to_lowercase(), stem.to_uppercase()]
            .map(|name| homes[0].join(name));
        let mut folders = named.iter().chain(&homes).filter(|folder| count(folder));
        let with_config = folders.find(|folder| folder.join(DEFAULT_FILE).is_file());
        let Some(folder) = with_config.or(homes.iter().find(|home| count(home))) else {
            return Ok(None);
        };
        let from_here =
            folder.is_absolute().then(|| fs::relative_to(Path::new("."), folder)).flatten();
        self.of_folder(from_here.as_ref().unwrap_or(folder))
    }

    fn of_folder(&mut self, folder: &Path) -> Result<Option<Rc<Config>>> {
        if let Some(known) = self.known.get(folder) {
            return Ok(known.clone());
        }
        let is_below_top = |parent: &&Path| {
            let way = parent.strip_prefix(self.top).unwrap_or(parent);
            way.components().all(|step| matches!(step, Component::Normal(_) | Component::CurDir))
        };
        let parent = folder.parent().filter(is_below_top).filter(|_| folder.file_name().is_some());
        let above = parent.map(|parent| self.of_folder(parent)).transpose()?.flatten();
        let own = above.as_deref().unwrap_or(self.of_command).of_folder(folder)?;
        let config = own.map(Rc::new).or(above);
        self.known.insert(folder.to_owned(), config.clone());
        Ok(config)
    }
}
