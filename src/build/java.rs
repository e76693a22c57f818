//! What Java needs in order to run a source, whatever its file is called and however it was saved.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use encoding_rs::EUC_KR;
use regex_lite::Regex;

use super::language::holds;
use super::sources::files_in;
use crate::fs;

/// The name that `javac` wants for a file with this text.
pub fn file_name_for(text: &[u8]) -> Option<PathBuf> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let skipped =
            r#"//[^\n]*|/\*(?s:.)*?\*/|"{3}(?s:.)*?"{3}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#;
        let declared = r"\bpublic\s+(?:(?:final|abstract|strictfp|sealed)\s+)*(?:class|enum|interface|record)\s+([\w$\x80-\x{10FFFF}]+)";
        Regex::new(&format!("{skipped}|[{{}}]|{declared}")).expect("the pattern is well formed")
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

/// The text as plain UTF-8, where `javac` would refuse what an editor on Windows has saved: a
/// byte-order mark, or CP949.
pub fn recoded(text: &[u8], flags: &[String]) -> Option<String> {
    let encoding = flags.windows(2).rfind(|pair| pair[0] == "-encoding")?;
    match str::from_utf8(text) {
        _ if !encoding[1].eq_ignore_ascii_case("UTF-8") => None,
        Ok(text) => text.strip_prefix('\u{FEFF}').map(str::to_owned),
        Err(_) => {
            EUC_KR.decode_without_bom_handling_and_without_replacement(text).map(String::from)
        }
    }
}

/// Of the classes in `folder` that have a `main`, the first that is `preferred`, or else any.
pub fn main_class(folder: &Path, preferred: &[String]) -> Option<String> {
    let has_main = |file: &PathBuf| {
        let class = std::fs::read(folder.join(file)).unwrap_or_default();
        holds(&class, "\0\x04main") && holds(&class, "([Ljava/lang/String;)V")
    };
    let files = files_in(folder).into_iter();
    let classes = files.filter(|file| fs::has_extension(file, "class"));
    let names = classes.filter(has_main).map(|f| fs::with_slashes(&f.with_extension("")));
    names.map(|name| name.replace('/', ".")).min_by_key(|name| {
        let is_named = |wish: &String| name == wish || name.ends_with(&format!(".{wish}"));
        (preferred.iter().position(is_named).unwrap_or(usize::MAX), name.contains('$'))
    })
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
    fn only_what_javac_would_refuse_is_recoded() {
        let under = |encoding: &str, text: &[u8]| {
            recoded(text, &["-encoding", "UTF-8", "-encoding", encoding].map(str::to_owned))
        };
        assert_eq!(under("UTF-8", b"// \xC7\xD5").as_deref(), Some("// 합"));
        assert_eq!(under("UTF-8", "\u{FEFF}// 합".as_bytes()).as_deref(), Some("// 합"));
        assert_eq!(under("UTF-8", "// 합".as_bytes()), None);
        assert_eq!(under("UTF-8", b"// f\xFCr"), None);
        assert_eq!(under("MS949", b"// \xC7\xD5"), None);
    }
}
