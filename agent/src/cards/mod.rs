//! What officials see, as blocks that each chat platform draws in its own way.

mod answers;
mod drafts;
pub mod findings;
mod guidance;

pub use answers::{accounts, drafts, history, projects, reminder, status, tenders, title};
pub use drafts::{draft, heading, item_name, receipt, signatures, source, sourced};
pub use guidance::{help, how_to_ask, illegal, lacking, one_at_a_time, which_edge};
