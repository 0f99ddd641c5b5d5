//! What Cargo and the settings say: of a workspace, and of one program's crates and judge.

pub mod compilers;
pub mod crates;
pub mod judge;
mod languages;
mod metadata;
pub mod provided;
pub mod replica;
mod rustup;
pub mod setup;
pub mod workspace;
