//! Getting samples in: one test that the user gives, or whole problems from the browser.

mod http;
mod listen;
mod one;
mod problem;

pub use listen::{Listener, Received};
pub use one::{add_one, as_test_text, place_for_test};
