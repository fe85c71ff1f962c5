//! From a course's bulk download to grades: `intake` reads each submission, `import` keeps the class
//! folder, `exam` plays and counts points, and `gradebook` fills in the teacher's export. The commands grade a
//! whole class, one student of it, or one file outside any. With a ladder, `enrolment` and `uploads` take the
//! download's place.

mod adjustments;
mod aliases;
mod class_file;
pub mod collect;
pub mod enrolment;
mod exam;
mod exports;
mod feedback;
mod folder;
pub mod grade_class;
pub mod grade_file;
mod grade_rows;
mod grade_student;
mod gradebook;
mod groups;
mod handback;
pub mod import;
mod intake;
pub mod kit;
mod outputs;
pub mod practice;
mod public_rubric;
mod ranks;
mod roster;
mod rubric;
mod similar;
pub mod term;
mod tournament_file;
pub mod uploads;

pub use folder::{Class, LADDER, LINKS, RUBRIC};
pub use intake::{Person, archive_stem};
pub use rubric::Rubric;
