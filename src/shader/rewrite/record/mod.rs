//! Has one chosen invocation write its steps to a buffer.

pub mod script;
