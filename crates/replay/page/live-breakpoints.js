// A dot on each node of the tree, which stops the game when the node is entered.

import { find, make } from "#dom";

/**
 * @param {TreeNode[]} nodes
 * @param {number} index
 * @returns {Breakpoint["path"]}
 */
function pathTo(nodes, index) {
  /** @param {TreeNode} node */
  const title = ([, name, description]) => name ?? description;
  const [node, parent] = [nodes[index], nodes[index][0]];
  const twins = nodes.slice(0, index).filter((it) => it[0] === parent && title(it) === title(node));
  return [...(parent === null ? [] : pathTo(nodes, parent)), [title(node), twins.length]];
}

export class Breakpoints {
  #app;
  #feed;
  #tree = find("tree", HTMLElement);
  /** All of them, since some are in trees that are not shown. */
  #list = Object.assign(make("div", ""), { id: "breakpoints" });
  #drawn = "";

  /**
   * @param {import("#app").App} app
   * @param {import("#live-feed").Feed} feed
   */
  constructor(app, feed) {
    this.#app = app;
    this.#feed = feed;
    this.#tree.before(this.#list);
  }

  /**
   * @param {Breakpoint | undefined} old
   * @param {Breakpoint | null} replacement
   */
  #replace(old, replacement) {
    const { viewer } = this.#feed;
    const kept = viewer.breakpoints.filter((breakpoint) => breakpoint !== old);
    viewer.breakpoints = replacement ? [...kept, replacement] : kept;
    this.#feed.order("choose");
    this.#list.replaceChildren(...viewer.breakpoints.map((it) => this.#chip(it)));
    this.#app.refresh();
  }

  /** @param {Breakpoint} breakpoint */
  #chip(breakpoint) {
    const { name, agent, path } = breakpoint;
    const text = `${agent === null ? `Any ${name}` : `${name} ${agent}`}: ${path.at(-1)?.[0]}`;
    const onclick = () => this.#replace(breakpoint, null);
    return Object.assign(make("button", "", text), { title: "Remove this breakpoint", onclick });
  }

  /** Gives the chosen agent's nodes their dots. */
  show() {
    const { snapshot, choices, recording } = this.#app;
    const agent = snapshot.agents.get(choices.agent ?? -1);
    const nodes = recording.header.trees[agent?.tree ?? -1];
    if (!agent || !nodes) return;
    const { id, name } = agent;
    const { breakpoints } = this.#feed.viewer;
    const drawn = JSON.stringify([id, name, agent.tree, breakpoints]);
    if (drawn === this.#drawn && this.#tree.querySelector(".breakpoint")) return;
    this.#drawn = drawn;
    this.#tree.querySelectorAll(".node").forEach((box) => {
      const path = pathTo(nodes, Number(box.getAttribute("data-index")));
      const set = breakpoints.find(
        (it) => it.name === name && (it.agent ?? id) === id && String(it.path) === String(path),
      );
      const [scope, title, next] = !set
        ? ["off", "Stop when this agent enters the node", { name, agent: id, path }]
        : set.agent === null
          ? ["all", "Remove the breakpoint", null]
          : ["chosen", `Stop when any ${name} enters the node`, { name, agent: null, path }];
      /** @type {HTMLElement} */
      const dot = box.querySelector(".breakpoint") ?? box.appendChild(make("button", "breakpoint"));
      dot.dataset.scope = scope;
      Object.assign(dot, { title, ariaLabel: title, onclick: () => this.#replace(set, next) });
    });
  }
}
