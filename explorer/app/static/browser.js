const PAINT_MILLISECONDS = 250;
const SHORT_WAIT_MILLISECONDS = 500;
const RETRY_MILLISECONDS = 2000;

// The address holds the view, so loading it again restores the page.
async function reloadOnceTheServerAnswers() {
  const { src } = document.querySelector("script[src]");
  const answer = await fetch(src, { method: "HEAD", cache: "no-store" }).catch(() => null);
  if (answer?.ok) location.reload();
  else setTimeout(reloadOnceTheServerAnswers, RETRY_MILLISECONDS);
}

export function render({ model }) {
  const root = document.documentElement;
  const systemDark = matchMedia("(prefers-color-scheme: dark)");

  // A new address costs the browser as much as a map, so one that adds no entry waits its turn.
  let pending = null;
  let [, lastEntry] = model.address;
  const replaceQuery = () => {
    if (pending) history.replaceState(model.key, "", `?${pending.query}`);
    dropPending();
  };
  const dropPending = () => {
    clearTimeout(pending?.timer);
    pending = null;
  };
  const showQuery = () => {
    if (!model.live) return;
    const { address: [query, entry], key } = model;
    const isNew = entry !== lastEntry;
    lastEntry = entry;
    (isNew ? replaceQuery : dropPending)();
    if (location.search === `?${query}` && history.state === key) return;
    if (isNew) history.pushState(key, "", `?${query}`);
    else pending = { query, timer: setTimeout(replaceQuery, PAINT_MILLISECONDS) };
  };
  const isDark = () => (model.theme === "auto" ? systemDark.matches : model.theme === "dark");
  const showTheme = () => {
    root.dataset.theme = isDark() ? "dark" : "light";
    // Plots take their colours from the CSS only as they paint.
    for (const view of Bokeh.index.all_views()) if (view.model.type === "Figure") view.request_repaint();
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
  const showLive = () => {
    document.body.inert = !model.live;
    showQuery();
  };

  model.on(["address", "key"], showQuery);
  model.on("msg:custom", showQuery);
  model.on("live", showLive);
  model.on("theme", showTheme);
  model.on("flags", showFlags);
  systemDark.onchange = showTheme;
  addEventListener("popstate", () => {
    dropPending();
    send(model, "visit", location.search.slice(1));
  });
  addEventListener("keydown", (event) => {
    const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    if ((key !== "z" && key !== "y") || keysAreTaken(event, "input:not([type=range])")) return;
    event.preventDefault();
    send(model, key === "y" || event.shiftKey ? "redo" : "undo");
  });
  let leaving = false; // Firefox closes the socket before it leaves for another page
  addEventListener("beforeunload", () => (leaving = true));
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  model.document.on_event("connection_lost", () => {
    if (root.dataset.connection || leaving) return;
    root.dataset.connection = "lost";
    replaceQuery();
    reloadOnceTheServerAnswers();
  });

  showTheme();
  showFlags();
  showLive();
  send(model, "hello", { query: location.search.slice(1), key: history.state });
}
