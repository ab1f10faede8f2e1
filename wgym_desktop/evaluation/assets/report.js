"use strict";
const list = document.getElementById("runs"), cards = [...list.children];

function choose(cell) {
  const runs = cell.dataset.runs.split(" ");
  document.querySelector("[aria-current]")?.removeAttribute("aria-current");
  cell.setAttribute("aria-current", "true");
  document.getElementById("subject").textContent = `${cell.dataset.subject} (${runs.length})`;
  list.replaceChildren(...runs.map((number) => cards[number]));
  list.parentElement.scrollTop = 0;
}

async function copy(button) {
  const code = button.previousElementSibling;
  getSelection().selectAllChildren(code); // Where the clipboard is refused, Ctrl+C still works.
  await navigator.clipboard.writeText(code.textContent);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button) (button.dataset.runs ? choose : copy)(button);
});
choose(document.querySelector("button.cell"));
