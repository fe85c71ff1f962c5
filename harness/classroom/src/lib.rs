//! From a course's bulk download to grades: `intake` reads each submission, `import` keeps the class
//! folder, `exam` plays and counts points, and `gradebook` fills in the teacher's export. The commands grade a
//! whole class, one student of it, or one file outside any.

mod adjustments;
mod aliases;
mod class_file;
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
mod public_rubric;
mod ranks;
mod roster;
mod rubric;
mod sheet;
mod similar;
mod tournament_file;

pub use folder::Class;
pub use intake::archive_stem;
pub use rubric::Rubric;
