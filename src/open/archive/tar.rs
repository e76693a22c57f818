//! Unpacks a tar archive, compressed with gzip or not. No link in it is followed.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::Encoding;
use flate2::bufread::MultiGzDecoder;

use super::paths::Rules;
use crate::config::values::Parsed;
use crate::error::cause;
use crate::text::decode;

/// Room for the headers of as many entries as an archive may have.
const LONGEST_HEADERS: u64 = 256 << 20;

pub fn extract(
    file: File,
    folder: &Path,
    rules: Rules,
    encoding: Option<&'static Encoding>,
) -> Parsed<()> {
    let failed = |error: io::Error| cause(&error);
    let mut file = BufReader::new(file);
    let is_compressed = file.fill_buf().map_err(failed)?.starts_with(b"\x1F\x8B");
    let stream: Box<dyn Read> =
        if is_compressed { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    let mut archive = tar::Archive::new(stream.take(rules.largest + LONGEST_HEADERS));
    fs::create_dir_all(folder).map_err(failed)?;
    let mut size = 0_u64;
    for (count, entry) in (1..).zip(archive.entries().map_err(failed)?) {
        let mut entry = entry.map_err(failed)?;
        size = size.saturating_add(entry.size());
        rules.allow(count, size)?;
        let name = String::from_utf8(entry.path_bytes().into_owned());
        let name = name.unwrap_or_else(|error| decode::legacy(error.as_bytes(), encoding));
        let Some(path) = rules.path_for(&name)?.map(|path| folder.join(path)) else { continue };
        let kind = entry.header().entry_type();
        fs::create_dir_all(if kind.is_dir() { &path } else { crate::fs::folder_of(&path) })
            .map_err(failed)?;
        if kind.is_file() {
            let written = File::create(&path).and_then(|mut file| io::copy(&mut entry, &mut file));
            if written.map_err(failed)? != entry.size() {
                return Err("it is cut short".to_owned());
            }
        } else if !kind.is_dir() && !kind.is_pax_global_extensions() {
            File::create(path.with_added_extension("link")).map_err(failed)?;
        }
    }
    Ok(())
}
