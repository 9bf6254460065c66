// What is down on a gamepad, by the names that controls give it.

/** By their index in the standard mapping. */
const BUTTONS = "South East West North LeftShoulder RightShoulder LeftTrigger RightTrigger Select Start - - Up Down Left Right".split(" ");
const AXES = [["Left", "Right"], ["Up", "Down"]];
/** A stick presses beyond the first and lets go below the second, so that a trembling thumb does neither. */
const [PRESS, RELEASE] = [0.5, 0.35];

/**
 * @param {Gamepad} pad
 * @param {Set<string>} before
 */
export function readPad({ buttons, axes }, before) {
  /** @param {string} name @param {number} lean */
  const leans = (name, lean) => (lean > (before.has(name) ? RELEASE : PRESS) ? [name] : []);
  return [
    ...BUTTONS.filter((name, number) => name !== "-" && buttons[number]?.pressed),
    ...AXES.flatMap(([low, high], axis) => [...leans(low, -axes[axis]), ...leans(high, axes[axis])]),
  ];
}
