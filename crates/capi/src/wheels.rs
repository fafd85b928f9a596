//! Wheels.

use underfoot::frame::{Vehicle, VehicleSettings, Wheel, WheelContact, WheelSettings, WheelState};
use underfoot::{Blend, Contact, Hit, ImpactId, SurfaceId};

use crate::boundary::*;
use crate::casts::uf_contact;
use crate::frame::Frame;
use crate::hits::{uf_blend, uf_hit};

/// One wheel of a vehicle.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_wheel {
    /// Whose it is.
    vehicle: uf_vehicle,
    /// Which it is, from 0.
    index: uf_index,
}

impl ToC for Wheel {
    type Raw = uf_wheel;

    #[inline]
    fn to_c(self) -> uf_wheel {
        uf_wheel { vehicle: self.vehicle.to_c(), index: self.index }
    }
}

impl FromC for Wheel {
    type Raw = uf_wheel;

    #[inline]
    fn from_c(raw: uf_wheel) -> Result<Self> {
        let vehicle: Vehicle = member(raw.vehicle, "vehicle")?;
        Ok(vehicle.wheel(raw.index))
    }
}

/// What a vehicle is.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_vehicle_settings {
    /// How many wheels it has: 4 by default.
    wheels: u16,
    /// The impact that gives its grip and its rolling effect. With 0, the fallback impact is taken.
    tyre: uf_impact,
    /// The impact that gives its skidding effect. With 0, the tyre is taken.
    skid: uf_impact,
    /// Whether friction and rolling resistance are mixed by the layers' weights.
    blended: Flag,
    /// Seconds from one wheel's turn to the next wheel's, up to 60. With 0, every wheel is due in every frame.
    /// `UF_DEFAULT` (-1) is 0.1. A vehicle that sets this and no distance is sampled by time alone.
    interval: f32,
    /// A wheel is also sampled, out of turn, once it has travelled this far. `UF_DEFAULT` (-1) is 0.25 m.
    distance: f32,
    /// The width of its tyres. A wheel that has a width and an axle is blended across its tread.
    width: f32,
    /// The seconds for which a moving wheel must have had another effect before its loop changes. A sample that comes
    /// longer than this after the last is heard at once.
    settle: f32,
    /// Whether a wheel on a blend plays its two heaviest surfaces, at volumes by weight.
    crossfade: Flag,
}

impl ToC for VehicleSettings {
    type Raw = uf_vehicle_settings;

    #[inline]
    fn to_c(self) -> uf_vehicle_settings {
        uf_vehicle_settings {
            wheels: self.wheels,
            tyre: self.tyre.to_c(),
            skid: self.skid.to_c(),
            blended: self.blended.into(),
            interval: self.interval.to_c(),
            distance: self.distance.to_c(),
            width: self.width,
            settle: self.settle,
            crossfade: self.crossfade.into(),
        }
    }
}

impl FromC for VehicleSettings {
    type Raw = uf_vehicle_settings;

    #[inline]
    fn from_c(raw: uf_vehicle_settings) -> Result<Self> {
        Ok(Self::new(raw.wheels)
            .tyre(ImpactId::from_bits(raw.tyre))
            .skid(ImpactId::from_bits(raw.skid))
            .blended(raw.blended != 0)
            .width(raw.width)
            .settle(raw.settle)
            .crossfade(raw.crossfade != 0)
            .interval(Option::<f32>::from_c(raw.interval)?)
            .distance(Option::<f32>::from_c(raw.distance)?))
    }
}
by_pointer!(VehicleSettings);

/// Fills in the defaults. Call it as `uf_vehicle_settings_init`.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_vehicle_settings_init_(version: u32, value: *mut uf_vehicle_settings) -> uf_status {
    guard(|| {
        check_version(version)?;
        accept!(value: Out<VehicleSettings>);
        value.set(VehicleSettings::new(4));
        Ok(())
    })
}

/// How one wheel differs from its vehicle, as a flat, a ski or a track does.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_wheel_settings {
    /// Its tyre, or 0 for the vehicle's.
    tyre: uf_impact,
    /// The impact of its skids, or 0 for the vehicle's.
    skid: uf_impact,
    /// Its width, or `UF_DEFAULT` (-1) for the vehicle's.
    width: f32,
}

