// The card that shows the answer under the player, and why.

import { create, element, field, setText } from "./dom.js";

/** @import { World } from "underfoot" */
/** @import { Game } from "../game/game.js" */
/** @typedef {ReturnType<Game["explain"]>} Story */
/** @typedef {{ label: string, text: string, decisive: boolean }} Reason */

let shownReasons = "";

/**
 * @param {Game} game
 * @param {string} heard
 */
export function showAnswer(game, heard) {
  const { level, player } = game;
  const { world } = level;
  const story = game.explain();
  const { surface, source, medium, depth, friction, effect, mediumEffect } = story.answer;
  const met = source !== "miss";
  const metres = depth / world.unitsPerMetre;

  setText("surface", met ? world.surfaceName(surface) : "in the air");
  element("swatch").style.background = met ? level.looks[surface].color.getStyle() : "none";
  setText("medium", medium === null ? "" : `in ${metres.toFixed(2)} m of ${world.surfaceName(medium)}`);
  setText("friction", friction.toFixed(2));
  field("grip").value = String(friction);

  const { surfaces, weights } = story.answer.blend ?? { surfaces: [], weights: [] };
  const shares = [...weights].flatMap((weight, i) =>
    weight < 0.005 ? [] : `${Math.round(100 * weight)}% ${world.surfaceName(surfaces[i])}`,
  );
  setText("blend", shares.join(", "));
  setText(
    "effect",
    [effect, mediumEffect].flatMap((id) => (id === null ? [] : world.effectName(id))).join(" and ") || "none",
  );
  setText("heard", heard || "nothing");
  const position = level.inPack(player.position, player.position.clone()).toArray();
  setText("position", position.map((coordinate, axis) => (coordinate + world.origin[axis]).toFixed(1)).join(", "));
  showReasons(reasonsOf(world, story));
}

/** @type {(world: World, story: Story) => Reason[]} */
function reasonsOf(world, story) {
  const { collider } = story.answer;
  const met = collider === null ? undefined : world.colliderInfo(collider);
  const reasons = [{ label: met?.name ?? "nothing", text: story.findingReason, decisive: false }];
  const decided = story.sources.at(-1);
  const passed = story.sources
    .slice(0, -1)
    .map(({ source }) => source)
    .filter((source) => source !== "invalid");
  if (passed.length > 0) reasons.push({ label: "no answer from", text: passed.join(", "), decisive: false });
  if (decided) reasons.push({ label: decided.source, text: cite(decided.reason, decided.line), decisive: true });

  if (story.condition !== null && story.conditionSurface !== null) {
    const into = `\`${world.surfaceName(story.conditionSurface)}\``;
    const amount = world.conditionAmount(story.condition);
    const change =
      amount < 0.5 ? `takes it ${Math.round(100 * amount)}% of the way to ${into}` : `turns it into ${into}`;
    const text = story.sheltered ? "does not reach here" : cite(change, story.conditionLine);
    reasons.push({ label: world.conditionName(story.condition), text, decisive: !story.sheltered });
  }
  if (story.answer.medium !== null) reasons.push({ label: "medium", text: story.mediumReason, decisive: true });
  return reasons;
}

/** @type {(text: string, line: string | null) => string} */
const cite = (text, line) => (line ? `${text} (${line.replace(/^.*\//, "")})` : text);

/** @param {Reason[]} reasons */
function showReasons(reasons) {
  // Leaving the list alone while it says the same lets its text be selected.
  const key = JSON.stringify(reasons);
  if (key === shownReasons) return;
  shownReasons = key;
  element("reasons").replaceChildren(
    ...reasons.map(({ label, text, decisive }) => {
      const item = create("li", "");
      item.classList.toggle("decisive", decisive);
      // Reasons put names between backticks.
      item.append(
        create("b", label),
        " ",
        ...text.split("`").map((words, i) => (i % 2 === 1 ? create("code", words) : words)),
      );
      return item;
    }),
  );
}

/**
 * @param {number} milliseconds underfoot's mean time a frame.
 * @param {number} steps The mean number of steps a frame.
 */
export function showTiming(milliseconds, steps) {
  setText("time", `${milliseconds.toFixed(2)} ms`);
  setText("steps", steps < 1 ? "in underfoot" : `in underfoot, for ${Math.round(steps)} steps`);
}
