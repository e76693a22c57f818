//! Where a failing input is saved as a test.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::fs;
use crate::model::CaseContent;
use crate::open::{NewTests, Opener, ProblemSet, archive};
use crate::store::add_test;
use crate::text::show;

pub struct Destination {
    /// For the input, and for its answer.
    folders: [PathBuf; 2],
    prefix: String,
    pub is_output_folder: bool,
}

impl Destination {
    /// `save` is the folder that the user has named.
    pub fn new(opener: &Opener<'_>, set: &ProblemSet, save: Option<&Path>) -> Result<Self> {
        // No command would read a new test in a package or a zip, so it goes in the output folder.
        let is_read_only = set.only_package().is_some() || archive::is_zip(&opener.inputs().path);
        if opener.config.flags.output.is_some() && !is_read_only {
            let command = opener.config.flags.command.name();
            let error = Error::new(format!(
                "--output has no use here, since {command} saves beside the tests"
            ));
            return Err(error.with_help("pass --save DIR to put a failing input elsewhere"));
        }
        let NewTests { folder, prefix, .. } = opener.new_tests();
        let folder = if folder.is_file() { fs::folder_of(&folder) } else { &folder };
        let folders = match save {
            Some(folder) => [folder, folder],
            None if is_read_only => [&*opener.output, &opener.output],
            None => [folder, opener.inputs().expected.as_deref().unwrap_or(folder)],
        };
        Ok(Self {
            folders: folders.map(Path::to_owned),
            prefix,
            is_output_folder: is_read_only && save.is_none(),
        })
    }

    /// `stem` gives a name for each attempt from 1 on. Gives the names of the files, for a sentence.
    pub fn save(&self, content: &CaseContent, stem: &dyn Fn(usize) -> String) -> Result<String> {
        let folders = self.folders.each_ref().map(AsRef::as_ref);
        let files = add_test(content, folders, &|attempt| self.prefix.clone() + &stem(attempt))?;
        Ok(Vec::from_iter(files.iter().map(|path| show::path(path))).join(" and "))
    }
}
