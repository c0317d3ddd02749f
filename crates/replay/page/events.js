import { find, make, seconds, write } from "#dom";
import { matcher } from "#filter";
import { KIND_COLORS } from "#palette";
import { countBefore } from "#recording";

/** In pixels, as in the style sheet. */
const ROW = 20;
/** Browsers limit the height of an element, so a longer list scrolls by more than a row at once. */
const MAX_HEIGHT = 8_000_000;

/** @param {Note} note */
const who = ({ name, actor }) => `${name} ${actor}`;

/** The event list. Only the rows in view exist, so the list as a whole takes the focus. */
export class EventList {
  #element = find("events", HTMLElement);
  #kind = find("kind", HTMLSelectElement);
  #search = find("search", HTMLInputElement);
  #mine = find("mine", HTMLButtonElement);
  #spacer = make("div", "");
  #rows = make("div", "");
  #recording;
  #onPick;
  /** The events that pass the filters. @type {Note[]} */ notes = [];
  #filter = "";
  #isStale = true;
  #drawn = "";
  /** How many of the events are before the playhead. */ #past = -1;
  /** The index of the row that is lit. */ #current = -1;
  /** The event that the user last went to. @type {Note | undefined} */ #picked;
  /** The id of the picked event that was last scrolled to. @type {string | undefined} */ #revealed;

  /**
   * @param {import("#recording").Recording} recording
   * @param {() => void} onChange
   * @param {(note: Note) => void} onPick
   */
  constructor(recording, onChange, onPick) {
    this.#recording = recording;
    this.#onPick = onPick;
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
    this.#rows.onpointerdown = ({ target }) => {
      const row = target instanceof Element && target.closest(".event");
      if (row) this.pick(this.notes[Number(row.ariaPosInSet) - 1]);
    };
    this.#element.onkeydown = (event) => this.#onKey(event);
    new ResizeObserver(() => this.#draw()).observe(this.#element);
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

  /** @param {Note | undefined} note */
  pick(note) {
    if (!note) return;
    this.#picked = note;
    this.#onPick(note);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const [current, last, [, count]] = [this.#current, this.notes.length - 1, this.#inView()];
    const index = {
      ArrowUp: current - 1,
      ArrowDown: current + 1,
      PageUp: current - count,
      PageDown: current + count,
      Home: 0,
      End: last,
      Enter: current,
    }[event.key];
    if (index === undefined) return;
    event.preventDefault();
    this.#current = Math.max(0, Math.min(last, index));
    this.pick(this.notes[this.#current]);
  }

  /**
   * @param {number} frame
   * @param {number | null} chosen
   */
  show(frame, chosen) {
    this.#applyFilter(this.#mine.ariaPressed === "true" ? chosen : null);
    const past = countBefore(this.notes, (note) => note.frame <= frame);
    const start = countBefore(this.notes, (note) => note.frame < frame);
    const at = this.notes.slice(start, past).findIndex(({ id }) => id === this.#picked?.id);
    const picked = at < 0 ? undefined : this.notes[start + at];
    const current = picked ? start + at : past - 1;
    if (past !== this.#past || picked?.id !== this.#revealed)
      this.#reveal(current, Boolean(picked));
    [this.#past, this.#current, this.#revealed] = [past, current, picked?.id];
    // A row may be too short for its text.
    write("picked", picked ? `${who(picked)}, ${picked.kind}. ${picked.text}` : "");
    this.#draw();
  }

  /**
   * Scrolls a row into view: a picked one by as little as will do, and any other far enough that
   * playback need not scroll again at once.
   * @param {number} index
   * @param {boolean} isPicked
   */
  #reveal(index, isPicked) {
    const { scrollTop, clientHeight } = this.#element;
    const top = index * this.#pitch();
    const least = top - ((clientHeight - ROW) * this.#pitch()) / ROW;
    if (least <= scrollTop && scrollTop <= top) return;
    const nearest = Math.max(Math.ceil(least), Math.min(top, scrollTop));
    this.#element.scrollTop = isPicked ? nearest : top - 0.6 * (top - least);
  }

  /** @param {number | null} agent */
  #applyFilter(agent) {
    const kind = this.#kind.selectedIndex > 0 ? this.#kind.value : null;
    const filter = JSON.stringify([agent, kind, this.#search.value]);
    if (filter === this.#filter && !this.#isStale) return;
    if (filter !== this.#filter) this.#past = -1;
    [this.#filter, this.#isStale] = [filter, false];
    const { notes } = this.#recording;
    const hasWords = matcher(this.#search.value, new Set(notes.map(({ name }) => name)));
    this.notes = notes.filter(
      (note) =>
        (agent === null || note.actor === agent || note.target === agent) &&
        (kind === null || note.kind === kind) &&
        hasWords(`${who(note)} ${note.kind} ${note.text}`),
    );
    this.#spacer.style.height = `${this.notes.length * this.#pitch()}px`;
    const absence = notes.length ? "No event matches the filters." : "No events were recorded.";
    write("no-events", this.notes.length ? "" : absence);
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
    const drawn = [this.#filter, this.#past, this.#current, first, count].join();
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    const rows = this.notes.slice(first, first + count + 1).map((note, offset) => {
      const index = first + offset;
      const state = index >= this.#past ? "ahead" : index === this.#current ? "latest" : "";
      const cells = [seconds(this.#recording.times[note.frame]), who(note), note.kind, note.text];
      const row = make("div", `event ${state}`, ...cells.map((cell) => make("span", "", cell)));
      row.style.top = `${first * this.#pitch() + offset * ROW}px`;
      row.style.setProperty("--color", KIND_COLORS.get(note.kind) ?? null);
      return Object.assign(row, {
        id: `event-${index}`,
        role: "option",
        ariaSelected: String(index === this.#current),
        ariaPosInSet: String(index + 1),
        ariaSetSize: String(this.notes.length),
        title: note.text,
      });
    });
    this.#rows.replaceChildren(...rows);
    this.#element.setAttribute("aria-activedescendant", `event-${this.#current}`);
  }
}
