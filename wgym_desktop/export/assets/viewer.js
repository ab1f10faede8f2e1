// The desktop at a step or live, with the overlay and a caption.

const MOMENTS = { before: "Before", after: "After", difference: "Difference" };

class Viewer {
  constructor(run, pictures, chooseMoment) {
    this.pictures = pictures;
    this.action = el("p.action");
    this.banner = set(el("p.banner"), { role: "status" });
    this.moments = Object.entries(MOMENTS).map(([moment, text]) =>
      set(button(text, () => chooseMoment(moment), `${text} (${text[0]})`), { "data-moment": moment }),
    );
    this.choices = set(el("div.choices", this.moments), { role: "group", "aria-label": "Moment" });
    const [width, height] = run.screen;
    this.canvas = set(el("canvas"), { role: "img", "aria-label": "The desktop" });
    this.overlay = svg("svg", { viewBox: `0 0 ${run.canvas.join(" ")}`, "aria-hidden": true });
    this.notice = el("div.notice");
    const stage = el("div.stage", el("div.desktop", this.canvas, this.overlay), this.notice);
    stage.style.setProperty("--aspect", width / height);
    this.caption = el("p.caption");
    this.bar = el("div.bar", this.action, this.banner, this.choices);
    this.node = el("section.viewer", this.bar, stage, this.caption);
    stage.ondblclick = () => (document.fullscreenElement ? document.exitFullscreen() : this.node.requestFullscreen?.());
    new ResizeObserver(() => this.repaint?.()).observe(this.canvas);
    visualViewport.addEventListener("resize", () => this.repaint?.());
  }

  /** `speed` is given while playing, when the pointer moves. */
  show(step, moment, speed) {
    this.choices.hidden = false;
    for (const each of this.moments) set(each, { "aria-pressed": each.dataset.moment === moment });
    this.say(step.title, step.reasoning);
    this.draw(moment === "before" ? step.overlay : step.afterwards, moment === "before" && speed);
    this.tell();
    const mask = moment === "difference" ? step.mask : undefined;
    this.repaint = () => this.paint(moment === "before" ? step.before : step.after, mask);
    return this.repaint();
  }

  async paint(layers, mask) {
    const repaint = this.repaint;
    set(this.canvas, { "aria-busy": true });
    try {
      await this.pictures.paint(this.canvas, layers, mask);
    } catch (error) {
      this.tell("This frame cannot be shown", error.message);
    }
    if (repaint === this.repaint) set(this.canvas, { "aria-busy": false });
  }

  showLive(picture) {
    this.canvas.request = null;
    this.choices.hidden = true;
    this.repaint = () => picture && shrinkOnto(this.canvas, picture);
    this.repaint();
  }

  say(action, reasoning) {
    this.action.textContent = this.action.title = action;
    this.caption.textContent = reasoning.slice(0, 1000);
  }

  tell(title, detail, fraction) {
    const bar = typeof fraction === "number" && set(el("progress"), { value: fraction });
    this.notice.replaceChildren(...(title ? [el("p.title", title), el("p.muted", detail), bar || ""] : []));
  }

  draw(overlay, speed) {
    fill(this.overlay, overlay, () => {
      if (!overlay) return [];
      const [marks, pointer] = [svg("g"), shape(overlay.pointer)];
      marks.append(...overlay.marks.map(shape));
      if (speed && !matchMedia("(prefers-reduced-motion)").matches) {
        const duration = GLIDE_MS / speed;
        const way = overlay.way.map(([x, y]) => ({ transform: `translate(${x}px, ${y}px)` }));
        way[0].easing = "cubic-bezier(0.333, 0, 0.667, 1)";
        if (way.length > 2) way[1].offset = 0.5;
        pointer.animate(way, { duration: duration * (way.length > 2 ? 2 : 1), fill: "forwards" });
        marks.animate({ opacity: [0, 1] }, duration);
      }
      return [marks, pointer];
    });
  }
}
