// The messages that the page reads. docs/api.md is the reference.

export type Language = "en" | "ko";
export type Value = number | number[];

export interface Field {
  path: string;
  shape: { scalar: "f32" | "f16" | "i32" | "u32" | "bool"; rows: number; columns: number };
  default: number[];
  feed: string | null;
  hints: {
    doc: string;
    doc_ko: string;
    widget: "number" | "angle" | "color" | "toggle" | "choice";
    ranges: { min: number; max: number; step: number | null }[];
    log: boolean;
    labels: string[];
    labels_ko: string[];
    choices: string[];
    choices_ko: string[];
    group_label: string | null;
    group_label_ko: string | null;
  };
}

export interface Diagnostic {
  severity: "error" | "warning";
  message: string;
  file: string | null;
  line?: number;
  column?: number;
  hints: string[];
}

export interface Source {
  text: string;
  runs: string;
}

export interface Lesson extends Record<Language, LessonText> {
  fields: string[];
  code: { file: string | null; line: number; lines: number }[];
}

/** `text`, `exercise` and `solution` are HTML that the server has made harmless. */
export interface LessonText {
  title: string;
  steps: string[];
  text: string;
  exercise: string;
  solution: string;
}

export interface State {
  scene: { name: string; main: string };
  scenes: string[];
  presets: string[];
  preset: string | null;
  fields: Field[];
  values: Record<string, Value>;
  clock: { playing: boolean };
  step: { index: number; serial: number } | null;
  lesson: Lesson | null;
  diagnostics: Diagnostic[];
  sources: Record<string, Source>;
  tabs: string[];
  change: Record<string, [line: number, lines: number][]> | null;
}

export interface Own {
  preset: string | null;
  values: Record<string, number[]>;
  ranges: Record<string, [number, number][]>;
  camera: object;
  playing: boolean;
}

export interface Desk {
  followers: number;
  own_views: number;
  hand_ins: { id: number; name: string; scene: string }[];
}

export interface Message {
  hello?: { version: number; role: "student" | "teacher" };
  state?: Partial<State>;
  desk?: Desk;
  own?: Own | null;
  held?: Record<string, number[]>;
  camera?: object;
  kept?: string;
  refused?: {
    reason: "invalid" | "forbidden" | "no_seat" | "full" | "too_heavy" | "too_often" | "not_ready";
    message: string;
  };
}

export type Send = (request: object | string) => void;

declare global {
  /** What iPhones have in place of MediaSource. */
  var ManagedMediaSource: typeof MediaSource | undefined;
}
