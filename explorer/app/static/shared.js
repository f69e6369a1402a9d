// Put before each component's own script.

// Messages with the same `gesture`, as from one drag of a slider, are one action to undo.
const send = (model, action, value = "", gesture = null) => model.send_msg({ action, value, gesture });

const keysAreTaken = (event, fields) =>
  document.body.inert || document.documentElement.dataset.dialog || event.composedPath()[0].matches?.(fields);
