//! Sorts the files of a listing into cases, their expected files, and the rest.

use std::io::Read;
use std::path::Path;

use super::layout::{self, AnswerName};
use super::listing::{FileId, Kind, Listing, Located};
use super::reason::Reason;
use super::roots::Roots;
use crate::config::Settings;
use crate::error::{Error, Result};
use crate::fs as disk;
use crate::text::show;

#[derive(Clone, Copy)]
pub enum Answer {
    Beside(FileId),
    InMirror(FileId),
}

#[derive(Default)]
pub struct Sorted {
    pub pairs: Vec<(FileId, Option<Answer>)>,
    pub ignored: Vec<(FileId, Reason)>,
    pub unpaired_in_mirror: Vec<FileId>,
}

pub fn sort_out(
    settings: &Settings,
    roots: &Roots,
    inputs: &Listing,
    mirror: Option<&Listing>,
) -> Result<Sorted> {
    let mut pairing = Pairing {
        beside: Answers::new(inputs),
        mirror: mirror.map(Answers::new),
        uses_only_mirror: roots.is_mirror_named,
    };
    if let Some(file) = &roots.single_file {
        return single_case(inputs, Path::new(file), &mut pairing);
    }

    let markers = inputs.ids().map(|id| inputs.name(id));
    let other_outputs: Vec<_> = markers
        .filter_map(|name| name.strip_suffix(disk::MARKER))
        .filter(|folder| folder.is_empty() || folder.ends_with('/'))
        .collect();
    let excluded = |id| match (inputs.kind(id), inputs.name(id)) {
        (Kind::SkippedFolder(reason), _) => Some(reason),
        (_, name) if layout::is_hidden(name) => Some(Reason::Hidden),
        (_, name) if other_outputs.iter().any(|f| name.starts_with(f)) => Some(Reason::OtherOutput),
        _ => None,
    };

    // Pairing comes first, because being an input's answer is what keeps `output0.txt` from
    // being a case. Ignored inputs pair too, so that their answers do not look lost.
    let mut findings = Vec::with_capacity(inputs.ids().len());
    for id in inputs.ids() {
        findings.push(match excluded(id) {
            Some(reason) => Err(reason),
            None if inputs.kind(id) == Kind::BrokenFolder => Ok(None),
            None if layout::is_plainly_answer(inputs.name(id)) => Err(Reason::NoInput),
            None => as_input(inputs.get(id), settings, &mut pairing),
        });
    }

    let is_left_over = |(claim, finding): (&Claim, &_)| {
        *claim == Claim::None && matches!(finding, &Err(Reason::NoInput))
    };
    if mirror.is_some() || pairing.beside.claims.iter().zip(&findings).any(is_left_over) {
        inputs
            .ids()
            .filter(|id| findings[id.index()].is_ok())
            .for_each(|id| pairing.note_spares(inputs.name(id)));
    }

    let mut sorted = Sorted::default();
    for (id, finding) in inputs.ids().zip(findings) {
        match (pairing.beside.claims[id.index()], finding) {
            (Claim::Used, _) => {}
            (Claim::Spare, _) => sorted.ignored.push((id, Reason::SpareAnswer)),
            _ if settings.ignore.matches(inputs.name(id)) => {
                sorted.ignored.push((id, Reason::IgnoreSetting));
            }
            (_, Err(Reason::NoInput)) if is_program(inputs.get(id)) => {
                sorted.ignored.push((id, Reason::Program));
            }
            (_, Err(reason)) => sorted.ignored.push((id, reason)),
            (_, Ok(answer)) => sorted.pairs.push((id, answer)),
        }
    }
    if let Some(Answers { listing, claims, .. }) = &pairing.mirror {
        let is_lost = |&id: &FileId| {
            let name = listing.name(id);
            let is_text = layout::extension(name).eq_ignore_ascii_case("txt");
            claims[id.index()] == Claim::None
                && (layout::is_answer_name(name) || is_text)
                && !(layout::is_hidden(name) || layout::is_project_file(name))
        };
        sorted.unpaired_in_mirror = listing.ids().filter(is_lost).collect();
    }
    Ok(sorted)
}

/// The answer of a file taken as an input, or why it cannot be one.
fn as_input(
    file: Located<'_>,
    settings: &Settings,
    pairing: &mut Pairing<'_>,
) -> std::result::Result<Option<Answer>, Reason> {
    let name = file.name();
    let fits_a_layout = layout::is_input_name(name);
    if !fits_a_layout && layout::is_answer_name(name) {
        return Err(Reason::NoInput);
    }
    if !fits_a_layout && !settings.named_extensions.matches(name) {
        return Err(layout::reason_by_extension(name));
    }
    if is_program(file) {
        return Err(Reason::Program);
    }
    // `license.in` with its `license.ans` is a case after all.
    match pairing.find(name, !fits_a_layout) {
        None if layout::is_answer_name(name) => Err(Reason::NoInput),
        None if layout::is_project_file(name) => Err(Reason::Companion),
        answer => Ok(answer),
    }
}

