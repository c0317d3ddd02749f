// A behaviour tree as an outline, with the highest priority at the top. Each node that is not
// running says why.

import { find, make, seconds } from "#dom";

/** @type {[prefix: string, sign: string][]} */
const SIGNS = [
  ["Selector", "?"],
  ["Sequence", "\u2192"],
  ["SimpleParallel", "\u21c9"],
  ["RandomSelector", "~"],
  ["UtilitySelector", "#"],
];

/** One node's box, and under it those of its children. */
class Limb {
  #why = make("span", "why");
  #reason = make("div", "reason");
  #shown = "";
  /** Whether the user has unfolded or folded it. @type {boolean | undefined} */ wish;

  /**
   * @param {TreeNode} node
   * @param {boolean} isLeaf
   */
  constructor([, name, description, decorators, services, source], isLeaf) {
    const sign = isLeaf ? undefined : SIGNS.find(([prefix]) => description.startsWith(prefix))?.[1];
    const heading = Object.assign(make("div", "heading"), { title: description });
    this.fold = Object.assign(make("button", "fold"), { ariaLabel: name ?? description });
    if (!isLeaf) heading.append(this.fold);
    if (sign) heading.append(make("i", "", sign));
    if (name !== null) heading.append(make("b", "", name));
    if (name === null) heading.append(description);
    else if (!sign) heading.append(` ${description}`);
    heading.append(" ", this.#why);
    if (source) {
      const place = make("span", "source", source.slice(source.lastIndexOf("/") + 1));
      heading.prepend(Object.assign(place, { title: source }));
      heading.title += `\n${source}`;
    }
    this.decorators = decorators.map((text) => make("div", "decorator", text));
    const attached = [...this.decorators, ...services.map((text) => make("div", "service", text))];
    this.box = make("div", isLeaf ? "node leaf" : "node", heading, ...attached, this.#reason);
    this.twigs = make("div", "twigs");
    this.element = make("div", "limb", this.box, this.twigs);
  }

  /** @param {boolean} isUsuallyOpen */
  unfold(isUsuallyOpen) {
    this.twigs.hidden = !(this.wish ?? isUsuallyOpen);
    this.fold.ariaExpanded = String(!this.twigs.hidden);
  }

  /**
   * @param {Reason | undefined} reason
   * @param {TreeNode[]} nodes
   */
  explain(reason, nodes) {
    if (String(reason) === this.#shown) return;
    this.#shown = String(reason);
    const [node, text, condition, values, time] = reason ?? [-1, "", null, "", null];
    const [owner, decorator] = condition ?? [-1, -1];
    const failing = owner === node ? this.decorators[decorator] : undefined;
    for (const line of this.decorators) line.classList.toggle("failing", line === failing);
    const when = time === null ? "" : `${condition ? ", last tested" : ""} at ${seconds(time)} s`;
    this.#why.textContent = text + when;
    this.box.classList.toggle("blocked", Boolean(condition));
    const below = failing ? undefined : nodes[owner]?.[3][decorator];
    const lines = [below && make("div", "failing", below), values && make("div", "values", values)];
    this.#reason.replaceChildren(...lines.filter((line) => line instanceof Element));
    if (failing) failing.after(this.#reason);
    else this.box.append(this.#reason);
  }
}

export class TreeView {
  #element;
  #unfoldAll = find("unfold", HTMLButtonElement);
  /** @type {TreeNode[]} */ #nodes = [];
  /** @type {Limb[]} */ #limbs = [];
  /** @type {number[]} */ #active = [];
  #lit = "";

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
    this.#unfoldAll.onclick = () => {
      this.#unfoldAll.ariaPressed = String(this.#unfoldAll.ariaPressed !== "true");
      for (const limb of this.#limbs) limb.wish = undefined;
      this.#unfold();
    };
  }

  /** @param {string} message */
  clear(message) {
    [this.#nodes, this.#limbs] = [[], []];
    this.#element.replaceChildren(make("p", "", message));
  }

  /**
   * @param {TreeNode[]} nodes
   * @param {Agent} agent
   * @param {Reason[]} reasons These may be some frames old.
   */
  show(nodes, { active, abort }, reasons) {
    if (nodes !== this.#nodes) this.#build(nodes);
    const byNode = new Map(reasons.map((reason) => [reason[0], reason]));
    for (const index of active) byNode.delete(index);
    this.#limbs.forEach((limb, index) => limb.explain(byNode.get(index), nodes));
    const lit = JSON.stringify([active, abort]);
    if (lit === this.#lit) return;
    [this.#lit, this.#active] = [lit, active];
    this.#limbs.forEach((limb, index) => {
      const [, name, description, decorators] = nodes[index];
      limb.element.classList.toggle("active", active.includes(index));
      decorators.forEach((text, at) => {
        const isCulprit = abort?.[1] === (name ?? description) && abort[2] === text;
        limb.decorators[at].classList.toggle("culprit", isCulprit);
      });
    });
    this.#unfold();
    this.#reveal();
  }

  /** @param {TreeNode[]} nodes */
  #build(nodes) {
    [this.#nodes, this.#limbs, this.#lit] = [nodes, [], ""];
    this.#element.replaceChildren();
    const parents = new Set(nodes.map(([parent]) => parent));
    nodes.forEach((node, index) => {
      const limb = new Limb(node, !parents.has(index));
      limb.box.dataset.index = String(index);
      limb.fold.onclick = () => {
        limb.wish = Boolean(limb.twigs.hidden);
        this.#unfold();
      };
      (this.#limbs[node[0] ?? -1]?.twigs ?? this.#element).append(limb.element);
      this.#limbs.push(limb);
    });
  }

  /** Left alone, only the top and the running branch are unfolded. */
  #unfold() {
    const all = this.#unfoldAll.ariaPressed === "true";
    this.#limbs.forEach((limb, index) =>
      limb.unfold(all || !index || this.#active.includes(index)),
    );
  }

  /**
   * Shows the running task, and as much as fits of what has priority over it. It scrolls the tree
   * alone, where `scrollIntoView` would also scroll a narrow page.
   */
  #reveal() {
    const boxes = this.#active.map((index) => this.#limbs[index]?.box);
    const inner = boxes.findLast((box) => box?.offsetParent)?.getBoundingClientRect();
    const outer = this.#element.getBoundingClientRect();
    if (inner)
      this.#element.scrollTop += Math.min(inner.bottom - outer.bottom + 6, inner.top - outer.top);
  }
}
