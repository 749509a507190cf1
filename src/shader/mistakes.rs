//! A beginner's usual errors in WGSL, explained.

const ALL: &str = include_str!("mistakes.txt");

/// An entry of a file of explanations: some lines, then indented ones in English and in Korean.
pub struct Explained {
    pub heads: Vec<&'static str>,
    pub english: &'static str,
    pub korean: &'static str,
}

/// Lines that start with `# ` are passed over.
pub fn entries(text: &'static str) -> impl Iterator<Item = Explained> {
    let mut lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with("# ")).peekable();
    std::iter::from_fn(move || {
        let heads = std::iter::from_fn(|| lines.next_if(|line| !line.starts_with(' '))).collect();
        Some(Explained { heads, english: lines.next()?.trim(), korean: lines.next()?.trim() })
    })
}

pub fn all() -> impl Iterator<Item = Explained> {
    entries(ALL)
}

/// In English, which `ui::korean` translates like any hint.
pub fn explain(message: &str) -> Option<&'static str> {
    let fits = |head: &&str| {
        head.split('…').try_fold(message, |rest, part| rest.split_once(part).map(|(_, after)| after)).is_some()
    };
    all().find(|mistake| mistake.heads.iter().any(fits)).map(|mistake| mistake.english)
}
