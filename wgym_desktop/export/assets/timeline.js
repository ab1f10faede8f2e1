// The whole run at a glance: a filmstrip, with a lane for each stage under it.

const FILM_HEIGHT = 52;

class Timeline {
  constructor(run, pictures, choose) {
    this.run = run;
    this.pictures = pictures;
    this.current = null;
    [this.names, this.film, this.lanes, this.flags] = ["names", "film", "lanes", "flags"].map((name) => el(`div.${name}`));
    this.strip = el("div.strip", this.film, this.lanes, this.flags);
    set(this.strip, { tabindex: 0, role: "slider", "aria-label": "Timeline", "aria-valuemin": 0 });
    this.node = el("div.timeline", this.names, this.strip);
    this.strip.onpointerdown = this.strip.onpointermove = (event) => {
      if (!run.steps.length) return;
      const { left, width } = this.strip.getBoundingClientRect();
      const step = clamp(Math.floor(((event.clientX - left) / width) * this.columns), 0, run.steps.length - 1);
      if (event.type === "pointerdown") this.strip.setPointerCapture(event.pointerId);
      if (event.buttons & 1 && step !== this.current) choose(step);
      this.drawFlags(step);
    };
    this.strip.onpointerleave = () => this.drawFlags();
    new ResizeObserver(() => this.drawFilm()).observe(this.strip);
  }

  /** A live run is given room to grow, so that the strip does not shift at every step. */
  get columns() {
    const count = this.run.steps.length;
    return this.run.growing ? 40 * 2 ** Math.ceil(Math.log2(Math.max(1, count / 40))) : Math.max(1, count);
  }

  select(step) {
    this.current = step;
    const shown = step ?? this.run.steps.length - 1;
    set(this.strip, { "aria-valuenow": shown, "aria-valuetext": this.run.steps[shown]?.title ?? "" });
    this.drawFlags();
  }

  draw() {
    const { lanes, steps, loops, cause } = this.run;
    set(this.strip, { "aria-valuemax": steps.length - 1 });
    this.node.style.setProperty("--lane", `${clamp(150 / lanes.length, 10, 16)}px`);
    this.names.replaceChildren(
      ...lanes.map(({ name }) => set(el(name === cause?.stage ? "p.bad.strong" : "p.muted", name), { title: name })),
    );
    const track = [
      ...steps.map((step, index) => step.track && this.span(step.track, index, index + 1)),
      ...loops.map(([first, last]) => this.span("warn", first, last + 1)),
    ];
    const lane = ({ spans, leadUp }) => [
      ...spans.map(([start, standing], index) => this.span(standing, start, spans[index + 1]?.[0] ?? steps.length)),
      leadUp && this.span("bad.lead-up", leadUp[0] + 0.5, leadUp[1]),
    ];
    this.lanes.replaceChildren(el("div.track", track), ...lanes.map((each) => el("div.lane", lane(each))));
    this.drawFilm();
    this.drawFlags();
  }

  span(look, start, end) {
    const node = this.placed(el(`i.${look}`), start);
    node.style.width = `${(100 * (end - start)) / this.columns}%`;
    return node;
  }

  placed(node, step) {
    node.style.left = `${(100 * step) / this.columns}%`;
    return node;
  }

  drawFilm() {
    const { screen, steps } = this.run;
    if (!this.strip.clientWidth) return;
    const width = (FILM_HEIGHT * screen[0]) / screen[1];
    const count = clamp(Math.floor(this.strip.clientWidth / (width + 3)), 1, this.columns);
    while (this.film.children.length > count) this.film.lastChild.remove();
    while (this.film.children.length < count) this.film.append(el("div"));
    [...this.film.children].forEach((slot, number) => {
      const [first, middle] = [0, 0.5].map((part) => Math.floor(((number + part) * this.columns) / count));
      fill(slot, [first, (steps[middle] ?? steps[first])?.after], ([, layers]) => {
        const canvas = el("canvas");
        if (layers) this.pictures.paint(canvas, layers).catch(() => {}); // Choosing the step says what is wrong.
        return [el("span", first), canvas];
      });
    });
  }

  drawFlags(hovered) {
    const { cause, fork, steps } = this.run;
    const flag = (step, text, look, slide = -50) => {
      const label = el("span", text);
      // Near an end, the label slides along its pole to stay in sight.
      label.style.translate = `${step < 0.1 * this.columns ? -15 : step > 0.85 * this.columns ? -92 : slide}%`;
      return this.placed(el(`div.flag.${look}`, label), step);
    };
    const [current, atCause] = [this.current, this.current === cause?.step];
    const flags = [
      fork !== null && fork < steps.length && flag(fork + 1, "fork", "person.dashed"),
      Number.isInteger(cause?.step) && !atCause && flag(cause.step + 0.5, "root cause", "bad.dashed", current > cause.step ? -97 : -3),
      current !== null && flag(current + 0.5, atCause ? `${current} · root cause` : `${current}`, atCause ? "bad" : "busy"),
      hovered !== undefined && hovered !== current && flag(hovered + 0.5, `${hovered}  ${steps[hovered].summary}`, "muted"),
    ];
    this.flags.replaceChildren(...flags.filter(Boolean));
  }
}
