// The one event stream of a window. A browser allows six connections to a host, so a hidden window holds none.
/** @import {Activity} from "../types.js" */
import { news, Refusal, request } from "./api.js";

/** @typedef {{query: Record<string, string>, hear(data: any, isFirst: boolean): void, fail(error: Error): void}} Subject */

/** @type {Subject | undefined} */
let subject;
let connection = new AbortController();

/** @type {Activity & {online: boolean}} */
export const activity = { running: 0, inbox: 0, stamp: "", online: true };

/** Adds a run or a chat to the stream. Each new connection begins with the whole of it. @param {Subject} wanted @param {AbortSignal} signal */
export function follow(wanted, signal) {
  if (signal.aborted) return;
  subject = wanted;
  signal.addEventListener("abort", () => subject === wanted && ((subject = undefined), connect()));
  connect();
}

/** Calls refresh whenever the history changes. @param {() => unknown} refresh @param {AbortSignal} [signal] */
export const onActivity = (refresh, signal) => news.addEventListener("activity", refresh, { signal });

export function connect() {
  connection.abort();
  const { signal } = (connection = new AbortController());
  if (!document.hidden) setTimeout(stayConnected, 0, signal);
}

document.addEventListener("visibilitychange", connect);

/** @param {AbortSignal} signal */
async function stayConnected(signal) {
  for (let failures = 0; !signal.aborted; failures++) {
    try {
      const response = await request("GET", `events?${new URLSearchParams(subject?.query)}`, undefined, signal);
      failures = 0;
      setOnline(true);
      await read(response, signal);
    } catch (error) {
      if (signal.aborted || (error instanceof Refusal && error.status === 401)) return;
      if (error instanceof Refusal && error.status && subject) {
        subject.fail(error);
        subject = undefined;
        continue;
      }
      if (!(error instanceof Refusal || error instanceof TypeError)) reportError(error);
    }
    if (failures > 0) setOnline(false);
    await new Promise((wake) => setTimeout(wake, Math.min(300 * 2 ** failures, 5000)));
  }
}

/** @param {boolean} online */
function setOnline(online) {
  activity.online = online;
  news.dispatchEvent(new Event("connection"));
}

/** @param {Response} response @param {AbortSignal} signal */
async function read(response, signal) {
  const reader = /** @type {ReadableStream<BufferSource>} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let pending = "", name = "", isFirst = true;
  for (let piece = await reader.read(); !piece.done && !signal.aborted; piece = await reader.read()) {
    const lines = piece.value.split("\n");
    lines[0] = pending + lines[0];
    pending = lines.pop() ?? "";
    for (const line of lines) {
      if (line.startsWith("event: ")) name = line.slice("event: ".length);
      if (!line.startsWith("data: ")) continue;
      const data = JSON.parse(line.slice("data: ".length));
      if (name === "problem") subject?.fail(new Error(data.error));
      else if (name !== "activity") subject?.hear(data, isFirst), (isFirst = false);
      else if (data.stamp !== activity.stamp) Object.assign(activity, data), news.dispatchEvent(new Event("activity"));
    }
  }
}
