import { find, make, seconds } from "#dom";
import { KIND_COLORS } from "#palette";
import { countBefore } from "#recording";

/** In pixels, as in the style sheet. */
const ROW = 20;
/** Browsers limit the height of an element, so a longer list scrolls by more than a row at once. */
const MAX_HEIGHT = 8_000_000;

/** The event list. Only the rows in view exist. */
export class EventList {
  #element = find("events", HTMLElement);
  #kind = find("kind", HTMLSelectElement);
  #search = find("search", HTMLInputElement);
  #mine = find("mine", HTMLButtonElement);
  #spacer = make("div", "");
  #rows = make("div", "");
  #recording;
  /** The events that pass the filters. @type {Note[]} */ notes = [];
  /** @type {Map<number, string>} */ #names = new Map();
  #filter = "";
  #isStale = true;
  #drawn = "";
  /** How many of the events are before the playhead. */ #past = -1;

  /**
   * @param {import("#recording").Recording} recording
   * @param {() => void} onChange
   * @param {(note: Note) => void} onPick
   */
  constructor(recording, onChange, onPick) {
    this.#recording = recording;
    this.#kind.append(new Option("All kinds"));
    this.update();
    this.#element.append(this.#spacer, this.#rows);
    this.#kind.oninput = this.#search.oninput = onChange;
    this.#mine.onclick = () => {
      this.#mine.ariaPressed = String(this.#mine.ariaPressed !== "true");
      onChange();
    };
    this.#element.onscroll = () => this.#draw();
    // Not `onclick`: rows are replaced during playback, and a click needs a row that stays.
    this.#rows.onpointerdown = this.#rows.onclick = (event) => {
      const row = event.target instanceof Element && event.target.closest("button");
      if (row && (event.type === "pointerdown" || event.detail === 0))
        onPick(this.notes[Number(row.value)]);
    };
  }

  /** Reads the recording again. */
  update() {
    for (const kind of new Set(this.#recording.notes.map((note) => note.kind))) {
      const next = [...this.#kind.options].slice(1).find(({ value }) => value >= kind);
      if (next?.value !== kind) this.#kind.add(new Option(kind, kind), next);
    }
    this.#drawn = "";
    this.#isStale = true;
  }

  /**
   * @param {Snapshot} snapshot
   * @param {number | null} chosen
   */
  show({ frame, agents }, chosen) {
    for (const { id, name } of agents.values()) this.#names.set(id, name);
    this.#applyFilter(this.#mine.ariaPressed === "true" ? chosen : null);
    const past = countBefore(this.notes, (note) => note.frame <= frame);
    const [first, count] = this.#inView();
    if (past !== this.#past && (past <= first || past >= first + count - 1)) {
      this.#element.scrollTop = (past - Math.ceil(count * 0.7)) * this.#pitch();
    }
    this.#past = past;
    this.#draw();
  }

  /** @param {number | null} agent */
  #applyFilter(agent) {
    const kind = this.#kind.selectedIndex > 0 ? this.#kind.value : null;
    const words = this.#search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const filter = JSON.stringify([agent, kind, words]);
    if (filter === this.#filter && !this.#isStale) return;
    if (filter !== this.#filter) this.#past = -1;
    [this.#filter, this.#isStale] = [filter, false];
    this.notes = this.#recording.notes.filter(
      (note) =>
        (agent === null || note.actor === agent || note.target === agent) &&
        (kind === null || note.kind === kind) &&
        words.every((word) =>
          `${this.#who(note)} ${note.kind} ${note.text}`.toLowerCase().includes(word),
        ),
    );
    this.#spacer.style.height = `${this.notes.length * this.#pitch()}px`;
  }

  /** @param {Note} note */
  #who({ actor }) {
    return `${this.#names.get(actor) ?? "agent"} ${actor}`;
  }

  #pitch() {
    return Math.min(ROW, MAX_HEIGHT / this.notes.length);
  }

  /** The first row in view, and how many fit. */
  #inView() {
    return [
      Math.floor(this.#element.scrollTop / this.#pitch()),
      Math.ceil(this.#element.clientHeight / ROW),
    ];
  }

  #draw() {
    const [first, count] = this.#inView();
    const drawn = [this.#filter, this.#past, first, count].join();
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    const rows = this.notes.slice(first, first + count + 1).map((note, offset) => {
      const index = first + offset;
      const state = index >= this.#past ? "ahead" : index === this.#past - 1 ? "latest" : "";
      const cells = [
        seconds(this.#recording.times[note.frame]),
        this.#who(note),
        note.kind,
        note.text,
      ];
      const row = make("button", `event ${state}`, ...cells.map((cell) => make("span", "", cell)));
      row.style.top = `${first * this.#pitch() + offset * ROW}px`;
      row.style.setProperty("--color", KIND_COLORS.get(note.kind) ?? null);
      return Object.assign(row, { value: index, title: note.text });
    });
    this.#rows.replaceChildren(...rows);
  }
}
