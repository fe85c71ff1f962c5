//! From a course's bulk download to grades: `intake` finds each student's bot, `import` keeps the
//! class folder, `grading` plays and marks, and `gradebook` fills in the teacher's export.

mod aliases;
mod class_file;
mod feedback;
mod folder;
pub mod grade;
pub mod gradebook;
pub mod gradescope;
mod grading;
pub mod import;
mod intake;
mod roster;
mod rubric;
mod sheets;

pub use folder::Class;
pub use rubric::Rubric;
