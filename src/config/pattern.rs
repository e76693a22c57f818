//! A glob once its braces are written out: a sequence of pieces, and how that matches a path.

/// The most pieces that the alternatives of one glob may have together.
const MOST_PIECES: usize = 1 << 20;

pub type Pattern = Vec<Piece>;

#[derive(Clone, Debug)]
pub enum Piece {
    Literal(char),
    /// One character in any of these ranges.
    Among(Vec<(char, char)>),
    /// One character in none of these ranges, other than `/`.
    Except(Vec<(char, char)>),
    /// `*`: any text within one name.
    Star,
    /// `**/`: any number of folders.
    Folders,
    /// A final `**`: all the rest.
    Rest,
}

/// A pattern for each way through the braces of `glob`. The error says what is wrong with it.
pub fn parse(glob: &str) -> Result<Vec<Pattern>, &'static str> {
    let mut patterns = vec![Pattern::new()];
    // For each open brace: the patterns before it, and those of its finished alternatives.
    let mut braces: Vec<(Vec<Pattern>, Vec<Pattern>)> = Vec::new();
    let (mut rest, mut size) = (glob, 0);
    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        match (character, braces.last_mut()) {
            ('{', _) => braces.push((patterns.clone(), Vec::new())),
            (',', Some((starts, finished))) => finished.extend(patterns.splice(.., starts.clone())),
            ('}', _) => patterns.extend(braces.pop().ok_or("a } has no {")?.1),
            _ => {
                let piece = piece(character, &mut rest)?;
                patterns.iter_mut().for_each(|pattern| push(pattern, piece.clone()));
            }
        }
        let is_copy = matches!(character, '{' | ',');
        size += patterns.iter().map(|new| if is_copy { new.len() + 1 } else { 1 }).sum::<usize>();
        if size > MOST_PIECES {
            return Err("it is too long, or has too many alternatives");
        }
    }
    if braces.is_empty() { Ok(patterns) } else { Err("a { is never closed") }
}

/// `**` spans folders only where it is a whole name, which can differ between alternatives.
fn push(pattern: &mut Pattern, piece: Piece) {
    use Piece::{Folders, Literal, Rest, Star};
    match (&mut pattern[..], piece) {
        ([last @ Star] | [.., Literal('/') | Folders, last @ Star], Star) => *last = Rest,
        ([.., last @ Rest], Literal('/')) => *last = Folders,
        ([.., Rest], piece) => drop(pattern.splice(pattern.len() - 1.., [Star, piece])),
        (_, piece) => pattern.push(piece),
    }
}

/// The piece that starts with `first`. What else belongs to it is taken from `rest`.
fn piece(first: char, rest: &mut &str) -> Result<Piece, &'static str> {
    Ok(match first {
        '*' => Piece::Star,
        '?' => Piece::Except(Vec::new()),
        '[' => match rest.strip_prefix(['!', '^']).map(|body| *rest = body) {
            Some(()) => Piece::Except(ranges(rest)?),
            None => Piece::Among(ranges(rest)?),
        },
        '\\' => {
            let escaped = rest.chars().next().ok_or("it ends in a backslash")?;
            *rest = &rest[escaped.len_utf8()..];
            Piece::Literal(escaped)
        }
        _ => Piece::Literal(first),
    })
}

/// Reads the members of a class, and its `]`. A `]` that comes first is a member.
fn ranges(rest: &mut &str) -> Result<Vec<(char, char)>, &'static str> {
    let (end, _) =
        rest.char_indices().skip(1).find(|&(_, c)| c == ']').ok_or("a [ is never closed")?;
    let members: Vec<_> = rest[..end].chars().collect();
    *rest = &rest[end + 1..];
    let (mut members, mut ranges) = (&members[..], Vec::new());
    while let [first, '-', last, others @ ..] | [first @ last, others @ ..] = members {
        if first > last {
            return Err("a range runs backwards");
        }
        ranges.push((*first, *last));
        members = others;
    }
    Ok(ranges)
}

/// After a mismatch, only the last `*` and the last `**/` need take more, so nothing takes exponential time.
pub fn matches<'a>(mut pattern: &'a [Piece], mut path: &'a str) -> bool {
    let (mut star, mut folders) = (None, None);
    let is_in = |ranges: &[(char, char)], c| ranges.iter().any(|&(a, z)| (a..=z).contains(&c));
    loop {
        let next = path.chars().next();
        match (pattern.split_off_first(), next) {
            (None, None) | (Some(Piece::Rest), _) => return true,
            (Some(Piece::Star), _) => star = Some((pattern, path)),
            (Some(Piece::Folders), _) => (star, folders) = (None, Some((pattern, path))),
            (Some(&Piece::Literal(wanted)), Some(c)) if c == wanted => path = &path[c.len_utf8()..],
            (Some(Piece::Among(ranges)), Some(c)) if is_in(ranges, c) => {
                path = &path[c.len_utf8()..]
            }
            (Some(Piece::Except(ranges)), Some(c)) if c != '/' && !is_in(ranges, c) => {
                path = &path[c.len_utf8()..]
            }
            _ => {
                star =
                    star.and_then(|(after, from)| Some((after, from.strip_prefix(|c| c != '/')?)));
                if star.is_none() {
                    folders =
                        folders.and_then(|(after, from)| Some((after, from.split_once('/')?.1)));
                }
                let Some(again) = star.or(folders) else { return false };
                (pattern, path) = again;
            }
        }
    }
}
