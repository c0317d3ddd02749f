// Runs the `skirmish` command, and opens what it writes in a browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

/** The path in an environment variable, or else the first of `names` that is on the path. */
function findProgram(variable, names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env[variable] ?? paths.find((path) => existsSync(path));
  if (!found) throw new Error(`install ${names[0]}, or set ${variable} to its path`);
  return found;
}

const LAUNCHERS = {
  chromium: () =>
    chromium.launch({
      executablePath: findProgram("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]),
      args: ["--disable-gpu", "--disable-quic"],
    }),
  // This channel drives a stock Firefox by WebDriver BiDi. From 1.65 on, Playwright sends a command
  // that Firefox ESR 153 lacks, which is why its version is pinned.
  firefox: () =>
    firefox.launch({
      channel: "moz-firefox",
      executablePath: findProgram("FIREFOX", ["firefox", "firefox-esr"]),
    }),
};

/** The browser that `cargo xtask browser --browser` chose. */
export const BROWSER = process.env.SKIRMISH_BROWSER ?? "chromium";

/** The steps in a second of the built-in scenarios. */
export const RATE = 30;

export class Harness {
  static async start() {
    if (!process.env.SKIRMISH) throw new Error("run this through `cargo xtask browser`");
    const harness = new Harness();
    harness.browser = await LAUNCHERS[BROWSER]();
    harness.folder = mkdtempSync(join(tmpdir(), "skirmish-browser-"));
    return harness;
  }

  async stop() {
    await this.browser.close();
    rmSync(this.folder, { recursive: true });
  }

  /** The seconds that each of the browser's processes has run for. Only Chromium tells. */
  async processorTimes() {
    if (BROWSER !== "chromium") return new Map();
    const session = await this.browser.newBrowserCDPSession();
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    await session.detach();
    return new Map(processInfo.map(({ id, cpuTime }) => [id, cpuTime]));
  }

  /** In milliseconds of processor time, which a busy machine changes less than the clock's. */
  async spentSince(before) {
    const times = [...(await this.processorTimes())];
    return Math.round(
      1000 * times.reduce((sum, [id, time]) => sum + time - (before.get(id) ?? 0), 0),
    );
  }

  path(name) {
    return join(this.folder, name);
  }

  lines(name) {
    return readFileSync(this.path(name), "utf8").trim().split("\n");
  }

  /** Its words are separated by spaces, and its files are in the scratch folder. */
  skirmish(line) {
    const options = { cwd: this.folder, encoding: "utf8" };
    return execFileSync(process.env.SKIRMISH, line.split(" "), options);
  }

  /** `problems` collects errors, dialogs and any request for something that is not in the file. */
  async open(name, hash = "", viewport = { width: 1280, height: 720 }) {
    const page = await this.browser.newPage({ viewport, offline: true });
    const [url, problems] = [pathToFileURL(this.path(name)).href, []];
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(String(error)));
    page.on("dialog", (dialog) => problems.push(dialog.message()) && dialog.dismiss());
    page.on("request", (request) => {
      const isOwn = [url, "data:"].some((start) => request.url().startsWith(start));
      if (!isOwn) problems.push(request.url());
    });
    await page.goto(url + hash);
    await page.locator("#notice").waitFor({ state: "hidden" });
    const viewer = new Viewer(page, problems);
    await viewer.settle();
    return viewer;
  }

  /** Opens a page for the length of one test, which fails on any error in the console. */
  async withPage(name, hash, use) {
    const viewer = await this.open(name, hash);
    await use(viewer, viewer.page);
    assert.deepEqual(viewer.problems, []);
    await viewer.page.close();
  }

  /** Plays a scenario into `NAME.html`, and gives its events, each with its tick. */
  record(name, seconds) {
    this.skirmish(`run ${name} --seconds ${seconds} --replay ${name}.html --events ${name}.jsonl`);
    const events = this.lines(`${name}.jsonl`).map((line) => JSON.parse(line));
    return events.map((event) => ({ ...event, tick: Math.round(event.t * RATE) }));
  }
}

/** One open page, used as a person would. */
export class Viewer {
  constructor(page, problems) {
    Object.assign(this, { page, problems });
  }

  settle() {
    return this.page.waitForFunction(() => document.body.ariaBusy === "false");
  }

  text(id) {
    return this.page.locator(`#${id}`).textContent();
  }

  async fill(id, value) {
    const field = this.page.locator(`#${id}`);
    // In Firefox, `fill` adds to the number that a field holds.
    await field.evaluate((input) => input.type === "number" && (input.value = ""));
    await field.fill(String(value));
    await field.blur();
    await this.settle();
  }

  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.settle();
    }
  }

  async click(selector, options) {
    await this.page.locator(selector).click(options);
    await this.settle();
  }

  /** One of the chosen agent's tables, as an object. */
  async table(title) {
    const rows = this.page.locator(`#tables section:has(h3:text-is("${title}")) .row`);
    const cells = (rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent));
    return Object.fromEntries(await rows.evaluateAll(cells));
  }

  /** The box of the chosen agent's node that has this name. */
  node(name) {
    return this.page.locator(`#tree .node:has(b:text-is("${name}"))`);
  }

  /** Goes to a fragment, as a link to the same page would. */
  async go(fragment) {
    await this.page.evaluate(async (hash) => {
      const changed = new Promise((resolve) => addEventListener("hashchange", resolve));
      location.hash = hash;
      await changed;
    }, fragment);
    await this.settle();
  }

  /** What the page says under the pointer of the place at `x` and `z`, in metres. */
  async hintAt(fragment, x, z) {
    await this.go(`${fragment}&view=${x},${z},8`);
    await this.page.locator("#world").hover();
    return this.text("hint");
  }

  picture(id) {
    return this.page.locator(`#${id}`).evaluate((canvas) => canvas.toDataURL());
  }
}
