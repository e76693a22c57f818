//! Something on disk becomes cases.

pub mod folder;
