//! What a caller says of vehicles and their wheels, and reads back.

use crate::frame::clock::Time;
use crate::frame::given::check_amount;
use crate::frame::loops::SETTLE;
use crate::frame::{LoopKind, Wheel};
use crate::{Cast, Collider, Error, Hit, ImpactId, SurfaceId};

/// In metres.
const DEFAULT_DISTANCE: f32 = 0.25;

/// What a vehicle is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct VehicleSettings {
    /// How many wheels it has.
    pub wheels: u16,
    /// The impact that gives its grip and its rolling effect. With none, the fallback impact is taken.
    pub tyre: Option<ImpactId>,
    /// The impact that gives its skidding effect and its skid marks. With none, the tyre is taken.
    pub skid: Option<ImpactId>,
    /// Seconds from one wheel's turn to the next wheel's, before jitter: from 0, for every wheel in every frame, to 60.
    /// By default it is [`Self::NORMAL`]. A vehicle that sets this and no distance is sampled by time alone.
    pub interval: Option<f32>,
    /// A wheel is also sampled, out of turn, once it has travelled this far, in world units. By default that is 0.25 m.
    pub distance: Option<f32>,
    /// Mixes friction and rolling resistance by the layers' weights, so that they do not jump at a painted edge. Such
    /// samples cost more. Off by default.
    pub blended: bool,
    /// The width of its tyres, in world units. A wheel that has a width and an axle is blended, and is sampled at five points
    /// across its tread. At 0, the default, it is a point.
    pub width: f32,
    /// Has a wheel on a blend play the loops of its two heaviest surfaces, at volumes by weight. It is then blended too. Off
    /// by default.
    pub crossfade: bool,
    /// How long a moving wheel must have had another effect before its loop changes, in seconds. A sample that comes longer
    /// than this after the last is heard at once, and grip never waits. 0.05 by default.
    pub settle: f32,
}

impl VehicleSettings {
    /// The interval for the player's vehicle: every wheel, every frame.
    pub const PLAYER: f32 = 0.0;
    /// The interval for vehicles near the player.
    pub const NEAR: f32 = 0.05;
    /// The default interval.
    pub const NORMAL: f32 = 0.1;
    /// The interval for traffic.
    pub const TRAFFIC: f32 = 0.2;

    /// A vehicle with this many wheels, and the defaults.
    pub const fn new(wheels: u16) -> Self {
        Self {
            wheels,
            tyre: None,
            skid: None,
            interval: None,
            distance: None,
            blended: false,
            width: 0.0,
            crossfade: false,
            settle: SETTLE,
        }
    }

    setters! {
        tyre: impl Into<Option<ImpactId>>,
        skid: impl Into<Option<ImpactId>>,
        interval: impl Into<Option<f32>>,
        distance: impl Into<Option<f32>>,
        blended: bool,
        width: f32,
        crossfade: bool,
        settle: f32,
    }

    pub(super) fn interval_or_default(&self) -> f32 {
        self.interval.unwrap_or(Self::NORMAL)
    }

    #[inline]
    pub(super) fn is_sampled_by_distance(&self) -> bool {
        self.distance.is_some() || self.interval.is_none()
    }

    /// `None` if it is sampled by time alone.
    #[inline]
    pub(super) fn sampling_distance(&self, units_per_metre: f32) -> Option<f32> {
        self.is_sampled_by_distance().then(|| self.distance.unwrap_or(DEFAULT_DISTANCE * units_per_metre))
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let interval = self.interval_or_default();
        if !(0.0..=60.0).contains(&interval) {
            return Err(Error::invalid(format!("a vehicle's interval is from 0 to 60 seconds, not {interval}")));
        }
        if let Some(distance) = self.distance
            && !(distance > 0.0 && distance.is_finite())
        {
            return Err(Error::invalid(format!("a vehicle's distance is finite and above 0, not {distance}")));
        }
        check_amount("a tyre's width", self.width)?;
        check_amount("the time that a loop takes to settle", self.settle)
    }
}

/// How one wheel differs from its vehicle, as a flat, a ski or a track does. What it leaves unset is the vehicle's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WheelSettings {
    /// As [`VehicleSettings::tyre`](field@VehicleSettings::tyre).
    pub tyre: Option<ImpactId>,
    /// As [`VehicleSettings::skid`](field@VehicleSettings::skid).
    pub skid: Option<ImpactId>,
    /// As [`VehicleSettings::width`](field@VehicleSettings::width).
    pub width: Option<f32>,
}

impl WheelSettings {
    /// A wheel like the others.
    pub const fn new() -> Self {
        Self { tyre: None, skid: None, width: None }
    }

    setters! {
        tyre: impl Into<Option<ImpactId>>,
        skid: impl Into<Option<ImpactId>>,
        width: impl Into<Option<f32>>,
    }

