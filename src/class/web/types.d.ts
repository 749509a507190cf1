// What the page reads of the server's messages (docs/api.md), and what it calls in the app (src/web).

export interface State {
  scene?: { name: string; has_picture: boolean };
  step?: { index: number } | null;
  lesson?: Record<"en" | "ko", { title: string; steps: string[]; text: string; exercise: string }> | null;
}

export interface Message {
  hello?: { role: string };
  state?: State;
}

export interface App {
  start(course: Uint8Array): Promise<void>;
  join(page: object, isTeacher: boolean): void;
  hear(message: string | ArrayBuffer): void;
  lose(isExpired: boolean): void;
}

/** What scripts/unpack-web exports. */
export type Unpacker = { address(): number; length(): number; memory: WebAssembly.Memory };

declare global {
  /** What iPhones have in place of MediaSource. */
  var ManagedMediaSource: typeof MediaSource | undefined;
  // From loader.js, which is no module, since one does not run from a `file:` address even to say so.
  function part(selector: string): HTMLElement;
  function fail(cause: unknown): void;
  function loadApp(folder: string): Promise<App>;
}
