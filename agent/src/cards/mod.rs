//! What officials see, as blocks that each chat platform draws in its own way.

mod answers;
mod drafts;
mod guidance;

pub use answers::{accounts, drafts, history, projects, reminder, status, tenders};
pub use drafts::{draft, heading, item_name, receipt, signatures, source, sourced};
pub use guidance::{help, how_to_ask, illegal, lacking, which_edge};
