//! From a course's bulk download to grades: `intake` reads each submission, `import` keeps the class
//! folder, `grading` plays and marks, and `gradebook` fills in the teacher's export.

mod adjustments;
mod aliases;
mod class_file;
mod exports;
mod feedback;
mod folder;
pub mod grade;
mod gradebook;
mod grades;
mod grading;
mod groups;
mod handback;
pub mod import;
mod intake;
pub mod kit;
mod marking;
mod outputs;
mod public_rubric;
mod roster;
mod rubric;
mod sheet;
mod similar;
pub mod single;

pub use folder::Class;
pub use intake::archive_stem;
pub use rubric::Rubric;
