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
    <input type="range" aria-label="${model.noun}"><output></output>`;
  const [first, back, play, forward, last, slider, output] = el.children;
  let timer = null;

  const go = (step) => (model.step = Math.max(model.first, Math.min(model.last, step)));
  const show = () => {
    Object.assign(slider, { min: model.first, max: model.last, value: model.step });
    output.innerHTML = `${model.noun} <b>${model.step}</b> of ${model.last}`;
  };
  const advance = () => {
    if (!model.active || model.step >= model.last) setPlaying(false);
    else if (model.drawn === model.step) go(model.step + 1);
  };
  const setPlaying = (playing) => {
    clearInterval(timer);
    timer = playing ? setInterval(advance, PLAY_MILLISECONDS) : null;
    play.innerHTML = playing ? PAUSE : PLAY;
    play.ariaLabel = playing ? "Pause" : "Play";
    if (playing) go(model.step < model.last ? model.step + 1 : model.first);
  };
  const jump = (step) => (setPlaying(false), go(step));

  first.onclick = () => jump(model.first);
  back.onclick = () => jump(model.step - 1);
  play.onclick = () => setPlaying(!timer);
  forward.onclick = () => jump(model.step + 1);
  last.onclick = () => jump(model.last);
  slider.oninput = () => jump(slider.valueAsNumber);

  // Space still presses a button that was reached with the keyboard.
  let byKeyboard = false;
  addEventListener("pointerdown", () => (byKeyboard = false), true);
  addEventListener("keydown", (event) => {
    const [target] = event.composedPath();
    byKeyboard ||= event.key === "Tab";
    const button = { ArrowLeft: back, ArrowRight: forward, " ": play }[event.key];
    const taken = target.closest("input, [role=combobox], [role=option], [role=dialog]")
      ? target !== slider
      : button === play && byKeyboard && target.closest("button, summary, [role=button]");
    const modified = event.altKey || event.ctrlKey || event.metaKey;
    if (!button || !model.active || document.body.inert || taken || modified) return;
    event.preventDefault();
    button.click();
  });

  model.on(["step", "first", "last"], show);
  setPlaying(false);
  show();
}
