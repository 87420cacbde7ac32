// What the API sends. Durations are in nanoseconds.

export type Child = Node | string | number | false | null | undefined | Child[];
export type Tag<S extends string> = S extends `${infer T}.${string}` ? Tag<T> : S extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[S] : HTMLElement;
export type Attributes = { [K in keyof HTMLElementEventMap as `on${K}`]?: (event: HTMLElementEventMap[K]) => unknown } & { [name: string]: unknown };

/** A page draws into root, and stops when signal is aborted. */
export interface Page { root: HTMLElement; name: string; query: URLSearchParams; signal: AbortSignal }

export interface Span { text: string; style?: number; link?: string }
export interface Block {
  kind: "paragraph" | "heading" | "item" | "code" | "table" | "image" | "rule" | "remark";
  spans?: Span[]; level?: number; marker?: string; quoted?: boolean; opens?: boolean; rows?: Span[][][]; right?: boolean[]; source?: string;
}
export interface Preview { path: string; size: number; format: string; url: string; blocks?: Block[]; cut?: boolean; problem?: string }

export interface Entry {
  id: number; kind: string; status?: string; title?: string; detail?: string; text?: string; blocks?: Block[]; diff?: string; files?: string[];
  choices?: string[]; default?: string; approval?: boolean; by?: string; done?: number; total?: number; run?: string; time?: string; elapsed?: number;
}
export interface ChatState {
  id: string; title: string; workspace: string; updated: string; tab: string; status: string;
  options: { model?: string; permissions?: string };
  talk: { model?: string; tokens?: number; window?: number; spent?: number; cost?: number };
}
export interface Signal { name: string; text?: string }
export interface ChatUpdate { state: ChatState; entries: Entry[]; signals?: Signal[] }
export interface Completion { line: string; label: string; detail?: string }

export interface Run { run: string; status: string; playbook: string; workspace: string; started: string; elapsed: number; note?: string; task?: string }
export interface Question { text: string; detail?: string; type?: string; choices?: string[]; default?: string }
export interface Doubt { state: string; what: string }
export interface Overview extends Run {
  inputs: Record<string, unknown>; outputs?: unknown; error?: { message: string; state?: string; where?: string };
  questions?: (Question & { id: string })[]; doubts?: Doubt[]; paused?: boolean; until?: string; undone_by?: string;
}
export interface RunUpdate { overview?: Overview; answer?: Block[]; entries: Entry[]; states: Record<string, string> }
export interface Activity { running: number; inbox: number; stamp: string }
export interface Spared { path: string; reason: string }
export interface Undone { run: string; restored: string[]; removed: string[]; spared: Spared[]; failed: Spared[]; commands: string[] }

export interface Listed { name: string; description: string; origin: string; path?: string }
export interface Fault { file: string; line: number; column: number; message: string; fix?: string }
export interface Input { name: string; type: string; required?: boolean; default?: string; choices?: string[]; description?: string }
export interface Edge { to: number; kind: "next" | "skipped" | "error"; if?: string }
export interface GraphNode { name: string; path: string; action: string; summary?: string; line: number; for_each?: boolean; verified?: boolean; edges?: Edge[]; inner?: Diagram }
export interface Diagram { nodes: GraphNode[]; parallel?: boolean }
export interface Shape { faults?: Fault[]; description?: string; inputs?: Input[]; main?: Diagram; finally?: Diagram }
export interface Sheet extends Listed { text: string; version: string; replaces?: boolean; shape: Shape }

export interface Schedule {
  id: string; playbook: string; plan: { workspace: string }; kind: string; spec: string; timezone?: string; paused?: boolean;
  next?: string[]; last?: Run; problem?: string;
}

export interface RunCount { day: string; playbook: string; status: string; runs: number; elapsed: number }
export interface Tally { model: string; gate?: string; checked?: number; found?: number; fixed?: number; turns?: number; tokens?: number; cost?: number }
export interface Stats { days: number; counts: RunCount[]; tallies: Tally[] }

export interface Rules { mode?: string; allow?: string[]; ask?: string[]; deny?: string[] }
export interface Provider { name: string; kind: string; url: string; has_key: boolean }
export interface Settings {
  path: string; mode: string; model: string; providers: Provider[]; permissions: Rules; workspaces: Record<string, { allow?: string[] }>;
  allow_hosts: string[]; admin: { mode?: string; permissions?: Rules }; hosts_pinned: boolean;
}
export interface Diagnosis { subject: string; detail: string; ok: boolean }
export interface Folder { path: string; parent: string; folders: { name: string; path: string }[] }
