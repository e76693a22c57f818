//! The small changes to a source that stand for common mistakes.

use std::ops::Range;

use crate::dice::Dice;
use crate::text::lexer::{Kind, Syntax, Token, tokens_of};
use crate::text::line_around;

const SWAPS: [(&str, &str); 16] = [
    ("<", "<="),
    ("<=", "<"),
    (">", ">="),
    (">=", ">"),
    ("==", "!="),
    ("!=", "=="),
    ("..=", ".."),
    ("..", "..="),
    ("&&", "||"),
    ("||", "&&"),
    ("and", "or"),
    ("or", "and"),
    ("min", "max"),
    ("max", "min"),
    ("lower_bound", "upper_bound"),
    ("upper_bound", "lower_bound"),
];
const NARROWER: [(&str, &str); 12] = [
    ("long", "int"),
    ("ll", "int"),
    ("lint", "int"),
    ("LL", "int"),
    ("int64_t", "int"),
    ("uint64_t", "unsigned"),
    ("ull", "unsigned"),
    ("__int128", "long long"),
    ("i128", "i64"),
    ("i64", "i32"),
    ("u64", "u32"),
    ("double", "float"),
];
/// A change on a line with one of these is nearly always caught at once, or changes nothing.
const PLUMBING: &str =
    "scanf sync_with_stdio tie setrecursionlimit import use using package main __name__ stack_size";
const OUTPUT: &str = "cin cout printf puts print println writeln write flush";
/// No statement that starts with one of these is dropped.
const KEPT_STATEMENTS: &str = "return def class global nonlocal from pass assert else for while do case goto typedef throw delete";

/// In the order in which kinds take turns, if there are too many changes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mistake {
    NarrowType,
    SmallArray,
    Comparison,
    OffByOne,
    DroppedStatement,
}

pub struct Change {
    mistake: Mistake,
    /// In order.
    edits: Vec<(Range<usize>, String)>,
}

impl Change {
    fn new(mistake: Mistake, span: Range<usize>, text: impl Into<String>) -> Self {
        Self { mistake, edits: vec![(span, text.into())] }
    }

    pub fn start(&self) -> usize {
        self.edits[0].0.start
    }

    pub fn is_everywhere(&self) -> bool {
        self.edits.len() > 1
    }

    pub fn applied_to(&self, source: &[u8]) -> Vec<u8> {
        let mut changed = source.to_vec();
        self.edits
            .iter()
            .rev()
            .for_each(|(span, text)| _ = changed.splice(span.clone(), text.bytes()));
        changed
    }
}

/// At most `most`, in the order of the source. The choice is always the same.
pub fn changes_of(source: &[u8], syntax: Syntax, most: usize) -> Vec<Change> {
    // Only ASCII is ever changed, so this keeps every offset whatever the encoding is.
    let source = &String::from_iter(
        source.iter().map(|&byte| if byte.is_ascii() { char::from(byte) } else { '_' }),
    );
    let tokens = &tokens_of(source, syntax);
    let plumbing = Vec::from_iter(
        tokens
            .iter()
            .filter(|token| is_among(PLUMBING, token.text))
            .map(|token| line_around(source.as_bytes(), token.span.start)),
    );
    let brackets = type_brackets(tokens, syntax);
    let of_token = |at: usize| {
        [swap(tokens, at).filter(|_| !brackets.contains(&at)), narrowing(tokens, at, syntax)]
            .into_iter()
            .flatten()
            .chain(number_changes(tokens, at))
    };
    let mut changes = Vec::from_iter(
        (0..tokens.len()).flat_map(of_token).chain(dropped_statements(source, tokens, syntax)),
    );
    // A whole program can be on the line of its `main`.
    changes.retain(|change| {
        !plumbing.iter().any(|line| line.len() < 80 && line.contains(&change.start()))
    });
    changes.extend(narrowing_everywhere(tokens, syntax));

    Dice::new(0, 0).shuffle(&mut changes);
    let mut taken = [0; 5];
    changes.sort_by_cached_key(|change| {
        taken[change.mistake as usize] += 1;
        (taken[change.mistake as usize], change.mistake)
    });
    changes.truncate(most);
    changes.sort_by_key(Change::start);
    changes
}

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// Empty before the first token and after the last.
fn text_at<'a>(tokens: &[Token<'a>], at: usize, offset: isize) -> &'a str {
    at.checked_add_signed(offset).and_then(|at| tokens.get(at)).map_or("", |token| token.text)
}

