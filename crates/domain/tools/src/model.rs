//! Tools that ask a language model. There is one for each purpose, so that the gate can tell them
//! apart.

use govexe_core::{
    Salt,
    model::{Answer, Request},
};

wire! {
    /// Asks where a document states some values.
    pub struct Locate {
        pub request: Request,
    }

    /// Asks for a record in plain words.
    pub struct Summarize {
        pub request: Request,
    }

    /// Asks what to do about a message: which queries to run, or which step to offer.
    pub struct Interpret {
        pub request: Request,
    }

    pub struct Answered {
        /// Absent if no model answered. The work then goes on without one.
        pub answer: Option<Answer>,
        /// Salts the prompts' hashes that appear in the journal's public entry.
        pub salt: Salt,
    }
}

tool!(Locate => Answered, "model.extract", Read, [Reader]);
tool!(Summarize => Answered, "model.summarize", Read, [Composer]);
tool!(Interpret => Answered, "model.interpret", Read, [Clerk]);
