"use strict";
// Filters and keys. The page is whole without them.
const form = document.getElementById("filters");
const findings = [...document.querySelectorAll(".finding")];
const visible = () => findings.filter((finding) => !finding.hidden);

function filter() {
  const chosen = [...form.querySelectorAll("select")].filter((select) => select.value);
  const words = form.elements.words.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const finding of findings) {
    // A choice starts with "=", which tells an empty value from no choice.
    const matches = chosen.every((select) => select.value === "=" + finding.dataset[select.name]);
    const text = words.length ? finding.textContent.toLowerCase() : "";
    finding.hidden = !matches || !words.every((word) => text.includes(word));
  }
  const shown = visible().length;
  document.getElementById("shown").value = shown < findings.length ? `${shown} of ${findings.length}` : shown;
  document.getElementById("nothing").hidden = shown > 0;
}

function clear() {
  form.reset();
  filter();
}

function go(details) {
  details.open = true;
  details.querySelector("summary").focus({ preventScroll: true });
  details.scrollIntoView();
}

// From outside the list, either direction starts at the first finding that has not scrolled away.
function step(by) {
  const list = visible();
  const at = list.indexOf(document.activeElement.closest(".finding"));
  const next = at < 0 ? list.find((finding) => finding.getBoundingClientRect().bottom > 0) ?? list.at(-1) : list[at + by];
  if (next) go(next);
}

function followLink() {
  const target = document.querySelector("details:target");
  if (target?.hidden) clear();
  if (target) go(target);
}

function press(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") {
    if (form.contains(event.target)) event.target.blur();
    clear();
    return;
  }
  const action = { j: () => step(1), k: () => step(-1), "/": () => form.elements.words.focus() }[event.key];
  if (action && !event.target.matches("input")) {
    event.preventDefault();
    action();
  }
}

if (form) {
  form.hidden = document.getElementById("keys").hidden = false;
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    step(1);
  });
  let unfolded = true;
  document.getElementById("fold").addEventListener("click", (event) => {
    unfolded = !unfolded;
    for (const finding of findings) finding.open = unfolded;
    event.target.textContent = unfolded ? "Fold all" : "Unfold all";
  });
  addEventListener("keydown", press);
  addEventListener("pageshow", filter); // a browser may have restored the form
}
addEventListener("hashchange", followLink);
addEventListener("load", followLink);
