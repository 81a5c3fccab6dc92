"use strict";

function addButton(parent, label, action) {
  const button = parent.appendChild(document.createElement("button"));
  button.type = "button";
  button.textContent = label;
  button.addEventListener("click", action);
}

function saveChart(chart) {
  const source = new XMLSerializer().serializeToString(chart);
  const link = document.createElement("a");
  const words = chart.getAttribute("aria-label").toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["chart"];
  link.download = `${words.join("-").slice(0, 80)}.svg`;
  link.href = URL.createObjectURL(new Blob([source], { type: "image/svg+xml" }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

for (const figure of document.querySelectorAll("figure")) {
  addButton(figure, "Save as SVG", () => saveChart(figure.querySelector("svg")));
}

// Whatever is wider than the screen says so, and can be scrolled from the keyboard.
const widths = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const overflows = target.scrollWidth > target.clientWidth + 1;
    target.previousElementSibling.classList.toggle("needed", overflows);
    target.tabIndex = overflows ? 0 : -1;
  }
});
document.querySelectorAll(".hint + .scroll").forEach((box) => widths.observe(box));

const unfold = (hash) => document.getElementById(hash.slice(1))?.querySelector(":scope > details")?.setAttribute("open", "");
unfold(location.hash);

for (const link of document.querySelectorAll("nav a")) {
  // In a notebook's frame, a bare "#section" would lead to the notebook's own address.
  link.href = location.href.split("#")[0] + link.hash;
  link.addEventListener("click", () => unfold(link.hash));
}
