// Changes the elements in place, so that focus, scrolling and a drag survive new HTML.
function patch(parent, wanted) {
  const old = [...parent.childNodes];
  for (const extra of old.slice(wanted.childNodes.length)) extra.remove();
  [...wanted.childNodes].forEach((fresh, i) => {
    const node = old[i];
    if (!node) return parent.append(fresh);
    if (node.nodeName !== fresh.nodeName) return node.replaceWith(fresh);
    if (node.isEqualNode(fresh)) return;
    if (!node.attributes) return (node.nodeValue = fresh.nodeValue);
    const { value } = fresh;
    const changed = node.matches("select") || node.defaultValue !== fresh.defaultValue;
    for (const name of node.getAttributeNames()) {
      if (name !== "open" && !fresh.hasAttribute(name)) node.removeAttribute(name);
    }
    for (const { name, value } of fresh.attributes) {
      if (node.getAttribute(name) !== value) node.setAttribute(name, value);
    }
    patch(node, fresh);
    const isDragged = node.matches("[type=range]:active");
    if (node.matches("input, select") && changed && !isDragged) node.value = value;
  });
}

async function copy(button) {
  const text = button.dataset.copy || location.href;
  // Browsers keep the clipboard from a page served over plain HTTP by another machine.
  if (!navigator.clipboard) return prompt("Copy this:", text);
  await navigator.clipboard.writeText(text);
  button.classList.add("copied");
  setTimeout(() => button.classList.remove("copied"), 1500);
}

function save({ name, content }) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function render({ model, el, view }) {
  // CSS lays it out. If it asked its parent to, that would fail on a map that is still being built.
  Object.defineProperty(view, "is_managed", { value: false });
  const root = document.documentElement;
  const show = () => {
    patch(el, Object.assign(document.createElement("template"), { innerHTML: model.html }).content);
    el.querySelector("dialog:not([open])")?.showModal();
  };
  el.onclick = ({ target }) => {
    const control = target.closest("[data-action], [data-copy], [data-fold], [data-theme]");
    if (control?.dataset.action) send(model, control.dataset.action, control.dataset.value);
    else if (control?.matches("[data-fold]")) root.toggleAttribute("data-folded");
    else if (control?.matches("[data-theme]")) send(model, "theme", root.dataset.theme === "dark" ? "light" : "dark");
    else if (control) copy(control);
  };
  let gesture;
  el.onpointerdown = el.onkeydown = (event) => event.repeat || (gesture = Math.random());
  const sendField = ({ name, value, dataset: { stops } }, gesture) =>
    send(model, "set", [name, stops ? stops.split(",")[value] : value], gesture);
  el.oninput = ({ target }) => target.type === "range" && sendField(target, gesture);
  el.onchange = ({ target }) => target.type !== "range" && sendField(target);
  el.addEventListener("close", () => send(model, "close"), true);
  // A field whose value the server has refused goes back to the one in force.
  const restore = (name) => {
    for (const field of el.querySelectorAll(`[name="${CSS.escape(name)}"]:not([type=range])`)) {
      field.value = field.defaultValue ?? (field.querySelector("[selected]") ?? field.options[0]).value;
    }
  };
  model.on("msg:custom", (message) => (message.refused ? restore(message.refused) : save(message)));
  model.on("html", show);
  show();
}
