// Starts the page, opens levels, and runs the loop.

import { Level } from "./level/level.js";
import { VALLEY_PLACES, findPlaces } from "./level/places.js";
import { dismissError, element, field, hint, setText, showError } from "./page/dom.js";
import { onFile } from "./page/files.js";
import { Input } from "./page/input.js";
import { foldOptions, showOptions, wireOptions } from "./page/options.js";
import { Session } from "./session.js";
import { Mixer } from "./sound/mixer.js";
import { pines } from "./view/plants.js";
import { Stage } from "./view/stage.js";

/** @import { Place } from "./level/places.js" */

const VALLEY = new URL("valley.ufp", location.href);

const stage = createStage();
const mixer = new Mixer();
/** @type {Session | undefined} */
let session;
/** Levels open one after another, so the last that was asked for is the one that stays. */
let opening = Promise.resolve();

function createStage() {
  try {
    return new Stage(element("stage"));
  } catch (error) {
    showError("The playground needs WebGL 2", error);
    throw error;
  }
}

/** @param {Blob | URL} pack */
async function load(pack) {
  const trees = pack === VALLEY ? pines(await (await fetch("pines.csv")).text()) : undefined;
  const level = await Level.open(pack);
  try {
    const places = pack === VALLEY ? VALLEY_PLACES : findPlaces(level);
    const loaded = new Session(level, mixer);
    if (trees) loaded.view.add(trees);
    return { loaded, places };
  } catch (error) {
    level.world.free();
    throw error;
  }
}

/**
 * The level that was open stays open unless this one loads.
 * @param {string} name
 * @param {Blob | URL} pack
 */
async function open(name, pack) {
  document.body.ariaBusy = "true";
  hint(`Opening ${name}…`);
  try {
    const { loaded, places } = await load(pack);
    show(loaded, name, places);
  } catch (error) {
    showError(`Cannot open ${name}`, error);
  }
  document.body.ariaBusy = String(!session);
}

/** @type {(name: string, pack: Blob | URL) => void} */
function openInTurn(name, pack) {
  opening = opening.then(() => open(name, pack));
}

/** @type {(next: Session, name: string, places: Place[]) => void} */
function show(next, name, places) {
  session?.close();
  session = next;
  stage.scene.add(session.view);
  session.goTo(places[0]);
  showOptions(session, places);
  foldOptions();
  setText("level", name);
  element("valley").hidden = places === VALLEY_PLACES;
  const lack = session.game.level.hasEffects
    ? ""
    : " It has no effects, so nothing leaves tracks, and steps sound by their surface's name.";
  hint(places[0].hint ?? `Opened ${name}.${lack}`);
}

const input = new Input({
  swap: () => session?.swap(),
  paint: () => session?.paint(Number(field("brush").value)),
  look: (right, down) => session?.view.chase.look(right, down),
  zoom: (factor) => session?.view.chase.zoom(factor),
});

let lastTime = performance.now();

/** @param {number} time In milliseconds. */
function tick(time) {
  const seconds = Math.max(0, time - lastTime) / 1000;
  lastTime = time;
  stage.pace(seconds);
  session?.advance(input.read(), seconds);
  session?.view.draw(stage);
  requestAnimationFrame(tick);
}

function updateSound() {
  const allowed = navigator.userActivation?.hasBeenActive ?? true;
  mixer.setAudible(allowed && field("sound").checked && !document.hidden);
}

for (const type of ["keydown", "pointerup", "change", "visibilitychange"]) document.addEventListener(type, updateSound);
addEventListener("pointerdown", dismissError);
addEventListener("keydown", dismissError);
element("valley").addEventListener("click", () => openInTurn("the valley", VALLEY));
onFile((file) => openInTurn(file.name, file));
wireOptions(() => session);
openInTurn("the valley", VALLEY);
requestAnimationFrame(tick);
