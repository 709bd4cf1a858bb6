// The step-through player. Python draws the frame for `index`.
function render({ model, el }) {
  el.innerHTML = `
    <div class="satdoku-player" data-lm-suppress-shortcuts="true" style="color: var(--jp-ui-font-color1, inherit)">
      <div class="picture"></div>
      <button class="back">Back</button> <button class="next">Next</button> <button class="play">Play</button>
      <input type="range" min="0" aria-label="Step" style="vertical-align: middle">
      <p class="caption" aria-live="polite" style="max-width: 40em"></p>
    </div>`;
  const [slider, play] = ["input", ".play"].map((s) => el.querySelector(s));
  const last = model.get("length") - 1;
  slider.max = last;
  let timer = null;

  function goTo(index) {
    model.set("index", Math.max(0, Math.min(last, index)));
    model.save_changes();
  }
  function stop() {
    clearInterval(timer);
    [timer, play.textContent] = [null, "Play"];
  }
  function draw() {
    el.querySelector(".picture").innerHTML = model.get("svg");
    el.querySelector(".caption").textContent = model.get("caption");
    slider.value = model.get("index");
  }
  const advance = () => (model.get("index") < last ? goTo(model.get("index") + 1) : stop());

  el.querySelector(".back").onclick = () => goTo(model.get("index") - 1);
  el.querySelector(".next").onclick = advance;
  play.onclick = () => (timer ? stop() : ([timer, play.textContent] = [setInterval(advance, 400), "Pause"]));
  slider.oninput = () => goTo(Number(slider.value));
  model.on("change", draw);
  draw();
  return stop;
}

export default { render };
