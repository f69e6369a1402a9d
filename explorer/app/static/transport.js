const PLAY_MILLISECONDS = 550;
const icon = (path) => `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${path}"/></svg>`;
const PLAY = icon("M8 5v14l11-7z");
const PAUSE = icon("M6 5h4v14H6zM14 5h4v14h-4z");

export function render({ model, el }) {
  el.innerHTML = `
    <button aria-label="First">${icon("M6 6h2v12H6zM18 6v12l-9-6z")}</button>
    <button aria-label="Back" title="Back (←)">${icon("M15 6l-6 6 6 6 1.5-1.5-4.5-4.5 4.5-4.5z")}</button>
    <button class="play" title="Play or pause (space)"></button>
    <button aria-label="Forward" title="Forward (→)">${icon("M9 6l6 6-6 6-1.5-1.5 4.5-4.5-4.5-4.5z")}</button>
    <button aria-label="Last">${icon("M16 6h2v12h-2zM6 6v12l9-6z")}</button>
    <input type="range"><output></output>`;
  const [first, back, play, forward, last, slider, output] = el.children;
  let timer = null;

  // The controls run ahead of the server, and follow it again once it has answered them all.
  let step = model.step;
  let asked = model.answered;
  const go = (wanted) => {
    step = Math.max(model.first, Math.min(model.last, wanted));
    send(model, "go", [step, ++asked]);
    show();
  };
  const show = () => {
    if (model.answered === asked) step = model.step;
    Object.assign(slider, { min: model.first, max: model.last, value: step, ariaLabel: model.noun });
    output.innerHTML = `${model.noun} <b>${step}</b> of ${model.last}`;
  };
  const advance = () => {
    if (!model.active || document.documentElement.dataset.dialog || step >= model.last) setPlaying(false);
    else if (model.drawn === step) go(step + 1);
  };
  const setPlaying = (playing) => {
    clearInterval(timer);
    timer = playing ? setInterval(advance, PLAY_MILLISECONDS) : null;
    play.innerHTML = playing ? PAUSE : PLAY;
    play.ariaLabel = playing ? "Pause" : "Play";
    if (playing) go(step < model.last ? step + 1 : model.first);
  };
  const jump = (wanted) => (setPlaying(false), go(wanted));

  first.onclick = () => jump(model.first);
  back.onclick = () => jump(step - 1);
  play.onclick = () => setPlaying(!timer);
  forward.onclick = () => jump(step + 1);
  last.onclick = () => jump(model.last);
  slider.oninput = () => jump(slider.valueAsNumber);

  // Space still presses a button that was reached with the keyboard.
  let byKeyboard = false;
  addEventListener("pointerdown", () => (byKeyboard = false), true);
  addEventListener("keydown", (event) => {
    const [target] = event.composedPath();
    byKeyboard ||= event.key === "Tab";
    const button = { ArrowLeft: back, ArrowRight: forward, " ": play }[event.key];
    const pressed = button === play && byKeyboard && target.closest("button, summary");
    const taken = pressed || (target !== slider && keysAreTaken(event, "input, select, option"));
    const modified = event.altKey || event.ctrlKey || event.metaKey;
    if (!button || !model.active || taken || modified) return;
    event.preventDefault();
    button.click();
  });

  model.on(["step", "first", "last", "noun", "answered"], show);
  setPlaying(false);
  show();
}
