//! The minutes of bid openings, which say how many offers a procedure drew.
//!
//! The offers file is not used for this: it covers fewer procedures, and leaves out offers.

use govexe_sources::{
    Outcome, Problem,
    table::{Column, Layout, Row},
};

use crate::procedures::{NUMBER, Procedure};

const OFFERS: Column = Column::number("cantidad_ofertas_confirmadas");

pub const LAYOUT: Layout = Layout { name: "openings", key: NUMBER, columns: &[NUMBER, OFFERS] };

pub fn add(procedure: Option<&mut Procedure>, row: &Row) -> Result<Outcome, Problem> {
    let Some(Procedure { tender, .. }) = procedure else {
        return Ok(Outcome::Ignored(row.problem(NUMBER, "the procedure is not published.")));
    };
    // A procedure in two stages has two openings, and the first has all the bidders.
    tender.bidders = tender.bidders.max(row.count(OFFERS)?);
    Ok(Outcome::Used)
}
