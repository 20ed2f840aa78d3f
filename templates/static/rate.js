// Keys, progress and remembered answers. The form works without any of it.
"use strict";

const form = document.getElementById("items").closest("form");
const items = [...form.querySelectorAll("fieldset")];
const inputs = [...form.querySelectorAll("fieldset input")];
const send = document.querySelector("#items > button, #items > .button");
const instructions = document.getElementById("start").closest("details");
const meter = document.querySelector("progress");
const answeredBefore = meter?.value;
const pageId = location.pathname + location.search + form.elements.page.value;

const isAnswered = (item) => item.querySelector(":checked") !== null;
const nameOf = (input) => input.name + "=" + input.value;

// A browser may refuse storage, above all inside a frame.
function withStorage(action) {
  try {
    action(localStorage);
  } catch {}
}

function moveTo(item) {
  const target = item ? (item.querySelector(":checked") ?? item.querySelector("input")) : send;
  target.focus({ preventScroll: true });
  (item ?? send).scrollIntoView({ block: "nearest" });
}

function isInView(item) {
  const { top, bottom } = item.getBoundingClientRect();
  return top < innerHeight && bottom > 0;
}

function nextUnanswered(after = -1) {
  return [...items.slice(after + 1), ...items].find((item) => !isAnswered(item));
}

function showProgress() {
  if (!meter) return;
  meter.value = answeredBefore + items.filter(isAnswered).length;
  document.getElementById("answered").textContent = meter.value;
}

form.addEventListener("change", ({ target }) => {
  const item = target.closest("fieldset");
  for (const other of item.querySelectorAll("input")) {
    if (other !== target) other.checked = false;
  }
  item.classList.remove("missing");
  const ticked = inputs.filter((input) => input.checked).map(nameOf);
  withStorage((storage) => storage.setItem(location.pathname, JSON.stringify({ pageId, ticked })));
  showProgress();
});

form.addEventListener("submit", (event) => {
  const missing = items.filter((item) => !isAnswered(item));
  if (missing.length === 0) return;
  event.preventDefault();
  for (const item of missing) item.classList.add("missing");
  moveTo(missing[0]);
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const index = items.indexOf(event.target.closest("fieldset") ?? nextUnanswered());
  const key = event.key.toLowerCase();
  const choice = [...(items[index]?.querySelectorAll("input") ?? [])].find(
    (input) => input.getAttribute("aria-keyshortcuts") === key,
  );
  if (key === "backspace") {
    moveTo(items.at(index === -1 ? -1 : Math.max(0, index - 1)));
  } else if (choice && !isInView(items[index])) {
    moveTo(items[index]); // nobody rates what they cannot see
  } else if (choice) {
    choice.click();
    if (choice.checked) moveTo(nextUnanswered(index));
  } else {
    return;
  }
  event.preventDefault();
});

document.getElementById("start").addEventListener("click", (event) => {
  event.preventDefault();
  instructions.open = false;
  moveTo(nextUnanswered());
});

withStorage((storage) => {
  const saved = JSON.parse(storage.getItem(location.pathname));
  if (saved?.pageId !== pageId) return;
  for (const input of inputs) input.checked = saved.ticked.includes(nameOf(input));
});
showProgress();

// While the instructions are open the page stays at its top, so that they get read.
const reading = instructions.open && !items.some(isAnswered);
if (!reading) moveTo(nextUnanswered());
