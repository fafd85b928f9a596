//! What touches the level in a frame. JavaScript gives it one at a time.

use underfoot::frame::{Collision, Contacts, FootCast, FootContact, Strike, StrikeCast, WheelCast, WheelContact};

use super::Frame;
use crate::boundary::{Outcome, Read, Request, export};

#[derive(Clone, Default)]
pub(super) struct Gathered {
    wheels: Vec<WheelContact>,
    wheel_casts: Vec<WheelCast>,
    feet: Vec<FootContact>,
    foot_casts: Vec<FootCast>,
    strikes: Vec<Strike>,
    strike_casts: Vec<StrikeCast>,
    collisions: Vec<Collision>,
}

impl Gathered {
    pub fn contacts(&self, all_wheels: bool) -> Contacts<'_> {
        let contacts = Contacts::new()
            .wheel_casts(&self.wheel_casts)
            .feet(&self.feet)
            .foot_casts(&self.foot_casts)
            .strikes(&self.strikes)
            .strike_casts(&self.strike_casts)
            .collisions(&self.collisions);
        if all_wheels { contacts.all_wheels(&self.wheels) } else { contacts.due_wheels(&self.wheels) }
    }

    pub fn clear(&mut self) {
        self.wheels.clear();
        self.wheel_casts.clear();
        self.feet.clear();
        self.foot_casts.clear();
        self.strikes.clear();
        self.strike_casts.clear();
        self.collisions.clear();
    }
}

impl Read<'_> for WheelContact {
    fn read(request: &mut Request) -> Outcome<Self> {
        let mut contact = Self::new(request.read()?, request.read()?);
        request.update(&mut contact.normal)?;
        request.update(&mut contact.axle)?;
        request.update(&mut contact.roll)?;
        request.update(&mut contact.skid)?;
        Ok(contact)
    }
}

impl Read<'_> for WheelCast {
    fn read(request: &mut Request) -> Outcome<Self> {
        let mut cast = Self::new(request.read()?, request.read()?);
        request.update(&mut cast.axle)?;
        request.update(&mut cast.roll)?;
        request.update(&mut cast.skid)?;
        Ok(cast)
    }
}

impl Read<'_> for FootContact {
    fn read(request: &mut Request) -> Outcome<Self> {
        let mut contact = Self::new(request.read()?, request.read()?);
        request.update(&mut contact.normal)?;
        request.update(&mut contact.layers)?;
        contact.trigger = request.read()?;
        request.update(&mut contact.heading)?;
        request.update(&mut contact.volume)?;
        Ok(contact)
    }
}

impl Read<'_> for FootCast {
    fn read(request: &mut Request) -> Outcome<Self> {
        let mut cast = Self::new(request.read()?, request.read()?);
        request.update(&mut cast.heading)?;
        request.update(&mut cast.volume)?;
        Ok(cast)
    }
}

impl Read<'_> for Strike {
    fn read(request: &mut Request) -> Outcome<Self> {
        let mut strike = Self::new(request.read()?);
        request.update(&mut strike.normal)?;
        request.update(&mut strike.heading)?;
        request.update(&mut strike.lift)?;
        strike.emitter = request.read()?;
        request.update(&mut strike.volume)?;
        request.update(&mut strike.scale)?;
        request.update(&mut strike.pool)?;
        Ok(strike)
    }
}

impl Read<'_> for StrikeCast {
    fn read(request: &mut Request) -> Outcome<Self> {
        let mut strike = Self::new(request.read()?);
        request.update(&mut strike.heading)?;
        request.update(&mut strike.lift)?;
        strike.emitter = request.read()?;
        request.update(&mut strike.volume)?;
        request.update(&mut strike.scale)?;
        request.update(&mut strike.pool)?;
        Ok(strike)
    }
}

impl Read<'_> for Collision {
    fn read(request: &mut Request) -> Outcome<Self> {
        let bodies = request.read::<[u32; 2]>()?.map(u64::from);
        let hits = [request.read()?, request.read()?];
        let mut collision = Self::new(bodies, hits, request.read()?);
        request.update(&mut collision.normal)?;
        collision.scrape = request.read()?;
        request.update(&mut collision.slide)?;
        collision.emitter = request.read()?;
        request.update(&mut collision.volume)?;
        request.update(&mut collision.scale)?;
        request.update(&mut collision.pool)?;
        Ok(collision)
    }
}

export! {
    frame: Frame;
    fn frame_add_wheel(contact: WheelContact) => frame.gathered.wheels.push(contact);
    fn frame_add_wheel_cast(cast: WheelCast) => frame.gathered.wheel_casts.push(cast);
    fn frame_add_foot(contact: FootContact) => frame.gathered.feet.push(contact);
    fn frame_add_foot_cast(cast: FootCast) => frame.gathered.foot_casts.push(cast);
    fn frame_add_strike(strike: Strike) => frame.gathered.strikes.push(strike);
    fn frame_add_strike_cast(strike: StrikeCast) => frame.gathered.strike_casts.push(strike);
    fn frame_add_collision(collision: Collision) => frame.gathered.collisions.push(collision);
}
