/** @import { View, Event } from "./view" */

/** Carries events to the launcher, one at a time and in order, and brings back its views. */
export class Link {
  #version = 0;
  #queue = Promise.resolve();
  #draw;

  /** @param {(view: View) => void} draw */
  constructor(draw) {
    this.#draw = draw;
  }

  /**
   * Sends an event once all earlier ones are answered. It is made only then, so it sees their results.
   * @param {() => Event | undefined} make
   */
  send(make) {
    this.#queue = this.#queue
      .then(async () => {
        const event = make();
        if (event) await this.#take(fetch("event", { method: "POST", body: JSON.stringify(event) }));
      })
      .catch(console.error);
  }

  /** Follows the changes that no event of the page caused. */
  async follow() {
    for (;;) {
      try {
        await this.#take(fetch(`view?after=${this.#version}&language=${navigator.language}`));
      } catch {
        await new Promise((rested) => setTimeout(rested, 1000));
      }
    }
  }

  /** @param {Promise<Response>} request */
  async #take(request) {
    /** @type {View} */
    const view = await (await request).json();
    if (view.version > this.#version) {
      this.#version = view.version;
      this.#draw(view);
    }
  }
}
