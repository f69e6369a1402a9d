export function render({ model, el }) {
  el.innerHTML = `<button class="outlined">Upload your own table</button><input type="file" hidden>`;
  const [button, input] = el.children;
  button.title = `CSV, xlsx, Parquet or another table, up to ${model.most_bytes / 1e6} MB`;
  button.onclick = () => input.click();

  // In pieces, since a websocket message is limited. Of a file too large, only the size is sent.
  input.onchange = async () => {
    const [file] = input.files;
    const { name, size } = file;
    button.disabled = true;
    try {
      let offset = 0;
      do {
        const end = size > model.most_bytes ? 0 : offset + model.piece_bytes;
        send(model, "piece", { name, size, offset, piece: await file.slice(offset, end).arrayBuffer() });
        offset = end;
      } while (0 < offset && offset < size);
    } finally {
      button.disabled = false;
      input.value = ""; // so that the same file can be chosen again, once it is mended
    }
  };
}
