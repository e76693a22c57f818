//! Hand-ins that are the same but for spacing, comments and names.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use crate::build::Languages;
use crate::fs::Digest;
use crate::open::Class;
use crate::report::{Finding, Severity};
use crate::text::lexer::{Kind, Syntax, Token, tokens_of};
use crate::text::{show, sort};

/// Two students often write a shorter program alike, without ever seeing each other's.
const FEWEST_TOKENS: usize = 25;
const MOST_SHOWN: usize = 10;
/// The words that mean the same to everyone. Any other name could be a student's own.
const FIXED_WORDS: &str = "and as bool boolean break case catch char class const continue def do double elif else \
    except false False float fn for if import in int is let long loop match mut new None not null or return short \
    struct switch true True try unsigned var void while abs all any input len list max min print range set sorted str \
    sum printf puts scanf cin cout sort malloc free";

pub fn in_class(class: &Class, languages: &Languages) -> Option<Finding> {
    let fixed = FIXED_WORDS.split_whitespace().collect();
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for student in &class.students {
        for (problem, hand_in) in student.hand_ins.iter().enumerate() {
            let mut files =
                Vec::from_iter(hand_in.code.iter().map(|file| essence_of(file, &fixed, languages)));
            files.sort_unstable();
            let is_handed_in = !student.solutions[problem][0].file.is_empty();
            if is_handed_in
                && files.iter().map(|(_, tokens)| tokens).sum::<usize>() >= FEWEST_TOKENS
            {
                groups.entry((problem, files)).or_default().push(student.name.clone());
            }
        }
    }
    let mut groups = Vec::from_iter(groups.into_iter().filter(|(_, students)| students.len() > 1));
    sort::by(&mut groups, |a, b| (a.0.0, &a.1).cmp(&(b.0.0, &b.1)));
    let line = |((problem, _), students): &((usize, _), Vec<String>)| {
        format!("{}: {}", class.problems[*problem].name, show::some_of(students))
    };
    let title = format!(
        "hand-ins that are the same but for spacing, comments and names, in {}. That changes no mark",
        show::counted(groups.len(), "group")
    );
    let details = groups.iter().take(MOST_SHOWN).map(line).collect();
    (!groups.is_empty()).then(|| Finding::new(Severity::Note, title).with_details(details))
}

/// A digest of the tokens of `file`, in which a name is the order of its first use, and their number.
fn essence_of(file: &Path, fixed: &HashSet<&str>, languages: &Languages) -> (Digest, usize) {
    let syntax = match languages.of_file(file) {
        Some("ruby" | "perl" | "shell") => Syntax::Python,
        language => language.and_then(Syntax::of).unwrap_or(Syntax::C),
    };
    let text = std::fs::read(file).unwrap_or_default();
    let text = String::from_utf8_lossy(&text);
    let mut tokens = tokens_of(text.trim_start_matches('\u{FEFF}'), syntax);
    // An `#include` is one token with its spacing and its comment, and a docstring is a comment.
    tokens.retain(|token| {
        !["#", "\"\"\"", "'''"]
            .iter()
            .any(|start| token.kind == Kind::Literal && token.text.starts_with(start))
    });
    // A name that only ever follows a dot is a library's.
    let follows_no_dot = |pair: &&[Token<'_>]| ![".", "::"].contains(&pair[0].text);
    let own: HashSet<_> = tokens
        .windows(2)
        .filter(follows_no_dot)
        .map(|pair| &pair[1])
        .chain(tokens.first())
        .map(|token| token.text)
        .collect();
    let mut numbers = HashMap::new();
    let parts = tokens.iter().map(|token| match token.kind {
        Kind::Word if own.contains(token.text) && !fixed.contains(token.text) => {
            let next = numbers.len();
            Digest::of(&numbers.entry(token.text).or_insert(next).to_le_bytes())
        }
        _ => Digest::of(token.text.as_bytes()),
    });
    (parts.collect(), tokens.len())
}
