//! Reading and replacing files without hanging on one, or leaving one half written.

mod blob;
mod digest;
#[cfg_attr(all(target_os = "linux", not(portable)), path = "folder_linux.rs")]
#[cfg_attr(not(all(target_os = "linux", not(portable))), path = "folder_portable.rs")]
mod folder;
mod huge_pages;
mod pending;
mod stamp;
mod temporary;

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf, is_separator};

pub use blob::{Blob, Loaded, NOT_REGULAR, Root};
pub use digest::{Digest, hex};
pub use folder::Folder;
pub use huge_pages::roomy_vec;
pub use pending::PendingFile;
pub use stamp::Stamp;
pub use temporary::TemporaryFolder;

use crate::text::{decode, show};

/// A file that holds `bytes`, is open at its start, and vanishes when it is closed.
fn unnamed_file(bytes: &[u8]) -> io::Result<File> {
    let mut file = Folder::create_unnamed()?;
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}

/// The first `most` bytes of a regular file.
pub fn read_start(file: Blob<'_>, most: u64) -> io::Result<Vec<u8>> {
    if let Blob::Bytes(bytes) = file {
        return Ok(bytes[..bytes.len().min(most as usize)].to_vec());
    }
    let mut start = Vec::new();
    file.open()?.take(most).read_to_end(&mut start)?;
    Ok(start)
}

/// Whether a file starts as a compiled program or as a script does.
pub fn is_program(file: Blob<'_>) -> bool {
    const STARTS: [&[u8]; 6] =
        [b"\x7FELF", b"\xCF\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE", b"#!/bin/", b"#!/usr/", b"#! /"];
    let start = read_start(file, 8).unwrap_or_default();
    STARTS.iter().any(|magic| start.starts_with(magic))
        || (start.starts_with(b"MZ") && start.contains(&0))
}

/// Reads all of `file` into `buffer` and returns true, unless it is longer than `most`.
///
/// Most files are small, so the size is asked for only once a file proves not to be.
pub fn read_at_most(file: &File, most: u64, buffer: &mut Vec<u8>) -> io::Result<bool> {
    const SMALL: u64 = 16 << 10;
    buffer.clear();
    buffer.reserve(SMALL as usize);
    if file.take(SMALL).read_to_end(buffer)? as u64 == SMALL {
        let size = file.metadata()?.len();
        if size > most {
            return Ok(false);
        }
        if buffer.capacity() <= size as usize {
            let start = std::mem::replace(buffer, roomy_vec(size as usize + 1));
            buffer.extend(start);
        }
        file.take(most).read_to_end(buffer)?;
    }
    Ok(buffer.len() as u64 <= most)
}

/// Like [`read_at_most`], for a regular file, where it saves the call that only confirms the end.
pub fn read_regular(mut file: &File, most: u64, buffer: &mut Vec<u8>) -> io::Result<bool> {
    const SECTOR: usize = 512;
    let mut start = [0; SECTOR];
    match file.read(&mut start)? {
        // Even a network file system delivers whole sectors, so less than one is the whole file.
        length @ ..SECTOR => {
            buffer.clear();
            buffer.extend_from_slice(&start[..length]);
            Ok(length as u64 <= most)
        }
        _ => file.rewind().and_then(|()| read_at_most(file, most, buffer)),
    }
}

/// The one true name of `path`, with links and `..` resolved, whether or not it exists yet.
pub fn resolve(path: &Path) -> PathBuf {
    if let Ok(resolved) = dunce::canonicalize(path) {
        return resolved;
    }
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        if component == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(component);
            resolved = dunce::canonicalize(&resolved).unwrap_or(resolved);
        }
    }
    resolved
}

/// The path from `root` down to `path`, if `path` lies in it as written or with links resolved.
pub fn relative_to(root: &Path, path: &Path) -> Option<PathBuf> {
    let below = |root: PathBuf, path: PathBuf| Some(path.strip_prefix(root).ok()?.to_owned());
    let written = below(std::path::absolute(root).ok()?, std::path::absolute(path).ok()?);
    let climbs = |below: &PathBuf| below.components().any(|part| part == Component::ParentDir);
    written.filter(|below| !climbs(below)).or_else(|| below(resolve(root), resolve(path)))
}

/// False if either cannot be read.
pub fn have_same_content(left: &Path, right: &Path) -> bool {
    let digest = |file| Digest::of_file(file).ok();
    left == right || digest(left).is_some_and(|content| Some(content) == digest(right))
}

/// Writes the content of `from` to the file `to`, without taking over its mode.
pub fn copy(from: Blob<'_>, to: &Path) -> io::Result<()> {
    match from {
        Blob::Bytes(bytes) => std::fs::write(to, bytes),
        file => io::copy(&mut file.open()?, &mut File::create(to)?).map(drop),
    }
}

/// Copies a file or a whole folder, following links. What could be started still can be.
pub fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    for entry in walkdir::WalkDir::new(from).follow_links(true) {
        let entry = entry?;
        let target =
            if entry.depth() == 0 { to.to_owned() } else { to.join(entry.relative_path()) };
        if entry.file_type().is_dir() {
            std::fs::create_dir_all(target)?;
        } else {
            copy(Blob::File(entry.path()), &target)?;
            if is_program(Blob::File(&target)) || has_extension(&target, "sh") {
                allow_starting(&target)?;
            }
        }
    }
    Ok(())
}

