//! What Sward chose because the files did not say.

/// One guess, for `sward params` and the window to own up to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Assumption {
    /// A field's path, or the name of a variable, an input or an entry point.
    pub subject: String,
    pub english: String,
    pub korean: String,
    /// The subject has the very name of what it gets.
    pub is_obvious: bool,
    /// It stands in for an input that the shader expects, so every command says so.
    pub is_substitute: bool,
}

impl Assumption {
    pub fn new(subject: &str, english: impl Into<String>, korean: impl Into<String>) -> Self {
        let (subject, english, korean) = (subject.into(), english.into(), korean.into());
        Self { subject, english, korean, is_obvious: false, is_substitute: false }
    }

    pub fn substitute(subject: &str, english: impl Into<String>, korean: impl Into<String>) -> Self {
        Self { is_substitute: true, ..Self::new(subject, english, korean) }
    }
}