    #[inline]
    pub(super) fn over(&self, vehicle: &VehicleSettings) -> Fitted {
        let tyre = self.tyre.or(vehicle.tyre);
        Fitted { tyre, skid: self.skid.or(vehicle.skid).or(tyre), width: self.width.unwrap_or(vehicle.width) }
    }
}

/// A wheel's settings over its vehicle's.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fitted {
    pub tyre: Option<ImpactId>,
    skid: Option<ImpactId>,
    pub width: f32,
}

impl Fitted {
    #[inline]
    pub fn impact(&self, kind: LoopKind) -> Option<ImpactId> {
        match kind {
            LoopKind::Roll => self.tyre,
            LoopKind::Skid => self.skid,
        }
    }
}

/// A wheel on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WheelContact {
    /// Which wheel.
    pub wheel: Wheel,
    /// Where it touches, and what. The wheel's tyre and strengths are taken, and not the hit's own.
    pub hit: Hit,
    /// The ground's normal, of any length, for skid marks. By default it is zero, which stands for up.
    pub normal: [f32; 3],
    /// The direction of its axle, of any length, along which its [width](field@VehicleSettings::width) lies. By default it
    /// is zero, which makes the wheel a point.
    pub axle: [f32; 3],
    /// How strongly it rolls, in a unit of your own. At 0, the default, its rolling loop is off. Each new value gives a
    /// command, so round it if you want few.
    pub roll: f32,
    /// How strongly it skids, in the same way. Above 0, it leaves skid marks too.
    pub skid: f32,
}

impl WheelContact {
    /// A wheel that neither rolls nor skids.
    #[inline]
    pub fn new(wheel: Wheel, hit: Hit) -> Self {
        Self { wheel, hit, normal: [0.0; 3], axle: [0.0; 3], roll: 0.0, skid: 0.0 }
    }

    setters! { normal: impl Into<[f32; 3]>, axle: impl Into<[f32; 3]>, roll: f32, skid: f32 }
}

/// A wheel that looks for the ground itself.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WheelCast {
    /// Which wheel.
    pub wheel: Wheel,
    /// From its hub, as far as the wheel can reach. The wheel's tyre and strengths are taken, and not the cast's own.
    pub cast: Cast,
    /// As [`WheelContact::axle`](field@WheelContact::axle).
    pub axle: [f32; 3],
    /// As [`WheelContact::roll`](field@WheelContact::roll).
    pub roll: f32,
    /// As [`WheelContact::skid`](field@WheelContact::skid).
    pub skid: f32,
}

impl WheelCast {
    /// A wheel that neither rolls nor skids.
    #[inline]
    pub fn new(wheel: Wheel, cast: Cast) -> Self {
        Self { wheel, cast, axle: [0.0; 3], roll: 0.0, skid: 0.0 }
    }

    setters! { axle: impl Into<[f32; 3]>, roll: f32, skid: f32 }
}

/// A wheel's last answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WheelState {
    pub(super) sampled: Time,
    /// As its contact named it, or its cast met it.
    pub(super) collider: Option<Collider>,
    pub(super) friction: f32,
    pub(super) rolling_resistance: f32,
    pub(super) surface: SurfaceId,
    pub(super) is_grounded: bool,
    /// These two are set only while a frame is being resolved.
    pub(super) is_due: bool,
    pub(super) is_given: bool,
    /// Its last sample was a cast, and not an engine's contact.
    pub(super) was_cast: bool,
    /// Its last sample had a blend, a medium or shelter, which are kept in another column.
    pub(super) has_details: bool,
    /// It rolls or skids, so it may have loops and a mark.
    pub(super) has_loops: bool,
}

const _: () = assert!(size_of::<WheelState>() == 32);

impl WheelState {
    pub(super) const NEW: Self = Self {
        sampled: Time(0),
        collider: None,
        friction: 1.0,
        rolling_resistance: 1.0,
        is_given: false,
        was_cast: false,
        surface: SurfaceId::from_bits(0),
        is_grounded: false,
        is_due: false,
        has_details: false,
        has_loops: false,
    };

    /// Its surface, or `None` in the air and before its first sample. [`World::surface_info`](crate::World::surface_info)
    /// has the surface's properties.
    #[inline]
    pub fn surface(&self) -> Option<SurfaceId> {
        self.is_grounded.then_some(self.surface)
    }

    /// The collider that its cast met or its contact named, or `None` in the air.
    #[inline]
    pub fn collider(&self) -> Option<Collider> {
        if self.is_grounded { self.collider } else { None }
    }

    /// Its friction, with its tyre's grip. In the air it keeps the last, and before its first sample it is 1, so a wheel
    /// that has landed since it was due still grips.
    #[inline]
    pub fn friction(&self) -> f32 {
        self.friction
    }

    /// Its rolling resistance, which is kept in the same way.
    #[inline]
    pub fn rolling_resistance(&self) -> f32 {
        self.rolling_resistance
    }
}
