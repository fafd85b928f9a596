// The card of things to try.

import { create, details, element, field, hint, isSmallScreen, setText } from "./dom.js";

/** @import { Place } from "../level/places.js" */
/** @import { Session } from "../session.js" */

/**
 * Has the controls act on whichever session is open.
 * @param {() => Session | undefined} current
 */
export function wireOptions(current) {
  details("options").open = !isSmallScreen();
  details("why").open = !isSmallScreen();
  for (const slider of ["weather", "walkers"]) {
    field(slider).addEventListener("input", () => applySliders(current()));
  }
  element("wipe").addEventListener("click", () => current()?.wipe());
  // After a click, the keys should move the player and not the control. Those who tab to a control keep it.
  addEventListener("click", (event) => {
    if (event.detail > 0 && !(event.target instanceof Element && event.target.closest("select")))
      element("stage").focus();
  });
}

/**
 * Fills the card for a level that has just opened.
 * @param {Session} session
 * @param {Place[]} places
 */
export function showOptions(session, places) {
  const { world, weather } = session.game.level;
  element("places").replaceChildren(
    ...places.map((place) => {
      const button = create("button", place.name);
      button.addEventListener("click", () => {
        session.goTo(place);
        hint(place.hint ?? "");
        foldOptions();
      });
      return button;
    }),
  );

  const names = world.surfaces().map((surface) => world.surfaceName(surface));
  const options = names.map((name, surface) => new Option(name, String(surface)));
  element("brush").replaceChildren(...options.sort((a, b) => a.text.localeCompare(b.text)));
  const wet = [/puddle/i, /water/i, /./].map((words) => names.findIndex((name) => words.test(name)));
  field("brush").value = String(wet.find((surface) => surface >= 0));

  setText("weather-name", weather === null ? "This pack has no weather" : capitalise(world.conditionName(weather)));
  field("weather").disabled = weather === null;
  field("weather").value = "0";
  field("walkers").value = "0";
  applySliders(session);
}

/** On a small screen the card hides the level, so it closes once it has done something to look at. */
export function foldOptions() {
  if (isSmallScreen()) details("options").open = false;
}

/** @param {boolean} driving */
export function showMode(driving) {
  /** @type {(id: string, text: string) => void} */
  const label = (id, text) => element(id).firstElementChild?.replaceChildren(text);
  label("swap", driving ? "Walk" : "Drive");
  label("action", driving ? "Handbrake" : "Jump");
}

/** @param {Session | undefined} session */
function applySliders(session) {
  const percent = field("weather").valueAsNumber;
  const walkers = field("walkers").valueAsNumber;
  setText("weather-amount", field("weather").disabled ? "" : `${percent}%`);
  setText("walker-count", walkers.toLocaleString("en"));
  session?.setWeather(percent / 100);
  session?.game.crowd.resize(walkers, session.game.player.position);
}

/** @param {string} name */
const capitalise = (name) => name[0].toUpperCase() + name.slice(1);
