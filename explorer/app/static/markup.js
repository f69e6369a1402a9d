export function render({ model, el }) {
  const show = () => {
    // New HTML replaces the focused control, so hand the focus to its successor.
    const focused = el.getRootNode().activeElement?.dataset;
    el.innerHTML = model.html;
    [...el.querySelectorAll("[data-action]")]
      .find(({ dataset }) => dataset.action === focused?.action && dataset.value === focused?.value)
      ?.focus({ preventScroll: true });
  };
  el.onclick = async ({ target }) => {
    const { action, value = "", copy } = target.closest("[data-action], [data-copy]")?.dataset ?? {};
    if (action) model.send_msg({ action, value });
    if (copy === undefined) return;
    const text = copy || location.href;
    // Browsers keep the clipboard from a page served over plain HTTP by another machine.
    if (!navigator.clipboard) return prompt("Copy this:", text);
    await navigator.clipboard.writeText(text);
    const button = target.closest("[data-copy]");
    button.classList.add("copied");
    setTimeout(() => button.classList.remove("copied"), 1500);
  };
  model.on("html", show);
  show();
}
