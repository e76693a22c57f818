//! The built program, used as a person would use it.

#![allow(clippy::unwrap_used)]

mod add;
mod checkers;
mod commands;
mod contest;
mod course;
mod data_files;
mod failures;
mod formats;
mod grade;
mod harden;
mod history;
mod imports;
mod interactive;
mod journal;
mod kinds;
mod layouts;
mod load;
mod machine;
mod made;
mod main_job;
mod manual;
mod marks;
mod olympiads;
mod one_problem;
mod only;
mod packages;
mod peers;
#[cfg(all(target_os = "linux", not(portable)))]
mod python;
mod reports;
mod reuse;
mod safety;
mod sandbox;
mod scaffolds;
mod scores;
mod settings;
mod shapes;
mod sites;
mod sources;
mod spelling;
mod stored;
mod stress;
mod suites;
mod summary;
mod term;
mod testers;
mod versions;
#[cfg(windows)]
mod windows;
mod working;
mod zips;
