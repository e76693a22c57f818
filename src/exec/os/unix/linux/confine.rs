//! Confinement with Landlock, which needs no privileges.

use std::ffi::OsString;
use std::io;
use std::os::fd::BorrowedFd;

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetError, RulesetStatus, Scope, path_beneath_rules,
};

use crate::exec::Confinement;
use crate::exec::os::Gap;

const VERSION: ABI = ABI::V6;

/// What this kernel cannot stop, if anything.
pub fn confinement_gap() -> Option<Gap> {
    let strict = || Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let works = |ruleset: Result<Ruleset, RulesetError>| ruleset.and_then(Ruleset::create).is_ok();
    if !works(strict().handle_access(AccessFs::from_all(ABI::V1))) {
        return Some(Gap::Everything);
    }
    let abilities = [
        (works(strict().handle_access(AccessFs::Truncate)), "emptying files"),
        (works(strict().handle_access(AccessNet::ConnectTcp)), "using TCP"),
        (works(strict().scope(Scope::Signal)), "sending signals"),
    ];
    let lacking: Vec<_> = abilities.iter().filter(|(has, _)| !has).map(|&(_, what)| what).collect();
    (!lacking.is_empty()).then_some(Gap::Some(lacking))
}

/// Does `work` on a thread of its own, which is confined, as is every process that it starts.
///
/// `input` stays readable, since many programs open it again as `/dev/stdin`.
pub fn within<T: Send>(
    confinement: &Confinement,
    input: BorrowedFd<'_>,
    work: impl FnOnce() -> io::Result<T> + Send,
) -> io::Result<T> {
    let confined = || match restrict(confinement, input).map_err(io::Error::other)? {
        RulesetStatus::NotEnforced => Err(io::Error::other("this kernel cannot confine it")),
        _ => work(),
    };
    std::thread::scope(|scope| scope.spawn(confined).join())
        .unwrap_or_else(|_| Err(io::Error::other("it could not be confined")))
}

fn restrict(
    confinement: &Confinement,
    input: BorrowedFd<'_>,
) -> Result<RulesetStatus, RulesetError> {
    let everything = AccessFs::from_all(VERSION);
    let harmless = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"].map(OsString::from);
    let mut rules = Ruleset::default()
        .handle_access(everything)?
        .handle_access(AccessNet::from_all(VERSION))?
        .scope(Scope::from_all(VERSION))?
        .create()?
        .add_rules(path_beneath_rules(&confinement.readable, AccessFs::from_read(VERSION)))?
        .add_rules(path_beneath_rules(&confinement.listable, AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(confinement.writable.iter().chain(&harmless), everything))?;
    // A pipe or a file in memory takes no rule, and needs none.
    let _ = (&mut rules).add_rule(PathBeneath::new(input, AccessFs::ReadFile));
    Ok(rules.restrict_self()?.ruleset)
}
