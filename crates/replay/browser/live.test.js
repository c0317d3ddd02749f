// `skirmish watch`, used as a designer would. Each test starts a server of its own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { BROWSER, Harness, Viewer } from "./harness.js";

let harness;
let sessions = 0;

before(async () => (harness = await Harness.start()));
after(() => harness?.stop());

/** Runs `skirmish watch` on a fresh copy of the guardian fight, for the length of one test. */
async function watch(t, ...flags) {
  const folder = `fight${sessions++}`;
  harness.skirmish(`new ${folder}`);
  const options = { cwd: harness.folder, stdio: ["ignore", "pipe", "ignore"] };
  const game = spawn(process.env.SKIRMISH, ["watch", folder, ...flags], options);
  t.after(() => game.kill());
  const lines = createInterface(game.stdout)[Symbol.asyncIterator]();
  const url = new URL((await lines.next()).value);
  /** Replaces text in one of its files, and gives the line. */
  const edit = (name, from, to) => {
    const path = harness.path(`${folder}/${name}`);
    const text = readFileSync(path, "utf8");
    assert.ok(text.includes(from), from);
    writeFileSync(path, text.replace(from, to));
    return text.split(from)[0].split("\n").length;
  };
  return { game, url, folder, edit };
}

/** A live page, which is never at rest while it follows the game. */
class LiveViewer extends Viewer {
  static async open(t, url) {
    const page = await harness.browser.newPage({ viewport: { width: 1280, height: 720 } });
    const viewer = new LiveViewer(page, []);
    t.after(() => page.close());
    page.on("console", (it) => it.type() === "error" && viewer.problems.push(it.text()));
    page.on("pageerror", (error) => viewer.problems.push(String(error)));
    await page.goto(url.href);
    await viewer.shows("#go-live[aria-pressed=true]");
    return viewer;
  }

  shows(selector, hasText) {
    return this.page.locator(selector, { hasText }).first().waitFor();
  }

  async frame() {
    return Number((await this.text("frame")).split(" ")[1]);
  }

  reaches(frame) {
    const has = (frame) => document.getElementById("frame").textContent.split(" ")[1] >= frame;
    return this.page.waitForFunction(has, frame);
  }

  /** Waits until the game has stood still for a while, and gives its frame. */
  async standsAt() {
    await this.shows("#pause-game[aria-pressed=true]");
    for (let frame; ;) {
      frame = await this.frame();
      await this.page.waitForTimeout(700);
      if (frame === (await this.frame())) return frame;
    }
  }

  async pauseGame() {
    await this.page.keyboard.press("g");
    return this.standsAt();
  }

  async saveAs(path) {
    const { page } = this;
    if (BROWSER === "chromium") {
      const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
      return download.saveAs(path);
    }
    // Playwright reports no downloads of a stock Firefox, so the file is caught on its way there.
    await page.evaluate(() => {
      const create = URL.createObjectURL;
      URL.createObjectURL = (file) => create((window.saved = file));
    });
    await page.click("#save");
    await page.waitForFunction(() => Boolean(window.saved));
    writeFileSync(path, await page.evaluate(() => window.saved.text()));
  }

  node(name) {
    return this.page.locator(`#tree .node:has(b:text-is("${name}"))`);
  }
}

