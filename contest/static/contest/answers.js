// Sliders and handles for forecasts. They only fill in the typed inputs, which are what is sent.
const MOST_POINTS = 20;
const HANDLE_STEPS = 1000;

const all = (root, selector) => [...root.querySelectorAll(selector)];
const number = (text) => parseFloat(text.replace(/,(?=\d{3}\b)|\s/g, "").replace(",", "."));
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const sum = (values) => values.reduce((total, value) => total + value, 0);

function place(slider, value, fallback) {
  slider.classList.toggle("unset", Number.isNaN(value));
  slider.value = Number.isNaN(value) ? fallback : value;
}

function binary(box) {
  const [slider, typed] = all(box, "input:not([type=hidden])");
  const show = () => place(slider, number(typed.value), 50);
  slider.addEventListener("input", () => (typed.value = slider.value));
  // Tapping the untouched handle, in the middle, moves nothing but still means 50%.
  slider.addEventListener("click", () => slider.dispatchEvent(new Event("input", { bubbles: true })));
  box.addEventListener("input", show);
  show();
}

function choice(box) {
  const sliders = all(box, "[type=range]");
  const inputs = all(box, ".percent input");
  // The options that have been set by hand, oldest first.
  let chosen = [];
  const show = () => sliders.forEach((slider, i) => place(slider, number(inputs[i].value), 100 / inputs.length));

  // In tenths of a percent, so that they add up exactly. Each option keeps at least one.
  function rebalance(changed) {
    const tenths = inputs.map((input) => Math.max(Math.round(number(input.value) * 10) || 1, 1));
    tenths[changed] = clamp(tenths[changed], 1, 1001 - inputs.length);
    chosen = [...chosen.filter((i) => i !== changed), changed];
    if (chosen.length === inputs.length) chosen = [changed];
    const left = () => 1000 - sum(chosen.map((i) => tenths[i])) - (inputs.length - chosen.length);
    while (left() < 0) chosen.shift();
    const free = [...inputs.keys()].filter((i) => !chosen.includes(i));
    let spare = left();
    let weight = sum(free.map((i) => tenths[i]));
    for (const i of free) {
      const share = Math.round((spare * tenths[i]) / weight);
      weight -= tenths[i];
      spare -= share;
      inputs[i].value = (share + 1) / 10;
    }
    return tenths[changed] / 10;
  }

  inputs.forEach((input, i) => {
    input.addEventListener("input", (event) => {
      if (!event.detail && !Number.isNaN(number(input.value))) rebalance(i);
    });
    input.addEventListener("change", () => {
      if (Number.isNaN(number(input.value))) return;
      input.value = clamp(Math.round(number(input.value) * 10), 1, 1001 - inputs.length) / 10;
      box.dispatchEvent(new Event("input", { bubbles: true }));
    });
    sliders[i].addEventListener("input", () => {
      input.value = sliders[i].value;
      input.value = rebalance(i);
    });
  });
  box.addEventListener("input", show);
  show();
}

function range(box) {
  const { low, high, zero, whole } = JSON.parse(box.dataset.scale);
  const track = box.querySelector(".handles");
  const add = box.querySelector("[data-add-point]");
  const type = box.querySelector(".amount input").type;
  const points = () =>
    all(box, ".point").map((row, i) => {
      const [level, amount] = all(row, "input");
      return { row, level, amount, handle: track.children[i] };
    });

  const read = (text) => (type === "text" ? number(text) : Date.parse(text + (type === "date" ? "" : "Z")) / 1000);
  const toShare = (value) =>
    zero === null ? (value - low) / (high - low) : Math.log((value - zero) / (low - zero)) / Math.log((high - zero) / (low - zero));

  function spell(share) {
    const value = zero === null ? low + (high - low) * share : zero + (low - zero) * ((high - zero) / (low - zero)) ** share;
    if (type !== "text") return new Date(value * 1000).toISOString().slice(0, type === "date" ? 10 : 16);
    if (whole) return clamp(Math.round(value), low + 0.5, high - 0.5);
    const step = 10 ** (Math.floor(Math.log10(zero === null ? high - low : value - zero)) - 2);
    return clamp(Number((Math.round(value / step) * step).toPrecision(12)), low, high);
  }

  // Moves the other handles out of the way, and gives any that have no value the one they sit at.
  function drag(handle) {
    const dragged = points().find((point) => point.handle === handle);
    for (const { level, amount, handle: other } of points()) {
      const side = Math.sign(number(level.value) - number(dragged.level.value));
      const isCrossed = side * (other.value - handle.value) < 0;
      if (isCrossed) other.value = Number(handle.value) + side * 10;
      if (other === handle || isCrossed || !amount.value) amount.value = spell(other.value / HANDLE_STEPS);
    }
  }

  function show() {
    while (track.children.length < all(box, ".point").length) {
      const handle = Object.assign(document.createElement("input"), { type: "range", max: HANDLE_STEPS, tabIndex: -1 });
      handle.addEventListener("input", () => drag(handle));
      track.append(handle);
    }
    for (const { row, level, amount, handle } of points()) {
      const percent = number(level.value);
      place(handle, toShare(read(amount.value)) * HANDLE_STEPS, (0.2 + (0.6 * (percent || 50)) / 100) * HANDLE_STEPS);
      handle.ariaLabel = `The ${level.value}% point, as a handle`;
      amount.ariaLabel = amount.ariaLabel.replace(/\S*%/, `${level.value}%`);
      row.querySelector(".best").hidden = percent !== 50;
    }
    add.hidden = points().length >= MOST_POINTS;
  }

  // The new point goes in the widest gap between the percents so far.
  add.addEventListener("click", (event) => {
    const levels = [0, ...points().map(({ level }) => number(level.value) || 0), 100].sort((a, b) => a - b);
    const gaps = levels.slice(1).map((level, i) => level - levels[i]);
    const widest = gaps.indexOf(Math.max(...gaps));
    const percent = Math.round(levels[widest] + gaps[widest] / 2);
    const row = box.querySelector(".point").cloneNode(true);
    const [level, amount] = all(row, "input");
    [level.value, amount.value, row.dataset.added] = [percent, "", "yes"];
    const next = points().find((point) => number(point.level.value) > percent);
    box.querySelector(".points").insertBefore(row, next?.row ?? null);
    show();
    if (event.isTrusted) amount.focus();
  });
  box.addEventListener("input", show);
  show();
}

function countAnswers(form) {
  const label = form.querySelector("[data-progress]");
  const boxes = all(form, ".answer");
  form.addEventListener("input", () => {
    const answered = boxes.filter((box) => all(box, box.matches(".range") ? ".amount input" : ".percent input").some((input) => input.value));
    label.textContent = `${answered.length} of ${boxes.length} answered · not saved yet`;
  });
}

export function enhanceAnswers(root) {
  for (const box of all(root, "[data-answer]")) {
    ({ binary, choice, range })[box.dataset.answer](box);
    box.classList.add("ready");
  }
  all(root, "form[data-sheet]").forEach(countAnswers);
}
