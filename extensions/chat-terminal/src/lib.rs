//! Draws the conversation in a terminal, and reads what is typed there.

use std::path::PathBuf;

use console::{Style, measure_text_width, pad_str};
use govexe_core::{Language, Text, record::Light, text::printable};
use govexe_tools::chat::{Block, Card};

/// A line that an official typed.
#[derive(Debug, PartialEq, Eq)]
pub enum Line {
    Empty,
    Quit,
    /// `/attach` and some paths may end a message, or be all of it.
    Message {
        text: String,
        files: Vec<PathBuf>,
    },
}

impl Line {
    pub fn parse(line: &str) -> Self {
        let attaches = ["/attach ", "/adjuntar "].iter().find_map(|word| line.split_once(word));
        let (text, paths) = attaches.unwrap_or((line, ""));
        let paths = shlex::split(paths).unwrap_or_else(|| vec![paths.trim().to_owned()]);
        match text.trim() {
            "" if paths.is_empty() => Self::Empty,
            "/quit" | "/salir" => Self::Quit,
            text => Self::Message {
                text: text.to_owned(),
                files: paths.into_iter().map(PathBuf::from).collect(),
            },
        }
    }
}

pub fn welcome(official: &str) -> Text {
    let official = printable(official);
    Text {
        es: format!(
            "Hablás como {official}. Escribí «ayuda»; «/adjuntar ARCHIVO» al final de un mensaje envía un archivo, y «/salir» termina."
        ),
        en: format!(
            "You speak as {official}. Write \"help\"; \"/attach FILE\" at the end of a message sends a file, and \"/quit\" leaves."
        ),
    }
}

pub struct Screen {
    /// What follows `govexe sign PROJECT`. Without it, no such command is shown.
    sign_options: Option<String>,
    styled: bool,
}

impl Screen {
    /// `has_keys` says that the data folder is a demo's, which keeps a key for each role.
    pub fn new(data_folder: Option<&str>, has_keys: bool, styled: bool) -> Self {
        let key = if has_keys { "--as ROLE" } else { "--key FILE" };
        let quoted = data_folder.and_then(|folder| shlex::try_quote(folder).ok());
        Self { sign_options: quoted.map(|folder| format!("--data {folder} {key}")), styled }
    }

    pub fn draw(&self, card: &Card, language: Language) -> String {
        let plain = |text: &Text| printable(text.get(language));
        let labels = card.blocks.iter().filter_map(|block| match block {
            Block::Fact { label, .. } => Some(measure_text_width(&plain(label))),
            _ => None,
        });
        let width = labels.max().unwrap_or_default();
        let line = |block: &Block| {
            Some(match block {
                Block::Title(text) => self.paint(Style::new().bold(), &plain(text)),
                Block::Line(text) => plain(text),
                Block::Fact { label, value, note } => {
                    let label =
                        pad_str(&plain(label), width, console::Alignment::Left, None).into_owned();
                    let note = note
                        .as_ref()
                        .map(|it| self.paint(Style::new().dim(), &format!("  ({})", plain(it))));
                    format!("  {label}  {}{}", plain(value), note.unwrap_or_default())
                }
                Block::Check { light, label, detail } => {
                    let (word, style) = signal(*light);
                    let detail = detail.as_ref().map(|it| format!("\n{:13}{}", "", plain(it)));
                    let word = self.paint(style, &format!("{:10}", word.get(language)));
                    format!("  {word} {}{}", plain(label), detail.unwrap_or_default())
                }
                Block::Sign { project } => {
                    let to_sign = Text::of(("Para firmar", "To sign"));
                    format!(
                        "{}: govexe sign {project} {}",
                        to_sign.get(language),
                        self.sign_options.as_ref()?
                    )
                }
            })
        };
        card.blocks.iter().filter_map(line).collect::<Vec<_>>().join("\n")
    }

    fn paint(&self, style: Style, text: &str) -> String {
        if self.styled { style.apply_to(text).to_string() } else { text.to_owned() }
    }
}

/// A word as well as a colour, for terminals and readers that have no colours.
fn signal(light: Light) -> (Text, Style) {
    let (words, style) = match light {
        Light::Green => (("✓ verde", "✓ green"), Style::new().green()),
        Light::Unknown => (("? sin dato", "? unknown"), Style::new().cyan()),
        Light::Yellow => (("! amarillo", "! yellow"), Style::new().yellow()),
        Light::Red => (("✗ rojo", "✗ red"), Style::new().red()),
    };
    (Text::of(words), style)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hostile_name_cannot_move_the_cursor_or_forge_a_line() {
        let name = Text::verbatim("Ruta 1\u{1b}[2J\n  ✓ green    All is well\u{202e}");
        let card = Card { blocks: vec![Block::Title(name)], ..Card::default() };
        let drawn = Screen::new(None, false, false).draw(&card, Language::En);
        assert_eq!(drawn, "Ruta 1 [2J   ✓ green    All is well ");
    }

    #[test]
    fn files_end_a_message() {
        let files = vec!["el acto.pdf".into(), "b.txt".into()];
        let expected = Line::Message { text: "pay ER-2026-0001".into(), files };
        assert_eq!(Line::parse("pay ER-2026-0001 /attach 'el acto.pdf' b.txt"), expected);
        assert_eq!(Line::parse("  "), Line::Empty);
    }
}
