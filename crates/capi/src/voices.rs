//! The listener, and the budget of voices.

use crate::boundary::*;
use crate::frame::Frame;

/// Limits how many sounds and loops play at once, by their effects' property `priority` and then by distance. With
/// `UF_NO_INDEX` (-1), as at first, there is no limit. A clip with a volume under 0.05 gets only a voice that is spare.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_set_voice_budget(frame: *mut Frame, voices: uf_index) -> uf_status {
    guard(|| {
        accept!(frame: &mut Frame, voices: Option<uf_index>);
        frame.inner.voices.set_budget(voices.map(|voices| voices as usize));
        Ok(())
    })
}

/// Says where the listener is.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_set_listener(frame: *mut Frame, position: *const Vec3) -> uf_status {
    guard(|| {
        accept!(frame: &mut Frame, position: Vec3);
        frame.inner.voices.set_listener(position)?;
        Ok(())
    })
}

/// Sets for how many seconds a sound keeps its voice: 0.25 at first.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_set_voice_hold(frame: *mut Frame, seconds: f32) -> uf_status {
    guard(|| {
        accept!(frame: &mut Frame);
        frame.inner.voices.set_hold(seconds)?;
        Ok(())
    })
}
