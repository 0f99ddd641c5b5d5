//! Tells whether an edit has changed a bundle, so that the local judge need not repeat its work.

use super::{Bundler, JointCheck, Record};
use crate::base::error::Result;
use crate::base::notes::Note;
use crate::base::version::Stamp;
use crate::output::Bundle;
use crate::tools::cache::hash;
use crate::verify::Compared;

impl Bundler<'_> {
    /// Returns a hash of everything that decides what the latest draft or bundle compiles to: its
    /// text, its edition, the judge with its compiler and crates, and this tool. The hash leaves
    /// out the environment, and code that is not in the bundle.
    #[doc(hidden)]
    pub fn build_fingerprint(&mut self, bundle: &Bundle) -> Result<u64> {
        let builder = self.builder()?;
        let setup = self.pipelines[self.current].setup;
        let mut linked = Vec::new();
        if !builder.provided.is_empty() {
            // Any published crate may be one that the judge's crates depend on.
            let mut queue = Vec::from_iter(setup.crates.iter().map(|it| &it.package.id));
            while let Some(id) = queue.pop() {
                if !linked.contains(&id) {
                    linked.push(id);
                    queue.extend(setup.dependencies_of(id).iter().map(|it| &it.pkg));
                }
            }
        }
        let features = Vec::from_iter(builder.provided.libraries().map(|it| &it.shared_features));
        let compiler = (builder.tools.rustc.identity()?, &builder.tools.externs, linked, features);
        let tool = Stamp::of_this_tool();
        Ok(hash((bundle.source(), bundle.edition(), format!("{:?}", setup.judge), compiler, tool)))
    }

    /// Returns the bundle in a record, if the latest `draft` has exactly its text and Cargo still
    /// builds the project. Only code outside the bundle can have changed then, so the text is not
    /// compiled or compared again.
    ///
    /// A bundle that needed a remedy is never restored this way, since it may hold code that its
    /// first draft lacks. Nor is a bundle with a warning, whose line numbers may have changed.
    #[doc(hidden)]
    pub fn restore_by_draft(
        &mut self,
        record: Record,
        draft: &Bundle,
        joint: &JointCheck,
    ) -> Option<Bundle> {
        let is_same = record.source == draft.source()
            && Some(record.settings) == self.settings_fingerprint()
            && matches!(record.check.compared, Compared::Same(_))
            && record.notes.iter().all(|note| matches!(note, Note::Status { .. }));
        if !is_same {
            return None;
        }
        let pipeline = &mut self.pipelines[self.current];
        let cargo = &pipeline.setup.cargo;
        if cargo.finished_check().is_some() || !joint.vouches_for(pipeline.setup, self.options) {
            cargo.check().ok()?.succeeded().ok()?;
        }
        pipeline.notes = record.notes;
        self.finished(record.source, record.check).ok()
    }

    /// Returns a hash of everything other than the code that can change the outcome of a check.
    pub(super) fn settings_fingerprint(&self) -> Option<u64> {
        let setup = self.pipelines[self.current].setup;
        let crates = setup.crates.iter().map(|krate| {
            let names = Vec::from_iter(krate.dependencies.iter().map(|it| &it.name));
            hash((&krate.package.id, krate.edition, names, &krate.flags.on, &krate.env))
        });
        let options = format!("{:?} {:?}", self.options.style, setup.judge);
        let rustc = setup.workspace.compilers.local.identity().ok()?;
        Some(hash((Vec::from_iter(crates), setup.edition, options, rustc)))
    }
}
