//! Lines of text in one language, none of which can move the cursor or pose as another line.

use std::fmt::Display;

use govexe_core::{Language, Text, text::printable};

/// Spanish and English.
pub(crate) type Words = (&'static str, &'static str);

pub(crate) struct Sheet {
    language: Language,
    lines: Vec<String>,
}

impl Sheet {
    pub fn new(language: Language) -> Self {
        Self { language, lines: Vec::new() }
    }

    pub fn pick(&self, (es, en): Words) -> &'static str {
        if self.language == Language::Es { es } else { en }
    }

    pub fn say(&self, text: &Text) -> String {
        text.get(self.language).to_owned()
    }

    pub fn heading(&mut self, words: Words) {
        self.title(self.pick(words));
    }

    pub fn title(&mut self, title: impl Display) {
        self.lines.extend([String::new(), title.to_string()]);
    }

    pub fn entry(&mut self, label: Words, value: impl Display) {
        self.item(self.pick(label), value);
    }

    pub fn item(&mut self, label: impl Display, value: impl Display) {
        self.lines.push(format!("  {label}: {value}"));
    }

    pub fn finish(self) -> String {
        self.lines.iter().skip(1).map(|line| printable(line) + "\n").collect()
    }
}
