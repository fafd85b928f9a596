// Where the page's buttons take you.

import { Box3, Vector3 } from "three";

import { Contact } from "./level.js";

/** @import { Level } from "./level.js" */

/**
 * @typedef {object} Place
 * @property {string} name
 * @property {Vector3} position
 * @property {number} heading In radians: 0 faces +z, and a quarter turn faces +x.
 * @property {boolean} [driving]
 * @property {number} [speed] How fast you arrive, in metres a second.
 * @property {string} [hint]
 */

/** @type {Place[]} */
export const VALLEY_PLACES = [
  {
    name: "The hamlet",
    position: new Vector3(158, 5.1, 141),
    heading: -1.63,
    hint: "Every colour, step and track here is underfoot's answer. Walk over the bridge, and listen.",
  },
  {
    name: "Wade the ford",
    position: new Vector3(122.5, 3, 189),
    heading: -2.5,
    hint: "Walk on. The splashes turn to wading as the water deepens.",
  },
  {
    name: "Slide on ice",
    position: new Vector3(101, 3, 194),
    heading: -1.57,
    driving: true,
    speed: 6,
    hint: "Ice has a twelfth of the road's grip. Try to turn, or to stop.",
  },
  {
    name: "Skid on asphalt",
    position: new Vector3(84, 5.5, 141.5),
    heading: 1.61,
    driving: true,
    hint: "Speed up, then steer with the handbrake on. Try it again in the rain.",
  },
  {
    name: "Walk in wheat",
    position: new Vector3(181, 7, 190),
    heading: 1.9,
    hint: "Wheat rustles, and the ploughed field beside it turns to mud in the rain.",
  },
  {
    name: "Climb in snow",
    position: new Vector3(46.5, 64, 41),
    heading: 0.45,
    hint: "Nobody painted this snow: a rule of altitude and slope puts it here.",
  },
];

/** How many columns of the level are searched for floors, each way. */
const COLUMNS = 96;
const MOST_FLOORS = 8;
const MOST_PLACES = 6;
const HEADROOM = 2;
/** A mesh of no more triangles than this may be only a backdrop. */
const BACKDROP_TRIANGLES = 64;

/**
 * A place on each of the level's commonest surfaces. The first is where to start.
 * @param {Level} level
 * @returns {Place[]}
 */
export function findPlaces(level) {
  const heart = heartOf(level);
  const floors = [heart, level.bounds].map((box) => floorsBySurface(level, box)).find(({ size }) => size > 0);
  if (!floors) throw new Error("it has no level ground to stand on");
  const commonest = [...floors].sort(([, a], [, b]) => b.length - a.length).slice(0, MOST_PLACES);
  const places = commonest.map(([surface, points]) => {
    // The median keeps clear of the odd roof or pit that has the same surface as the floor.
    const middle = heart
      .getCenter(new Vector3())
      .setY(points.map(({ y }) => y).sort((a, b) => a - b)[points.length >> 1]);
    const cost = (/** @type {Vector3} */ point) => point.distanceTo(middle) + 10 * Math.abs(point.y - middle.y);
    points.sort((a, b) => cost(a) - cost(b));
    const position = points.find((point) => isRoomy(level, point, surface)) ?? points[0];
    return { name: level.world.surfaceName(surface), position, heading: clearestHeading(level, position) };
  });
  const isRoad = (/** @type {Place} */ place) => Number(/asphalt|tarmac|road/i.test(place.name));
  return places.sort((a, b) => isRoad(b) - isRoad(a));
}

/**
 * The part of a level that is built on, leaving out a ground plane that runs far beyond it.
 * @param {Level} level
 */
function heartOf(level) {
  const heart = new Box3();
  for (const { kind, triangleCount, bounds } of level.colliders) {
    if (bounds && (kind === "terrain" || triangleCount > BACKDROP_TRIANGLES)) heart.union(level.boxFromPack(bounds));
  }
  return heart.isEmpty() ? level.bounds : heart;
}

/** @type {(level: Level, box: Box3) => Map<number, Vector3[]>} */
function floorsBySurface(level, { min, max }) {
  /** @type {Map<number, Vector3[]>} */
  const floors = new Map();
  const contact = new Contact();
  const top = level.bounds.max.y + 1.5 * HEADROOM;
  const down = new Vector3(0, level.bounds.min.y - top - 1, 0);
  for (let i = 0; i < COLUMNS * COLUMNS; i++) {
    const x = min.x + (((i % COLUMNS) + 0.5) / COLUMNS) * (max.x - min.x);
    const z = min.z + ((Math.floor(i / COLUMNS) + 0.5) / COLUMNS) * (max.z - min.z);
    const from = new Vector3(x, top, z);
    for (let storey = 0; storey < MOST_FLOORS && level.cast(from, down, contact); storey++) {
      const { surface } = contact.answer;
      // Some exports wind every face backwards, so the highest floor counts from either side.
      const faces = storey === 0 || contact.front;
      if (faces && contact.normal.y > 0.85 && from.y - contact.point.y > HEADROOM) {
        if (!floors.has(surface)) floors.set(surface, []);
        floors.get(surface)?.push(contact.point.clone());
      }
      from.y = contact.point.y - 0.05;
    }
  }
  return floors;
}

/**
 * Whether the same floor lies all round a point, with no wall between.
 * @type {(level: Level, point: Vector3, surface: number) => boolean}
 */
function isRoomy(level, point, surface) {
  const contact = new Contact();
  const eye = point.clone().setY(point.y + 1.5);
  return [0, 1, 2, 3, 4, 5].every((sixth) => {
    const along = new Vector3().setFromCylindricalCoords(5, (sixth * Math.PI) / 3, -3);
    return level.cast(eye, along, contact) && contact.answer.surface === surface && contact.normal.y > 0.85;
  });
}

/** @type {(level: Level, position: Vector3) => number} */
function clearestHeading(level, position) {
  const contact = new Contact();
  const eye = position.clone().setY(position.y + 1.5);
  /** @type {(heading: number, reach: number) => number} */
  const clearance = (heading, reach) => {
    const along = new Vector3().setFromCylindricalCoords(reach, heading, 0);
    return level.cast(eye, along, contact) ? contact.point.distanceTo(eye) / reach : 1;
  };
  // The camera needs room behind, too.
  const score = (/** @type {number} */ heading) => clearance(heading, 40) + clearance(heading + Math.PI, 7);
  const headings = Array.from({ length: 16 }, (_, i) => (i * Math.PI) / 8);
  return headings.reduce((best, heading) => (score(heading) > score(best) ? heading : best));
}
