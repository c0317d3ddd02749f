import { find, make, seconds, write } from "#dom";
import { teamColor } from "#palette";
import { ScoreTable } from "#scores";
import { TreeView } from "#tree";

/** What is shown of the chosen agent. */
export class Inspector {
  #tree = new TreeView(find("tree", HTMLElement));
  #scores;
  #trees;
  #tables = "";
  #abort = "";

  /**
   * @param {TreeNode[][]} trees
   * @param {(item: number | null) => void} onPoint Is told which item of a query is pointed at.
   */
  constructor(trees, onPoint) {
    this.#scores = new ScoreTable(onPoint);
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
    const detail = agent?.detail();
    this.#showAbort(agent?.abort ?? null);
    if (agent && nodes) this.#tree.show(nodes, agent, detail?.reasons ?? []);
    else this.#tree.clear(agent ? "It has no brain." : "Click a body to see what it thinks.");
    const age = detail?.age ?? 0;
    write("age", age ? `Tables and reasons are ${age} ${age === 1 ? "frame" : "frames"} old` : "");
    this.#showTables(detail?.tables ?? []);
    this.#scores.show(detail?.scoring ?? null);
  }

  /** @param {Abort | null} abort */
  #showAbort(abort) {
    if (String(abort) === this.#abort) return;
    this.#abort = String(abort);
    const element = find("abort", HTMLElement);
    element.hidden = !abort;
    if (!abort) return;
    const [time, node, decorator, summary] = abort;
    element.replaceChildren(
      make("span", "", `Last abort, ${seconds(time)} s: `),
      summary ?? `${decorator}, on ${node}`,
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
