// A behaviour tree, with the highest priority at the top. Leaves hang to the right of their parent;
// anything deeper hangs under it, so that the tree stays narrow.

import { make } from "#dom";

/** @type {[prefix: string, sign: string][]} */
const SIGNS = [
  ["Selector", "?"],
  ["Sequence", "\u2192"],
  ["SimpleParallel", "\u21c9"],
  ["RandomSelector", "~"],
  ["UtilitySelector", "#"],
];

/**
 * @param {string} className
 * @param {string} text
 */
function line(className, text) {
  return Object.assign(make("div", className, text), { title: text });
}

/**
 * @param {TreeNode} node
 * @param {boolean} isLeaf
 */
function box([, name, description, decorators, services, source], isLeaf) {
  const sign = isLeaf ? undefined : SIGNS.find(([prefix]) => description.startsWith(prefix))?.[1];
  const heading = Object.assign(make("div", "heading"), { title: description });
  if (sign) heading.append(make("i", "", sign));
  if (name !== null) heading.append(make("b", "", name));
  if (name === null) heading.append(description);
  else if (!sign) heading.append(` ${description}`);
  if (source) {
    const place = make("span", "source", source.slice(source.lastIndexOf("/") + 1));
    heading.prepend(Object.assign(place, { title: source }));
    heading.title += `\n${source}`;
  }
  return make(
    "div",
    isLeaf ? "node leaf" : "node",
    ...decorators.map((text) => line("decorator", text)),
    heading,
    ...services.map((text) => line("service", text)),
  );
}

/**
 * @param {HTMLElement} stem
 * @param {number[]} ends
 */
function stretch(stem, ends) {
  const top = Math.min(...ends);
  Object.assign(stem.style, { top: `${top - 1}px`, height: `${Math.max(...ends) - top + 2}px` });
}

export class TreeView {
  #element;
  /** @type {TreeNode[]} */ #nodes = [];
  /** @type {HTMLElement[]} */ #limbs = [];
  #lit = "";

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
    new ResizeObserver(() => this.#wire()).observe(element);
  }

  /** @param {string} message */
  clear(message) {
    this.#nodes = [];
    this.#element.replaceChildren(make("p", "", message));
  }

  /**
   * @param {TreeNode[]} nodes
   * @param {number[]} active
   * @param {Abort | null} abort
   */
  show(nodes, active, abort) {
    if (nodes !== this.#nodes) this.#build(nodes);
    const lit = JSON.stringify([active, abort]);
    if (lit === this.#lit) return;
    this.#lit = lit;
    this.#limbs.forEach((limb, index) => {
      const [, name, description, decorators] = nodes[index];
      limb.classList.toggle("active", active.includes(index));
      decorators.forEach((text, at) => {
        const isCulprit = abort?.[1] === (name ?? description) && abort[2] === text;
        limb.children[0].children[at].classList.toggle("culprit", isCulprit);
      });
    });
    this.#wire();
    this.#reveal(this.#limbs[active[active.length - 1]]);
  }

  /** @param {TreeNode[]} nodes */
  #build(nodes) {
    [this.#nodes, this.#limbs, this.#lit] = [nodes, [], ""];
    this.#element.replaceChildren();
    const parents = new Set(nodes.map(([parent]) => parent));
    nodes.forEach((node, index) => {
      const limb = make("div", "limb", box(node, !parents.has(index)));
      if (parents.has(index))
        limb.append(make("div", "twigs", make("div", "stem"), make("div", "stem lit")));
      const parent = this.#limbs[node[0] ?? -1];
      limb.classList.toggle("top", !parent);
      if (parents.has(index)) parent?.classList.add("stacked");
      (parent?.lastElementChild ?? this.#element).append(limb);
      this.#limbs.push(limb);
    });
  }

  /** Draws the lines from each node to its children, and highlights the active ones. */
  #wire() {
    const stems = [...this.#element.querySelectorAll(".twigs")].map((twigs) => {
      const [stem, litStem, ...limbs] = /** @type {HTMLElement[]} */ ([...twigs.children]);
      /** @param {HTMLElement} limb */
      const middle = (limb) => {
        const node = /** @type {HTMLElement} */ (limb.firstElementChild);
        return limb.offsetTop + node.offsetTop + node.offsetHeight / 2;
      };
      const root = twigs.matches(".stacked > *") ? -1 : twigs.clientHeight / 2;
      const lit = limbs.filter((limb) => limb.classList.contains("active")).map(middle);
      return { stem, litStem, lit, all: limbs.map(middle), root };
    });
    for (const { stem, litStem, lit, all, root } of stems) {
      stretch(stem, [root, ...all]);
      stretch(litStem, [root, ...lit]);
      litStem.hidden = !lit.length;
    }
  }

  /**
   * Scrolls the tree alone, where `scrollIntoView` would also scroll a narrow page.
   * @param {HTMLElement | undefined} limb
   */
  #reveal(limb) {
    if (!limb) return;
    const [inner, outer] = [limb.getBoundingClientRect(), this.#element.getBoundingClientRect()];
    if (inner.top < outer.top || inner.bottom > outer.bottom) {
      this.#element.scrollTop += (inner.top + inner.bottom - outer.top - outer.bottom) / 2;
    }
  }
}