/// On systems that go by a file's mode.
pub fn allow_starting(file: &Path) -> io::Result<()> {
    #[cfg(unix)]
    std::fs::set_permissions(file, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    file.metadata().map(drop)
}

/// Makes a folder that no other user can enter, or makes sure that it is one.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    std::fs::create_dir_all(folder_of(folder))?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
        std::fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        let metadata = folder.metadata()?;
        if metadata.uid() != rustix::process::geteuid().as_raw() {
            return Err(io::Error::other("it belongs to another user"));
        }
        if metadata.mode() & 0o077 != 0 {
            std::fs::set_permissions(folder, PermissionsExt::from_mode(0o700))?;
        }
    }
    std::fs::create_dir_all(folder)
}

/// Removes what caserun has at `path`, be it a file or a folder.
pub fn remove_any(path: &Path) -> io::Result<()> {
    std::fs::remove_file(path).or_else(|_| remove_tree(path))
}

/// Removes a folder of caserun's own, even if a program has locked parts of it.
pub fn remove_tree(folder: &Path) -> io::Result<()> {
    std::fs::remove_dir_all(folder).or_else(|_| {
        #[cfg(unix)]
        unlock_tree(folder);
        std::fs::remove_dir_all(folder)
    })
}

#[cfg(unix)]
fn unlock_tree(root: &Path) {
    use std::os::unix::fs::PermissionsExt;
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
        if folder.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
            let _ = std::fs::set_permissions(&folder, PermissionsExt::from_mode(0o700));
            folders.extend(entries(&folder));
        }
    }
}

/// A relative path as a case's name has it: printable, and with `/` on every system.
pub fn with_slashes(relative: &Path) -> String {
    show::distinct_path(relative).replace(MAIN_SEPARATOR, "/")
}

/// The folder and the name of a file below some root. The folder can be empty.
pub fn split(relative: &Path) -> (&Path, &OsStr) {
    // Text comes apart many times faster than a `Path` does.
    match relative.to_str().map(|text| text.rsplit_once(is_separator).unwrap_or(("", text))) {
        Some((folder, name)) => (folder.as_ref(), name.as_ref()),
        None => {
            (relative.parent().unwrap_or(Path::new("")), relative.file_name().unwrap_or_default())
        }
    }
}

/// Whether this system would refuse `name` for a file, or take it for a device.
pub fn is_reserved_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let is_port = matches!(stem.as_bytes(), [b'C', b'O', b'M', b'1'..=b'9'])
        || matches!(stem.as_bytes(), [b'L', b'P', b'T', b'1'..=b'9']);
    let is_device = is_port || ["CON", "PRN", "AUX", "NUL"].contains(&&*stem);
    let has_reserved_character = name.contains(['<', '>', ':', '"', '|', '?', '*']);
    cfg!(windows) && (is_device || name.ends_with(['.', ' ']) || has_reserved_character)
}

pub const IGNORES_CASE: bool = cfg!(any(windows, target_vendor = "apple"));

/// `path` as the file systems of this system usually compare it.
pub fn as_compared(path: &Path) -> Cow<'_, Path> {
    let folded = || decode::composed(&path.to_string_lossy()).to_lowercase();
    if IGNORES_CASE { PathBuf::from(folded()).into() } else { path.into() }
}

/// Whether the last part of `path` is longer than file systems allow.
pub fn has_overlong_name(path: &Path) -> bool {
    const LONGEST: usize = 255;
    path.as_os_str().len() > LONGEST && split(path).1.len() > LONGEST
}

/// The folder that holds `file`, which is `.` for a bare name.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The last part of `path`, as text.
pub fn name_of(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

pub fn stem_of(path: &Path) -> Cow<'_, str> {
    path.file_stem().unwrap_or_default().to_string_lossy()
}

/// Whether the extension of `file` is one of `extensions`, which spaces separate.
pub fn has_extension(file: &Path, extensions: &str) -> bool {
    file.extension().is_some_and(|found| extensions.split(' ').any(|wanted| found == wanted))
}

/// What is in `folder`, in no order, as far as it can be read.
pub fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Whether `folder` holds some hundreds of entries or more, as far as its own size tells.
pub fn is_large_folder(folder: &Path) -> bool {
    folder.metadata().is_ok_and(|found| found.len() > 16 << 10)
}

/// `path` if it is a folder, and otherwise the folder that holds it, resolved.
pub fn folder_at(path: &Path) -> PathBuf {
    resolve(if path.is_dir() { path } else { folder_of(path) })
}

/// The deepest folder that holds all of `paths`, resolved.
pub fn common_folder(paths: &[PathBuf]) -> PathBuf {
    let shared = |left: PathBuf, right: PathBuf| {
        left.ancestors()
            .find(|above| right.starts_with(above))
            .map(Path::to_owned)
            .unwrap_or_default()
    };
    paths.iter().map(|path| folder_at(path)).reduce(shared).unwrap_or_default()
}
