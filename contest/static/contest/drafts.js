// Keeps what is typed in a form in this browser until the server has saved it, so that it
// survives a reload, an error or an expired sign-in.
const PREFIX = "draft ";
const SENT = "sent draft";
const user = document.body.dataset.user;

const isToggle = (field) => field.type === "checkbox" || field.type === "radio";
const current = (field) => (isToggle(field) ? field.checked : field.value);

function initial(field) {
  if (isToggle(field)) return field.defaultChecked;
  if (!field.options) return field.defaultValue;
  return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0]).value;
}

function fieldsByName(form) {
  const groups = new Map();
  for (const field of form.querySelectorAll(":is(input, textarea, select)[name]")) {
    if (["hidden", "password", "file"].includes(field.type)) continue;
    groups.set(field.name, [...(groups.get(field.name) ?? []), field]);
  }
  return groups;
}

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

function save(form, key) {
  const draft = {};
  for (const [name, fields] of fieldsByName(form)) {
    const typed = fields.map(current);
    const over = fields.filter((field) => !field.closest("[data-added]")).map(initial);
    if (!same(typed, over)) draft[name] = { typed, over };
  }
  if (Object.keys(draft).length) localStorage.setItem(key, JSON.stringify(draft));
  else localStorage.removeItem(key);
}

function restore(form, draft) {
  let restored = false;
  for (const [name, found] of fieldsByName(form)) {
    if (!draft[name] || same(draft[name].typed, found.map(current))) continue;
    const { typed, over } = draft[name];
    const answer = found[0].closest(".answer");
    // A forecast that was saved since, perhaps on another device, is newer than the draft.
    if (answer && !same(over, found.map(initial))) continue;
    const addPoint = answer?.querySelector("[data-add-point]");
    for (let count = found.length; addPoint && count < typed.length; count += 2) addPoint.click();
    const fields = addPoint ? fieldsByName(form).get(name) : found;
    fields.forEach((field, index) => (field[isToggle(field) ? "checked" : "value"] = typed[index]));
    fields[0].dispatchEvent(new CustomEvent("input", { bubbles: true, detail: "restored" }));
    restored = true;
  }
  return restored;
}

function forget(start) {
  for (const key of Object.keys(localStorage)) {
    if (key.startsWith(start)) localStorage.removeItem(key);
  }
}

export function keepDrafts(root) {
  const sent = sessionStorage.getItem(SENT);
  sessionStorage.removeItem(SENT);
  if (sent && root.querySelector("[data-flash=success]")) forget(sent);

  for (const form of root.querySelectorAll("form[data-draft]")) {
    const page = `${location.pathname} ${new URLSearchParams(location.search).get("page") ?? 1}`;
    const keyFor = (who) => `${PREFIX}${who} ${page} ${form.dataset.draft}`;
    const key = keyFor(user);
    // What a visitor typed before signing in becomes theirs.
    const draft = localStorage.getItem(keyFor("")) ?? localStorage.getItem(key);
    if (draft && restore(form, JSON.parse(draft))) {
      const notice = document.createElement("p");
      notice.className = "notice";
      notice.role = "status";
      notice.textContent = "We kept what you typed earlier. It is not saved yet.";
      form.prepend(notice);
      localStorage.removeItem(keyFor(""));
      save(form, key);
    }
    form.addEventListener("input", () => save(form, key));
    form.addEventListener("submit", () => sessionStorage.setItem(SENT, key));
  }

  // A form that confirms what was typed on an earlier page.
  const last = root.querySelector("form[data-finishes]");
  last?.addEventListener("submit", () => sessionStorage.setItem(SENT, `${PREFIX}${user} ${last.dataset.finishes} `));
  // The next person at this computer must not find them.
  root.querySelector("[data-sign-out]")?.addEventListener("submit", () => forget(PREFIX));
}
