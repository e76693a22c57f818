//! Unpacks a zip.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, WINDOWS_1252};
use zip::{CompressionMethod, ZipArchive};

use super::paths::{Oddities, Rules, within};
use crate::config::values::Parsed;
use crate::error::cause;
use crate::fs;
use crate::text::{decode, show, sort};

const LONGEST_LINK: u64 = 4096;
/// As on Linux.
const MOST_LINKS_IN_A_ROW: usize = 40;

struct Entry {
    path: PathBuf,
    content: Content,
}

#[derive(Clone, Copy)]
enum Content {
    /// The position in the archive, and the size.
    File(usize, u64),
    Link(usize),
    Folder,
    Empty,
}

type Archive<'a> = ZipArchive<BufReader<&'a File>>;

pub fn extract(
    file: File,
    folder: &Path,
    rules: Rules,
    encoding: Option<&'static Encoding>,
) -> Parsed<()> {
    let mut archive = ZipArchive::new(BufReader::new(&file)).map_err(|error| error.to_string())?;
    rules.allow(archive.len(), 0)?;
    if archive.has_duplicate_names()
        && repeats_a_file(&file, archive.central_directory_start()).unwrap_or(true)
    {
        return Err("two of its entries have one name".to_owned());
    }
    let entries = entries(&mut archive, rules, encoding)?;
    let entries = with_links_as_copies(&mut archive, entries, rules)?;
    let size_of = |entry: &Entry| if let Content::File(_, size) = entry.content { size } else { 0 };
    rules.allow(entries.len(), entries.iter().map(size_of).fold(0, u64::saturating_add))?;
    std::fs::create_dir_all(folder).map_err(|error| cause(&error))?;
    for entry in &entries {
        write(&mut archive, entry, folder)
            .map_err(|error| format!("{}: {}", show::path(&entry.path), cause(&error)))?;
    }
    Ok(())
}

/// A folder may be listed twice. The library does not tell which name is, so this reads the directory.
fn repeats_a_file(file: &File, directory_start: u64) -> io::Result<bool> {
    let mut directory = BufReader::new(file);
    directory.seek(SeekFrom::Start(directory_start))?;
    let (mut header, mut names) = ([0; 46], HashSet::new());
    while directory.read_exact(&mut header).is_ok() && header.starts_with(b"PK\x01\x02") {
        let [name, extra, comment] =
            [28, 30, 32].map(|at| u16::from_le_bytes([header[at], header[at + 1]]));
        let mut name = vec![0; name.into()];
        directory.read_exact(&mut name)?;
        directory.seek_relative(i64::from(extra) + i64::from(comment))?;
        if !name.ends_with(b"/") && !names.insert(name) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn entries(
    archive: &mut Archive<'_>,
    rules: Rules,
    stated: Option<&'static Encoding>,
) -> Parsed<Vec<Entry>> {
    let others = archive.file_names_raw().filter(|name| str::from_utf8(name).is_err());
    let others = Vec::from_iter(others).join(&b'\n');
    let encoding = decode::legacy_encoding(&others, stated);
    // Western Windows writes names in CP437, which only the zip library knows. It also loses no byte,
    // so that two names never become one.
    let is_cp437 = (encoding == WINDOWS_1252 && stated.is_none())
        || encoding.decode_without_bom_handling(&others).1;
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index).map_err(|error| error.to_string())?;
        let name = match str::from_utf8(file.name_raw()) {
            Ok(name) => name.into(),
            Err(_) if is_cp437 => file.name().map_err(|error| error.to_string())?,
            Err(_) => encoding.decode_without_bom_handling(file.name_raw()).0,
        };
        let content = match file.compression() {
            _ if name.ends_with(['/', '\\']) => Content::Folder,
            CompressionMethod::BZIP2 => return Err(unknown_method("bzip2")),
            CompressionMethod::LZMA => return Err(unknown_method("LZMA")),
            CompressionMethod::XZ => return Err(unknown_method("xz")),
            CompressionMethod::ZSTD => return Err(unknown_method("Zstandard")),
            _ if file.is_symlink() => Content::Link(index),
            _ => Content::File(index, file.size()),
        };
        entries.extend(rules.path_for(&name)?.map(|path| Entry { path, content }));
    }
    Ok(entries)
}

fn unknown_method(name: &str) -> String {
    format!("it is compressed with {name}, and caserun reads only Deflate")
}

/// No link is ever made on disk: what it leads to is unpacked a second time, in its place.
fn with_links_as_copies(
    archive: &mut Archive<'_>,
    all: Vec<Entry>,
    rules: Rules,
) -> Parsed<Vec<Entry>> {
    let (mut entries, mut links) = (Vec::new(), Vec::new());
    for Entry { path, content } in all {
        let Content::Link(index) = content else {
            entries.push(Entry { path, content });
            continue;
        };
        let mut text = Vec::new();
        let file = archive.by_index(index).map_err(|error| error.to_string())?;
        file.take(LONGEST_LINK).read_to_end(&mut text).map_err(|error| cause(&error))?;
        let text = decode::composed(&String::from_utf8_lossy(&text)).replace('\\', "/");
        match within(path.parent().unwrap_or(Path::new("")), &text) {
            Some(target) => links.push((target, path)),
            None if rules.oddities == Oddities::Replaced => entries.push(stand_in(&path)),
            None => return Err(format!("the link {} leads outside it", show::path(&path))),
        }
    }
    // A link is followed once no other link is left at or below its target.
    for _ in 0..MOST_LINKS_IN_A_ROW.min(links.len()) {
        let blocked: HashSet<_> =
            links.iter().flat_map(|(_, link)| link.ancestors()).map(Path::to_owned).collect();
        sort::by(&mut entries, |a, b| a.path.cmp(&b.path));
        let count = entries.len();
        for (target, link) in links.extract_if(.., |(target, _)| !blocked.contains(target)) {
            let first = entries[..count].partition_point(|entry| entry.path < target);
            let copy = |entry: &Entry| {
                let path = link.join(entry.path.strip_prefix(&target).ok()?).components().collect();
                Some(Entry { path, ..*entry })
            };
            entries.extend(entries[first..count].iter().map_while(copy).collect::<Vec<_>>());
            rules.allow(entries.len(), 0)?;
        }
        if links.is_empty() {
            break;
        }
    }
    if let (Some((_, link)), Oddities::Refused) = (links.first(), rules.oddities) {
        let fault =
            format!("leads back to itself, or through more than {MOST_LINKS_IN_A_ROW} links");
        return Err(format!("the link {} {fault}", show::path(link)));
    }
    entries.extend(links.iter().map(|(_, link)| stand_in(link)));
    Ok(entries)
}

fn stand_in(link: &Path) -> Entry {
    Entry { path: link.with_added_extension("link"), content: Content::Empty }
}

fn write(archive: &mut Archive<'_>, entry: &Entry, folder: &Path) -> io::Result<()> {
    let path = folder.join(&entry.path);
    if let Content::Folder = entry.content {
        return std::fs::create_dir_all(path);
    }
    std::fs::create_dir_all(fs::folder_of(&path))?;
    let mut file = File::create_new(&path)?;
    let Content::File(index, size) = entry.content else { return Ok(()) };
    let content = archive.by_index(index)?;
    let can_start = content.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
    if io::copy(&mut content.take(size + 1), &mut file)? != size {
        return Err(io::Error::other("it is not as long as the archive says"));
    }
    if can_start { fs::allow_starting(&path) } else { Ok(()) }
}
