// The page's reasons are held to the event log of the same run.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { Harness } from "./harness.js";

let harness, ambush;

before(async () => {
  harness = await Harness.start();
  ambush = harness.record("ambush", 12);
});
after(() => harness?.stop());

/** Those who hold one of a hero's tokens once `tick` is over. */
function holdersAfter(tick, hero) {
  const holders = new Set();
  for (const { kind, actor, pool, target } of ambush.filter((event) => event.tick <= tick)) {
    if (pool && target === hero) holders[kind === "token_taken" ? "add" : "delete"](actor);
  }
  return [...holders].sort((one, other) => one - other);
}

test("a raider that waits its turn names the condition, and who holds the tokens", () =>
  harness.withPage("ambush.html", "", async (viewer) => {
    // This raider waited while both tokens were out, and the same two held them.
    const isWait = ({ kind, tick, target }) =>
      kind === "token_taken" &&
      holdersAfter(tick - 9, target).length === 2 &&
      String(holdersAfter(tick - 9, target)) === String(holdersAfter(tick - 7, target));
    const { actor, tick, target } = ambush.findLast(isWait);
    await viewer.go(`frame=${tick - 8}&agent=${actor}`);
    const attack = viewer.node("Attack");
    assert.match(await attack.locator(".failing").textContent(), /^Token\(pool: Melee/);
    const values = await attack.locator(".values").textContent();
    // Both tokens may have come free at once, so it was first or second in the queue.
    const [, holders] = values.match(/^the tokens on \w+ \d+ are held by (.*); it is [12] of \d/);
    assert.deepEqual(holders.match(/\d+/g).map(Number), holdersAfter(tick - 8, target));

    const [winner] = (await viewer.text("branch")).split(" \u203a ");
    const why = (name) => viewer.node(name).locator(".why").textContent();
    assert.equal(await why("Hold"), `not reached: ${winner} has priority`);
    assert.equal(await why(winner), "");
    assert.equal(await viewer.node("Melee").isVisible(), false);
    await attack.locator(".fold").click();
    assert.equal(await viewer.node("Melee").isVisible(), true);
    assert.equal(await why("Melee"), "not reached: Attack did not start");
    const halt = await viewer.node("Halt").locator(".values").textContent();
    assert.match(halt, new RegExp(`^TargetActor is \\w+ ${target}$`));
  }));

test("every node is running or says why not", () =>
  harness.withPage("ambush.html", "#frame=300&agent=0", async (viewer, page) => {
    for (let agent = 0; agent < 10; agent++) {
      assert.ok((await page.locator("#tree .active").count()) > 0);
      const reasons = await page.locator(".limb:not(.active) > .node .why").allTextContents();
      assert.deepEqual(
        reasons.filter((text) => !text || text.includes("not tried")),
        [],
      );
      await viewer.press("]");
    }
  }));

test("a query shows each item's score, each test's part in it, and the spot that was taken", () =>
  harness.withPage("ambush.html", "", async (viewer, page) => {
    const { actor, tick } = ambush.find(({ name, tick }) => name === "Strafe" && tick > 100);
    const moment = `frame=${tick + 10}&agent=${actor}`;
    await viewer.go(moment);
    const spot = (await viewer.table("Blackboard")).StrafeSpot.split(", ").map(Number);
    await viewer.click("#show-scores");
    const cells = (rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent));
    const [head, ...rows] = await page.locator("#scores tr").evaluateAll(cells);
    assert.deepEqual(head.slice(0, 2), ["StrafeSpot", "Score"]);
    assert.match(rows[0][1], /^\d\.\d\d, taken$/);
    rows[0][0].split(", ").forEach((at, axis) => assert.ok(Math.abs(at - spot[axis]) < 0.11));
    for (const [, verdict, ...tests] of rows) {
      const sum = tests.reduce((sum, cell) => sum + Number(cell.split("+")[1] ?? 0), 0);
      if (verdict.startsWith("rejected")) assert.ok(head.includes(verdict.split(" by ")[1]));
      else assert.ok(Math.abs(sum - parseFloat(verdict)) < 0.025, `${verdict} ${tests}`);
    }
    assert.match(await viewer.text("score-legend"), /Score in StrafeSpot.*rejected.*taken/);
    const hint = await viewer.hintAt(moment, spot[0], spot[2]);
    assert.ok(hint.includes(`StrafeSpot, ${rows[0][0]}: ${rows[0][1]}`), hint);
  }));

test("an abort says what stopped, what started and which way its condition turned", () => {
  const events = harness.record("stealth", 40);
  const aborts = events.filter(({ kind, node }) => kind === "aborted" && node === "Chase");
  return harness.withPage("stealth.html", "", async (viewer) => {
    const turns = new Set();
    for (const { actor, tick } of aborts) {
      await viewer.go(`frame=${tick}&agent=${actor}`);
      const starts = (await viewer.text("branch")).includes("Chase");
      const expected = starts
        ? /\w+ stopped, Chase started: Blackboard\(Seen IsSet\) became true \(Seen is Intruder 0\)$/
        : /Chase stopped, \w+ started: Blackboard\(Seen IsSet\) became false \(Seen is unset\)$/;
      assert.match(await viewer.text("abort"), expected);
      await viewer.fill("search", `guard ${actor} chase stopped`);
      assert.match(await viewer.page.locator(".event.latest").textContent(), expected);
      turns.add(starts);
    }
    assert.equal(turns.size, 2);
  });
});

