import type { Owner } from "../boundary/owner.js";
import type { Reply } from "../boundary/reply.js";
import type { Request } from "../boundary/request.js";
import type { Collider, ImpactId, SurfaceId, Vehicle } from "../ids.js";
import { List } from "../list.js";
import { Blend, Contact } from "../world/answer.js";

export interface WheelSettings {
  /** The impact that gives its grip and its rolling effect. By default, the fallback impact. */
  tyre?: ImpactId | null;
  /** The impact that gives its skidding effect and its skid marks. By default, the tyre. */
  skid?: ImpactId | null;
  /** A wheel that has a width and an axle is sampled at five points across its tread. */
  width?: number;
}

export interface VehicleSettings extends WheelSettings {
  wheels: number;
  /** Seconds from one wheel's turn to the next one's. 0 samples every wheel in every frame, as a player's car needs. */
  interval?: number;
  /** A wheel is also sampled once it has travelled this far. That is 0.25 m by default, unless you set an interval. */
  distance?: number;
  /** Mixes friction by the layers' weights, so that it does not jump at a painted edge. */
  blended?: boolean;
  /** Plays the loops of a blend's two heaviest surfaces, at volumes by weight. */
  crossfade?: boolean;
  /**
   * How long a moving wheel must have had another effect before its loop changes. A sample that comes longer than this
   * after the last is heard at once. 0.05 s by default.
   */
  settle?: number;
}

export class DueWheel {
  vehicle: Vehicle = 0n;
  vehicleIndex = 0;
  wheel = 0;

  /** @internal */
  read(reply: Reply): void {
    this.vehicle = reply.handle();
    this.vehicleIndex = reply.integer();
    this.wheel = reply.integer();
  }
}

/** A wheel's last answer. */
export class WheelState {
  /** The wheel is on the ground if it has one. It has none in the air, or before its first sample. */
  surface: SurfaceId | null = null;
  collider: Collider | null = null;
  /** With its tyre's grip. In the air it keeps the last. */
  friction = NaN;
  rollingResistance = NaN;
  /** What its last cast met. There is none in the air, or for a wheel that `addWheel` put on the ground. */
  contact: Contact | null = null;
  /** The surfaces under a wheel that is blended or has a width. There is none in the air. */
  blend: Blend | null = null;
  #contact: Contact | undefined;
  #blend: Blend | undefined;

  /** @internal */
  read(reply: Reply): void {
    this.surface = reply.maybeInteger();
    this.collider = reply.maybeHandle();
    this.friction = reply.words[reply.next()];
    this.rollingResistance = reply.words[reply.next()];
    this.contact = reply.flag() ? (this.#contact ??= new Contact()).read(reply) : null;
    this.blend = reply.flag() ? (this.#blend ??= new Blend()).read(reply) : null;
  }
}

function writeSettings(request: Request, settings: VehicleSettings): Request {
  request.number(settings.wheels).maybeNumber(settings.tyre).maybeNumber(settings.skid);
  request.maybeNumber(settings.interval).maybeNumber(settings.distance);
  request.flag(settings.blended ?? false).maybeNumber(settings.width);
  return request.flag(settings.crossfade ?? false).maybeNumber(settings.settle);
}

/** Vehicles, each of which samples only the wheels that need it. */
export class Fleet {
  readonly #frame: Owner;
  readonly #due = new List(DueWheel);
  readonly #wheels = new List(WheelState);

  /** @internal */
  constructor(frame: Owner) {
    this.#frame = frame;
  }

  add(settings: VehicleSettings): Vehicle {
    return writeSettings(this.#frame.request(), settings).call("fleet_add").handle();
  }

  /** The next commands stop its loops. */
  remove(vehicle: Vehicle): void {
    this.#frame.request().handle(vehicle).call("fleet_remove");
  }

  /** A small number that no other vehicle has, for tables of your own. Numbers start at 0 and are reused. */
  indexOf(vehicle: Vehicle): number {
    return this.#frame.request().handle(vehicle).call("fleet_index_of").integer();
  }

  vehicles(): Vehicle[] {
    return this.#frame.request().call("fleet_vehicles").value();
  }

  /** Takes every wheel off the ground, which ends its skid marks. */
  setAirborne(vehicle: Vehicle): void {
    this.#frame.request().handle(vehicle).call("fleet_set_airborne");
  }

  /** Replaces all of a vehicle's settings. The number of wheels cannot change. */
  setSettings(vehicle: Vehicle, settings: VehicleSettings): void {
    writeSettings(this.#frame.request().handle(vehicle), settings).call("fleet_set_settings");
  }

  /** Makes one wheel differ from its vehicle, as a flat or a ski does. */
  setWheelSettings(vehicle: Vehicle, wheel: number, settings: WheelSettings): void {
    const request = this.#frame.request().handle(vehicle).number(wheel);
    request.maybeNumber(settings.tyre).maybeNumber(settings.skid).maybeNumber(settings.width);
    request.call("fleet_set_wheel_settings");
  }

  setInterval(vehicle: Vehicle, seconds: number): void {
    this.#frame.request().handle(vehicle).number(seconds).call("fleet_set_interval");
  }

  /** The wheels whose contacts or casts this frame needs. */
  due(): List<DueWheel> {
    return this.#due.read(this.#frame.request().call("fleet_due"));
  }

  /** The next call reuses the list, whichever vehicle it is for. */
  wheels(vehicle: Vehicle): List<WheelState> {
    return this.#wheels.read(this.#frame.request().handle(vehicle).call("fleet_wheels"));
  }

  /** The surface under most of its wheels. There is none in the air. */
  surface(vehicle: Vehicle): SurfaceId | null {
    return this.#frame.request().handle(vehicle).call("fleet_surface").maybeInteger();
  }
}
