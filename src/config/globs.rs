//! Globs over a case's path below the input folder.

use globset::{Glob, GlobBuilder, GlobSet};

/// `*` stays within a folder. Without a `/`, a glob matches the file name at any depth.
pub fn compile(pattern: &str) -> Result<Glob, String> {
    if pattern.is_empty() {
        return Err("the glob is empty".to_owned());
    }
    let anchored = pattern.strip_prefix("./").or(pattern.strip_prefix('/')).unwrap_or(pattern);
    let any_depth = if pattern.contains('/') { "" } else { "**/" };
    let contents = if pattern.ends_with('/') { "**" } else { "" };
    GlobBuilder::new(&format!("{any_depth}{anchored}{contents}"))
        .literal_separator(true)
        .build()
        .map_err(|error| format!("bad glob \"{pattern}\": {}", error.kind()))
}

/// A plain name such as `drafts` may be a folder's, and then stands for all that is in it.
pub fn with_folder_contents(mut globs: Vec<Glob>) -> Vec<Glob> {
    let plain = globs
        .iter()
        .map(Glob::glob)
        .filter(|glob| !glob.trim_start_matches("**/").contains(['*', '?']));
    let contents: Vec<_> = plain.filter_map(|name| compile(&format!("{name}/**")).ok()).collect();
    globs.extend(contents);
    globs
}

/// Whether it ends like `*.dat` or `*.{dat,inp}`.
pub fn names_an_extension(glob: &Glob) -> bool {
    let file_name = glob.glob().rsplit('/').next().unwrap_or_default();
    file_name.rsplit_once('.').is_some_and(|(_, extension)| !extension.contains(['*', '?']))
}

#[derive(Debug, Default)]
pub struct Globs(GlobSet);

impl Globs {
    pub fn new<'a>(globs: impl IntoIterator<Item = &'a Glob>) -> Result<Self, String> {
        GlobSet::new(globs).map(Self).map_err(|error| format!("bad glob: {}", error.kind()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `*.in` also matches `A.IN`.
    pub fn matches(&self, path: &str) -> bool {
        let in_lower_case = |(stem, extension): (&str, &str)| {
            extension.bytes().any(|byte| byte.is_ascii_uppercase())
                && !extension.contains('/')
                && self.0.is_match(format!("{stem}.{}", extension.to_ascii_lowercase()))
        };
        !self.is_empty()
            && (self.0.is_match(path) || path.rsplit_once('.').is_some_and(in_lower_case))
    }
}
