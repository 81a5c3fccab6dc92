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

// A notebook shows the page in a frame, where a plain link to a section would load the notebook.
for (const link of document.querySelectorAll("nav a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    document.querySelector(link.getAttribute("href")).scrollIntoView();
  });
}
