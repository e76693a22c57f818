//! Problem packages: each format's reader fills in one [`Package`].

mod cms;
mod contents;
mod formats;
mod harness;
mod jury;
mod kattis;
mod polygon;
#[cfg(test)]
mod tests;
mod tree;

pub use contents::{NotRun, Package, name_of};
pub use formats::{find, is_main_file, is_package, read, root_of};