test("a live page follows, pauses, steps, scrubs back and saves", async (t) => {
  const { game, url } = await watch(t);
  const viewer = await LiveViewer.open(t, url);
  await viewer.reaches(130);
  const paused = await viewer.pauseGame();
  await viewer.page.click("#step-game");
  await viewer.reaches(paused + 1);
  assert.equal(await viewer.standsAt(), paused + 1);

  // What it shows of the past is what a recording of the same run shows.
  harness.skirmish("run --seconds 5 --replay same.html");
  const recorded = await harness.open("same.html", "#frame=100&agent=2");
  await viewer.fill("agent", 2);
  await viewer.fill("scrubber", 100);
  const shown = (it) => Promise.all(["time", "branch", "tables"].map((id) => it.text(id)));
  const expected = await shown(recorded);
  await recorded.page.close();
  assert.deepEqual(await shown(viewer), expected);
  await viewer.shows("#go-live[aria-pressed=false]");

  await viewer.page.click("#pause-game");
  await viewer.reaches(paused + 20);
  assert.deepEqual(viewer.problems, []);

  game.kill();
  await viewer.shows("#messages", "The game has ended");
  await viewer.saveAs(harness.path("saved.html"));
  const token = url.searchParams.get("token");
  assert.ok(!readFileSync(harness.path("saved.html"), "utf8").includes(token));
  const saved = await harness.open("saved.html", "#frame=100&agent=2");
  assert.deepEqual(await shown(saved), expected);
  assert.deepEqual(saved.problems, []);
  await saved.page.close();
});

test("old frames are dropped, and a scrubbed frame stays until it goes", async (t) => {
  const viewer = await LiveViewer.open(t, (await watch(t, "--keep", "1")).url);
  await viewer.reaches(130);
  await viewer.page.keyboard.press("Home");
  await viewer.shows("#go-live[aria-pressed=false]");
  const oldest = await viewer.frame();
  assert.ok(oldest >= 60, String(oldest));
  await viewer.reaches(oldest + 60);
  await viewer.pauseGame();
  assert.equal(await viewer.text("time"), `${((await viewer.frame()) / 30).toFixed(2)} s`);
  assert.deepEqual(viewer.problems, []);
});

test("a breakpoint stops the game at the tick that enters its node", async (t) => {
  const log = harness.skirmish("run --seconds 20 --events entries.jsonl");
  const events = harness.lines("entries.jsonl").map((line) => JSON.parse(line));
  const entry = events.find(({ name, actor }) => name === "Melee" && actor > 0);
  assert.ok(entry, log);
  const viewer = await LiveViewer.open(t, (await watch(t)).url);
  await viewer.pauseGame();
  await viewer.fill("agent", entry.actor === 1 ? 2 : 1);
  for (const scope of ["chosen", "all"]) {
    await viewer.node("Melee").locator(".breakpoint").click();
    await viewer.shows(`.breakpoint[data-scope=${scope}]`);
  }
  await viewer.page.getByRole("button", { name: "Restart" }).click();
  await viewer.shows("#messages", "Started again");
  await viewer.page.click("#pause-game");
  await viewer.shows("#messages .stop", `agent ${entry.actor} entered Melee`);
  await viewer.standsAt();
  assert.equal(await viewer.text("time"), `${entry.t.toFixed(2)} s`);
  assert.equal(await viewer.text("name"), `Guardian ${entry.actor}`);
  assert.deepEqual(viewer.problems, []);
});

test("a mistake shows with its line while the old files run on, until it is repaired", async (t) => {
  const { url, folder, edit } = await watch(t);
  const viewer = await LiveViewer.open(t, url);
  const file = "actors/guardian.ron";
  const line = edit(file, 'name: "Chase"', 'nmae: "Hunt <b>"');
  await viewer.shows("#messages .error", `${file}:${line}:`);
  assert.match(await viewer.text("messages"), /`nmae`.*did you mean `name`/);
  assert.ok((await viewer.text("messages")).includes('nmae: "Hunt <b>",'));
  await viewer.reaches((await viewer.frame()) + 20);
  const source = (name) => viewer.node(name).locator(".source").getAttribute("title");
  assert.equal(await source("Chase"), `${file}:${line - 1}`);

  const [seconds, saved] = [parseFloat(await viewer.text("time")), Date.now()];
  edit(file, "nmae", "name");
  await viewer.shows("#messages .info", "Reloaded guardian.ron at");
  t.diagnostic(`the repair showed after ${Date.now() - saved} ms`);
  await viewer.node("Hunt <b>").waitFor();
  assert.equal(await viewer.page.locator("#messages .error").count(), 0);
  assert.ok(parseFloat(await viewer.text("time")) > seconds);

  // An edit that changes nothing but the lines, and one to the cast, both while it is paused.
  await viewer.pauseGame();
  edit(file, "\n", "\n\n\n");
  await viewer.shows(`.source[title="${file}:${line + 1}"]`);
  edit("scenario.ron", "enemies: [", "enemy_count: 6, enemies: [");
  await viewer.shows("#census", "7 agents");
  assert.equal(await viewer.text("time"), "0.00 s");

  // A second storey over the arena.
  const storey = "v -9 9 -9\nv -9 9 9\nv 9 9 9\nv 9 9 -9\nf -4 -3 -2 -1\n";
  appendFileSync(harness.path(`${folder}/levels/arena.obj`), storey);
  await viewer.page.locator("#floor option", { hasText: "9.0 m" }).waitFor({ state: "attached" });
  assert.deepEqual(viewer.problems, []);
});

