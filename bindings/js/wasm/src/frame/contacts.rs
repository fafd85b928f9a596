//! What touches the level in a frame. JavaScript gives it one at a time.

use underfoot::Hit;
use underfoot::frame::{Collision, Contacts, FootCast, FootContact, Strike, StrikeCast, WheelCast, WheelContact};

use super::Frame;
use crate::boundary::{Outcome, Read, Request, export};

#[derive(Default)]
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
        contact.roll = request.read()?;
        contact.skid = request.read()?;
        request.update(&mut contact.axle)?;
        request.update(&mut contact.normal)?;
        Ok(contact)
    }
}

impl Read<'_> for WheelCast {
    fn read(request: &mut Request) -> Outcome<Self> {
        let mut cast = Self::new(request.read()?, request.read()?);
        cast.roll = request.read()?;
        cast.skid = request.read()?;
        request.update(&mut cast.axle)?;
        Ok(cast)
    }
}

impl Read<'_> for FootContact {
    fn read(request: &mut Request) -> Outcome<Self> {
        let mut contact = Self::new(request.read()?, request.read()?);
        contact.volume = request.read()?;
        request.update(&mut contact.heading)?;
        request.update(&mut contact.normal)?;
        request.update(&mut contact.layers)?;
        contact.trigger = request.read()?;
        Ok(contact)
    }
}

impl Read<'_> for FootCast {
    fn read(request: &mut Request) -> Outcome<Self> {
        let mut cast = Self::new(request.read()?, request.read()?);
        cast.volume = request.read()?;
        request.update(&mut cast.heading)?;
        Ok(cast)
    }
}

impl Read<'_> for Strike {
    fn read(request: &mut Request) -> Outcome<Self> {
        let mut strike = Self::new(request.read()?);
        strike.volume = request.read()?;
        strike.scale = request.read()?;
        strike.lift = request.read()?;
        request.update(&mut strike.heading)?;
        request.update(&mut strike.normal)?;
        strike.emitter = request.read()?;
        request.update(&mut strike.pool)?;
        Ok(strike)
    }
}

impl Read<'_> for StrikeCast {
    fn read(request: &mut Request) -> Outcome<Self> {
        let mut strike = Self::new(request.read()?);
        strike.volume = request.read()?;
        strike.scale = request.read()?;
        strike.lift = request.read()?;
        request.update(&mut strike.heading)?;
        strike.emitter = request.read()?;
        request.update(&mut strike.pool)?;
        Ok(strike)
    }
}

impl Read<'_> for Collision {
    fn read(request: &mut Request) -> Outcome<Self> {
        let bodies = request.read::<[u32; 2]>()?.map(u64::from);
        let hits: [Hit; 2] = [request.read()?, request.read()?];
        let mut collision = Self::new(bodies, hits, hits[0].strength_value());
        collision.slide = request.read()?;
        collision.volume = request.read()?;
        collision.scale = request.read()?;
        request.update(&mut collision.normal)?;
        collision.scrape = request.read()?;
        collision.emitter = request.read()?;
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
