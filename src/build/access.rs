//! What a confined program may read: the system, its language's tools, and its own files.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::exec::Confinement;
use crate::fs;

const SYSTEM_FOLDERS: [&str; 14] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/etc",
    "/opt",
    "/proc",
    "/sys",
    "/nix",
    "/gnu",
    "/snap",
    "/var/lib/ghc",
];

/// Where `pip install --user` and Node keep libraries, from the home folder.
const USERS_LIBRARIES: [&str; 2] = [".local/lib", ".node_modules"];

pub struct Secrets {
    /// No confined program may read these, even if they lie in a folder of the system.
    places: Vec<PathBuf>,
    /// What every confined program may read. It is worked out once, since a class has many programs.
    system: Confinement,
}

impl Secrets {
    pub fn new<'a>(places: impl IntoIterator<Item = &'a Path>) -> Self {
        let places = places.into_iter().map(fs::resolve).collect();
        let secrets = Self { places, system: Confinement::default() };
        let rustup = env::var_os("RUSTUP_HOME").map(PathBuf::from);
        let rustup = rustup.or_else(|| Some(env::home_dir()?.join(".rustup")));
        let libraries = env::home_dir()
            .into_iter()
            .flat_map(|home| USERS_LIBRARIES.map(|name| home.join(name)));
        let folders = SYSTEM_FOLDERS.map(PathBuf::from).into_iter().chain(rustup).chain(libraries);
        let mut system = Confinement::default();
        secrets.allow_all(folders, &mut system);
        Self { system, ..secrets }
    }

    pub(super) fn confinement<'a>(
        &self,
        tools: &[PathBuf],
        own: impl IntoIterator<Item = &'a Path>,
    ) -> Confinement {
        let installed = tools
            .iter()
            .flat_map(|tool| [tool.clone(), fs::resolve(tool)])
            .map(|tool| installation(fs::folder_of(&tool)).unwrap_or(tool));
        let mut confinement = self.system.clone();
        self.allow_all(installed, &mut confinement);
        for file in own.into_iter().filter_map(|file| std::path::absolute(file).ok()) {
            // An interpreter finds a module by listing its folder.
            confinement
                .listable
                .extend(file.parent().filter(|_| file.is_file()).map(OsString::from));
            confinement.readable.push(file.into());
        }
        confinement
    }

    /// Lets a program start any other that is on `PATH`.
    pub(super) fn allow_commands(&self, confinement: &mut Confinement) {
        let path = env::var_os("PATH").unwrap_or_default();
        let folders =
            env::split_paths(&path).filter(|folder| folder.is_absolute() && !holds_work(folder));
        self.allow_all(folders.map(|folder| installation(&folder).unwrap_or(folder)), confinement);
    }

    /// Lets a program read `folders`, apart from the secrets in them.
    pub(super) fn allow_all(
        &self,
        folders: impl Iterator<Item = PathBuf>,
        confinement: &mut Confinement,
    ) {
        folders.for_each(|folder| self.allow(&fs::resolve(&folder), &mut confinement.readable));
    }

    /// A right cannot be taken back below a folder, so a folder with a secret is allowed in parts.
    fn allow(&self, path: &Path, allowed: &mut Vec<OsString>) {
        if self.places.iter().any(|secret| path.starts_with(secret)) || path.is_symlink() {
            return;
        }
        if self.places.iter().any(|secret| secret.starts_with(path)) {
            fs::entries(path).for_each(|inner| self.allow(&inner, allowed));
        } else if path.exists() && !allowed.iter().any(|above| path.starts_with(above)) {
            allowed.push(path.into());
        }
    }
}

/// `/x/jdk` for the folder `/x/jdk/bin`, but never a folder that holds the user's own work.
fn installation(folder: &Path) -> Option<PathBuf> {
    let is_for_programs = folder.ends_with("bin") || folder.ends_with("shims");
    folder.parent().filter(|prefix| is_for_programs && !holds_work(prefix)).map(Path::to_owned)
}

fn holds_work(folder: &Path) -> bool {
    [env::home_dir(), env::current_dir().ok()].iter().flatten().any(|at| at.starts_with(folder))
}
