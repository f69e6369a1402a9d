// Shows where a dragged point will land. A plot drags points only while it does not pan.
export default ({ ghost }, { event_name, origin, x, y }) => {
  if (origin.toolbar.active_drag) return;
  ghost.data = event_name === "pan" ? { x: [x], y: [y] } : { x: [], y: [] };
};
