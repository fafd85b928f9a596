//! Saves, deltas and snapshots of a world.

use underfoot::{Restored, Save, World};

use super::packs::sentences;
use crate::boundary::{Object, Outcome, Read, Reply, Request, TypedArray, Value, Write, export, write_each};

impl Read<'_> for Save {
    fn read(request: &mut Request) -> Outcome<Self> {
        Ok(Self::from_bytes(request.read()?)?)
    }
}

impl Write for Save {
    fn write(self, reply: &mut Reply) {
        TypedArray(self.as_bytes().iter().copied()).write(reply);
    }
}

impl Write for Restored {
    fn write(self, reply: &mut Reply) {
        let pairs = self.colliders().map(|(saved, own)| [saved, own]);
        write_each!(reply, sentences(self.notices()), Value::list(pairs));
    }
}

export! {
    world: World;
    fn world_save() => world.save();
    fn world_restore(save: Save) => world.restore(&save)?;
    fn world_apply_delta(delta: &[u8]) => world.apply_delta(delta)?;
}

export! {
    fn seed_delta_senders(chance: f64) => underfoot::internal::seed_delta_senders(chance.to_bits());
}

// The two worlds may be one.
export! {
    fn world_delta_since(world: Object<World>, earlier: Object<World>) => {
        TypedArray(world.borrow().delta_since(&earlier.borrow()).into_iter())
    };
    fn world_copy_from(world: Object<World>, source: Object<World>) => {
        let copy = source.borrow().clone();
        *world.borrow_mut() = copy;
    };
}
