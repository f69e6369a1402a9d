// Clicks, drags, pinches and the wheel on a page's maps. Bokeh's own gestures go by time, so they
// miss a slow hand; these go by distance alone.
const DRAG_PIXELS = { mouse: 5, pen: 8, touch: 12 };
const WHEEL_REST_MILLISECONDS = 150;
const ZOOM_PER_PIXEL = 0.0015;

export function render({ model }) {
  const mapAt = (event) => {
    const path = event.composedPath();
    if (!path.some((node) => node.classList?.contains("bk-events"))) return undefined;
    return [...Bokeh.index.all_views()].find(
      (view) => view.model.x_range?.name === model.ranges && path.includes(view.el),
    );
  };
  const extentOf = ({ model: { x_range, y_range } }) => [x_range.start, x_range.end, y_range.start, y_range.end];
  const pointAt = (event, map, [left, right, bottom, top] = extentOf(map)) => {
    const box = map.el.getBoundingClientRect();
    const share = (pixels, side) => Math.max(0, Math.min(1, pixels / side));
    return [
      left + (right - left) * share(event.clientX - box.left, box.width),
      top - (top - bottom) * share(event.clientY - box.top, box.height),
    ];
  };
  const frame = ({ model: { x_range, y_range } }, [left, right, bottom, top]) => {
    x_range.setv({ start: left, end: right });
    y_range.setv({ start: bottom, end: top });
  };

  const ghost = Object.assign(document.createElement("div"), { className: "ghost" });
  let press = null;
  const listen = (name, handler) => addEventListener(name, handler, { capture: true, passive: false });
  // One finger is its own middle, and keeps its distance from itself.
  const middle = ([a, b = a]) => ({ clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2 });
  const distance = ([a, b = a]) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  listen("pointerdown", (event) => {
    const map = event.button === 0 && (event.isPrimary ? mapAt(event) : press?.map);
    if (!map) return (press = null);
    const down = event.isPrimary ? [event] : [press.now[0], event];
    const moves = event.isPrimary && document.documentElement.dataset.tool === "move";
    press = { map, moves, down, now: down, dragged: !event.isPrimary, extent: extentOf(map), point: pointAt(middle(down), map) };
  });
  listen("pointermove", (event) => {
    if (!press || !event.buttons) return;
    const { map, extent, point, down } = press;
    press.now = press.now.map((last) => (last.pointerId === event.pointerId ? event : last));
    press.dragged ||= distance([down[0], event]) > (DRAG_PIXELS[event.pointerType] ?? DRAG_PIXELS.mouse);
    if (press.dragged && press.moves) {
      Object.assign(ghost.style, { left: `${event.clientX}px`, top: `${event.clientY}px` });
      document.body.append(ghost);
    } else if (press.dragged) {
      const now = pointAt(middle(press.now), map, extent);
      const factor = (distance(down) || 1) / (distance(press.now) || 1);
      frame(map, extent.map((end, i) => point[i >> 1] + factor * (end - now[i >> 1])));
    }
  });
  listen("pointerup", (event) => {
    ghost.remove();
    if (!press?.dragged) return;
    if (press.moves) send(model, "drag", [press.point, pointAt(event, press.map)]);
    else send(model, "zoom", extentOf(press.map));
    press = null;
  });
  listen("pointercancel", () => {
    ghost.remove();
    if (press) frame(press.map, press.extent);
    press = null;
  });
  listen("click", (event) => {
    if (press && event.detail < 2) send(model, "click", press.point); // a double click acts once
    press = null;
  });

  let resting;
  listen("wheel", (event) => {
    const map = mapAt(event);
    if (!map) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    const [point, factor] = [pointAt(event, map), Math.exp(ZOOM_PER_PIXEL * pixels)];
    frame(map, extentOf(map).map((end, i) => point[i >> 1] + factor * (end - point[i >> 1])));
    clearTimeout(resting);
    resting = setTimeout(() => send(model, "zoom", extentOf(map)), WHEEL_REST_MILLISECONDS);
  });
}