impl ToC for WheelSettings {
    type Raw = uf_wheel_settings;

    fn to_c(self) -> uf_wheel_settings {
        uf_wheel_settings { tyre: self.tyre.to_c(), skid: self.skid.to_c(), width: self.width.to_c() }
    }
}

impl FromC for WheelSettings {
    type Raw = uf_wheel_settings;

    fn from_c(raw: uf_wheel_settings) -> Result<Self> {
        let settings = Self::new().tyre(ImpactId::from_bits(raw.tyre)).skid(ImpactId::from_bits(raw.skid));
        Ok(settings.width(Option::<f32>::from_c(raw.width)?))
    }
}
by_pointer!(WheelSettings);

/// Fills in the defaults. Call it as `uf_wheel_settings_init`.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_wheel_settings_init_(version: u32, value: *mut uf_wheel_settings) -> uf_status {
    guard(|| {
        check_version(version)?;
        accept!(value: Out<WheelSettings>);
        value.set(WheelSettings::new());
        Ok(())
    })
}

/// A wheel on the ground.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_wheel_contact {
    /// Which wheel.
    wheel: uf_wheel,
    /// Where it touches, and what. The impact is not read.
    hit: uf_hit,
    /// The ground's normal, for skid marks. Zero stands for up.
    normal: [f32; 3],
    /// The direction of its axle, along which its width lies. Zero makes the wheel a point.
    axle: [f32; 3],
    /// How strongly it rolls, in a unit of your own. At 0 its rolling loop is off, and each new value gives a command.
    roll: f32,
    /// How strongly it skids, in the same way. Above 0, it leaves skid marks.
    skid: f32,
}

impl ToC for uf_wheel_contact {
    type Raw = Self;

    fn to_c(self) -> Self {
        self
    }
}

impl FromC for WheelContact {
    type Raw = uf_wheel_contact;

    #[inline]
    fn from_c(raw: uf_wheel_contact) -> Result<Self> {
        let contact = Self::new(member(raw.wheel, "wheel")?, member(raw.hit, "hit")?);
        Ok(contact.normal(raw.normal).axle(raw.axle).roll(raw.roll).skid(raw.skid))
    }
}

/// Fills in the defaults. Call it as `uf_wheel_contact_init`.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_wheel_contact_init_(version: u32, value: *mut uf_wheel_contact) -> uf_status {
    guard(|| {
        check_version(version)?;
        accept!(value: Out<uf_wheel_contact>);
        value.set(uf_wheel_contact {
            wheel: uf_wheel { vehicle: 0, index: 0 },
            hit: Hit::at([0.0; 3]).to_c(),
            normal: [0.0; 3],
            axle: [0.0; 3],
            roll: 0.0,
            skid: 0.0,
        });
        Ok(())
    })
}

/// A wheel's last answer.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_wheel_state {
    /// Its surface, or no surface in the air.
    surface: uf_surface,
    /// Its friction, with its tyre's grip. In the air it keeps the last.
    friction: f32,
    /// Its rolling resistance, likewise.
    rolling_resistance: f32,
    /// The collider that its cast met or its contact named, or 0.
    collider: uf_collider,
}

impl ToC for WheelState {
    type Raw = uf_wheel_state;

    #[inline]
    fn to_c(self) -> uf_wheel_state {
        uf_wheel_state {
            surface: self.surface().to_c(),
            friction: self.friction(),
            rolling_resistance: self.rolling_resistance(),
            collider: self.collider().to_c(),
        }
    }
}

/// Adds a vehicle. Its wheels are in the air until they are first sampled.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_add_vehicle(
    frame: *mut Frame,
    settings: *const uf_vehicle_settings,
    vehicle: *mut uf_vehicle,
) -> uf_status {
    guard(|| {
        accept!(frame: &mut Frame, settings: VehicleSettings, vehicle: Out<Vehicle>);
        vehicle.set(frame.inner.fleet.add(settings)?);
        Ok(())
    })
}

/// Removes a vehicle. The next commands stop its loops.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_remove_vehicle(frame: *mut Frame, vehicle: uf_vehicle) -> uf_status {
    guard(|| {
        accept!(frame: &mut Frame, vehicle: Vehicle);
        frame.inner.fleet.remove(vehicle)?;
        Ok(())
    })
}

