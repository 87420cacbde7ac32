// What the page draws and sends. The Go types of the same names say what each field means.

export interface View {
  version: number;
  look: Look;
  kind: "list" | "split" | "form" | "talk" | "large";
  turn: number;
  depth: number;
  title: string;
  prompt: string;
  text: string;
  listing: number;
  selected: number;
  rows: Row[];
  actions: Action[];
  widgets: Widget[];
  submit: string;
  fields: Field[];
  entries: Entry[];
  status: string;
  busy: boolean;
  notice: string;
}

export interface Look {
  theme: string;
  opacity: number;
  language: string;
  mac: boolean;
  words: Record<string, string>;
}

export interface Row {
  title: string;
  detail?: string;
  tag?: string;
  group?: string;
  icon?: string;
  tone?: string;
  image?: string;
  preview?: string;
  shape?: "chip" | "answer";
  favourite?: boolean;
  checked?: boolean;
  actions: Action[];
}

export interface Action {
  label: string;
  keys?: string;
  danger?: boolean;
}

export interface Widget {
  name: string;
  title: string;
  tone: string;
  value?: string;
  lines: string[];
  problem?: string;
  meters: { label: string; percent: number }[];
  actions: Action[];
}

export interface Field {
  name: string;
  kind: string;
  help?: string;
  value: string;
  choices: string[];
  required?: boolean;
  problem?: string;
}

export interface Entry {
  id: number;
  kind: string;
  status?: string;
  title?: string;
  detail?: string;
  text?: string;
  prose?: Prose[];
  done?: number;
  total?: number;
  elapsed?: number;
}

export interface Prose {
  tag?: "p" | "h3" | "pre" | "hr" | "table" | "tr" | "th" | "td" | "span";
  class?: string;
  text?: string;
  children?: Prose[];
}

export interface Event {
  do: "type" | "act" | "widget" | "submit" | "browse" | "back";
  text?: string;
  turn?: number;
  listing?: number;
  row?: number;
  action?: number;
  name?: string;
  values?: Record<string, string>;
}
