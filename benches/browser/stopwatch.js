// Resolves to the first thing that `look` finds in a part of the page's canvas.
// A canvas can be read only in the animation frame that draws it, so this looks after everyone's turn in each.
globalThis.seen = (look, [left, top], [width, height]) =>
  new Promise((resolve) => {
    const [probe, request] = [new OffscreenCanvas(width, height).getContext("2d"), requestAnimationFrame];
    let found;
    globalThis.requestAnimationFrame = (work) =>
      request((now) => {
        work(now);
        if (found) return;
        const canvas = document.querySelector("canvas");
        const box = canvas.getBoundingClientRect();
        probe.drawImage(canvas, left - box.x, top - box.y, width, height, 0, 0, width, height);
        found = look(probe.getImageData(0, 0, width, height).data);
        if (!found) return;
        globalThis.requestAnimationFrame = request;
        resolve(found);
      });
    // The next frame may have been asked for already.
    requestAnimationFrame(() => {});
  });

// The left, top, width and height of the red picture around a place.
globalThis.findPicture = ([x, y], [width, height]) => {
  const look = (pixels) => {
    const isRed = (x, y) => pixels[4 * (y * width + x)] >= 200 && pixels[4 * (y * width + x) + 1] < 50;
    const across = [...Array(width).keys()].filter((x) => isRed(x, y));
    const down = [...Array(height).keys()].filter((y) => isRed(x, y));
    return isRed(x, y) && [across[0], down[0], across.length, down.length];
  };
  return globalThis.seen(look, [0, 0], [width, height]);
};

// Puts a text in the editor, and resolves to the milliseconds until the picture has the colour.
globalThis.time = (text, place, colour) => {
  const shows = (pixel) => colour.every((isOn, channel) => isOn === pixel[channel] > 128);
  const took = globalThis.seen((pixel) => shows(pixel) && performance.now() - started, place, [1, 1]);
  const started = performance.now();
  if (document.querySelector("#ready")) {
    Object.assign(document.querySelector("textarea"), { value: text }).oninput();
  } else {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }
  return took;
};