test("the hero is dragged, and stays on the navmesh", async (t) => {
  const viewer = await LiveViewer.open(t, (await watch(t)).url);
  const { page } = viewer;
  await viewer.pauseGame();
  await page.getByRole("button", { name: "Restart" }).click();
  await viewer.shows("#messages", "Started again");
  await viewer.standsAt();
  await viewer.fill("agent", 0);
  await viewer.press("f");
  const { x, y, width, height } = await page.locator("#world").boundingBox();
  const [middleX, middleY] = [x + width / 2, y + height / 2];
  const dragFrom = async (from, to) => {
    const frame = await viewer.frame();
    await page.mouse.move(middleX + from, middleY);
    await page.mouse.down();
    await page.mouse.move(middleX + to, middleY, { steps: 3 });
    await page.mouse.up();
    await viewer.reaches(frame + 1);
    await viewer.standsAt();
  };
  const nameAt = async (offset) => {
    await viewer.click("#world", { position: { x: width / 2 + offset, y: height / 2 } });
    return viewer.text("name");
  };
  await dragFrom(0, 60);
  assert.deepEqual([await nameAt(0), await nameAt(60)], ["Nobody is chosen", "Hero 0"]);
  await dragFrom(60, width / 2 - 5);
  assert.deepEqual(
    [await nameAt(60), await nameAt(width / 2 - 5)],
    Array(2).fill("Nobody is chosen"),
  );
  assert.deepEqual(viewer.problems, []);
});

test("requests with no token, or from another origin or host, are refused", async (t) => {
  const { url } = await watch(t);
  assert.equal(url.hostname, "127.0.0.1");
  const body = JSON.stringify({ viewer: { id: 1, breakpoints: [] }, order: "choose" });
  /** Always to the test's own server, whatever the headers say. */
  const status = async (method, path, headers = {}) => {
    const options = { host: url.hostname, port: url.port, method, path, headers, agent: false };
    const sent = request(options).end(method === "POST" ? body : undefined);
    const [response] = await once(sent, "response");
    assert.equal(response.resume().headers["access-control-allow-origin"], undefined);
    return response.statusCode;
  };
  for (const [method, path] of [
    ["GET", "/"],
    ["GET", "/blank"],
    ["POST", "/ask"],
  ]) {
    const whole = path + url.search;
    assert.equal(await status(method, whole, { origin: url.origin }), 200);
    assert.equal(await status(method, path), 403);
    assert.equal(await status(method, `${path}?token=${"0".repeat(32)}`), 403);
    assert.equal(await status(method, whole, { origin: "http://game.example" }), 403);
    assert.equal(await status(method, whole, { host: `game.example:${url.port}` }), 403);
  }
  const page = await harness.browser.newPage();
  await page.goto(url.origin);
  assert.match(await page.textContent("body"), /with its token/);
  await page.close();
});
