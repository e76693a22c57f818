//! The targets of a Cargo project.

use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

use crate::fs::{self, Blob};
use crate::text::decode;

const MANIFEST: &str = "Cargo.toml";

/// A program of a Cargo project.
pub struct Target {
    /// The folder of its manifest.
    pub root: PathBuf,
    /// `bin` or `example`.
    pub kind: &'static str,
    pub name: String,
    /// It uses a dependency or the project's own library, so `rustc` alone cannot build it.
    pub needs_cargo: bool,
}

/// The folder of the project that `source` lies in, absolute.
pub fn project_of(source: &Path) -> Option<PathBuf> {
    let source = fs::resolve(source);
    source.ancestors().skip(1).find(|folder| folder.join(MANIFEST).is_file()).map(Path::to_owned)
}

impl Target {
    /// The target that starts at `source`.
    pub fn at(source: &Path) -> Option<Self> {
        let root = project_of(source)?;
        let bytes = fs::read_start(Blob::File(&root.join(MANIFEST)), 16 << 20).ok()?;
        let text = String::from_utf8_lossy(&decode::to_utf8(&bytes)).into_owned();
        // Cargo says best what is wrong with a manifest.
        let (manifest, errors) = DeTable::parse_recoverable(&text);
        let manifest = &DeValue::Table(manifest.into_inner());
        let source = fs::resolve(source);
        let relative = fs::with_slashes(source.strip_prefix(&root).ok()?);
        let declared = ["bin", "example"].into_iter().find_map(|kind| {
            let mut tables = get(manifest, kind)?.as_array()?.iter().map(|table| table.get_ref());
            let is_here = |path: &str| fs::resolve(&root.join(path)) == source;
            let table = tables.find(|table| text_of(table, "path").is_some_and(is_here))?;
            Some((kind, text_of(table, "name")?))
        });
        let (kind, name) = declared.or(match Vec::from_iter(relative.split('/'))[..] {
            ["src", "main.rs"] => Some((
                "bin",
                get(manifest, "package")
                    .and_then(|table| text_of(table, "name"))
                    .unwrap_or_default(),
            )),
            ["src", "bin", name, "main.rs"] => Some(("bin", name)),
            ["src", "bin", file] => file.strip_suffix(".rs").map(|name| ("bin", name)),
            ["examples", name, "main.rs"] => Some(("example", name)),
            ["examples", file] => file.strip_suffix(".rs").map(|name| ("example", name)),
            _ => None,
        })?;
        let has_entries = |key| {
            get(manifest, key).and_then(DeValue::as_table).is_some_and(|table| !table.is_empty())
        };
        let needs_cargo = ["dependencies", "target", "lib"].into_iter().any(has_entries)
            || (kind == "example" && has_entries("dev-dependencies"))
            || root.join("src/lib.rs").is_file()
            || !errors.is_empty();
        Some(Self { kind, name: name.to_owned(), needs_cargo, root })
    }

    /// The manifests and settings that Cargo reads, in the project and above it.
    pub fn settings_files(&self) -> Vec<PathBuf> {
        let names = [MANIFEST, ".cargo/config.toml", "rust-toolchain.toml", "rust-toolchain"];
        let files = self.root.ancestors().flat_map(|folder| names.map(|name| folder.join(name)));
        files.filter(|file| file.is_file()).collect()
    }
}

fn get<'a>(table: &'a DeValue<'a>, key: &str) -> Option<&'a DeValue<'a>> {
    Some(table.get(key)?.get_ref())
}

fn text_of<'a>(table: &'a DeValue<'a>, key: &str) -> Option<&'a str> {
    get(table, key)?.as_str()
}
