//! Vehicles.

use underfoot::frame::{Fleet, Vehicle, VehicleSettings, Wheel, WheelSettings, WheelState};

use super::Frame;
use crate::boundary::{Failure, List, Outcome, Read, Reply, Request, Value, Write, export, write_each};

impl Read<'_> for VehicleSettings {
    fn read(request: &mut Request) -> Outcome<Self> {
        let mut settings = Self::new(request.read()?);
        settings.tyre = request.read()?;
        settings.skid = request.read()?;
        settings.interval = request.read()?;
        settings.distance = request.read()?;
        settings.blended = request.read()?;
        request.update(&mut settings.width)?;
        settings.crossfade = request.read()?;
        request.update(&mut settings.settle)?;
        Ok(settings)
    }
}

impl Read<'_> for WheelSettings {
    fn read(request: &mut Request) -> Outcome<Self> {
        let mut settings = Self::new();
        settings.tyre = request.read()?;
        settings.skid = request.read()?;
        settings.width = request.read()?;
        Ok(settings)
    }
}

impl Write for &WheelState {
    fn write(self, reply: &mut Reply) {
        write_each!(reply, self.surface(), self.collider(), self.friction(), self.rolling_resistance());
    }
}

fn live(fleet: &Fleet, vehicle: Vehicle) -> Outcome<Vehicle> {
    fleet.settings(vehicle).map(|_| vehicle).ok_or_else(|| Failure::stale("vehicle"))
}

/// Each wheel's last answer, contact and blend.
fn wheels(fleet: &Fleet, vehicle: Vehicle) -> impl Write {
    List(fleet.wheels(vehicle).iter().zip(0..).map(move |(state, index)| {
        let wheel = vehicle.wheel(index);
        (state, (fleet.contact(wheel), fleet.blend(wheel)))
    }))
}

export! {
    frame: Frame;
    fn fleet_add(settings: VehicleSettings) => frame.state.fleet.add(settings)?;
    fn fleet_remove(vehicle: Vehicle) => frame.state.fleet.remove(vehicle)?;
    fn fleet_index_of(vehicle: Vehicle) => live(&frame.state.fleet, vehicle)?.index();
    fn fleet_vehicles() => Value::list(frame.state.fleet.vehicles());
    fn fleet_set_airborne(vehicle: Vehicle) => frame.state.fleet.set_airborne(vehicle)?;
    fn fleet_set_settings(vehicle: Vehicle, settings: VehicleSettings) => {
        frame.state.fleet.set_settings(vehicle, settings)?
    };
    fn fleet_set_wheel_settings(wheel: Wheel, settings: WheelSettings) => {
        frame.state.fleet.set_wheel_settings(wheel, settings)?
    };
    fn fleet_set_interval(vehicle: Vehicle, interval: f32) => frame.state.fleet.set_interval(vehicle, interval)?;
    fn fleet_due() => List(frame.state.fleet.due().iter().copied());
    fn fleet_wheels(vehicle: Vehicle) => wheels(&frame.state.fleet, live(&frame.state.fleet, vehicle)?);
    fn fleet_surface(vehicle: Vehicle) => frame.state.fleet.surface(live(&frame.state.fleet, vehicle)?);
}
