//! Wheels

use underfoot::frame::{self, Vehicle, VehicleSettings, Wheel, WheelState};
use underfoot::{Hit, ImpactId, SurfaceId};

use crate::boundary::{Failure, Index, List, Out, Reserved, Vec3};
use crate::frame::Frame;

pub struct WheelContact {
    wheel: Option<Wheel>,
    hit: Hit,
    normal: Vec3,
    roll: f32,
    skid: f32,
}

impl WheelContact {
    fn blank() -> Self {
        Self { wheel: None, hit: Hit::at([0.0; 3]), normal: [0.0; 3], roll: 0.0, skid: 0.0 }
    }

    /// `None` if it names no vehicle.
    pub fn get(self) -> Option<frame::WheelContact> {
        Some(frame::WheelContact::new(self.wheel?, self.hit).normal(self.normal).roll(self.roll).skid(self.skid))
    }
}

pub type MaybeWheel = Option<Wheel>;

structs! {
    /// One wheel of a vehicle.
    fixed uf_wheel for MaybeWheel as it {
        /// Whose it is.
        vehicle: Option<Vehicle> = it.map(|wheel| wheel.vehicle),
        /// Which it is, from 0.
        index: Index = it.map_or(0, |wheel| wheel.index),
        _reserved: Reserved<4> = Reserved,
    } => vehicle.map(|vehicle| vehicle.wheel(index));

    /// What a vehicle is.
    growing uf_vehicle_settings for VehicleSettings as it {
        /// How many wheels it has: 4 by default.
        wheels: u16,
        /// The impact that gives its grip and its rolling effect. With 0, the fallback impact is taken.
        tyre: Option<ImpactId>,
        /// The impact that gives its skidding effect. With 0, the tyre is taken.
        skid: Option<ImpactId>,
        /// Whether friction and rolling resistance are mixed by the layers' weights.
        blended: bool,
        _reserved: Reserved<1> = Reserved,
        /// Seconds from one wheel's sample to the next wheel's, up to 60. With 0, every wheel is due in every frame.
        interval: f32,
    } => VehicleSettings::new(wheels).tyre(tyre).skid(skid).blended(blended).interval(interval),
        default uf_vehicle_settings_defaults = VehicleSettings::new(4);

    /// A wheel on the ground.
    growing uf_wheel_contact for WheelContact as it {
        _reserved: Reserved<4> = Reserved,
        /// Which wheel.
        wheel: MaybeWheel,
        /// Where it touches, and what. The impact is not read.
        hit: Hit,
        /// The ground's normal, for skid marks. Zero stands for up.
        normal: Vec3,
        /// How strongly it rolls, in a unit of your own. At 0 its rolling loop is off, and each new value gives a command.
        roll: f32,
        /// How strongly it skids, in the same way. Above 0, it leaves skid marks.
        skid: f32,
        _reserved2: Reserved<4> = Reserved,
    } => WheelContact { wheel, hit, normal, roll, skid },
        default uf_wheel_contact_defaults = WheelContact::blank();

    /// A wheel's last answer.
    growing uf_wheel_state for WheelState as it {
        /// Its surface, or no surface in the air.
        surface: Option<SurfaceId> = it.surface(),
        _reserved: Reserved<2> = Reserved,
        /// Its friction, with its tyre's grip. In the air it keeps the last.
        friction: f32 = it.friction(),
        /// Its rolling resistance, likewise.
        rolling_resistance: f32 = it.rolling_resistance(),
    };
}

functions! {
    /// Adds a vehicle. Its wheels are in the air until they are first sampled.
    fn uf_frame_add_vehicle(frame: &mut Frame, settings: VehicleSettings, vehicle: Out<Vehicle>) {
        vehicle.set(frame.inner.fleet.add(settings)?);
    }

    /// Removes a vehicle. The next commands stop its loops.
    fn uf_frame_remove_vehicle(frame: &mut Frame, vehicle: Vehicle) {
        frame.inner.fleet.remove(vehicle)?;
    }

    /// Takes a vehicle off the ground, so that no skid mark spans a teleport.
    fn uf_frame_set_airborne(frame: &mut Frame, vehicle: Vehicle) {
        frame.inner.fleet.set_airborne(vehicle)?;
    }

    /// A vehicle's settings.
    fn uf_frame_vehicle_settings(frame: &Frame, vehicle: Vehicle, settings: Out<VehicleSettings>) {
        settings.set(frame.inner.fleet.settings(vehicle).ok_or_else(|| Failure::stale("vehicle"))?);
    }

    /// Changes a vehicle's settings, but not its number of wheels.
    fn uf_frame_set_vehicle_settings(frame: &mut Frame, vehicle: Vehicle, settings: VehicleSettings) {
        frame.inner.fleet.set_settings(vehicle, settings)?;
    }

    /// The wheels whose contacts this frame needs.
    fn uf_frame_due_wheels(frame: &Frame, wheels[capacity]: List<MaybeWheel>, count: Out<usize>) {
        count.set(wheels.fill(frame.inner.fleet.due().iter().copied().map(Some)));
    }

    /// The last answer of each of a vehicle's wheels. A stale vehicle has none.
    fn uf_frame_wheels(frame: &Frame, vehicle: Vehicle, wheels[capacity]: List<WheelState>, count: Out<usize>) {
        count.set(wheels.fill(frame.inner.fleet.wheels(vehicle).iter().copied()));
    }

    /// The surface under most of a vehicle's grounded wheels, or no surface in the air.
    fn uf_frame_vehicle_surface(frame: &Frame, vehicle: Vehicle, surface: Out<Option<SurfaceId>>) {
        surface.set(frame.inner.fleet.surface(vehicle));
    }
}
