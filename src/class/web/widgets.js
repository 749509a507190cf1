// The controls of one field.

import { make } from "./dom.js";
import { language } from "./words.js";

/** @import { Field } from "./types.js" */
/** @typedef {{ element: HTMLElement, show: (numbers: number[]) => void }} Widget */
/** @typedef {(first: number, numbers: number[]) => void} Change Replaces the components from `first` on. */

const SLIDER_STEPS = 1000;

/** @type {(english: string[], korean: string[]) => string[]} */
const names = (english, korean) => (language === "ko" && korean.length ? korean : english);

/**
 * @param {Field} field
 * @param {[number, number][] | undefined} ranges In place of the hinted ones.
 * @param {Change} change
 * @returns {Widget[]}
 */
export function widgetsFor(field, ranges, change) {
  const { widget } = field.hints;
  const each = field.default.map((_, index) => index);
  if (widget === "toggle") return each.map((index) => toggle(field, index, change));
  if (widget === "choice") return each.map((index) => choice(field, index, change));
  const numbers = (/** @type {number[]} */ some) => some.map((index) => number(field, index, ranges?.[index], change));
  return widget === "color" ? [colour(field, change), ...numbers(each.slice(3))] : numbers(each);
}

/** @type {(field: Field, index: number, change: Change) => Widget} */
function toggle(field, index, change) {
  const box = make("input", { type: "checkbox", ariaLabel: field.path });
  box.onchange = () => change(index, [Number(box.checked)]);
  return { element: box, show: (numbers) => (box.checked = numbers[index] !== 0) };
}

/** @type {(field: Field, index: number, change: Change) => Widget} */
function choice(field, index, change) {
  const select = make(
    "select",
    { ariaLabel: field.path },
    ...names(field.hints.choices, field.hints.choices_ko).map((name) => make("option", {}, name)),
  );
  select.onchange = () => change(index, [select.selectedIndex]);
  return { element: select, show: (numbers) => (select.selectedIndex = numbers[index]) };
}

/** @type {(field: Field, change: Change) => Widget} */
function colour(field, change) {
  const picker = make("input", { type: "color", ariaLabel: field.path });
  const text = make("output");
  picker.oninput = () =>
    change(
      0,
      [1, 3, 5].map((at) => parseInt(picker.value.slice(at, at + 2), 16) / 255),
    );
  /** @param {number} channel */
  const hex = (channel) =>
    Math.round(Math.min(Math.max(channel, 0), 1) * 255)
      .toString(16)
      .padStart(2, "0");
  return {
    element: make("div", { className: "component" }, picker, text),
    show(numbers) {
      picker.value = `#${numbers.slice(0, 3).map(hex).join("")}`;
      text.value = numbers
        .slice(0, 3)
        .map((channel) => channel.toFixed(2))
        .join("  ");
    },
  };
}

/**
 * A box to type in, and a slider if there is a range.
 * @type {(field: Field, index: number, range: [number, number] | undefined, change: Change) => Widget}
 */
function number({ path, shape, hints }, index, range, change) {
  const hinted = hints.ranges[hints.ranges.length === 1 ? 0 : index];
  const [low, high] = range ?? [hinted?.min ?? 0, hinted?.max ?? 0];
  const isWhole = !shape.scalar.startsWith("f");
  const step = hinted?.step ?? Number(isWhole);
  const unit = hints.widget === "angle" ? 180 / Math.PI : 1;
  const [toScale, fromScale] = hints.log && low > 0 ? [Math.log, Math.exp] : [Number, Number];
  const span = toScale(high) - toScale(low);
  /** @param {number} value */
  const tidy = (value) => (isWhole ? Math.round(value) : Number(value.toPrecision(4)));

  const label =
    names(hints.labels, hints.labels_ko)[index] ?? (shape.rows > 1 && shape.columns === 1 ? "xyzw"[index] : "");
  const ariaLabel = `${path} ${label}`.trim();
  const box = make("input", { type: "number", step: "any", ariaLabel });
  box.onchange = () => {
    const value = box.valueAsNumber / unit;
    if (Number.isFinite(value)) change(index, [isWhole ? Math.round(value) : value]);
  };
  const slider = make("input", { type: "range", max: String(SLIDER_STEPS), ariaLabel, hidden: !(span > 0) });
  /** @type {(value: number) => void} */
  const slideTo = (value) => change(index, [Math.min(Math.max(tidy(value), low), high)]);
  slider.oninput = () => {
    const value = fromScale(toScale(low) + (span * slider.valueAsNumber) / SLIDER_STEPS);
    slideTo(step ? low + Math.round((value - low) / step) * step : value);
  };
  // One notch of the slider could be less than a step, and round back to where it was.
  slider.onkeydown = (event) => {
    const direction = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!step || !direction) return;
    event.preventDefault();
    slideTo(box.valueAsNumber / unit + direction * step);
  };
  const parts = [...(label ? [make("i", {}, label)] : []), slider, box, ...(unit === 1 ? [] : ["°"])];
  return {
    element: make("div", { className: "component" }, ...parts),
    show(numbers) {
      const share = Math.min(Math.max((toScale(numbers[index]) - toScale(low)) / span || 0, 0), 1);
      box.value = String(tidy(numbers[index] * unit));
      slider.value = String(share * SLIDER_STEPS);
      slider.style.setProperty("--share", `${share * 100}%`);
    },
  };
}
