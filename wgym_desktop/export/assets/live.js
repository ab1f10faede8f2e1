// Follows an episode that is being played. It keeps every picture, so the page outlives its server.

class Live {
  constructor() {
    this.query = { token: new URLSearchParams(location.search).get("token"), page: Math.random() };
    this.fetched = [];
    this.queue = Promise.resolve();
    this.pictures = new Pictures((number) => this.picture(number));
    this.present = null;
    const command = (text, name, key) => button(text, () => this.command(name), `${text} (${key})`);
    this.commands = {
      F5: command("Resume", "resume", "F5"),
      F6: command("Pause", "pause", "F6"),
      F10: command("Step", "step", "F10"),
      "Shift+F5": command("Stop", "stop", "Shift+F5"),
    };
    this.commands.F5.className = "primary";
    this.controls = set(el("div.controls", Object.values(this.commands)), { role: "group", "aria-label": "Episode" });
    this.back = button("Back to live", () => this.player.follow(), "Back to live (L)");
  }

  async ask(path, more = {}, method = "GET") {
    const response = await fetch(`${path}?${new URLSearchParams({ ...this.query, ...more })}`, { method });
    if (!response.ok) throw new Error(await response.text());
    return response;
  }

  command(name) {
    if (name !== "pause") this.player.follow();
    this.ask(name, {}, "POST").catch(() => {}); // If it has ended, the news says so.
  }

  picture(number) {
    return (this.fetched[number] ??= this.ask("picture", { number })
      .then((response) => response.blob())
      .then(URL.createObjectURL));
  }

  /** `open` lays out the page for a run, and gives its player. */
  async follow(open) {
    let [news, kept] = [{ version: "", events: -1 }, 0];
    try {
      do {
        const steps = this.player?.run.steps.length ?? 0;
        news = await (await this.ask("news", { seen: news.version, events: news.events, steps })).json();
        for (; kept < news.pictures; kept++) this.keep(kept);
        this.take(news, open);
      } while (news.live);
    } catch {
      if (!this.player) return document.body.append(el("p.title", "wgym is no longer serving this run."));
      this.present = null;
      this.finish();
      this.player.viewer.banner.textContent = "wgym stopped answering. If it is still playing, reload";
      return;
    }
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
    viewer.banner.textContent = !live ? "" : live.stopping ? "Stopping" : live.taken ? "A person has the desktop" : held || "";
    if (!live) return;
    const { F5, F6, F10, "Shift+F5": stop } = this.commands;
    F5.disabled = F10.disabled = live.stopping || live.taken || !live.paused;
    F6.disabled = live.stopping || live.taken || live.paused;
    stop.disabled = live.stopping;
    if (step !== null) return;
    const { phase, detail, fraction } = live.progress ?? (here < 0 ? { phase: "Preparing" } : {});
    const replaying = phase === "Replaying";
    const narration = replaying ? `Replaying the record and verifying each step: ${Math.round(100 * fraction)}%` : live.reasoning;
    viewer.showLive(this.screen);
    viewer.say(live.next ?? run.steps[here]?.title ?? "", narration);
    viewer.draw(live.overlay ?? run.steps[here]?.overlay, 1);
    viewer.tell(!replaying && phase, detail, fraction);
  }

  /** Whether the key is one of ours. They are the window's. */
  press(event) {
    const target = event.key.toLowerCase() === "l" ? this.back : this.commands[(event.shiftKey ? "Shift+" : "") + event.key];
    if (!this.present || !target || target.disabled) return false;
    target.click();
    return true;
  }
}
