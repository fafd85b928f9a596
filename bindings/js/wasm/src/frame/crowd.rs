//! Walkers.

use underfoot::frame::{Skip, StepCounts, Walker, WalkerSettings};

use super::Frame;
use crate::boundary::{Failure, List, Outcome, Read, Request, Value, export, record};

impl Read<'_> for WalkerSettings {
    fn read(request: &mut Request) -> Outcome<Self> {
        let mut settings = Self::new(request.read()?);
        settings.impact = request.read()?;
        settings.default_effect = request.read()?;
        request.update(&mut settings.volume)?;
        request.update(&mut settings.scale)?;
        request.update(&mut settings.track_offset)?;
        settings.stride = request.read()?;
        request.update(&mut settings.wait)?;
        request.update(&mut settings.ground_layers)?;
        for state in request.read::<Vec<u32>>()? {
            let bit = 1_u64.checked_shl(state);
            settings.allowed_states |=
                bit.ok_or_else(|| Failure::invalid(format!("an allowed state is from 0 to 63, not {state}")))?;
        }
        settings.crossfade = request.read()?;
        request.update(&mut settings.pool)?;
        Ok(settings)
    }
}

fn describe(counts: StepCounts) -> Value {
    record! {
        steps: counts.steps(),
        inactive: counts.skips(Skip::Inactive),
        state: counts.skips(Skip::State),
        waiting: counts.skips(Skip::Waiting),
        notGround: counts.skips(Skip::NotGround),
        replaced: counts.skips(Skip::Replaced),
        inAir: counts.skips(Skip::InAir),
    }
}

export! {
    frame: Frame;
    fn crowd_add(settings: WalkerSettings) => frame.state.crowd.add(settings)?;
    fn crowd_remove(walker: Walker) => frame.state.crowd.remove(walker)?;
    fn crowd_index_of(walker: Walker) => {
        frame.state.crowd.settings(walker).map(|_| walker.index()).ok_or_else(|| Failure::stale("walker"))?
    };
    fn crowd_walkers() => Value::list(frame.state.crowd.walkers());
    fn crowd_set_settings(walker: Walker, settings: WalkerSettings) => frame.state.crowd.set_settings(walker, settings)?;
    fn crowd_set_active(walker: Walker, active: bool) => frame.state.crowd.set_active(walker, active)?;
    fn crowd_set_state(walker: Walker, state: u32) => frame.state.crowd.set_state(walker, state)?;
    fn crowd_set_cap(steps: Option<usize>) => frame.state.crowd.set_cap(steps);
    fn crowd_walk(distances: &[f32]) => List(frame.state.crowd.walk(distances).iter().copied());
    fn crowd_counts(walker: Option<Walker>) => describe(match walker {
        Some(walker) => frame.state.crowd.counts_of(walker).ok_or_else(|| Failure::stale("walker"))?,
        None => frame.state.crowd.counts(),
    });
}
