// The buttons that act on the running game, and its messages.

import { find, make } from "#dom";

/**
 * @param {string} id
 * @param {string} text
 * @param {string} title
 * @param {() => void} onclick
 */
function button(id, text, title, onclick) {
  return Object.assign(make("button", "", text), { id, title, onclick });
}

export class LiveBar {
  #feed;
  #live;
  #pause;
  #step;
  /** The game's own buttons. */ #buttons = make("span", "");
  #messages = Object.assign(make("div", ""), { id: "messages", role: "status" });
  #drawn = "";

  /**
   * @param {import("#app").App} app
   * @param {import("#live-feed").Feed} feed
   * @param {() => void} goLive
   */
  constructor(app, feed, goLive) {
    this.#feed = feed;
    this.goLive = goLive;
    this.#live = button("go-live", "Live", "Follow the game (L)", goLive);
    this.#pause = button("pause-game", "Pause game", "", () =>
      this.#order(feed.status?.isPaused ? "resume" : "pause"),
    );
    this.#step = button("step-game", "Step", "", () => this.#order("step"));
    const save = button("save", "Save", "Save what the page has, as a replay file", async () => {
      const href = URL.createObjectURL(await feed.replayFile());
      const download = `${app.recording.header.title}.html`;
      Object.assign(document.createElement("a"), { href, download }).click();
      URL.revokeObjectURL(href);
    });
    const bar = make("div", "", this.#live, this.#pause, this.#step, this.#buttons, save);
    find("legend", HTMLElement).after(Object.assign(bar, { id: "game" }));
    find("stage", HTMLElement).append(this.#messages);
    this.#connectKeys();
  }

  /** @param {Order} order */
  #order(order) {
    this.#feed.order(order);
    this.goLive();
  }

  #connectKeys() {
    /** @type {[string, string, HTMLElement][]} */
    const keys = [
      ["L", "Follow the game", this.#live],
      ["G", "Pause or resume the game", this.#pause],
      [".", "Step the game", this.#step],
    ];
    find("keys", HTMLElement).append(
      ...keys.flatMap(([key, meaning]) => [make("dt", "", key), make("dd", "", meaning)]),
    );
    document.addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
      const isTyping = target instanceof Element && target.matches("input:not(#scrubber), select");
      if (isTyping || ctrlKey || metaKey || altKey) return;
      keys.find(([wanted]) => wanted === key.toUpperCase())?.[2].click();
    });
  }

  /**
   * @param {boolean} isFollowing
   * @param {boolean} hasEnded
   */
  show(isFollowing, hasEnded) {
    const status = /** @type {Status} */ (this.#feed.status);
    const drawn = JSON.stringify([status, isFollowing, hasEnded]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    this.#live.ariaPressed = String(isFollowing && !hasEnded);
    this.#pause.ariaPressed = String(status.isPaused);
    this.#pause.textContent = status.isPaused ? "Resume game" : "Pause game";
    const refusal = status.canPause ? null : "This game cannot be paused";
    this.#pause.title = refusal ?? "Pause or resume the game (G)";
    this.#step.title = refusal ?? "Let the game take one step (.)";
    for (const label of status.buttons.slice(this.#buttons.children.length)) {
      const onclick = () => this.#order({ press: label });
      this.#buttons.append(Object.assign(make("button", "", label), { onclick }));
    }
    for (const element of [this.#live, ...this.#buttons.children]) {
      element.toggleAttribute("disabled", hasEnded);
    }
    for (const element of [this.#pause, this.#step]) {
      element.toggleAttribute("disabled", hasEnded || !status.canPause);
    }
    this.#showMessages(status, hasEnded);
  }

  /**
   * @param {Status} status
   * @param {boolean} hasEnded
   */
  #showMessages({ stop, messages }, hasEnded) {
    const ended = "The game has ended. What the page has can still be scrubbed and saved.";
    const lines = [
      ...(hasEnded ? [["warning", ended]] : []),
      ...(stop ? [["stop", `Breakpoint: agent ${stop.agent} entered ${stop.node}`]] : []),
      ...messages.map(({ kind, text }) => [kind, text]),
    ];
    // Rows that stay are left alone, so that their text can be selected.
    const rows = /** @type {HTMLElement[]} */ ([...this.#messages.children]);
    if (rows.map((row) => [row.className, row.textContent]).join() === lines.join()) return;
    this.#messages.replaceChildren(...lines.map(([kind, text]) => make("p", kind, text)));
  }
}
