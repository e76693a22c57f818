//! Problem packages: each format's reader fills in one [`Package`].

mod cms;
mod contents;
mod formats;
mod harness;
mod hydro;
mod jury;
mod kattis;
mod library_checker;
mod polygon;
mod signs;
mod subtasks;
#[cfg(test)]
mod tests;
mod tps;
mod tree;
mod unread;

pub use contents::{NotRun, Package, PackageCase, name_of};
pub use formats::{find, is_main_file, is_package, may_be_main_file, none_in, read, root_of};
pub use harness::{Harness, Included};
pub use unread::Unread;
