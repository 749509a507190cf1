//! The encodings in which the user may have a file read that is not UTF-8.

use std::borrow::Cow;

use encoding_rs::{BIG5, EUC_KR, Encoding, GB18030, SHIFT_JIS, UTF_16LE, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

use crate::course::lesson::Language;

/// With its names in English and Korean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LegacyEncoding(&'static Encoding, &'static str, &'static str);

impl LegacyEncoding {
    pub const ALL: [Self; 8] = [
        Self(EUC_KR, "Korean (CP949)", "한국어 (CP949)"),
        Self(SHIFT_JIS, "Japanese (Shift JIS)", "일본어 (Shift JIS)"),
        Self(GB18030, "Simplified Chinese (GBK)", "중국어 간체 (GBK)"),
        Self(BIG5, "Traditional Chinese (Big5)", "중국어 번체 (Big5)"),
        Self(WINDOWS_1252, "Western (Windows-1252)", "서유럽어 (Windows-1252)"),
        Self(WINDOWS_1250, "Central European (Windows-1250)", "중부 유럽어 (Windows-1250)"),
        Self(WINDOWS_1251, "Cyrillic (Windows-1251)", "키릴 문자 (Windows-1251)"),
        Self(UTF_16LE, "UTF-16", "UTF-16"),
    ];

    pub fn name(self, language: Language) -> &'static str {
        language.pick(self.1, self.2)
    }

    /// Lines of UTF-8 stay as they are, since one comment may have come from elsewhere. What is no text in this
    /// encoding either becomes U+FFFD.
    pub(super) fn decode(self, bytes: &[u8]) -> String {
        let decode = |bytes| self.0.decode(bytes).0;
        let lines = bytes.split_inclusive(|&byte| byte == b'\n');
        // One character in CP949, such as 풀, may be one of two bytes in UTF-8 too.
        let has_wide_utf8 = |line| str::from_utf8(line).is_ok_and(|line| line.chars().any(|c| c.len_utf8() > 2));
        let text = if self.0.is_single_byte() || (self.0.is_ascii_compatible() && lines.clone().any(has_wide_utf8)) {
            lines.map(|line| str::from_utf8(line).map_or_else(|_| decode(line), Cow::from)).collect::<String>()
        } else {
            decode(bytes).into_owned()
        };
        text.replace('\0', "\u{FFFD}")
    }
}
