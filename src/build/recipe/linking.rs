//! Which of the system's flags for the linker a build may use.

use std::env::consts;

use super::Recipe;
use crate::build::{Template, is_installed};

/// With a flag that starts so, the user counts on a certain linker.
const LINKER_FLAGS: [&str; 3] = ["-fuse-ld", "-flto", "-Wl"];

/// The linker that `flags` ask for, if it is not the usual one.
pub fn linker_in(flags: &Template) -> Option<&str> {
    flags.words().iter().find_map(|flag| flag.strip_prefix("-fuse-ld="))
}

impl Recipe<'_> {
    /// The flags to try, in turn.
    pub(super) fn ways_to_link(&self, own_flags: &[String]) -> Vec<&Template> {
        let steers_linker =
            |flag: &String| LINKER_FLAGS.iter().any(|start| flag.starts_with(start));
        // gold is quicker than the usual linker, but is relied on only for x86-64.
        let may_choose = cfg!(target_arch = "x86_64")
            && !own_flags.iter().chain(&self.standard_flags()).any(steers_linker);
        let is_usable = |flags: &&Template| {
            linker_in(flags).is_none_or(|name| may_choose && is_installed(&format!("ld.{name}")))
        };
        self.system_flags().iter().filter(is_usable).collect()
    }

    /// A sanitizer's library cannot be linked statically. Nor is a student's program on Linux, where a global
    /// such as `read` or `free` would then clash with the library's, nor one under valgrind, which could not see
    /// its calls of `malloc`.
    fn system_flags(&self) -> &[Template] {
        let is_sanitized = self.flags().iter().any(|flag| flag.starts_with("-fsanitize"));
        let options = &self.program.build;
        let is_dynamic = is_sanitized
            || ((options.is_hand_in || options.is_under_tool) && cfg!(target_os = "linux"));
        let flags = self.language.system_flags.get(consts::OS).filter(|_| !is_dynamic);
        flags.map_or(&[], Vec::as_slice)
    }
}