/// A file that the user names is a case whatever it is called, unless it is plainly something else.
fn single_case(inputs: &Listing, file: &Path, pairing: &mut Pairing<'_>) -> Result<Sorted> {
    let name = show::path(file);
    let found = inputs.named_like(&name).max_by_key(|&id| inputs.name(id) == name);
    let refuse = |what: &str| Err(Error::new(format!("{name} is {what}, not a case")));
    let Some(id) = found else { return refuse("gone") };
    let answer = pairing.find(inputs.name(id), !layout::is_answer_name(&name));
    if is_program(inputs.get(id)) {
        refuse("a program").map_err(|error| error.with_help("a solver goes after --cmd".to_owned()))
    } else if layout::reason_by_extension(&name) == Reason::Archive {
        refuse("an archive").map_err(|error| error.with_help("unpack it first".to_owned()))
    } else if layout::is_answer_name(&name) && !layout::is_input_name(&name) {
        refuse("an expected file")
    } else {
        Ok(Sorted { pairs: vec![(id, answer)], ..Sorted::default() })
    }
}

struct Pairing<'a> {
    beside: Answers<'a>,
    mirror: Option<Answers<'a>>,
    uses_only_mirror: bool,
}

impl Pairing<'_> {
    /// Finds the expected files of `input` that lost to a better one. They are rare, and looking
    /// for them is most of the cost of pairing.
    fn note_spares(&mut self, input: &str) {
        for answers in [&mut self.beside].into_iter().chain(&mut self.mirror) {
            for name in layout::answer_names(input) {
                answers.claim([name].into_iter(), Claim::Spare);
            }
        }
    }

    /// `is_unusual` is for an input that fits no family.
    fn find(&mut self, input: &str, is_unusual: bool) -> Option<Answer> {
        let claim = if self.uses_only_mirror { Claim::Spare } else { Claim::Used };
        let mut beside = self.beside.claim(layout::answer_names(input), claim);
        if is_unusual && beside.is_none() {
            beside = self.beside.claim(layout::fallback_answer_names(input, false), claim);
        }
        if let Some(id) = beside.filter(|_| !self.uses_only_mirror) {
            return Some(Answer::Beside(id));
        }
        // A README in both trees is no pair.
        let takes_any_name = !layout::is_project_file(input);
        let mirror = self.mirror.as_mut()?;
        (mirror.claim(layout::answer_names(input), Claim::Used))
            .or_else(|| {
                mirror.claim(layout::fallback_answer_names(input, takes_any_name), Claim::Used)
            })
            .map(Answer::InMirror)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    None,
    /// It would do as an input's answer, but another file is preferred.
    Spare,
    Used,
}

struct Answers<'a> {
    listing: &'a Listing,
    claims: Vec<Claim>,
    name: String,
}

impl<'a> Answers<'a> {
    fn new(listing: &'a Listing) -> Self {
        Self { listing, claims: vec![Claim::None; listing.ids().len()], name: String::new() }
    }

    /// The first of `names` that exists, which gets `claim`.
    fn claim<'n>(
        &mut self,
        mut names: impl Iterator<Item = AnswerName<'n>>,
        claim: Claim,
    ) -> Option<FileId> {
        let listing = self.listing;
        let id = names.find_map(|name| {
            name.write_to(&mut self.name);
            let is_spelling =
                |&id: &FileId| listing.name(id) == self.name || name.is(listing.name(id));
            let found = listing
                .named_like(&self.name)
                .filter(is_spelling)
                .max_by_key(|&id| listing.name(id));
            found.filter(|&id| !is_program(listing.get(id)))
        })?;
        self.claims[id.index()] = claim.max(self.claims[id.index()]);
        Some(id)
    }
}

/// Goes by content, since unpacked archives have no reliable execute bit.
fn is_program(file: Located<'_>) -> bool {
    const ELF_AND_MACH_O: [&[u8]; 3] = [b"\x7FELF", b"\xCF\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE"];
    if !layout::could_be_program(file.name()) {
        return false;
    }
    let mut start = [0; 8];
    let length = file.open().and_then(|mut file| file.read(&mut start)).unwrap_or(0);
    let start = &start[..length];
    ELF_AND_MACH_O.iter().any(|magic| start.starts_with(magic))
        || (start.starts_with(b"MZ") && start.contains(&0))
        || [b"#!/bin/".as_slice(), b"#!/usr/", b"#! /"].iter().any(|line| start.starts_with(line))
}