/// The positions of the `<` and `>` that enclose types, as in `vector<int>`.
fn type_brackets(tokens: &[Token<'_>], syntax: Syntax) -> Vec<usize> {
    let (mut open, mut brackets) = (Vec::new(), Vec::new());
    for (at, token) in tokens.iter().enumerate().filter(|_| syntax != Syntax::Python) {
        match token.text {
            "<" => open.push(at),
            ">" | ">>" if !open.is_empty() => brackets
                .extend(open.drain(open.len().saturating_sub(token.text.len())..).chain([at])),
            text if token.kind == Kind::Sign
                && !is_among(":: , * & ' [ ] ( ?", text)
                && !(text == ")"
                    && text_at(tokens, at, 1).starts_with('>')
                    && syntax == Syntax::Rust) =>
            {
                open.clear()
            }
            "and" | "or" => open.clear(),
            _ => {}
        }
    }
    brackets
}

fn swap(tokens: &[Token<'_>], at: usize) -> Option<Change> {
    let (_, other) = SWAPS.iter().find(|(text, _)| *text == tokens[at].text)?;
    Some(Change::new(Mistake::Comparison, tokens[at].span.clone(), *other))
}

fn narrowing(tokens: &[Token<'_>], at: usize, syntax: Syntax) -> Option<Change> {
    let (token, before, after) = (&tokens[at], text_at(tokens, at, -1), text_at(tokens, at, 1));
    let change = |span, text: &str| Some(Change::new(Mistake::NarrowType, span, text));
    let without_suffix = token.text.trim_end_matches(['l', 'L']);
    match token.text {
        _ if syntax == Syntax::Python || before == "long" || is_among("using define", before) => {
            None
        }
        _ if token.kind == Kind::Number && without_suffix != token.text => {
            change(token.span.clone(), without_suffix)
        }
        "long" if after == "long" || after == "int" => {
            let last =
                if text_at(tokens, at, 2) == "int" && after == "long" { at + 2 } else { at + 1 };
            change(token.span.start..tokens[last].span.end, "int")
        }
        "long" if after == "double" => change(token.span.start..tokens[at + 1].span.end, "float"),
        text => change(token.span.clone(), NARROWER.iter().find(|(wide, _)| *wide == text)?.1),
    }
}

/// Rust and Java seldom compile with one type changed alone, and a slip in C is as often made throughout.
fn narrowing_everywhere(tokens: &[Token<'_>], syntax: Syntax) -> Option<Change> {
    let is_whole_number = |&at: &usize| {
        is_among("long i64 u64", tokens[at].text) && text_at(tokens, at, 1) != "double"
    };
    let mut edits = Vec::from_iter(
        (0..tokens.len())
            .filter(is_whole_number)
            .filter_map(|at| narrowing(tokens, at, syntax))
            .flat_map(|change| change.edits),
    );
    let is_widespread = edits.len() > 1;
    for token in tokens {
        let narrowed = match token.kind {
            Kind::Literal => token.text.replace("%lld", "%d"),
            Kind::Word if syntax == Syntax::Java && token.text == "Long" => "Integer".to_owned(),
            Kind::Word if syntax == Syntax::Java => {
                token.text.replace("nextLong", "nextInt").replace("parseLong", "parseInt")
            }
            Kind::Number => {
                token.text.replace("i64", "i32").trim_end_matches(['l', 'L']).to_owned()
            }
            _ => continue,
        };
        edits.extend(
            (narrowed != token.text && !token.text.contains('_'))
                .then(|| (token.span.clone(), narrowed)),
        );
    }
    edits.sort_by_key(|(span, _)| span.start);
    is_widespread.then_some(Change { mistake: Mistake::NarrowType, edits })
}

fn number_changes(tokens: &[Token<'_>], at: usize) -> Vec<Change> {
    let (token, before, after) = (&tokens[at], text_at(tokens, at, -1), text_at(tokens, at, 1));
    let digits = token.text.replace(['_', '\''], "");
    let suffix = digits.find(['l', 'L', 'u', 'U', 'i']).unwrap_or(digits.len());
    let change = |mistake, number: u64| {
        Change::new(mistake, token.span.clone(), format!("{number}{}", &digits[suffix..]))
    };
    let is_whole = |value: &f64| value.fract() == 0.0 && *value < 1e15 && !digits.contains('.');
    let Some(value) =
        digits[..suffix].parse().ok().filter(|value| token.kind == Kind::Number && is_whole(value))
    else {
        return Vec::new();
    };
    match value as u64 {
        0 if before == "return" && after == ";" && text_at(tokens, at, 3).is_empty() => Vec::new(),
        0 => vec![change(Mistake::OffByOne, 1)],
        1 if is_among("+ -", before)
            && text_at(tokens, at, -2)
                .ends_with(|c: char| c.is_alphanumeric() || ")]".contains(c))
            && !is_among("* / % <<", after) =>
        {
            vec![Change::new(Mistake::OffByOne, tokens[at - 2].span.end..token.span.end, "")]
        }
        1 => vec![change(Mistake::OffByOne, 0), change(Mistake::OffByOne, 2)],
        small @ ..50 => {
            vec![change(Mistake::OffByOne, small - 1), change(Mistake::OffByOne, small + 1)]
        }
        large => {
            vec![change(Mistake::SmallArray, large / 10), change(Mistake::SmallArray, large / 2)]
        }
    }
}

/// Calls, assignments, `break` and `continue`. Dropping a declaration would not compile.
fn dropped_statements(source: &str, tokens: &[Token<'_>], syntax: Syntax) -> Vec<Change> {
    let is_droppable = |statement: &&[Token<'_>]| {
        let (first, second) = (text_at(statement, 0, 0), statement.get(1));
        let is_declaration =
            second.is_some_and(|next| next.kind == Kind::Word || is_among("< :: & * :", next.text));
        let acts = if statement[0].kind == Kind::Word {
            !is_declaration
        } else {
            is_among("++ -- *", first)
        };
        acts && !is_among(KEPT_STATEMENTS, first)
            && !statement.iter().any(|token| {
                is_among(OUTPUT, token.text) || is_among("input read readline", token.text)
            })
    };
    let span =
        |statement: &[Token<'_>]| statement[0].span.start..statement[statement.len() - 1].span.end;
    let blank = if syntax == Syntax::Python { "pass" } else { "{}" };
    let statements = statements_in(source, tokens, syntax);
    statements
        .into_iter()
        .filter(is_droppable)
        .map(|statement| Change::new(Mistake::DroppedStatement, span(statement), blank))
        .collect()
}

/// The simple statements, without any `if (…)` or `for …:` before them. Each ends with its `;`, if it has one.
fn statements_in<'t, 'a>(
    source: &str,
    tokens: &'t [Token<'a>],
    syntax: Syntax,
) -> Vec<&'t [Token<'a>]> {
    let (mut statements, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (at, token) in tokens.iter().enumerate() {
        let has_condition = is_among("if elif else for while", tokens[start].text);
        let ends_line = || {
            tokens
                .get(at + 1)
                .is_none_or(|next| source[token.span.end..next.span.start].contains('\n'))
                && token.text != "\\"
        };
        match (token.text, syntax == Syntax::Python) {
            ("(" | "[", _) | ("{", true) => depth += 1,
            (")" | "]", _) | ("}", true) => depth = depth.saturating_sub(1),
            _ => {}
        }
        let (is_statement, is_over) = match (token.text, syntax) {
            _ if depth > 0 => (false, false),
            (":", Syntax::Python) if has_condition || ends_line() => (false, true),
            (";", _) => (true, true),
            (_, Syntax::Python) => (ends_line(), ends_line()),
            ("{" | "}" | "else", _) => (false, true),
            (")", Syntax::C | Syntax::Java) if has_condition => (false, true),
            _ => (false, tokens[start].text.starts_with('#') && ends_line()),
        };
        statements.extend(is_statement.then(|| &tokens[start..=at]));
        start = if is_over { at + 1 } else { start };
    }
    statements
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn changed(source: &str, syntax: Syntax) -> Vec<String> {
        let changes = changes_of(source.as_bytes(), syntax, 100);
        let mut all = Vec::from_iter(
            changes
                .iter()
                .map(|change| String::from_utf8(change.applied_to(source.as_bytes())).unwrap()),
        );
        all.sort();
        all
    }

    #[test]
    fn each_kind_of_mistake_is_made_and_nothing_else_is_touched() {
        for (syntax, source, wanted) in [
            (Syntax::C, "vector<pair<int, int>> v; // a < 1 한글", &[][..]),
            (Syntax::C, "#include <a1>\nputs(\"1 < 2\");", &[]),
            (Syntax::C, "if (a < b) x = y;", &["if (a < b) {}", "if (a <= b) x = y;"]),
            (
                Syntax::C,
                "long long a[2000];",
                &["int a[2000];", "long long a[1000];", "long long a[200];"],
            ),
            (Syntax::C, "return n - 1;", &["return n;"]),
            (
                Syntax::Java,
                "long a; long b;",
                &["int a; int b;", "int a; long b;", "long a; int b;"],
            ),
            (
                Syntax::Rust,
                "fn f<'a>() -> Vec<(u8, u8)> { for i in a..b {} }",
                &["fn f<'a>() -> Vec<(u8, u8)> { for i in a..=b {} }"],
            ),
            (
                Syntax::Python,
                "if a > b: # 1\n  c = f(\n d)",
                &["if a > b: # 1\n  pass", "if a >= b: # 1\n  c = f(\n d)"],
            ),
        ] {
            assert_eq!(changed(source, syntax), wanted);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn any_text_can_be_changed(source in "([-+<>=;:(){}#'\"\\\\/*\n .01e한]|long |if |else ){0,30}") {
            for syntax in [Syntax::C, Syntax::Java, Syntax::Rust, Syntax::Python] {
                for change in changes_of(source.as_bytes(), syntax, 100) {
                    prop_assert_ne!(change.applied_to(source.as_bytes()), source.as_bytes());
                }
            }
        }
    }
}
