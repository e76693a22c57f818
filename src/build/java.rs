//! What Java needs in order to run a source, whatever its file is called and however it was saved.

use std::collections::HashSet;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use encoding_rs::Encoding;
use regex_lite::Regex;

use super::class_file;
use super::search::files_in;
use super::sources::{NOT_CODE, has_main};
use crate::fs;
use crate::text::decode;

/// The name that `javac` wants for a file with this text.
pub fn file_name_for(text: &[u8]) -> Option<PathBuf> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let declared = r"\bpublic\s+(?:(?:final|abstract|strictfp|sealed)\s+)*(?:class|enum|interface|record)\s+([\w$\x80-\x{10FFFF}]+)";
        Regex::new(&format!("{NOT_CODE}|[{{}}]|{declared}")).expect("the pattern is well formed")
    });
    let mut depth = 0;
    for token in TOKEN.captures_iter(&String::from_utf8_lossy(text)) {
        match (&token[0], token.get(1)) {
            ("{", _) => depth += 1,
            ("}", _) => depth -= 1,
            (_, Some(name)) if depth == 0 => {
                let is_readable = !name.as_str().contains(char::REPLACEMENT_CHARACTER);
                return is_readable.then(|| format!("{}.java", name.as_str()).into());
            }
            _ => {}
        }
    }
    None
}

/// Whether `text` starts a program and uses a type of the `solution`'s sources. A library may have a
/// `main` too, but knows nothing of the solution.
pub fn is_driver(text: &[u8], solution: &[Vec<u8>]) -> bool {
    let used = &names_after("", text) - &types_in(text);
    has_main(text) && solution.iter().any(|source| !types_in(source).is_disjoint(&used))
}

/// The names of the types that `text` declares.
pub fn types_in(text: &[u8]) -> HashSet<String> {
    names_after(r"\b(?:class|enum|interface|record)\s+", text)
}

fn names_after(pattern: &str, text: &[u8]) -> HashSet<String> {
    let token = Regex::new(&format!(r"{NOT_CODE}|{pattern}([\w$\x80-\x{{10FFFF}}]+)"));
    let text = String::from_utf8_lossy(text);
    let found = token.iter().flat_map(|token| token.captures_iter(&text));
    found.filter_map(|token| Some(token.get(1)?.as_str().to_owned())).collect()
}

/// The text as plain UTF-8, where `javac` would refuse what an editor on Windows has saved: a
/// byte-order mark, or an older encoding.
pub fn recoded(text: &[u8], flags: &[String], stated: Option<&'static Encoding>) -> Option<String> {
    let encoding = flags.windows(2).rfind(|pair| pair[0] == "-encoding")?;
    match str::from_utf8(text) {
        _ if !encoding[1].eq_ignore_ascii_case("UTF-8") => None,
        Ok(text) => text.strip_prefix('\u{FEFF}').map(str::to_owned),
        Err(_) => Some(decode::legacy(text, stated)),
    }
}

/// `build`, and then the libraries that `flags` or the environment name for a compiler in `folder`.
pub fn class_path(build: &Path, flags: &[String], folder: &Path) -> OsString {
    let is_its_flag = |flag: &str| ["-cp", "-classpath", "--class-path"].contains(&flag);
    let stated =
        flags.windows(2).filter(|pair| is_its_flag(&pair[0])).map(|pair| OsString::from(&pair[1]));
    let lists: Vec<_> = stated.chain(env::var_os("CLASSPATH")).collect();
    let libraries = lists.iter().flat_map(env::split_paths).map(|path| folder.join(path));
    env::join_paths([build.to_owned()].into_iter().chain(libraries)).unwrap_or(build.into())
}

/// Of the classes in `folder` that have a `main`, the first that is `preferred`, or else all.
pub fn main_classes(folder: &Path, preferred: &[String]) -> Vec<String> {
    let has_main = |file: &PathBuf| {
        std::fs::read(folder.join(file))
            .is_ok_and(|class| class_file::has_main(&class) == Some(true))
    };
    let classes = files_in(folder).into_iter().filter(|file| fs::has_extension(file, "class"));
    let paths = classes.filter(has_main).map(|file| fs::with_slashes(&file.with_extension("")));
    let mut names: Vec<_> = paths.map(|path| path.replace('/', ".")).collect();
    if names.iter().any(|name| !name.contains('$')) {
        names.retain(|name| !name.contains('$'));
    }
    let called = |wish: &String| {
        names.iter().find(|name| *name == wish || name.ends_with(&format!(".{wish}")))
    };
    preferred.iter().find_map(called).map_or(names.clone(), |name| vec![name.clone()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_public_class_at_the_top_names_the_file() {
        let name = |text: &str| file_name_for(text.as_bytes());
        let tricky = "// public class A\nclass B { char c = '}'; public class C {} String s = \"}\"; }\n\
                      /* public class D */ public final class Main {}";
        assert_eq!(name(tricky), Some("Main.java".into()));
        assert_eq!(name("class Main { public class Inner {} }"), None);
    }

    #[test]
    fn a_driver_uses_the_solution_and_a_library_does_not() {
        let solution = [b"class Calc { int add() { return Io.read(); } }".to_vec()];
        let drives = |text: &str| is_driver(text.as_bytes(), &solution);
        assert!(drives("class Driver { static void main(String[] a) { new Calc().add(); } }"));
        assert!(!drives("class Io { /* for Calc */ static void main(String[] a) {} }"));
        assert!(!drives("class Shape extends Calc {}"));
    }

    #[test]
    fn only_what_javac_would_refuse_is_recoded() {
        let under = |encoding: &str, text: &[u8]| {
            recoded(text, &["-encoding", "UTF-8", "-encoding", encoding].map(str::to_owned), None)
        };
        assert_eq!(under("UTF-8", b"// \xC7\xD5").as_deref(), Some("// 합"));
        assert_eq!(under("UTF-8", "\u{FEFF}// 합".as_bytes()).as_deref(), Some("// 합"));
        assert_eq!(under("UTF-8", "// 합".as_bytes()), None);
        assert_eq!(under("UTF-8", b"// f\xFCr").as_deref(), Some("// für"));
        assert_eq!(
            under("UTF-8", b"print(\"Gr\xFC\xDFe\");").as_deref(),
            Some("print(\"Grüße\");")
        );
        assert_eq!(under("MS949", b"// \xC7\xD5"), None);
    }
}
