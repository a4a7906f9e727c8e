// Every page works without script. This adds local times, sliders, drafts and live updates.
import { enhanceAnswers } from "./answers.js";
import { keepDrafts } from "./drafts.js";

const FULL = { day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit" };
const fullTime = new Intl.DateTimeFormat(undefined, { ...FULL, timeZoneName: "short" });
const clockTime = new Intl.DateTimeFormat(undefined, { hour: "numeric", minute: "2-digit", timeZoneName: "short" });

function enhance(root) {
  for (const time of root.querySelectorAll("time[datetime]")) {
    time.textContent = fullTime.format(new Date(time.dateTime));
  }
  for (const label of root.querySelectorAll("[data-instant]")) {
    const format = label.tagName === "title" ? fullTime : clockTime;
    label.textContent = label.textContent.replace(/[^·]*$/, ` ${format.format(new Date(label.dataset.instant))}`);
  }
  if (navigator.clipboard) {
    for (const button of root.querySelectorAll("[data-copy]")) button.hidden = false;
  }
}

document.addEventListener("htmx:afterSettle", () => enhance(document));

// Thousands of open pages must not swamp the site, so the slower it answers, the less they ask.
let askedAt = 0;
let askAgainAt = 0;
document.addEventListener("htmx:beforeRequest", (event) => {
  if (event.target.id !== "live") return;
  if (document.hidden || Date.now() < askAgainAt) event.preventDefault();
  else askedAt = Date.now();
});
document.addEventListener("htmx:beforeOnLoad", (event) => {
  if (event.target.id === "live") askAgainAt = Date.now() + Math.min(10 * (Date.now() - askedAt), 15_000);
});

document.addEventListener("click", async ({ target }) => {
  if (!target.dataset?.copy) return;
  await navigator.clipboard.writeText(target.dataset.copy);
  target.textContent = "Copied";
});

document.addEventListener("change", ({ target }) => {
  if (!target.dataset.mostBytes) return;
  const isTooLarge = target.files[0]?.size > Number(target.dataset.mostBytes);
  target.setCustomValidity(isTooLarge ? "This file is over the size limit." : "");
});

// In a very wide import, a column's menu is filled in only when someone turns to it.
document.addEventListener("focusin", ({ target }) => {
  const roles = target.form?.querySelector("[data-all-roles]");
  if (!roles || target.length !== 1) return;
  const chosen = target.value;
  target.replaceChildren(roles.content.cloneNode(true));
  target.value = chosen;
  target.selectedOptions[0].defaultSelected = true;
});

const zone = document.querySelector("[data-guess-zone] [name=time_zone]");
if (zone?.value === "UTC" && !document.querySelector(".error")) {
  zone.defaultValue = fullTime.resolvedOptions().timeZone;
}

enhance(document);
enhanceAnswers(document);
keepDrafts(document);
