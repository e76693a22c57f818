//! Unpacks an archive into the cache, so that it can be read as a folder. Nothing in it may lead outside.

mod paths;
mod tar;
mod zip;

use std::io::Seek;
use std::path::{Path, PathBuf};

pub use self::paths::{Oddities, Rules};
use crate::build::BuildContext;
use crate::error::{Context, Result, bail, error};
use crate::fs::{self, Blob, Digest, Stamp};
use crate::text::show;

pub const LARGEST: u64 = 8 << 30;

pub fn is_zip(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["zip", "kpp"].iter().any(|known| extension.eq_ignore_ascii_case(known)) && path.is_file()
}

/// Whether a file of this name can be unpacked, if students have handed it in.
pub fn is_archive_name(name: &str) -> bool {
    [".zip", ".tar", ".tar.gz", ".tgz"].iter().any(|end| name.to_ascii_lowercase().ends_with(end))
}

/// The content of a zip, from its top folder if it has one. Any other path stays as it is.
pub fn as_folder(path: &Path, context: BuildContext<'_>) -> Result<PathBuf> {
    if !is_zip(path) {
        return Ok(path.to_owned());
    }
    let folder = unpack(path, Rules { largest: LARGEST, oddities: Oddities::Refused }, context)?;
    Ok(only_folder_in(&folder).unwrap_or(folder))
}

pub fn only_folder_in(folder: &Path) -> Option<PathBuf> {
    let mut entries = fs::entries(folder);
    entries.next().filter(|only| only.is_dir() && entries.next().is_none())
}

/// A folder that is named as the archive is.
pub fn unpack(archive: &Path, rules: Rules, context: BuildContext<'_>) -> Result<PathBuf> {
    let (name, stamp) = (archive.file_stem().unwrap_or_default(), Stamp::of(archive));
    let mut file = Blob::File(archive).open().or_cannot("read", archive)?;
    let content = Digest::of_stream(&file).and_then(|digest| file.rewind().map(|()| digest));
    let encoding = context.encoding.map(|encoding| encoding.name());
    let manner =
        Digest::of_value(&(name.as_encoded_bytes(), rules.oddities == Oddities::Refused, encoding));
    let folder =
        context.cache.folder(content.or_cannot("read", archive)?.then(manner), |folder| {
            let extract = if is_zip(archive) { zip::extract } else { tar::extract };
            extract(file, &folder.join(name), rules, context.encoding)
                .map_err(|cause| error!("cannot unpack {}: {cause}", show::path(archive)))?;
            if Stamp::of(archive) != stamp {
                bail!("{} changed while it was being unpacked", show::path(archive));
            }
            Ok(())
        })?;
    Ok(folder.join(name))
}
