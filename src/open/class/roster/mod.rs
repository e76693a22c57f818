//! Who is in a class: Moodle's grading worksheet, Canvas's gradebook, or any CSV of names and ids.

mod gradebook;
mod layout;
mod matching;
mod people;
mod table;

pub use gradebook::Column;
pub use layout::Site;
pub use matching::enrol;
pub use people::Roster;
