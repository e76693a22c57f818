//! What caserun keeps on disk: outputs, the journal of results, and files that it needs for a while.

mod journal;
mod output;
mod output_folder;
mod publisher;
mod scratch;

pub use journal::{Entry, History, Journal, JournalWriter, Keys, Slot};
pub use output::{Output, Sink};
pub use output_folder::{MARKER, OutputFolder, RESERVED_NAMES, is_marked, output_name};
pub use publisher::Publisher;
pub use scratch::Scratch;
