//! Adds one test for a solution, where a run of that solution will find it.

use std::path::PathBuf;

use crate::error::{Result, error};
use crate::model::CaseContent;
use crate::open::{NewTests, Opener, archive, package};
use crate::store::add_test;
use crate::text::{decode, show};

/// Text as it was meant, whatever a web page, a clipboard or a shell has made of it.
pub fn as_test_text(bytes: &[u8]) -> Vec<u8> {
    let Ok(mut text) = decode::to_text(&decode::to_plain(bytes)) else { return bytes.to_vec() };
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text.into_bytes()
}

/// Where the test will go. The error comes before anyone has typed it.
pub fn place_for_test(opener: &Opener<'_>) -> Result<NewTests> {
    let place = opener.new_tests();
    if archive::is_zip(&place.folder) || package::root_of(&place.folder).is_some() {
        let error = error!(
            "{} is in a package or a zip, which is only ever read",
            show::path(&place.folder)
        );
        return Err(error.with_help("keep the solution in a folder of its own"));
    }
    Ok(place)
}

/// Gives the files of the test.
pub fn add_one(
    opener: &Opener<'_>,
    place: &NewTests,
    content: &CaseContent,
) -> Result<Vec<PathBuf>> {
    let answers = opener.inputs().expected.as_ref().unwrap_or(&place.folder);
    add_test(content, [&place.folder, answers], &|number| format!("{}{number}", place.prefix))
}
