// Given to every page under test: reads what the plots hold.
window.viewsOnShow = (name) =>
  [...Bokeh.index.all_views()].filter(
    (view) => view.model.name === name && view.frame && view.el.checkVisibility(),
  );

const plainly = (value) => (value?.[Symbol.iterator] && !value.trim ? [...value].map(plainly) : value);

window.readPlots = (name) =>
  viewsOnShow(name).map(({ el, model }) => {
    const { x_range, y_range, renderers } = model;
    const layers = renderers.filter((r) => r.data_source).map(({ name, data_source, visible }, index) => {
      const columns = data_source.columns().map((key) => [key, plainly(data_source.get(key))]);
      return [name ?? index, { ...Object.fromEntries(columns), visible }];
    });
    return {
      ...Object.fromEntries(layers),
      extent: [x_range.start, x_range.end, y_range.start, y_range.end],
      box: el.getBoundingClientRect().toJSON(),
    };
  });

// A map has a heading once it is drawn, but Bokeh builds a new one a little later.
window.isSettled = (states) => {
  const { progress, page } = document.documentElement.dataset;
  if (!states.includes(progress) || document.body.inert) return false;
  if (progress === "failed" || page === "benchmark") return true;
  const root = page === "explore" ? "score_maps" : "preference_maps";
  const wanted = Bokeh.documents[0].roots().find(({ name }) => name === root).children.filter(({ visible }) => visible).length;
  const views = viewsOnShow("map");
  const isLaidOut = ({ el, frame }) => el.clientWidth && Math.abs(el.clientWidth - frame.bbox.width) < 3;
  return views.length === wanted && views.every(isLaidOut);
};

// The app never writes "&&", so its absence shows that the server has answered.
window.travel = (query) => {
  history.pushState(null, "", `?${query}&&`);
  dispatchEvent(new PopStateEvent("popstate"));
};

window.pixelOf = (name, x, y) => {
  const [{ el, frame }] = viewsOnShow(name);
  const { left, top } = el.getBoundingClientRect();
  return [left + frame.x_scale.compute(x), top + frame.y_scale.compute(y)];
};
