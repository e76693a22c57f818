//! The settings of a group or a case, which `generators.yaml` can hold in place of their own file.

use std::path::PathBuf;

use crate::open::yaml::Yaml;

pub const FILE: &str = "generators/generators.yaml";

#[derive(Clone)]
pub struct Settings {
    pub text: String,
    /// Where they are written: a file, and the line at which they start.
    pub origin: (PathBuf, usize),
}

impl Settings {
    pub fn inline(yaml: &Yaml) -> Self {
        let text = yaml.text().map_or_else(|_| yaml.to_line() + "\n", str::to_owned);
        Self { text, origin: (FILE.into(), yaml.line()) }
    }
}
