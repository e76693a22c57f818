//! Finds each hand-in's student on a roster. Where two could be meant, neither is.

use std::collections::{BTreeMap, HashMap};

use super::layout::Site;
use super::people::{Person, Roster};
use crate::open::class::entries::Entry;
use crate::open::class::exports::Layout;
use crate::text::decode::composed;
use crate::text::show;

/// A shorter number may be a site's own count, and equal a student's id by chance.
const SHORTEST_ID: usize = 4;

/// An entry for everyone on the roster, and for each hand-in that is nobody's there. The second value has a
/// warning for each of those.
pub fn enrol(entries: Vec<Entry>, roster: &Roster) -> (Vec<Entry>, Vec<String>) {
    let index = Index::of(roster);
    let (mut by_person, mut strangers) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for entry in entries {
        match index.find(&entry) {
            Some(person) => by_person.entry(person).or_default().push(entry),
            None => strangers.push(entry),
        }
    }
    // Two ids of a site are two people, whatever their names.
    let are_several = |_: &_, own: &mut Vec<Entry>| own.iter().any(|other| other.id != own[0].id);
    strangers.extend(by_person.extract_if(.., are_several).flat_map(|(_, own)| own));
    let of_person = |(position, person): (usize, &Person)| {
        let own = by_person.remove(&position).into_iter().flatten().reduce(Entry::joined);
        let lateness = person.lateness().filter(|_| own.is_some() && roster.site() == Site::Moodle);
        let mut entry = own.unwrap_or_else(|| {
            let similar = strangers.iter().filter(|stranger| index.may_be(stranger, person));
            let unopened = similar.map(|stranger| format!("the hand-in of `{}`", stranger.name));
            let left_out = "what Moodle's worksheet lists as handed in, and the export lacks,";
            Entry::absent(
                unopened.chain(person.has_handed_in.then(|| left_out.to_owned())).collect(),
            )
        });
        entry.aliases.extend([&entry.name, &entry.id].into_iter().chain(&person.others).cloned());
        entry.lateness = entry.lateness.or(lateness);
        entry.name.clone_from(&person.name);
        entry.id = if person.id.is_empty() { entry.id } else { person.id.clone() };
        entry.roster_row = Some(person.row);
        if roster.site() == Site::Moodle {
            entry.name_for_site_as_moodle();
        }
        entry
    };
    let enrolled = Vec::from_iter(roster.people.iter().enumerate().map(of_person));
    let warning = |entry: &Entry| {
        format!(
            "{} is not on the roster {}, and gets a row of their own",
            entry.name,
            show::path(&roster.file)
        )
    };
    let warnings = strangers.iter().map(warning).collect();
    (enrolled.into_iter().chain(strangers).collect(), warnings)
}

struct Index<'a> {
    roster: &'a Roster,
    /// Each gives the position of a person, or `None` if several have that key.
    by_id: HashMap<String, Option<usize>>,
    by_name: HashMap<String, Option<usize>>,
    by_other: HashMap<String, Option<usize>>,
}

impl<'a> Index<'a> {
    fn of(roster: &'a Roster) -> Self {
        let index = |keys_of: fn(&Person) -> Vec<String>| {
            let mut index = HashMap::new();
            for (position, person) in roster.people.iter().enumerate() {
                for key in keys_of(person).into_iter().filter(|key| !key.is_empty()) {
                    index.entry(key).or_insert(Some(position)).take_if(|first| *first != position);
                }
            }
            index
        };
        let by_other = index(|person| {
            let users = person.others.iter().filter_map(|cell| Some(cell.split_once('@')?.0));
            person.others.iter().map(String::as_str).chain(users).map(key_of).collect()
        });
        Self {
            roster,
            by_id: index(|person| vec![key_of(&person.id)]),
            by_name: index(|person| spellings(&person.name)),
            by_other,
        }
    }

    /// Whether the ids of `entry` and of the roster are from one site.
    fn shares_ids_with(&self, entry: &Entry) -> bool {
        let sites = (self.roster.site(), entry.layout);
        !entry.id.is_empty()
            && matches!(
                sites,
                (Site::Moodle, Some(Layout::Moodle)) | (Site::Canvas, Some(Layout::Canvas))
            )
    }

    fn find(&self, entry: &Entry) -> Option<usize> {
        let parts = || entry.name.split(|c: char| !c.is_alphanumeric());
        let is_id =
            |part: &&str| part.len() >= SHORTEST_ID && part.contains(|c: char| c.is_ascii_digit());
        let named = |name: &str| self.by_name.get(&key_of(name)).copied().flatten();
        let by_name = named(&entry.name)
            .or_else(|| named(&String::from_iter(parts().filter(|part| !is_id(part)))));
        let by_id = |id: &str| self.by_id.get(&key_of(id)).copied().flatten();
        if self.shares_ids_with(entry) {
            // Moodle numbers the students anew for each assignment, and the worksheet may be another's.
            return by_id(&entry.id).filter(|&person| by_name.is_none_or(|named| named == person));
        }
        let by_other = |text: &str| self.by_other.get(&key_of(text)).copied().flatten();
        let by_any_id = |id: &str| {
            by_other(id).filter(|_| self.roster.site() != Site::None).or(by_id(id)).or(by_other(id))
        };
        let is_sites_own =
            matches!(entry.layout, Some(Layout::Moodle | Layout::Canvas | Layout::Brightspace));
        let by_own_id = (by_any_id(&entry.id).filter(|_| !is_sites_own))
            .or_else(|| parts().filter(is_id).find_map(by_any_id));
        match (by_own_id, by_name) {
            // One of the two is mistyped.
            (Some(numbered), Some(named)) if numbered != named => None,
            _ => (by_own_id.or(by_name))
                .or_else(|| by_any_id(&entry.name))
                .or_else(|| by_id(&entry.id).filter(|_| entry.id.len() >= SHORTEST_ID)),
        }
    }

    /// Whether a hand-in that is not known to be anybody's could be that of `person`.
    fn may_be(&self, entry: &Entry, person: &Person) -> bool {
        let (name, names) = (key_of(&entry.name), spellings(&person.name));
        if self.shares_ids_with(entry) {
            return names.contains(&name) || entry.id == person.id;
        }
        let mut words =
            person.name.split(|c: char| !c.is_alphanumeric()).chain([&*person.id]).map(key_of);
        let is_alike = |other: &String| {
            other.contains(&name)
                || strsim::damerau_levenshtein(other, &name) <= name.chars().count() / 4
        };
        words.any(|word| word.len() > 2 && name.contains(&word))
            || (!entry.id.is_empty() && key_of(&entry.id) == key_of(&person.id))
            || names.iter().chain([&key_of(&person.id)]).any(is_alike)
    }
}

/// Letters and digits alone, in small letters. A spreadsheet drops the zeros before a number.
fn key_of(text: &str) -> String {
    let key =
        String::from_iter(composed(text).to_lowercase().chars().filter(|c| c.is_alphanumeric()));
    key.trim_start_matches('0').to_owned()
}

/// The keys of a name, from each of its words on. Sites differ in whether the family name comes first.
fn spellings(name: &str) -> Vec<String> {
    let words = Vec::from_iter(name.split([' ', ',']).filter(|word| !word.is_empty()));
    (0..words.len())
        .map(|first| key_of(&[&words[first..], &words[..first]].concat().concat()))
        .collect()
}
