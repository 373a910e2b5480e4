/**
 * Makes a replay's slider choose the still that is shown.
 * @param {Element} replay
 * @returns {void}
 */
function connect(replay) {
  const slider = /** @type {HTMLInputElement} */ (replay.querySelector("input"));
  const clock = /** @type {HTMLOutputElement} */ (replay.querySelector("output"));
  const stills = replay.querySelectorAll(".still");
  slider.addEventListener("input", () => {
    const chosen = stills[slider.valueAsNumber];
    stills.forEach((still) => still.classList.toggle("shown", still === chosen));
    clock.value = chosen.getAttribute("data-time") ?? "";
  });
}

document.querySelectorAll(".replay").forEach(connect);
