//! A temporary folder that a test fills with files.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        // MinGW's linker cannot open a path with letters outside ASCII.
        let prefix =
            if cfg!(all(windows, target_env = "gnu")) { "scratch a " } else { "scratch 별 " };
        Self(TempDir::with_prefix(prefix).unwrap())
    }

    /// Returns a command that runs in this folder. `arguments` are split at spaces.
    pub fn command_for(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.env("RUSTUP_AUTO_INSTALL", "0");
        command.args(arguments.split(' ')).current_dir(&self.0).env("NO_COLOR", "1");
        command.env_remove("CARGO_TARGET_DIR").env_remove("RUST_BACKTRACE");
        // No test may overwrite the clipboard of the person who runs it.
        command.env("OJ_CLIPBOARD", self.path("bin/clipboard"));
        command
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{text}");
        self.write(path, text.replace(old, new));
    }

    /// Returns the names in a folder, sorted.
    pub fn list(&self, dir: &str) -> Vec<String> {
        names(&self.path(dir))
    }

    /// Writes an executable shell script.
    #[cfg(unix)]
    pub fn write_script(&self, path: &str, lines: &str) {
        use std::os::unix::fs::PermissionsExt;
        self.write(path, format!("#!/bin/sh\n{lines}\n"));
        fs::set_permissions(self.path(path), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Returns `PATH` with this folder's `bin` added at the front.
    pub fn search_path(&self) -> std::ffi::OsString {
        let inherited = std::env::var_os("PATH").unwrap();
        let folders = [self.path("bin")].into_iter().chain(std::env::split_paths(&inherited));
        std::env::join_paths(folders).unwrap()
    }
}

pub fn names(dir: &Path) -> Vec<String> {
    let entries = fs::read_dir(dir).unwrap().map(Result::unwrap);
    let names = entries.map(|entry| entry.file_name().into_string().unwrap());
    let mut names: Vec<_> = names.collect();
    names.sort();
    names
}
