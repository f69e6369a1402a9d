// Changes this close together, as from a dragged slider, are one entry of the history.
const ONE_GESTURE_MILLISECONDS = 400;

export function render({ model }) {
  const root = document.documentElement;
  const systemDark = matchMedia("(prefers-color-scheme: dark)");
  let lastEntry = -Infinity;

  const showQuery = () => {
    if (location.search === `?${model.query}`) return;
    const isNew = model.new_entry && performance.now() - lastEntry > ONE_GESTURE_MILLISECONDS;
    history[isNew ? "pushState" : "replaceState"](null, "", `?${model.query}`);
    if (model.new_entry) lastEntry = performance.now();
  };
  const showTheme = () => {
    model.dark = model.theme === "auto" ? systemDark.matches : model.theme === "dark";
    root.dataset.theme = model.dark ? "dark" : "light";
    // Plots take their colours from the CSS only as they paint.
    for (const view of Bokeh.index.all_views()) view.request_repaint?.();
  };
  const showFlags = () => Object.assign(root.dataset, model.flags);

  // After the rest of the same patch has arrived.
  model.on("query", () => queueMicrotask(showQuery));
  model.on("msg:custom", showQuery);
  model.on("live", () => (document.body.inert = false));
  model.on("theme", showTheme);
  model.on("flags", showFlags);
  systemDark.onchange = showTheme;
  addEventListener("popstate", () => {
    lastEntry = -Infinity;
    model.send_msg(location.search);
  });
  model.document.on_event("connection_lost", () => (root.dataset.connection = "lost"));

  history.replaceState(null, "", `?${model.query}`);
  showTheme();
  showFlags();
}
