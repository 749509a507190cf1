// Fetches the app and its course, and starts it. Everything else is in Rust.
"use strict";

const files = document.currentScript.dataset;
const notice = document.querySelector("main");

function fail(cause) {
  document.querySelector("#loading").hidden = true;
  document.querySelector("#failed").hidden = false;
  document.querySelector("#cause").textContent ||= cause;
  notice.hidden = false;
}

async function get(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address}: ${response.status}`);
  return response;
}

async function load() {
  if (location.protocol === "file:") throw new Error("Open this page through a web server. 웹 서버를 통해 여세요.");
  const [app, wasm, course] = await Promise.all([
    import(new URL(files.script, location.href).href),
    get(files.wasm),
    get(files.course),
  ]);
  const unpacked = wasm.body.pipeThrough(new DecompressionStream("gzip"));
  await app.default({ module_or_path: new Response(unpacked, { headers: { "Content-Type": "application/wasm" } }) });
  await app.start(new Uint8Array(await course.arrayBuffer()));
  notice.hidden = true;
}

// A panic, or a stack that is too deep.
for (const kind of ["error", "unhandledrejection"]) {
  addEventListener(kind, ({ error, reason }) => {
    const cause = error ?? reason;
    if (cause instanceof WebAssembly.RuntimeError || cause instanceof RangeError) fail(cause);
  });
}
load().catch(fail);
