"use strict";

document.addEventListener("click", async ({ target }) => {
  if (!target.dataset.copy) return;
  const label = target.textContent;
  try {
    await navigator.clipboard.writeText(target.dataset.copy);
    target.textContent = "Copied";
  } catch {
    target.textContent = "Select it to copy";
  }
  setTimeout(() => (target.textContent = label), 2000);
});

document.querySelector('[aria-invalid="true"]')?.focus();
