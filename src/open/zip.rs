//! Unpacks a zip into the cache, so that it can be read as a folder. Nothing in it may lead outside.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use crate::config::values::Parsed;
use crate::error::{Context, Result, cause, error};
use crate::fs::{self, Blob, Digest};
use crate::store::Cache;
use crate::text::decode::composed;
use crate::text::{show, sort};

pub const LARGEST: u64 = 8 << 30;
const MOST_ENTRIES: usize = 200_000;
const DEEPEST: usize = 64;
const LONGEST_LINK: u64 = 4096;

pub fn is_zip(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["zip", "kpp"].iter().any(|known| extension.eq_ignore_ascii_case(known)) && path.is_file()
}

/// The content of a zip, from its top folder if it has one. Any other path stays as it is.
pub fn as_folder(path: &Path, cache: &Cache) -> Result<PathBuf> {
    if !is_zip(path) {
        return Ok(path.to_owned());
    }
    let folder = unpack(path, LARGEST, cache)?;
    Ok(only_folder_in(&folder).unwrap_or(folder))
}

pub fn only_folder_in(folder: &Path) -> Option<PathBuf> {
    let mut entries = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
    entries.next().filter(|only| only.is_dir() && entries.next().is_none())
}

/// A folder that is named as the zip is, and holds at most `largest` bytes.
pub fn unpack(zip: &Path, largest: u64, cache: &Cache) -> Result<PathBuf> {
    let name = zip.file_stem().unwrap_or_default();
    let content = Blob::File(zip).open().and_then(Digest::of_stream).or_cannot("read", zip)?;
    let folder = cache.folder(content.then(Digest::of(name.as_encoded_bytes())), |folder| {
        let file = Blob::File(zip).open().or_cannot("read", zip)?;
        extract(file, &folder.join(name), largest)
            .map_err(|cause| error!("cannot unpack {}: {cause}", show::path(zip)))
    })?;
    Ok(folder.join(name))
}

struct Entry {
    index: usize,
    path: PathBuf,
    size: u64,
    is_link: bool,
}

type Archive = ZipArchive<BufReader<File>>;

fn extract(file: File, folder: &Path, largest: u64) -> Parsed<()> {
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(|error| error.to_string())?;
    if archive.has_duplicate_names() {
        return Err("two of its entries have one name".to_owned());
    }
    let entries = entries(&mut archive)?;
    let files = with_links_as_copies(&mut archive, entries)?;
    if files.iter().fold(0_u64, |sum, file| sum.saturating_add(file.size)) > largest {
        return Err(format!("it unpacks to more than {}", show::size(largest)));
    }
    std::fs::create_dir_all(folder).map_err(|error| cause(&error))?;
    for entry in &files {
        write(&mut archive, entry, folder)
            .map_err(|error| format!("{}: {}", show::path(&entry.path), cause(&error)))?;
    }
    Ok(())
}

fn entries(archive: &mut Archive) -> Parsed<Vec<Entry>> {
    if archive.len() > MOST_ENTRIES {
        return Err(too_many());
    }
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index).map_err(|error| error.to_string())?;
        let name = decoded(file.name_raw());
        let is_clutter = |part: &str| part == "__MACOSX" || part == ".DS_Store";
        if name.ends_with('/') || name.split('/').any(is_clutter) {
            continue;
        }
        let path = Some(&name).filter(|name| !name.split('/').any(|part| part == ".."));
        let path = path.and_then(|name| within(Path::new(""), name));
        let path = path.ok_or_else(|| format!("the entry {name} leads outside it"))?;
        if name.split('/').any(|part| part != "." && fs::is_reserved_name(part)) {
            return Err(format!("this system allows no file to be called {name}"));
        }
        if path.components().count() > DEEPEST {
            return Err(format!("its folders are nested more than {DEEPEST} deep"));
        }
        entries.push(Entry { index, path, size: file.size(), is_link: file.is_symlink() });
    }
    Ok(entries)
}

fn too_many() -> String {
    format!("it has more than {} entries", show::grouped(MOST_ENTRIES))
}

/// Korean Windows writes names in CP949, and macOS writes them decomposed.
fn decoded(name: &[u8]) -> String {
    let text = match str::from_utf8(name) {
        Ok(text) => text.into(),
        Err(_) => encoding_rs::EUC_KR.decode_without_bom_handling(name).0,
    };
    composed(&text).replace('\\', "/")
}

/// Where `name` leads from `folder`, unless that is outside the archive.
fn within(folder: &Path, name: &str) -> Option<PathBuf> {
    let has_drive = name.as_bytes().get(1) == Some(&b':');
    if name.starts_with('/') || has_drive || name.contains('\0') {
        return None;
    }
    let mut path = folder.to_owned();
    for part in name.split('/') {
        match part {
            "" | "." => {}
            ".." if path.pop() => {}
            ".." => return None,
            _ => path.push(part),
        }
    }
    Some(path)
}

/// No link is ever made on disk: what it leads to is unpacked a second time, in its place.
fn with_links_as_copies(archive: &mut Archive, mut entries: Vec<Entry>) -> Parsed<Vec<Entry>> {
    let mut links = Vec::new();
    for link in entries.extract_if(.., |entry| entry.is_link) {
        let mut text = Vec::new();
        let file = archive.by_index(link.index).map_err(|error| error.to_string())?;
        file.take(LONGEST_LINK).read_to_end(&mut text).map_err(|error| cause(&error))?;
        let target = within(link.path.parent().unwrap_or(Path::new("")), &decoded(&text));
        let leads_outside = || format!("the link {} leads outside it", show::path(&link.path));
        links.push((target.ok_or_else(leads_outside)?, link.path));
    }
    // A link is followed once no other link is left at or below its target.
    while !links.is_empty() {
        let blocked: HashSet<_> =
            links.iter().flat_map(|(_, link)| link.ancestors()).map(Path::to_owned).collect();
        let ready: Vec<_> = links.extract_if(.., |(target, _)| !blocked.contains(target)).collect();
        if ready.is_empty() {
            return Err(format!("the link {} leads back to itself", show::path(&links[0].1)));
        }
        sort::by(&mut entries, |a, b| a.path.cmp(&b.path));
        let count = entries.len();
        for (target, link) in ready {
            let first = entries[..count].partition_point(|entry| entry.path < target);
            let copy = |entry: &Entry| {
                let path = link.join(entry.path.strip_prefix(&target).ok()?).components().collect();
                Some(Entry { path, ..*entry })
            };
            entries.extend(entries[first..count].iter().map_while(copy).collect::<Vec<_>>());
            if entries.len() > MOST_ENTRIES {
                return Err(too_many());
            }
        }
    }
    Ok(entries)
}

fn write(archive: &mut Archive, entry: &Entry, folder: &Path) -> io::Result<()> {
    let path = folder.join(&entry.path);
    std::fs::create_dir_all(fs::folder_of(&path))?;
    let content = archive.by_index(entry.index)?;
    let can_start = content.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
    let written = io::copy(&mut content.take(entry.size + 1), &mut File::create_new(&path)?)?;
    if written != entry.size {
        return Err(io::Error::other("it is not as long as the archive says"));
    }
    if can_start { fs::allow_starting(&path) } else { Ok(()) }
}
