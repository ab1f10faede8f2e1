// The instruction, and the tabs: the diagnosis with the stages, the steps, the agent's trace and the app's log.

class Side {
  constructor(player) {
    this.player = player;
    this.instruction = set(el("p.instruction"), { tabindex: 0 });
    const instruction = set(el("details", el("summary.heading", "INSTRUCTION"), this.instruction), { open: "" });
    [this.diagnosis, this.board, this.rows, this.facts] = ["diagnosis", "board", "rows", "facts"].map((name) => el(`div.${name}`));
    set(this.rows, { role: "listbox", "aria-label": "Steps" });
    this.log = el("pre.log");
    this.trace = el("div.trace");
    this.pages = {
      Stages: el("div.stages", this.diagnosis, this.board),
      Steps: el("div.steps", this.rows, this.facts),
      Trace: this.trace,
      "App log": this.log,
    };
    this.tabs = Object.keys(this.pages).map((name) => set(button(name, () => this.open(name)), { role: "tab" }));
    const pages = Object.entries(this.pages).map(([name, page]) =>
      set(page, { role: "tabpanel", "aria-label": name, tabindex: 0 }),
    );
    this.node = el("aside", instruction, set(el("div.tabs", this.tabs), { role: "tablist" }), pages);
    this.pages.Steps.onkeydown = (event) => {
      const move = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!move || event.target === this.facts) return;
      event.preventDefault();
      player.go(player.here + move);
    };
    player.listeners.push(() => this.draw());
    this.open("Stages");
  }

  open(name) {
    for (const tab of this.tabs) set(tab, { "aria-selected": tab.textContent === name });
    for (const [each, page] of Object.entries(this.pages)) page.hidden = each !== name;
    this.node.classList.toggle("wide", name === "Trace");
    this.draw();
    this.log.scrollTop = this.log.scrollHeight;
  }

  draw() {
    const { run, step, here } = this.player;
    fill(this.instruction, run.instruction, String);
    fill(this.log, run.log || "The app has printed nothing.", String);
    const outcome = run.verdict || run.growing ? run.outcome : [["This record ends before its verdict.", "strong", "warn"], ...run.outcome];
    fill(this.diagnosis, [outcome, run.cards], () => [outcome.map(line), run.cards.map((card) => this.card(card))]);
    const board = run.boards.findLast((each) => each.step <= Math.max(0, here));
    const when = board.saved ? " AS SAVED" : step === null ? "" : ` AFTER STEP ${step}`;
    const withheld = run.withholds ? [["Results are shown at the end, as the player could see this page.", "muted.aside", ""]] : [];
    fill(this.board, [[`STAGES${when}`, "heading", ""], ...withheld, ...board.lines], (lines) => lines.map(line));
    this.drawSteps();
    this.drawTrace();
  }

  /** A later step of a round has that of the round's first. */
  drawTrace() {
    const { run, here, viewer } = this.player;
    this.tabs[2].hidden = !run.steps.some(({ trace }) => trace?.length);
    if (this.trace.hidden) return;
    const entries = run.steps.findLast(({ trace }, index) => index <= here && trace)?.trace ?? [];
    const picture = (number) => {
      const image = set(el("img"), { alt: "A picture in the trace" });
      viewer.pictures.image(number).then(({ src }) => (image.src = src));
      return image;
    };
    const shown = entries.length ? entries : [["The agent left no trace here.", "muted", ""]];
    fill(this.trace, shown, () => shown.map((entry) => (Array.isArray(entry) ? line(entry) : picture(entry))));
  }

  card({ root, step, lines }) {
    const show = step !== null && button(`Show step ${step}`, () => {
      this.player.go(step, "after");
      this.player.viewer.node.scrollIntoView({ block: "nearest" }); // On a phone it is above.
    });
    return el(root ? "div.card.cause" : "div.card", lines.map(line), show);
  }

  drawSteps() {
    const { run, step, here } = this.player;
    for (let index = this.rows.children.length; index < run.steps.length; index++) {
      const { tone, summary } = run.steps[index];
      const row = set(el(`p.${tone}`, el("span.muted", index), summary), { role: "option" });
      row.onclick = () => this.player.go(index);
      this.rows.append(row);
    }
    [...this.rows.children].forEach((row, index) => set(row, { "aria-selected": index === step }));
    const [row, shown] = [this.rows.children[here], run.steps[here]];
    if (!row) return;
    // Not scrollIntoView, which on a phone would take the whole page away from the desktop.
    const margin = 2 * row.offsetHeight;
    const lowest = row.offsetTop + row.offsetHeight + margin - this.rows.clientHeight;
    this.rows.scrollTop = clamp(this.rows.scrollTop, lowest, row.offsetTop - margin);
    const facts = [[shown.title, "strong", ""], [shown.reasoning, "", ""], ...shown.facts];
    fill(this.facts, facts, ([title, ...rest]) => [line(title), shown.spot && this.spot(shown), rest.map(line)]);
  }

  spot({ before, spot }) {
    const canvas = set(el("canvas"), { role: "img", "aria-label": "The screen where the pointer went down" });
    this.player.viewer.pictures.crop(canvas, before, spot);
    return el("div.spot", canvas);
  }
}