test("a tag that blocks has an owner", () =>
  harness.withPage("ambush.html", "", async (viewer) => {
    const raiders = ambush.filter(({ archetype }) => archetype === "Raider");
    const isRaider = (id) => raiders.some(({ actor }) => actor === id);
    const flinch = ambush.find(({ name, actor }) => name === "HitReaction" && isRaider(actor));
    await viewer.go(`frame=${flinch.tick + 1}&agent=${flinch.actor}`);
    const { Slash } = await viewer.table("Abilities");
    assert.equal(Slash, "blocked by Enemy.Ability.Melee, from the ability HitReaction");
  }));

test("doors, links and platforms explain themselves", () => {
  const events = harness.record("keep", 40);
  return harness.withPage("keep.html", "", async (viewer) => {
    const locked = await viewer.hintAt("frame=0", 7, 4);
    assert.match(locked, /Door: locked, and the key Postern opens it/);
    assert.match(await viewer.hintAt("frame=0", -12, -0.6), /A ladder: .* 0.\d m to 3.\d m, both/);
    const door = events.find(({ kind }) => kind === "door");
    await viewer.go(`frame=${door.tick}&agent=${door.actor}`);
    assert.match((await viewer.table("Movement")).Opens, /^the door at /);
    const link = events.find(({ kind }) => kind === "link");
    await viewer.go(`frame=${link.tick + 1}&agent=${link.actor}`);
    assert.equal((await viewer.table("Movement"))["Kind of link"], link.link.toLowerCase());
    const ride = events.find(({ kind }) => kind === "boarded");
    await viewer.go(`frame=${ride.tick + 15}&agent=${ride.actor}&zoom=4`);
    assert.match((await viewer.table("Movement")).Rides, /^platform \d/);
    await viewer.page.locator("#world").hover();
    assert.match(await viewer.text("hint"), /platform \d/i);
  });
});

test("a slot says who uses it", () => {
  const used = harness.record("village", 5).find(({ kind }) => kind === "used");
  const moment = `#frame=${used.tick + 1}&agent=${used.actor}&zoom=4`;
  return harness.withPage("village.html", moment, async (viewer, page) => {
    assert.equal((await viewer.table("Tactics")).Slot, `${used.name}, in use`);
    await page.locator("#world").hover();
    assert.match(await viewer.text("hint"), /slot/);
  });
});

test("a soldier shows its shots, its cover and its squad", () => {
  const fired = harness.record("firefight", 12).filter(({ kind }) => kind === "fired");
  const { actor, tick } = fired.at(-1);
  return harness.withPage("firefight.html", `#frame=${tick}&agent=${actor}`, async (viewer) => {
    const own = fired.filter((shot) => shot.actor === actor);
    assert.equal((await viewer.table("Shots")).Fired, String(own.length));
    const senses = await viewer.table("Senses");
    assert.ok(Object.keys(senses).some((name) => /^Rifleman \d+$/.test(name)));
    const tactics = await viewer.table("Tactics");
    assert.match(tactics.Cover, /^(low|high) at /);
    assert.match(tactics.Squad, /, of \d$/);
  });
});

const SQUAD = `(
  squads: {"Patrol": (members: ["Guard"], size: 3, formation: (shape: Wedge, spacing: 2))},
  archetypes: {"Guard": (team: 1, tree: "Guard", senses: (sight: (radius: 4)))},
  schemas: {"Guard": (keys: [(name: "Goal", kind: Vector), (name: "Far", kind: Float)])},
  trees: {"Guard": (schema: "Guard", top: Sequence(services: [DistanceTo(target: "Goal", into: "Far")], children: [
    Wait(seconds: 0.2),
    NextWaypoint(into: "Goal"),
    MoveInFormation(goal: "Goal", when: [TimeLimit(seconds: 2), ForceSuccess]),
    SearchFor(target: "Goal"),
  ]))},
  scenario: (level: Field(room: 100), enemies: [(archetype: "Guard", patrol: [(6, 0, 6)])]),
)`;

test("a squad shows an unset distance, its formation and the map of its search", () => {
  writeFileSync(harness.path("squad.ron"), SQUAD);
  harness.skirmish("run squad.ron --enemies 3 --seconds 4 --replay squad.html");
  return harness.withPage("squad.html", "#frame=50&agent=1", async (viewer) => {
    assert.match((await viewer.table("Tactics")).Formation, /^\d+\.\d m from its place/);
    assert.equal(await viewer.text("score-legend"), "");
    await viewer.go("frame=2");
    assert.deepEqual(await viewer.table("Blackboard"), { Goal: "unset", Far: "\u221e" });
    await viewer.press("End");
    assert.match((await viewer.table("Tactics")).Search, /^\d+ places are left$/);
    assert.match(await viewer.text("score-legend"), /^How likely the search's target/);
  });
});
