// Fetches the app, for a published site and for the class page. Everything else is in Rust.
"use strict";

const files = /** @type {HTMLElement} */ (document.currentScript).dataset;

/** @param {string} selector */
const part = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {unknown} cause */
function fail(cause) {
  part("#loading").hidden = true;
  part("#failed").hidden = false;
  part("#cause").textContent ||= String(cause);
  part("main").hidden = false;
  dispatchEvent(new Event("stopped"));
}

/** @param {string} address */
async function get(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address}: ${response.status}`);
  return response;
}

/**
 * @param {string} folder What the names of the app's files are relative to.
 * @returns {Promise<import("./types.js").App>}
 */
async function loadApp(folder) {
  const [script, packed] = [files.script, files.wasm].map((name) => new URL(name ?? "", folder).href);
  const [app, wasm] = await Promise.all([import(script), get(packed)]);
  const { instance } = await WebAssembly.instantiate(await wasm.arrayBuffer());
  const { address, length, memory } = /** @type {import("./types.js").Unpacker} */ (instance.exports);
  // The memory grows while it unpacks, so its buffer is asked for last.
  const start = address();
  await app.default({ module_or_path: new Uint8Array(memory.buffer, start, length()) });
  return app;
}

/** @param {string} address */
async function startSite(address) {
  if (location.protocol === "file:") throw new Error("Open this page through a web server. 웹 서버를 통해 여세요.");
  const [app, course] = await Promise.all([loadApp(location.href), get(address)]);
  await app.start(new Uint8Array(await course.arrayBuffer()));
  part("main").hidden = true;
}

/** A panic, or a stack that is too deep. @param {unknown} cause */
function failOnCrash(cause) {
  if (cause instanceof WebAssembly.RuntimeError || cause instanceof RangeError) fail(cause);
}

addEventListener("error", ({ error }) => failOnCrash(error));
addEventListener("unhandledrejection", ({ reason }) => failOnCrash(reason));
if (files.course) startSite(files.course).catch(fail);
