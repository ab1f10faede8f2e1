// Lays out one run, or two side by side, and ties them to the keyboard and to the address.

function heading(title, about, ...more) {
  document.title = `${title} - wgym`;
  return el("header", el("span.brand", "wgym"), el("div.naming", el("h1", title), el("p.muted", about)), more);
}

function verdictOf(run) {
  return run.verdict && el(`span.verdict.${run.verdict[2]}`, run.verdict[0]);
}

function openRun(run, pictures, controls) {
  const [player, status] = [new Player(run, pictures), el("div.status")];
  player.listeners.push(() => fill(status, [run.status, run.verdict], () => [el("span.muted", run.status), verdictOf(run)]));
  const parts = [player.viewer.node, player.footer, new Side(player).node];
  document.body.append(heading(run.title, run.about.join(" · "), controls, status), el("main.one", parts));
  onKeys((event) => player.press(event.key.toLowerCase()));
  link({ step: player });
  return player;
}

function openComparison(runs, pictures, { summary, parting, rows, agents }) {
  const players = runs.map((run) => new Player(run, pictures));
  const goTo = (steps) => players.forEach((player, side) => player.go(steps[side]));
  const lines = rows.map(({ stage, cells, steps }) => {
    const cell = ([text, , tone]) => el(`td.${tone}`, text);
    const row = el(stage === parting.stage ? "tr.parting" : "tr", el("th", el("button", stage)), cells.map(cell));
    row.onclick = () => goTo(steps);
    return row;
  });
  const titles = ["Stage", `Left: ${runs[0].agent}`, `Right: ${runs[1].agent}`].map((text) => el("th", text));
  const first = parting.steps && `The first actions to differ: step ${parting.steps[0]} on the left, and ${parting.steps[1]} on the right.`;
  const show = first && button("Show them", () => goTo(parting.steps));
  const top = el(
    "section.comparison",
    el("div.bar", el("p.strong", summary), el("p.muted", first), show, el("span.keys", el("span", el("kbd", "Shift ← →"), "step both"))),
    el("div.table", el("table", el("thead", el("tr", titles)), el("tbody", lines))),
    agents.length > 0 && set(el("p.code.agents", ["The agents differ in:", ...agents].join("\n")), { tabindex: 0 }),
  );
  let active = 0;
  const sides = players.map((player, side) => {
    const node = el("div.side", player.viewer.node, player.footer);
    node.onpointerdown = () => (active = side);
    node.addEventListener("focusin", () => (active = side));
    player.keys.replaceWith(el("span.muted.agent", player.run.agent), verdictOf(player.run) ?? "");
    player.listeners.push(() =>
      lines.forEach((row, number) => row.classList.toggle("chosen", players.every((each, at) => each.step === rows[number].steps[at]))),
    );
    return node;
  });
  const about = runs[0].about.filter((fact) => runs[1].about.includes(fact));
  document.body.append(heading(runs[0].title, about.join(" · ")), el("main.two", top, sides));
  onKeys(({ key, shiftKey }) => (shiftKey ? players : [players[active]]).map((each) => each.press(key.toLowerCase()))[0]);
  const opening = parting.steps ?? (rows.find((row) => row.stage === parting.stage) ?? rows[0])?.steps ?? [0, 0];
  link({ step: players[0], other: players[1] });
  top.querySelector(".parting")?.scrollIntoView({ block: "nearest" });
  players.forEach((player, side) => player.step ?? (player.last < 0 ? player.conclude() : player.go(opening[side])));
}

function onKeys(press) {
  addEventListener("keydown", (event) => {
    const { target, key } = event;
    const isTheirs = target.matches?.(key === " " ? "input, button, summary, select" : "input");
    if (!isTheirs && !event.ctrlKey && !event.metaKey && !event.altKey && press(event)) event.preventDefault();
  });
}

/** `#step=29` opens at that step, and the address follows the players so that it can be copied. */
function link(players) {
  const entries = Object.entries(players);
  const obey = () => {
    const wanted = new URLSearchParams(location.hash.slice(1));
    for (const [name, player] of entries) if (/^\d+$/.test(wanted.get(name))) player.go(Number(wanted.get(name)));
  };
  let timer;
  const write = () => {
    const steps = entries.filter(([, { step }]) => step !== null).map(([name, { step }]) => `${name}=${step}`);
    history.replaceState(null, "", `#${steps.join("&")}`);
  };
  obey();
  addEventListener("hashchange", obey);
  for (const [, player] of entries) {
    player.listeners.push(() => {
      clearTimeout(timer);
      timer = setTimeout(write, 300); // Safari allows only a few such changes a second.
    });
  }
}

const embedded = (id) => JSON.parse(document.getElementById(id).textContent);
const data = embedded("data");
if (data) {
  const contents = embedded("pictures");
  const pictures = new Pictures((number) => `data:image/webp;base64,${contents[number]}`);
  if (data.comparison) {
    openComparison(data.runs, pictures, data.comparison);
  } else {
    const player = openRun(data.runs[0], pictures);
    if (player.step === null) player.conclude();
    else player.announce();
  }
} else {
  const live = new Live();
  onKeys((event) => live.press(event));
  live.follow(openRun);
}
