//! Reads what students handed in. Nothing here trusts a name or a size, and nothing is written to the
//! disk until a submission has been read whole.

mod download;
mod files;
mod manifests;
mod submission;
mod systems;
mod unpack;

pub use download::Download;
pub use files::Files;
pub use manifests::probe;
pub use submission::{Expectations, Submission, status};
pub use systems::{ESCAPED_AMPERSAND, FeedbackForm, Layout, Person, Submitter};
pub use unpack::archive_stem;
