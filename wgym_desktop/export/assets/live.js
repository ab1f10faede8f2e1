// Follows an episode that is being played. It keeps every picture, so the page outlives its server.

class Live {
  constructor() {
    this.query = { token: new URLSearchParams(location.search).get("token"), page: Math.random() };
    this.fetched = [];
    this.queue = Promise.resolve();
    this.pictures = new Pictures((number) => this.picture(number));
    this.present = null;
    const command = (text, name, key) => button(text, () => this.command(name), key && `${text} (${key})`);
    this.commands = {
      g: command("Resume", "resume", "G"),
      p: command("Pause", "pause", "P"),
      n: command("Step", "step", "N"),
      take: button("Take over", () => this.command(this.present.taken ? "hand_back" : "take_over")),
      stop: command("Stop", "stop"),
    };
    this.commands.g.className = "primary";
    this.controls = set(el("div.controls", Object.values(this.commands)), { role: "group", "aria-label": "Episode" });
    this.back = button("Back to live", () => this.player.follow(), "Back to live (L)");
  }

  async ask(path, more = {}, method = "GET", body = undefined) {
    const response = await fetch(`${path}?${new URLSearchParams({ ...this.query, ...more })}`, { method, body });
    if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
    return response;
  }

  command(name) {
    if (name !== "pause") this.player.follow();
    this.ask(name, {}, "POST").catch(() => {}); // If it has ended, the news says so.
  }

  picture(number) {
    return (this.fetched[number] ??= this.ask("picture", { number })
      .then((response) => response.blob())
      .then(URL.createObjectURL, (error) => {
        delete this.fetched[number]; // So that it is asked for again once the connection is back.
        throw error;
      }));
  }

  /** `open` lays out the page for a run, and gives its player. */
  async follow(open) {
    let [news, kept] = [{ version: "", events: -1 }, 0];
    do {
      const steps = this.player?.run.steps.length ?? 0;
      try {
        news = await (await this.ask("news", { seen: news.version, events: news.events, steps })).json();
      } catch (error) {
        if (!this.player) return document.body.append(el("p.title", "wgym is no longer serving this run."));
        this.lost = error.status === 403 ? "wgym is no longer serving this run" : "The connection is lost. Trying again…";
        this.draw();
        if (error.status === 403) return; // Another run has its port.
        [news.version, kept] = ["", 0];
        await sleep(1000);
        continue;
      }
      this.lost = "";
      for (; kept < news.pictures; kept++) this.keep(kept);
      this.take(news, open);
    } while (news.live);
    await Promise.all([this.queue, this.watching]);
    this.ask("leave", {}, "POST").catch(() => {});
  }

  /** One at a time, which leaves the browser's few connections free for Pause and Stop. */
  keep(number) {
    this.queue = this.queue.then(() => this.picture(number)).catch(() => {});
  }

  take({ run, first, live }, open) {
    if (!this.player) {
      this.player = open(run, this.pictures, this.controls);
      this.player.viewer.bar.append(this.back);
      this.steering = new Steering(this.player.viewer, run.screen, (name, text) => this.ask(name, {}, "POST", text));
      this.player.footer.prepend(this.steering.node);
      this.player.listeners.push(() => this.draw());
      this.watching = this.watch();
    } else if (run) {
      Object.assign(this.player.run, run, { steps: [...this.player.run.steps.slice(0, first), ...run.steps] });
    }
    this.present = live;
    if (!live) return this.finish();
    Object.assign(this.player.run, { growing: true, withholds: live.withholds, log: live.log });
    this.player.refresh();
  }

  finish() {
    Object.assign(this.player.run, { growing: false, withholds: false });
    this.player.refresh();
    if (this.player.step === null) this.player.conclude();
  }

  async watch() {
    let seen = "";
    do {
      try {
        const response = await this.ask("screen", { seen });
        const picture = await response.blob();
        if (!picture.size) continue;
        seen = response.headers.get("ETag");
        this.screen = await createImageBitmap(picture);
        if (this.present && this.player.step === null) this.player.viewer.showLive(this.screen);
      } catch {
        await sleep(500); // Whether it is over is for the news to say.
      }
    } while (this.present);
  }

  draw() {
    const [live, { viewer, run, step, here }] = [this.present, this.player];
    this.controls.hidden = !live;
    this.player.toggle.classList.toggle("primary", !live);
    this.back.hidden = !live || step === null;
    const held = live?.paused && ["Paused", live.why].filter(Boolean).join(": ");
    const taken = live?.taken && (live.lends ? "You have the desktop. Shift+Esc hands it back" : "A person has the desktop");
    viewer.banner.textContent = !live ? "" : this.lost || (live.stopping ? "Stopping" : taken || held || "");
    this.steering.show(live, step === null);
    if (!live) return;
    const { g: resume, p: pause, n: next, take, stop } = this.commands;
    resume.disabled = next.disabled = live.stopping || live.taken || !live.paused;
    pause.disabled = live.stopping || live.taken || live.paused;
    take.disabled = stop.disabled = live.stopping;
    Object.assign(take, { hidden: !live.lends, textContent: live.taken ? "Hand back" : "Take over" });
    if (step !== null) return;
    const { phase, detail, fraction } = live.progress ?? (here < 0 ? { phase: "Preparing" } : {});
    const replaying = phase === "Replaying";
    const narration = replaying ? `Replaying the record and verifying each step: ${Math.round(100 * fraction)}%` : live.reasoning;
    viewer.showLive(this.screen);
    viewer.say(live.next ?? (live.thinking && !live.stopping ? "The agent is thinking…" : run.steps[here]?.title) ?? "", narration);
    viewer.draw(live.taken ? null : (live.overlay ?? run.steps[here]?.afterwards), live.overlay && 1);
    viewer.tell(!replaying && phase, detail, fraction);
  }

  /** Whether the key is one of ours. The function keys stay the browser's. */
  press(event) {
    const target = event.key.toLowerCase() === "l" ? this.back : this.commands[event.key.toLowerCase()];
    if (!this.present || !target || target.disabled) return false;
    target.click();
    return true;
  }
}
