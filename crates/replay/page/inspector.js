import { find, make, seconds, write } from "#dom";
import { teamColor } from "#palette";
import { TreeView } from "#tree";

/** What is shown of the chosen agent. */
export class Inspector {
  #tree = new TreeView(find("tree", HTMLElement));
  #trees;
  #tables = "";
  #abort = "";

  /** @param {TreeNode[][]} trees */
  constructor(trees) {
    this.#trees = trees;
    document.body.classList.toggle("mindless", !trees.length);
  }

  /**
   * @param {number | null} id
   * @param {Agent | undefined} agent
   */
  show(id, agent) {
    const nodes = this.#trees[agent?.tree ?? -1];
    const names = agent?.active.map((index) => nodes?.[index]?.[1]).filter(Boolean) ?? [];
    write("name", agent ? `${agent.name} ${id}` : id === null ? "Nobody is chosen" : `Agent ${id}`);
    write(
      "branch",
      names.join(" \u203a ") || (agent?.label ?? (id === null ? "" : "not in this frame")),
    );
    find("swatch", HTMLElement).style.background = agent ? teamColor(agent.team) : "none";
    const field = find("agent", HTMLInputElement);
    if (document.activeElement !== field) field.value = String(id ?? "");
    if (agent && nodes) this.#tree.show(nodes, agent.active, agent.abort);
    else this.#tree.clear(agent ? "It has no brain." : "Click a body to see what it thinks.");
    this.#showAbort(agent?.abort ?? null);
    const detail = agent?.detail();
    const age = detail?.age ?? 0;
    write("age", age ? `As of ${age} ${age === 1 ? "frame" : "frames"} ago` : "");
    this.#showTables(detail?.tables ?? []);
  }

  /** @param {Abort | null} abort */
  #showAbort(abort) {
    if (String(abort) === this.#abort) return;
    this.#abort = String(abort);
    const element = find("abort", HTMLElement);
    element.hidden = !abort;
    if (!abort) return;
    const [time, node, decorator] = abort;
    element.replaceChildren(
      make("span", "", `Last abort, ${seconds(time)} s: `),
      node,
      make("span", "", " by "),
      make("b", "", decorator),
    );
  }

  /** @param {Table[]} tables */
  #showTables(tables) {
    const text = JSON.stringify(tables);
    if (text === this.#tables) return;
    this.#tables = text;
    const sections = tables.map(([title, rows]) =>
      make(
        "section",
        "",
        make("h3", "", title),
        ...rows.map((cells) => make("div", "row", ...cells.map((cell) => make("span", "", cell)))),
      ),
    );
    find("tables", HTMLElement).replaceChildren(...sections);
  }
}
