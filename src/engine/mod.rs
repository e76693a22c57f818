//! The one driver of the judge. A [`Job`] says what to judge, and the [`Engine`] reports events.

mod builds;
mod collect;
mod compiler_logs;
mod crowding;
mod driver;
mod graders;
pub mod guard;
mod job;
mod keys;
mod ordered;
mod plan;
mod results;
mod settle;
mod worker;

pub use collect::Work;
pub use compiler_logs::publish_compiler_logs;
pub use driver::Engine;
pub use job::{Job, Keep, StopRule};
pub use keys::standard_of;
pub use plan::{Place, Plan, check_filter, has_programs, output_path};
