//! A zip works wherever a folder does, and nothing in it leads outside.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::packages::kattis;
use crate::sandbox::Sandbox;

/// A content that starts with `-> ` makes a link.
pub fn zip<C: AsRef<[u8]>>(files: &[(&str, C)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        match content.as_ref().strip_prefix(b"-> ") {
            Some(target) => zip
                .add_symlink(*name, str::from_utf8(target).unwrap(), SimpleFileOptions::default())
                .unwrap(),
            None => {
                zip.start_file(*name, SimpleFileOptions::default()).unwrap();
                zip.write_all(content.as_ref()).unwrap();
            }
        }
    }
    zip.finish().unwrap().into_inner()
}

fn replaced(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    for at in memchr::memmem::find_iter(&bytes.clone(), old) {
        bytes[at..at + new.len()].copy_from_slice(new);
    }
    bytes
}

#[test]
fn a_top_folder_clutter_and_korean_names_make_no_difference() {
    let sandbox = Sandbox::new();
    let plain = zip(&[("가.in", "a"), ("가.ans", "a")]);
    let from_macos = zip(&[
        ("t/\u{1100}\u{1161}.in", "a"),
        ("t/가.ans", "-> \u{1100}\u{1161}.in"),
        ("__MACOSX/t/._1.in", "junk"),
    ]);
    let from_windows = replaced(zip(&[("t\\QQ.in", "a"), ("t\\QQ.ans", "a")]), b"QQ", b"\xB0\xA1");
    for bytes in [plain, from_macos, from_windows] {
        sandbox.write("t.zip", bytes).run("t.zip --cmd cat --failed").exits(0);
        assert_eq!(sandbox.columns("case verdict"), ["가.in AC"]);
    }
}

#[test]
fn a_zipped_package_is_verified() {
    let sandbox = Sandbox::with_plays();
    kattis(&sandbox, "p", "", &["secret/1"]);
    let files: Vec<_> = sandbox
        .files("p")
        .into_iter()
        .map(|(name, bytes)| (name.to_str().unwrap().to_owned(), bytes))
        .collect();
    let files: Vec<_> = files.iter().map(|(name, bytes)| (name.as_str(), bytes)).collect();
    sandbox.write("sum.zip", zip(&files)).run("verify sum.zip").exits(0).says("sum: Kattis legacy");
}

#[test]
fn what_leads_outside_or_is_too_large_is_refused() {
    let sandbox = Sandbox::new();
    let deep = "a/".repeat(70) + "1.in";
    let sized = || zip(&[("1.in", "x".repeat(0x0001_2345))]);
    let names: Vec<_> = (0..3).map(|number| format!("{number}.in")).collect();
    let three: Vec<_> = names.iter().map(|name| (name.as_str(), "x".repeat(0x0001_2345))).collect();
    for (bytes, cause) in [
        (zip(&[("../1.in", "")]), "leads outside it"),
        (zip(&[("/tmp/1.in", "")]), "leads outside it"),
        (zip(&[("a\\..\\..\\1.in", "")]), "leads outside it"),
        (zip(&[("1.in", "-> ../../secret")]), "the link 1.in leads outside it"),
        (zip(&[("1.in", "-> /etc/passwd")]), "leads outside it"),
        (zip(&[("a/1.in", ""), ("a/loop", "-> .")]), "leads back to itself"),
        (zip(&[(&deep, "")]), "nested more than 64 deep"),
        (replaced(sized(), b"\x45\x23\x01\x00", b"\x01\x00\x00\x00"), "cannot unpack"),
        (replaced(zip(&three), b"\x45\x23\x01\x00", b"\x00\x00\x00\xF0"), "more than 8 GiB"),
    ] {
        sandbox.write("t.zip", bytes).run("t.zip --cmd cat").refuses(cause);
    }
}
