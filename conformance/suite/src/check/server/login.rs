//! The login, and the stream as a whole.

use mobwire::beta::Clientbound;

use super::visit::Step;
use super::{NO_LOGIN, Server};
use crate::check::{Outcome, given, is_upright, skip};

pub(super) fn stance(server: &mut Server) -> Outcome {
    server.each(|visit| {
        given(visit.took(Step::Position), NO_LOGIN)?;
        for arrival in &visit.link.arrivals {
            if let Clientbound::PlayerPositionLook(given) = arrival.frame.packet()
                && !is_upright(given.y, given.stance)
            {
                return Err(visit.link.wrong(
                    arrival,
                    "the client takes the first height for its eyes",
                    "the eyes, then the feet 1.62 lower",
                    format_args!("{}, then {}", given.stance.0, given.y.0),
                ));
            }
        }
        Ok(())
    })
}

pub(super) fn whole_packets(server: &mut Server) -> Outcome {
    server.each(|visit| {
        visit.link.is_in_step()?;
        let first = visit.link.arrivals.first();
        first.map(drop).ok_or_else(|| skip("no packet came"))
    })
}