/// Takes a vehicle off the ground, which ends its skid marks.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_set_airborne(frame: *mut Frame, vehicle: uf_vehicle) -> uf_status {
    guard(|| {
        accept!(frame: &mut Frame, vehicle: Vehicle);
        frame.inner.fleet.set_airborne(vehicle)?;
        Ok(())
    })
}

/// A vehicle's settings.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_vehicle_settings(
    frame: *const Frame,
    vehicle: uf_vehicle,
    settings: *mut uf_vehicle_settings,
) -> uf_status {
    guard(|| {
        accept!(frame: &Frame, vehicle: Vehicle, settings: Out<VehicleSettings>);
        settings.set(frame.inner.fleet.settings(vehicle).ok_or_else(|| Failure::stale("vehicle"))?);
        Ok(())
    })
}

/// Changes a vehicle's settings, but not its number of wheels.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_set_vehicle_settings(
    frame: *mut Frame,
    vehicle: uf_vehicle,
    settings: *const uf_vehicle_settings,
) -> uf_status {
    guard(|| {
        accept!(frame: &mut Frame, vehicle: Vehicle, settings: VehicleSettings);
        frame.inner.fleet.set_settings(vehicle, settings)?;
        Ok(())
    })
}

/// Gives a wheel a tyre or a width of its own, at any time. Its grip follows at its next sample.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_set_wheel_settings(
    frame: *mut Frame,
    vehicle: uf_vehicle,
    index: uf_index,
    settings: *const uf_wheel_settings,
) -> uf_status {
    guard(|| {
        accept!(frame: &mut Frame, vehicle: Vehicle, settings: WheelSettings);
        frame.inner.fleet.set_wheel_settings(vehicle.wheel(index), settings)?;
        Ok(())
    })
}

/// The wheels whose contacts this frame needs.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_due_wheels(
    frame: *const Frame,
    wheels: *mut uf_wheel,
    capacity: usize,
    count: *mut usize,
) -> uf_status {
    guard(|| {
        accept!(frame: &Frame, wheels[capacity]: List<Wheel>, count: Out<usize>);
        count.set(wheels.fill(frame.inner.fleet.due().iter().copied()));
        Ok(())
    })
}

/// The last answer of each of a vehicle's wheels. A stale vehicle has none.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_wheels(
    frame: *const Frame,
    vehicle: uf_vehicle,
    wheels: *mut uf_wheel_state,
    capacity: usize,
    count: *mut usize,
) -> uf_status {
    guard(|| {
        accept!(frame: &Frame, vehicle: Vehicle, wheels[capacity]: List<WheelState>, count: Out<usize>);
        count.set(wheels.fill(frame.inner.fleet.wheels(vehicle).iter().copied()));
        Ok(())
    })
}

/// What a wheel's last cast met, for a suspension. That is nothing in the air, and after a contact of your own.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_wheel_ground(
    frame: *const Frame,
    vehicle: uf_vehicle,
    index: uf_index,
    contact: *mut uf_contact,
) -> uf_status {
    guard(|| {
        accept!(frame: &Frame, vehicle: Vehicle, contact: Out<Option<Contact>>);
        contact.set(frame.inner.fleet.contact(vehicle.wheel(index)));
        Ok(())
    })
}

/// The blend under a wheel that is blended or has a width. There is none in the air, or for another wheel.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_wheel_blend(
    frame: *const Frame,
    vehicle: uf_vehicle,
    index: uf_index,
    blend: *mut uf_blend,
    capacity: usize,
    count: *mut usize,
) -> uf_status {
    guard(|| {
        accept!(frame: &Frame, vehicle: Vehicle, blend[capacity]: List<Blend>, count: Out<usize>);
        count.set(blend.fill(frame.inner.fleet.blend(vehicle.wheel(index))));
        Ok(())
    })
}

/// The surface under most of a vehicle's grounded wheels, or no surface in the air.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_vehicle_surface(
    frame: *const Frame,
    vehicle: uf_vehicle,
    surface: *mut uf_surface,
) -> uf_status {
    guard(|| {
        accept!(frame: &Frame, vehicle: Vehicle, surface: Out<Option<SurfaceId>>);
        surface.set(frame.inner.fleet.surface(vehicle));
        Ok(())
    })
}
