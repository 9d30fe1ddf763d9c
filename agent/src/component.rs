//! The component's one export, joined to the executor.

use std::cell::RefCell;

use self::bindings::exports::govexe::agent::session::Guest;
pub use self::bindings::exports::govexe::agent::session::{Call, Event, EventKind, Step};
use crate::{executor::Executor, roles::clerk};

#[allow(unsafe_code, reason = "the canonical ABI passes pointers")]
mod bindings {
    wit_bindgen::generate!({ path: "wit", world: "agent" });

    use super::Agent;
    export!(Agent);
}

struct Agent;

/// A session makes many small allocations, at which Rust's own allocator for WASM is slow.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

thread_local! {
    static SESSION: RefCell<Executor> = RefCell::new(Executor::new(clerk::attend));
}

impl Guest for Agent {
    fn handle(event: Event) -> Step {
        SESSION.with_borrow_mut(|session| session.handle(event))
    }
}
