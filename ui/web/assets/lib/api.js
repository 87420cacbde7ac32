import { t } from "./i18n.js";
import { recall, remember } from "./preferences.js";

/** Fires "signedout", "connection" and "activity". */
export const news = new EventTarget();

export class Refusal extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {string} method @param {string} path @param {unknown} [body] @param {AbortSignal} [signal] */
export async function request(method, path, body, signal) {
  const headers = { Authorization: `Bearer ${recall("key")}`, "Content-Type": "application/json" };
  const response = await fetch(`/api/${path}`, { method, headers, body: JSON.stringify(body), signal }).catch((error) => {
    throw signal?.aborted ? error : new Refusal(t("ax is not answering. Is it still running?"), 0);
  });
  if (response.ok) return response;
  if (response.status === 401 && path !== "session") news.dispatchEvent(new Event("signedout"));
  throw new Refusal((await response.json().catch(() => ({}))).error ?? response.statusText, response.status);
}

/** @template T @param {string} method @param {string} path @param {unknown} [body] @param {AbortSignal} [signal] @returns {Promise<T>} */
export const call = async (method, path, body, signal) => (await request(method, path, body, signal)).json();

/** @template T @param {string} path @param {Record<string, string>} [query] @param {AbortSignal} [signal] @returns {Promise<T>} */
export const get = (path, query = {}, signal) => call("GET", `${path}?${new URLSearchParams(query)}`, undefined, signal);

/** Trades the ticket in the page's address for this browser's key. */
export async function signIn() {
  const ticket = new URLSearchParams(location.search).get("ticket");
  if (!ticket) return;
  history.replaceState(null, "", `/${location.hash}`);
  /** @type {{key: string} | undefined} */
  const session = await call("POST", "session", { ticket }).catch(() => undefined); // a spent ticket may have left its key here
  if (session) remember("key", session.key);
}

/** A playbook's name in a path. @param {string} name */
export const escaped = (name) => name.split("/").map(encodeURIComponent).join("/");
