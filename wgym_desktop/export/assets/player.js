// Keeps a run's viewer and timeline on one step, and plays it.

const SPEEDS = [0.5, 1, 2, 4, 8];
const HOLD_MS = { before: 750, after: 550 };

class Player {
  constructor(run, pictures) {
    this.run = run;
    this.step = null; // While following the live desktop.
    this.moment = "after";
    this.playing = null;
    this.listeners = [];
    this.viewer = new Viewer(run, pictures, (moment) => this.go(this.here, moment));
    this.timeline = new Timeline(run, pictures, (step) => this.go(step));
    this.toggle = button("Play", () => this.playOrPause(), "Play or pause (Space)");
    this.toggle.className = "primary";
    this.speed = el("select", SPEEDS.map((speed) => set(el("option", `${speed}×`), { value: speed })));
    set(this.speed, { "aria-label": "Speed" }).value = 1;
    this.counter = el("span.muted.counter");
    const stepper = (text, key, name) => set(button(text, () => this.press(key), name), { "aria-label": name });
    const steppers = [stepper("‹", "arrowleft", "Previous step"), stepper("›", "arrowright", "Next step")];
    this.keys = el("span.keys");
    this.link = button("Copy link", () => this.copyLink(), "The address of this step");
    this.bar = el("div.bar", this.toggle, steppers, this.speed, this.counter, this.link, this.keys);
    this.footer = el("section.footer", this.bar, this.timeline.node);
    this.refresh();
  }

  get last() {
    return this.run.steps.length - 1;
  }

  get here() {
    return this.step ?? this.last;
  }

  /** Call it whenever the run has grown. */
  refresh() {
    const keys = [["← →", "step"], ["PgUp PgDn", "stage"], ...(this.run.cause ? [["R", "root cause"]] : [])];
    fill(this.keys, keys, () => keys.map(([key, use]) => el("span", el("kbd", key), use)));
    this.timeline.draw();
    this.announce();
  }

  /** Goes to the root cause, or else to the end. */
  conclude() {
    if (this.last < 0) this.viewer.tell("The app never opened", this.run.ended);
    else this.go(this.run.opening.step, this.run.opening.moment);
  }

  go(step, moment = this.moment) {
    this.pause();
    if (this.last >= 0) this.show(clamp(step, 0, this.last), moment);
  }

  follow() {
    this.pause();
    this.step = null;
    this.announce();
  }

  show(step, moment, speed) {
    [this.step, this.moment] = [step, moment];
    this.announce();
    return this.viewer.show(this.run.steps[step], moment, speed);
  }

  announce() {
    this.timeline.select(this.step);
    this.counter.textContent = this.last < 0 ? "" : `${this.here} / ${this.last}`;
    for (const listener of this.listeners) listener();
  }

  async copyLink() {
    await sleep(320); // Until the address has followed.
    const copied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
    this.link.textContent = copied ? "Copied" : "Copy the address above";
    await sleep(2000);
    this.link.textContent = "Copy link";
  }

  pause() {
    this.playing = null;
    this.toggle.textContent = "Play";
  }

  async playOrPause() {
    if (this.playing) return this.go(this.here);
    const playing = (this.playing = {});
    this.toggle.textContent = "Pause";
    for (let step = this.here < this.last ? this.here + 1 : 0; step <= this.last; step++) {
      const [now, earlier] = [this.run.steps[step], this.run.steps[step - 1]];
      const toRead = now.reasoning && now.reasoning !== earlier?.reasoning ? 1.8 : 1;
      for (const moment of ["before", "after"]) {
        const speed = Number(this.speed.value);
        await Promise.all([this.show(step, moment, speed), sleep((HOLD_MS[moment] * toRead) / speed)]);
        if (this.playing !== playing) return;
      }
    }
    this.go(this.last);
  }

  /** Whether the key is one of ours. They are the window's, with Space added. */
  press(key) {
    const changes = this.run.lanes.flatMap(({ spans }) => spans.map(([step]) => step));
    const target = {
      arrowleft: this.here - 1,
      arrowright: this.here + 1,
      home: 0,
      end: this.last,
      pageup: Math.max(0, ...changes.filter((step) => step < this.here)),
      pagedown: Math.min(this.last, ...changes.filter((step) => step > this.here)),
      r: this.run.cause?.step,
    }[key];
    const moment = Object.keys(MOMENTS).find((name) => name[0] === key);
    if (Number.isInteger(target)) this.go(target);
    else if (moment) this.go(this.here, moment);
    else if (key === " ") this.playOrPause();
    else return false;
    return true;
  }
}
