// Changes this close together, as from a dragged slider, are one entry of the history.
const ONE_GESTURE_MILLISECONDS = 400;
const PAINT_MILLISECONDS = 250;
const SHORT_WAIT_MILLISECONDS = 500;

export function render({ model }) {
  const root = document.documentElement;
  const systemDark = matchMedia("(prefers-color-scheme: dark)");
  let lastEntry = -Infinity;

  // A new address costs the browser as much as a map, so one that adds no entry waits its turn.
  let pending = null;
  const replaceQuery = () => {
    if (pending) history.replaceState(null, "", `?${pending.query}`);
    dropPending();
  };
  const dropPending = () => {
    clearTimeout(pending?.timer);
    pending = null;
  };
  const showQuery = () => {
    const { query, new_entry } = model;
    const isNew = new_entry && performance.now() - lastEntry > ONE_GESTURE_MILLISECONDS;
    if (new_entry) lastEntry = performance.now();
    (isNew ? replaceQuery : dropPending)();
    if (location.search === `?${query}`) return;
    if (isNew) history.pushState(null, "", `?${query}`);
    else pending = { query, timer: setTimeout(replaceQuery, PAINT_MILLISECONDS) };
  };
  const showTheme = () => {
    model.dark = model.theme === "auto" ? systemDark.matches : model.theme === "dark";
    root.dataset.theme = model.dark ? "dark" : "light";
    // Plots take their colours from the CSS only as they paint.
    for (const view of Bokeh.index.all_views()) view.request_repaint?.();
  };
  // The styles follow `lasting`, so that a short wait costs no new layout.
  let patience;
  const showFlags = () => {
    const setFlag = ([name, value]) => root.dataset[name] === value || (root.dataset[name] = value);
    const showProgress = () => setFlag(["lasting", model.flags.progress]);
    Object.entries(model.flags).forEach(setFlag);
    clearTimeout(patience);
    if (model.flags.progress === "waiting" || root.dataset.lasting === "ready") {
      patience = setTimeout(showProgress, model.flags.progress === "failed" ? 0 : SHORT_WAIT_MILLISECONDS);
    } else showProgress();
  };

  // After the rest of the same patch has arrived.
  model.on("query", () => queueMicrotask(showQuery));
  model.on("msg:custom", showQuery);
  model.on("live", () => (document.body.inert = false));
  model.on("theme", showTheme);
  model.on("flags", showFlags);
  systemDark.onchange = showTheme;
  addEventListener("popstate", () => {
    dropPending();
    lastEntry = -Infinity;
    model.send_msg(location.search);
  });
  model.document.on_event("connection_lost", () => (root.dataset.connection = "lost"));

  history.replaceState(null, "", `?${model.query}`);
  showTheme();
  showFlags();
}
