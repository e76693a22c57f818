//! The built program, used as a person would use it.

#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used)]

mod checkers;
mod commands;
mod imports;
mod journal;
mod layouts;
mod load;
mod main_job;
mod manual;
mod reports;
mod safety;
mod sandbox;
mod spelling;
mod stored;
mod suites;
