// The class page: the step and the teacher's video at once, and then the app, which it passes the socket's messages to.
/* global fail, part, loadApp */

import { ADDRESS, connect } from "./link.js";
import { Player } from "./player.js";

/** @import { App, Message, State } from "./types.js" */

const language = navigator.language.startsWith("ko") ? "ko" : "en";
/** @type {State} */
const state = {};
/** From when it takes messages until it stops. @type {App | null} */
let app = null;
let wantsVideo = true;
/** @type {(role: string) => void} */
let takeRole;
/** @type {Promise<string>} */
const role = new Promise((resolve) => (takeRole = resolve));

const link = connect({
  message(data) {
    if (typeof data === "string") read(JSON.parse(data));
    else if (Player.isPicture(data)) return player.take(data);
    app?.hear(data);
  },
  loss(isExpired) {
    document.body.dataset.link = isExpired ? "expired" : "lost";
    app?.lose(isExpired);
  },
});
const player = new Player(watch);

function watch() {
  link.send(JSON.stringify({ watch: wantsVideo ? player.medium : "nothing" }));
}

/** @param {Message} message */
function read({ hello, state: changes }) {
  if (hello) {
    document.body.dataset.link = "live";
    takeRole(hello.role);
    watch();
  }
  if (!changes || !("scene" in changes || "lesson" in changes || "step" in changes)) return;
  const { scene, lesson, step } = Object.assign(state, changes);
  const text = lesson?.[language];
  document.body.classList.toggle("no-picture", !scene?.has_picture);
  part("h1").textContent = scene?.name ?? "";
  part("h2").textContent = (step ? text?.steps[step.index] : text?.title) ?? "";
  // The server makes this of the lesson, with nothing in it that acts.
  part("#step").innerHTML = text ? text.text + text.exercise : "";
}

/** @param {Float32Array} [place] Under the app's canvas. */
function placeVideo(place) {
  ["left", "top", "width", "height"].forEach((side, index) =>
    part("#stage").style.setProperty(side, place ? `${place[index]}px` : null),
  );
  const wanted = Boolean(place) || !document.body.classList.contains("app");
  part("#stage").hidden = !wanted;
  if (wantsVideo === wanted) return;
  wantsVideo = wanted;
  watch();
}

/** @param {unknown} failure */
function started(failure) {
  if (failure) return fail(failure);
  document.body.classList.add("app");
  part("main").hidden = true;
  if (!part("#stage").style.width) placeVideo();
}

async function startApp() {
  const loaded = await loadApp(`${ADDRESS}/`);
  const page = { send: link.send, reconnect: () => link.restart(2000), started, placeVideo };
  loaded.join(page, (await role) === "teacher");
  app = loaded;
  link.restart(0);
}

addEventListener("stopped", () => {
  app = null;
  document.body.classList.remove("app");
  placeVideo();
});
document.documentElement.lang = language;
if (document.body.dataset.app) startApp().catch(fail);
else part("#loading").hidden = true;
part("#download").setAttribute("href", `${ADDRESS}/scene.zip`);
