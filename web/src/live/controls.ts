// A control for each parameter, and the baseline that they are compared with.

import { button, html } from "../dom";
import { roundStep } from "../format";
import type { Control, Description, Typed } from "../protocol";

export class Controls {
  element = html("form", { class: "controls" });
  set: Typed;
  baseline: Typed;
  replications: number;
  /** Each shows the present value of its parameter. */
  private displays: (() => void)[] = [];

  constructor(
    { parameters, scenarios, replications }: Description,
    private changed: () => void,
  ) {
    [this.set, this.baseline, this.replications] = [scenarios[0][1], scenarios[0][1], replications];
    const count = html("input", { type: "number", min: 1, max: 1e6, value: replications, id: "replications" });
    count.addEventListener("change", () => count.reportValidity() && this.update(this.set, this.baseline, count.valueAsNumber || replications));
    const presets = scenarios.map(([name, set]) => button(name, () => this.update(set)));
    const pin = button("Pin as baseline", () => this.update(this.set, this.set));
    const back = button("Reset", () => this.update(this.baseline));
    this.displays.push(() => (pin.disabled = back.disabled = parameters.every(({ name }) => this.set[name] === this.baseline[name])));
    this.element.append(
      ...(presets.length > 1 ? [html("div", { class: "buttons" }, ...presets)] : []),
      ...parameters.map((control) => this.row(control)),
      ...(parameters.length > 0 ? [html("div", { class: "buttons" }, pin, back)] : []),
      html("div", { class: "control" }, html("label", { for: count.id }, "Replications"), count),
    );
    this.element.addEventListener("submit", (event) => event.preventDefault());
    this.displays.forEach((display) => display());
  }

  private update(set: Typed, baseline = this.baseline, replications = this.replications): void {
    [this.set, this.baseline, this.replications] = [set, baseline, replications];
    this.displays.forEach((display) => display());
    this.changed();
  }

  private row(control: Control): HTMLElement {
    const { name, help, unit } = control;
    const [input, ...sliders] = inputsOf(control, Number(this.set[name]));
    input.id = `set-${name}`;
    const isFlag = (one: Element): one is HTMLInputElement => control.input === "flag" && one === input;
    const pinned = html("small", { class: "pinned" });
    for (const one of [input, ...sliders]) {
      const read = (): string => (isFlag(one) ? String(one.checked) : one.value);
      one.addEventListener(one === input ? "change" : "input", () => this.update({ ...this.set, [name]: read() }));
    }
    this.displays.push(() => {
      const [value, before] = [this.set[name], this.baseline[name]];
      if (isFlag(input)) input.checked = value === "true";
      for (const one of [input, ...sliders]) one.value = value;
      pinned.textContent = value === before ? "" : `baseline: ${before}`;
    });
    const label = html("label", { for: input.id }, name, unit && html("span", { class: "faint" }, ` (${unit})`));
    return html("div", { class: `control ${control.input}` }, label, input, ...sliders, html("small", {}, help), pinned);
  }
}

/** The input that the label names, and any slider beside it. */
function inputsOf(control: Control, value: number): (HTMLInputElement | HTMLSelectElement)[] {
  const choices = control.choices ?? [];
  switch (control.input) {
    case "flag":
      return [html("input", { type: "checkbox" })];
    case "text":
      return [html("input", { type: "text", spellcheck: "false" })];
    case "choice":
      return [html("select", choices.length > 1 ? {} : { disabled: "" }, ...choices.map((value) => html("option", { value }, value.split(/[\\/]/).pop() ?? value)))];
    case "number":
      return [html("input", { type: "number", step: control.whole ? 1 : "any" }), slider(control, value)];
  }
}

/** It covers the likely values. The box beside it takes any that the parameter allows. */
function slider({ name, whole, ends: [least, most] = [null, null] }: Control, value: number): HTMLInputElement {
  const reach = whole ? Math.max(2 * Math.abs(value), 9) : 2 * Math.abs(value) || 1;
  const high = most !== null && most <= value + 10 * reach ? most : value + reach;
  const low = Math.max(least ?? -Infinity, value < 0 ? value - reach : 0);
  const step = Math.max(roundStep((high - low) / 200 || 1), whole ? 1 : 0);
  // An end that is open lies just within a round number, which must itself be left out.
  const round = (count: number): number => Number((count * step).toPrecision(12));
  const [first, last] = [Math.round(low / step), Math.round(high / step)];
  const [min, max] = [round(first + Number(round(first) < low)), round(last - Number(round(last) > high))];
  return html("input", { type: "range", min, max, step, "aria-label": `${name} slider` });
}
