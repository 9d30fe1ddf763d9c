//! What officials see, as blocks that each chat platform draws in its own way.

mod accounts;
mod answers;
mod drafts;
pub mod findings;
mod guidance;
mod questions;
mod service;

use govexe_core::Text;
use govexe_tools::chat::{Block, Button, Link, Target, Tone};

pub use self::accounts::{accounts, holder, left_out, misfit};
pub use self::answers::{drafts, headroom, history, projects, reminder, status, tenders, title};
pub use self::drafts::{
    adopted, draft, evidence, heading, item_name, places, receipt, signatures, source, sourced,
    to_sign,
};
pub use self::guidance::{first, how_to_ask, illegal, lacking, next_step, which_edge};
pub use self::questions::{choose_a_figure, consent, owed, step_wanted, which_project};
pub use self::service::{
    administration, handed_over, handoff, help, how_to_refuse, no_draft_to_change, no_question,
    proof, style, unclear,
};

pub fn fact(label: Text, value: Text) -> Block {
    Block::Fact { label, value, note: None }
}

fn noted(label: Text, value: Text, note: Text) -> Block {
    Block::Fact { label, value, note: Some(note) }
}

fn button(label: Text, says: Text, tone: Tone) -> Button {
    Button { label, says, tone }
}

fn link(label: Text, to: Target) -> Link {
    Link { label, to }
}

fn lines(lines: impl IntoIterator<Item = Text>) -> Vec<Block> {
    lines.into_iter().map(Block::Line).collect()
}
