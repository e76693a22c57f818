//! `task.yaml`.

use crate::config::values::file_name;
use crate::error::Result;
use crate::model::FileNames;
use crate::open::package::tree::Tree;
use crate::open::yaml::Yaml;

pub const FILE: &str = "task.yaml";
/// task-maker writes `task.yaml` from this, where there is one. Its defaults are task-maker's.
pub const ORIGINAL: &str = "task.yaml.orig";

pub struct Metadata {
    pub yaml: Yaml,
    pub is_original: bool,
}

impl Metadata {
    pub fn read(tree: &Tree<'_>) -> Result<Self> {
        let is_original = tree.existing(ORIGINAL)?.is_some();
        Ok(Self { yaml: tree.yaml(if is_original { ORIGINAL } else { FILE })?, is_original })
    }

    /// A key, or its Italian name.
    pub fn either(&self, keys: [&str; 2]) -> Option<&Yaml> {
        keys.iter().find_map(|key| self.yaml.get(key))
    }

    pub fn file_names(&self) -> Result<FileNames> {
        let name = |key: &str, default: &str| match self
            .yaml
            .entries()?
            .iter()
            .find(|entry| entry.key() == key)
        {
            None => Ok((!self.is_original).then(|| default.to_owned())),
            Some(entry) if entry.is_nothing() => Ok(None),
            Some(entry) => file_name(entry.text()?).map_err(|rule| entry.error(rule)),
        };
        let input = name("infile", "input.txt")?;
        Ok(FileNames { input, output: name("outfile", "output.txt")? })
    }
}
