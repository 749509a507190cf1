//! The languages of the lessons and of the interface.

use serde::{Deserialize, Serialize};

use crate::host::host;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Language {
    #[default]
    #[serde(rename = "en")]
    English,
    #[serde(rename = "ko")]
    Korean,
}

impl Language {
    pub const ALL: [Self; 2] = [Self::English, Self::Korean];

    pub fn of_system() -> Self {
        if host().locale().is_some_and(|locale| locale.starts_with("ko")) { Self::Korean } else { Self::English }
    }

    pub fn code(self) -> &'static str {
        self.pick("en", "ko")
    }

    pub fn pick<T>(self, english: T, korean: T) -> T {
        if self == Self::Korean { korean } else { english }
    }

    /// Where its own is missing, the other's.
    pub fn prefer<T: Copy>(self, english: Option<T>, korean: Option<T>) -> Option<T> {
        self.pick(english.or(korean), korean.or(english))
    }
}
