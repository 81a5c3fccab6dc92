"use strict";
{
  const SHOWN = 8;
  const form = document.querySelector(".weights");
  const sliders = [...form.querySelectorAll("input")];
  const tasks = sliders.map((slider) => slider.previousElementSibling.textContent);
  const methods = JSON.parse(form.dataset.methods);

  // Four steps double a weight, and the first step leaves the task out.
  const weightOf = (slider) => (slider.value === slider.min ? 0 : 2 ** (slider.value / 4));
  const figure = (value) => (value === 0 || (value >= 0.001 && value < 1) ? value.toFixed(4) : value.toPrecision(value < 1 ? 2 : 4));

  // Least worst regret first; ties go to the next worst, and then keep the page's own order.
  function rank(weights) {
    const lines = methods.map(([name, regrets, worstOfTheRest]) => {
      const weighted = regrets.map((regret, task) => regret * (weights[task] ?? 1));
      const sorted = weighted.slice().sort((a, b) => b - a);
      const worstTask = sorted[0] > 0 ? (tasks[weighted.indexOf(sorted[0])] ?? worstOfTheRest) : "";
      return { name, sorted, worstTask };
    });
    return lines.sort((a, b) => a.sorted.map((regret, place) => regret - b.sorted[place]).find(Boolean) ?? 0);
  }

  const leader = rank([])[0].name;

  function status(weights, [first, second]) {
    if (weights.every((weight) => weight === 0) && first.sorted.length === weights.length) {
      return "Every task is left out, so there is nothing to choose by.";
    }
    if (first.sorted.every((regret, place) => regret === second.sorted[place])) {
      return `With these weights, ${first.name} and ${second.name} tie.`;
    }
    return first.name === leader ? `With these weights, ${leader} leads.` : `With these weights, ${first.name} overtakes ${leader}.`;
  }

  function update() {
    const weights = sliders.map(weightOf);
    sliders.forEach((slider, task) => {
      const shown = weights[task] === 0 ? "left out" : `× ${Number(weights[task].toFixed(2))}`;
      slider.nextElementSibling.textContent = shown;
      slider.setAttribute("aria-valuetext", shown);
    });
    const ranking = rank(weights);
    form.querySelector('[role="status"]').textContent = status(weights, ranking);
    const body = form.querySelector("tbody");
    body.replaceChildren();
    for (const { name, sorted, worstTask } of ranking.slice(0, SHOWN)) {
      const row = body.insertRow();
      row.classList.toggle("pick", name === leader);
      for (const text of [name, worstTask, figure(sorted[0])]) {
        row.insertCell().textContent = text;
      }
      row.lastChild.className = "number";
    }
  }

  form.addEventListener("input", update);
  // The event comes before the sliders have moved back.
  form.addEventListener("reset", () => setTimeout(update));
  form.hidden = false;
  update();
}
