// Sets `painted` to a promise of the milliseconds from the next click until four new images show.
() => {
  const imageOf = (view) => view.model.renderers.find((r) => r.glyph.type === "Image");
  const plots = [...Bokeh.index.all_views()].filter((view) => view.frame && imageOf(view));
  if (plots.length !== 4) throw new Error(`Expected four maps, not ${plots.length}.`);
  let clicked;
  addEventListener("pointerdown", (event) => (clicked = event.timeStamp), { capture: true, once: true });
  const paints = plots.map((plot) => new Promise((resolve) => {
    const { glyph } = [...plot.computed_renderer_views].find((view) => view.model === imageOf(plot));
    const old = glyph.image.get(0);
    const check = () => {
      if (glyph.image.get(0) === old) return;
      plot.repainted.disconnect(check);
      resolve();
    };
    plot.repainted.connect(check);
  }));
  window.painted = Promise.all(paints).then(() => new Promise((resolve) =>
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - clicked))),
  ));
}
